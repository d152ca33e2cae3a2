"""site/manifest.txt: which head of the chain a site was written from, and what was regenerated for it.

Nobody signs it, so it proves nothing about a page. It tells a page that some version of publish wrote from one that was
edited afterward, and a file that a later version may drop from one that somebody put there.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from publisher.public.chain.history import History
from publisher.public.chain.timing import embargoed_from
from publisher.public.repository import files, layout

MANIFEST: Final = "manifest.txt"
_EMBARGO: Final = " without releases from "
_LINE: Final = re.compile(r"(?:([0-9a-f]{64})  )?(.+)")


@dataclass(frozen=True)
class Manifest:
    head: str | None
    embargoed: str | None  # the first release before that head that waits for its date
    regenerated: Mapping[str, str | None]  # each file's digest; version 0.1.0 listed only the paths

    def items_of(self, history: History) -> History | None:
        """The part of the chain that the site was written from, if the chain has it."""
        found = history.up_to(self.head)
        return found and embargoed_from(found, self.embargoed)


def format_manifest(history: History, digests: Mapping[str, str]) -> bytes:
    first = f"{history.head}{_EMBARGO}{history.embargoed}" if history.embargoed else history.head
    return (f"{first}\n" + "".join(f"{digest}  {path}\n" for path, digest in sorted(digests.items()))).encode()


def parse_manifest(data: bytes | None) -> Manifest:
    first, _, listed = (data or b"").decode(errors="replace").partition("\n")
    head, _, embargoed = first.partition(_EMBARGO)
    return Manifest(head or None, embargoed or None, {line[2]: line[1] for line in _LINE.finditer(listed)})


def read_manifest(root: Path) -> Manifest:
    return parse_manifest(files.read(root, f"{layout.SITE}/{MANIFEST}"))
