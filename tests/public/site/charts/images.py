"""Reading a chart as a test needs it."""

import re
from dataclasses import replace
from xml.etree import ElementTree

from publisher.documents.formats import OUTLINE
from publisher.documents.look import Colors, Look
from publisher.documents.metros import Metro, Metros
from tests import examples
from tests.public.site.registers import revised

PALETTE = Colors().palette


def shown(svg):
    """The text that is drawn, which leaves out titles."""
    texts = ("".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text"))
    return re.sub("[\u2066-\u2069]", "", " ".join(texts))


def rectangles(path):
    """Each as its left, top, width and height."""
    number = r"(-?[\d.]+)"
    found = re.findall(rf"M{number},{number}(?:m{number},{number})?h{number}v{number}", path.get("d"))
    sizes = [[float(part or 0) for part in parts] for parts in found]
    return [(x + more_x, y + more_y, across, down) for x, y, more_x, more_y, across, down in sizes]


def band_paths(svg):
    return ElementTree.fromstring(svg).findall(f".//{{*}}path[@fill='{PALETTE['band']}']")


def inline(page, size):
    """The chart that a page has in its own markup, `wide` or `narrow`."""
    return re.search(rf'<div class="{size}">(<svg.*?</svg>)', page.decode(), re.DOTALL)[1]


def placed(positions, outline=None, **look):
    """A registry whose metros are named as their ids, each at a latitude and longitude or at None."""
    metros = tuple(
        Metro(
            metro_id=name,
            name=name,
            boundary=1,
            **({"latitude": f"{round(at[0], 3):g}", "longitude": f"{round(at[1], 3):g}"} if at else {}),
        )
        for name, at in positions.items()
    )
    content = replace(
        examples.content({}), metros=Metros(metros=metros), attachments={OUTLINE: outline} if outline else {}
    )
    return revised(content, look=Look(**look))
