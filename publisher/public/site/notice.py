"""The contract's section 7. These checks read the finished bytes, so no template can leave the notice out."""

import re
from functools import cache
from html import unescape
from typing import Final

from markupsafe import Markup

from publisher.documents.vocabulary import NOTICE_ID
from publisher.errors import RefusedError

# What a browser does not show, or shows only on request.
_BY_KIND: Final = r"!--.*?--> | (title|desc|defs|details|template|script|style)\b .*?</\1>"
_BY_ATTRIBUTE: Final = r"""(\w+) (?:\s[\w-]+="[^"]*")*+ \shidden\b .*?</\2>"""
_UNSEEN: Final = re.compile(f"<(?: {_BY_KIND} | {_BY_ATTRIBUTE} )", re.DOTALL | re.VERBOSE)
_UNSEEN_BY_KIND: Final = re.compile(f"<(?: {_BY_KIND} )", re.DOTALL | re.VERBOSE)
_HIDDEN: Final = re.compile(r"hidden(?<=\shidden)")
_TAG: Final = re.compile(r"<[^>]*>")
_UNSPOKEN: Final = re.compile("[ \n\u2066-\u2069]")


def check_chart(name: str, svg: str, notice: str) -> None:
    """A chart breaks its lines and marks their direction, so spaces and those marks are not compared."""
    if _UNSPOKEN.sub("", notice) not in _UNSPOKEN.sub("", unescape(_TAG.sub("", _seen(svg)))):
        raise _refusal(name, "the chart")


@cache
def notice_html(notice: str) -> Markup:
    return Markup('<p class="notice">{}</p>').format(notice)


def check_page(path: str, html: str, notice: str, has_figures: bool) -> None:
    """The site has tables for figures only, so each must hold the notice. So must figures set out in another way."""
    seen, shown = _seen(html), notice_html(notice)
    for table in seen.split("<table")[1:]:
        if shown not in table.partition("</table>")[0]:
            raise _refusal(path, "a table")
    if has_figures and shown not in seen:
        raise _refusal(path, "the page")


def _seen(markup: str) -> str:
    """Reading every tag's attributes takes four times as long, so that is done only where the word occurs."""
    return (_UNSEEN if _HIDDEN.search(markup) else _UNSEEN_BY_KIND).sub("", markup)


def _refusal(path: str, what: str) -> RefusedError:
    return RefusedError(f"{path}: {what} lacks the notice {NOTICE_ID}. Put it back in the site's templates.")
