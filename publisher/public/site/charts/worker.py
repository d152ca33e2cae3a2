"""Altair's part of the charts, drawn by a second process while the first does other work.

No shape depends on who is in the data, only on the metro list and the outline. So the drawing is kept in the user's
cache folder, and later commands need not wait half a second for the libraries to load.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO, Any

from platformdirs import user_cache_path

from publisher.documents.base import sha256
from publisher.documents.formats import OUTLINE
from publisher.documents.outline import read_outline
from publisher.documents.registry import Content
from publisher.documents.vocabulary import COUNT_BANDS
from publisher.errors import InputError
from publisher.public.site.charts import drawing
from publisher.public.site.charts.sizes import (
    DIAMONDS,
    FEW_METROS,
    LARGE,
    MARK_RADII,
    NARROW,
    PANEL_HEIGHT,
    TRACK_HEIGHT,
    TRACK_LENGTH,
    WIDE,
    ChartSize,
)
from publisher.public.site.scales import COUNT_SCALE, SHARE_SCALE, Extent

_RESERVED_GIB = 66  # by the JavaScript engine inside vl-convert, as it starts


@dataclass(frozen=True)
class Basemap:
    height: int
    radius: float  # each mark has this much room
    places: Mapping[str, tuple[float, float]]  # by metro id; a remote metro has none
    ground: str  # path data
    is_land: bool  # or else it is meridians and parallels


@dataclass
class Drawing:
    """What the worker draws. The first use waits for it."""

    fetch: Callable[[], dict[str, Any]]

    @cached_property
    def _drawn(self) -> dict[str, Any]:
        return self.fetch()

    def wait(self) -> None:
        self._drawn  # noqa: B018

    def failure(self) -> str | None:
        """Why there is no drawing, and what to do about it."""
        try:
            self.wait()
        except InputError as error:
            return " ".join(error.args)
        return None

    def shape(self, name: str, x: float = 0, y: float = 0) -> str:
        """Path data, with the shape's origin at this point."""
        path = self._drawn["shapes"][name][1:]
        return f"M{round(x, 1):g},{round(y, 1):g}m{path}" if x or y else f"M{path}"

    def diamond(self, most: float, x: float, y: float) -> str:
        """The mark of a suppressed figure, as large as it can be within this radius."""
        return self.shape(f"diamond/{next((one for one in DIAMONDS if one <= most), DIAMONDS[-1])}", x, y)

    def basemap(self, size: ChartSize) -> Basemap:
        return Basemap(**self._drawn["maps"][str(size.room)])


def map_sizes(content: Content) -> tuple[ChartSize, ChartSize]:
    return (LARGE if sum(1 for one in content.metros.metros if one.position) > FEW_METROS else WIDE), NARROW


@contextmanager
def chart_worker(content: Content) -> Iterator[Drawing]:
    """Start drawing for this registry, unless that has been done before. The process ends with the block."""
    request, outline = _request(content), content.attachments.get(OUTLINE, b"")
    kept = user_cache_path("publish") / "drawings" / f"{sha256(_key(request) + outline)}.json"
    try:
        found = json.loads(kept.read_bytes())
    except (OSError, ValueError):
        request["map"]["outline"] = read_outline(outline, OUTLINE) if outline else []
    else:
        yield Drawing(lambda: found)
        return
    # A fresh interpreter is safe to start from threads, and reruns no `__main__`. It finds libraries where this one
    # does, but not in the working directory (-P): that is a register, which a pull request can change.
    command = [sys.executable, "-P", "-W", "ignore", "-m", drawing.__name__]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))}
    with TemporaryFile() as given:  # a full pipe would keep this process waiting while the worker loads its libraries
        given.write(json.dumps(request).encode())
        given.seek(0)
        worker = subprocess.Popen(
            command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
        )
    with worker:
        try:
            assert worker.stdout
            yield Drawing(partial(_received, worker.stdout, kept))
        finally:
            worker.kill()


def _received(output: IO[bytes], kept: Path) -> dict[str, Any]:
    line = b"it was stopped"
    for line in output:
        if line.startswith(b"{") and line.endswith(b"}\n"):
            with suppress(OSError):  # a machine with no cache folder draws every time
                kept.parent.mkdir(parents=True, exist_ok=True)
                with NamedTemporaryFile(dir=kept.parent, delete=False) as whole:
                    whole.write(line)
                Path(whole.name).replace(kept)
            return dict(json.loads(line))
    if (limit := _address_space_limit()) and limit < _RESERVED_GIB << 30:
        raise InputError(
            f"The chart library reserves {_RESERVED_GIB} GiB of address space, though it uses under 1 GiB of memory, "
            f"and this process may have {limit >> 30} GiB (`ulimit -v`).",
            "Run this once without that limit. The drawing is then kept until the map or the library changes.",
        )
    cause = line.decode(errors="replace").strip()[:200]
    raise InputError(f"The process that draws the charts failed ({cause}). Reinstall publish, and try again.")


def _address_space_limit() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


def _key(request: object) -> bytes:
    """All else that a drawing depends on: the worker's code, and which copies of the libraries are installed."""
    sources = [path.read_text("utf-8") for path in sorted(Path(drawing.__file__).parent.glob("*.py"))]
    origins = [spec.origin for name in ("altair", "vl_convert") if (spec := find_spec(name)) and spec.origin]
    return json.dumps([request, sources, [(one, Path(one).stat().st_mtime_ns) for one in origins]]).encode()


def _request(content: Content) -> dict[str, Any]:
    def axis(name: str, blocks: Mapping[str, Extent], most: int, pixels: Extent, upright: bool) -> dict[str, Any]:
        listed = [{"name": f"{name}/{key}", "lower": lower, "upper": upper} for key, (lower, upper) in blocks.items()]
        sides = (0.05, 0.95) if upright else (0, TRACK_HEIGHT)  # a column is one unit wide, and stretched to fit
        return {
            "name": name,
            "blocks": listed,
            "domain": (0, most),
            "pixels": pixels,
            "sides": sides,
            "upright": upright,
        }

    tracks = [
        axis(
            name,
            {str(at): step for at, step in enumerate(scale.steps)} | scale.bands,
            100,
            (0, TRACK_LENGTH + 2),
            False,
        )
        for name, scale in (("count", COUNT_SCALE), ("share", SHARE_SCALE))
    ]
    rungs = len(COUNT_BANDS)
    panels = [
        axis("count column", {band: (at, at + 1) for at, band in enumerate(COUNT_BANDS)}, rungs, (rungs, 0), True),
        axis("share column", SHARE_SCALE.bands, 100, (PANEL_HEIGHT, 0), True),
    ]
    metros = {one.metro_id: one.position[::-1] for one in content.metros.metros if one.position}
    widths = [size.room for size in map_sizes(content)]
    return {
        "ranges": {"axes": tracks + panels, "diamonds": DIAMONDS},
        "map": {"metros": dict(sorted(metros.items())), "widths": widths, "radii": MARK_RADII},
    }
