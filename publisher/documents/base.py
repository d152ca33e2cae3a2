"""What all documents share: strictness, field types, canonical JSON and digests."""

import hashlib
import hmac
import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from publisher.documents.formats import FORMAT_VERSION

# An id starts with a letter or digit and has no slash, so none can name a path, an option or a formula.
Id = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
CellId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
ReleaseId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
RegisterId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, lt=2**53)]

# Control characters and direction overrides could make a terminal or a page show other text than was signed.
HIDDEN = r"\u0000-\u0009\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufffe\uffff"
Line = Annotated[str, Field(min_length=1, max_length=300, pattern=rf"^[^\n{HIDDEN}]*$")]
Text = Annotated[str, Field(min_length=1, max_length=5000, pattern=rf"^[^{HIDDEN}]*$")]

MAX_METROS = 50_000


class Part(BaseModel):
    """A piece of a document. Unknown keys are refused and no value is coerced."""

    __slots__ = ("_stored",)  # see `plain`; pydantic neither copies nor compares a slot

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", defer_build=True, hide_input_in_errors=True)


class Document(Part):
    """A whole file."""

    format_version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION


def keep_stored(part: Part, stored: str | dict[str, Any]) -> None:
    object.__setattr__(part, "_stored", stored)


def plain(part: Part) -> dict[str, Any]:
    """The JSON value that this was read from or, if it was made here, that it will be written as. Do not change it.

    Digests are of this value, so a field that a later version adds to the model changes no stored document's digest.
    """
    stored = getattr(part, "_stored", None)
    if not isinstance(stored, dict):
        stored = json.loads(stored) if stored else part.model_dump(mode="json")
        keep_stored(part, stored)
    return stored


def without(part: Part, key: str) -> dict[str, Any]:
    """What a digest or a signature covers, if the document holds it under this key."""
    return {name: value for name, value in plain(part).items() if name != key}


_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


def canonical(value: object) -> bytes:
    """RFC 8785 JSON. Documents have ASCII keys and no floats, and for those the standard encoder gives exactly that."""
    value = plain(value) if isinstance(value, Part) else value
    return _canonical(value).encode()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    return sha256(canonical(value))


def keyed_digest(secret: bytes, purpose: str, value: object) -> str:
    """A digest of protected data that is safe in public: a plain hash of a small count falls to trying every count."""
    return hmac.digest(secret, purpose.encode() + b"\0" + canonical(value), "sha256").hex()


def dump(document: Part) -> bytes:
    """The stored form: indented, with each flat object of a list on one line so that git diffs stay short."""
    return (_indented(plain(document), "") + "\n").encode()


_inline = json.JSONEncoder(ensure_ascii=False).encode


def _indented(value: object, margin: str, in_list: bool = False) -> str:
    inner = margin + "  "
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inner + _indented(entry, inner, True) for entry in value) + f"\n{margin}]"
    if isinstance(value, dict) and value and (not in_list or any(isinstance(v, list | dict) for v in value.values())):
        lines = (f"{inner}{_inline(key)}: {_indented(entry, inner)}" for key, entry in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    return _inline(value)
