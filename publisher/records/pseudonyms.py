"""Keyed pseudonyms. Vaults outlive this code, so what these functions return for a given input must never change."""

from collections import deque
from collections.abc import Sequence
from hashlib import blake2b
from itertools import repeat
from typing import Final, Literal
from unicodedata import normalize

Kind = Literal["subject", "lineage"]

# Unicode's white space, and the zero-width characters and NULs that pasting or padding leaves around a value.
SPACE: Final = "\0 \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x2010))
)


def fold(text: str) -> str:
    """The form in which text is compared: trimmed, without letter case, and with accents encoded one way."""
    return normalize("NFC", normalize("NFD", text.strip(SPACE)).casefold())


def pseudonym(secret: bytes, kind: Kind, identifier: str) -> bytes:
    """Eight bytes that stand for an identifier. A subject and a lineage that are spelled alike get different ones."""
    return joined_pseudonyms(secret, kind, [fold(identifier).encode(errors="surrogatepass")])


def joined_pseudonyms(secret: bytes, kind: Kind, folded: Sequence[bytes]) -> bytes:
    """The pseudonyms of folded UTF-8 identifiers, end to end. Each pass is a `map`, which keeps the loop in C."""
    keyed = blake2b(key=secret, person=kind.encode(), digest_size=8)
    hashes = list(map(blake2b.copy, repeat(keyed, len(folded))))
    deque(map(blake2b.update, hashes, folded), maxlen=0)
    return b"".join(map(blake2b.digest, hashes))
