"""Bytes to documents. Messages name the file, the place and the fix, and never repeat a value."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from publisher.documents.base import Document, Part, keep_stored
from publisher.documents.formats import FORMAT_VERSION, FORMATS
from publisher.documents.schemas import packaged
from publisher.errors import InputError

if TYPE_CHECKING:
    from jsonschema import ValidationError as SchemaError

MAX_JSON_BYTES = 128 * 2**20
MAX_JSON_DEPTH = 16
MAX_PROBLEMS = 30

D = TypeVar("D", bound=Document)
P = TypeVar("P", bound=Part)


def read_bytes(path: Path | str, shown: str | None = None) -> bytes:
    """A file's content, if it is no larger than a document may be."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - a Path costs more than reading a page
            if (size := os.fstat(file.fileno()).st_size) > MAX_JSON_BYTES:
                raise InputError(f"{shown or path}: larger than the limit of {MAX_JSON_BYTES // 2**20} MiB.")
            return file.read(size or MAX_JSON_BYTES)
    except OSError as error:
        raise InputError(f"{shown or path}: cannot be read ({error.strerror}).") from None


def parse(model: type[D], data: bytes, source: str, *, version: int | None = None) -> D:
    """A document that enters from outside: checked as JSON, then by a published schema, then by its model.

    The schema is that of the document's own format version, unless another is given.
    """
    value = parse_json(data, source)
    if problems := list(islice(_schema_problems(model, value, version or value["format_version"]), MAX_PROBLEMS)):
        raise InputError(*(f"{source}: {problem}" for problem in problems))
    return validate(model, json.dumps(value), source)


def parse_edited(model: type[D], data: bytes, source: str) -> D:
    """A file that the team edits may take any key of today's version, whichever version wrote it."""
    return parse(model, data, source, version=FORMAT_VERSION)


def validate(model: type[P], data: str | bytes, source: str) -> P:
    """A document by its model alone: for one whose digest shows that it is unchanged since `parse` let it in."""
    try:  # decoded as `parse` does it, since a file is signed with whatever byte-order mark it was saved with
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
        part = model.model_validate_json(text)
    except ValidationError as error:
        found = error.errors(include_input=False)[:MAX_PROBLEMS]
        lines = (f"{source}: {json_path(e['loc'])}: {e['msg'].removeprefix('Value error, ')}." for e in found)
        raise InputError(*lines) from None
    keep_stored(part, text)
    return part


def parse_json(data: bytes, source: str) -> dict[str, Any]:
    """A JSON object of a known format version, within the limits, with no key twice."""

    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(unique := dict(pairs)) < len(pairs):
            seen: set[str] = set()
            twice = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
            raise InputError(f"{source}: the key {twice[:64]!r} appears twice in one object; keep one.")
        return unique

    too_deep = InputError(f"{source}: nested deeper than the limit of {MAX_JSON_DEPTH} levels.")
    try:
        value = json.loads(data, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}: line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
    except ValueError:
        raise InputError(f"{source}: not JSON text; save it as UTF-8.") from None
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        nested = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [entry for entries in nested for entry in entries]
    if level:
        raise too_deep
    if not isinstance(value, dict):
        raise InputError(f"{source}: must be a JSON object.")
    if "format_version" not in value:
        raise InputError(f'{source}: $.format_version is missing; add "format_version": {FORMAT_VERSION}.')
    if json.dumps(value["format_version"]) not in map(str, FORMATS):
        raise InputError(f"{source}: $.format_version: unknown. This publish reads up to {FORMAT_VERSION}; upgrade it.")
    return value


def json_path(steps: Iterable[str | int]) -> str:
    return "$" + "".join(f"[{step}]" if isinstance(step, int) else f".{step!r:.66}".replace("'", "") for step in steps)


def _schema_problems(model: type[Document], value: dict[str, Any], version: int) -> Iterator[str]:
    """One library is quick to pass a good document. The other can stop after the first few faults of a bad one."""
    import jsonschema_rs

    schema = json.loads(packaged(model, version))
    with suppress(UnicodeError):  # half a surrogate pair
        if jsonschema_rs.is_valid(schema, value):
            return
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(schema).iter_errors(value):
        yield from _described(error)


def _described(error: "SchemaError") -> Iterator[str]:
    schema: Any = error.schema
    bound: Any = error.validator_value
    instance: Any = error.instance
    path = json_path(error.absolute_path)
    if error.context:  # one of several shapes: speak of the one that comes closest
        shapes = [[e for e in error.context if e.relative_schema_path[0] == number] for number in range(len(bound))]
        for inner in min(shapes, key=len):
            yield from _described(inner)
    elif error.validator == "additionalProperties" and "properties" in schema:
        for key in sorted(instance.keys() - schema["properties"].keys()):
            near = get_close_matches(key, schema["properties"], 1)
            yield f"{json_path([*error.absolute_path, key])}: unknown key; " + (
                f"did you mean {near[0]}?" if near else "remove it."
            )
    elif error.validator == "additionalProperties":
        yield f"{path}: each key must match {next(iter(schema['patternProperties']))}."
    elif error.validator == "required":
        yield f"{path}: {error.message}; add it."
    elif error.validator == "pattern" and bound.startswith("^[^"):
        yield f"{path}: must be plain text, without control characters; a name or title has one line."
    elif error.validator == "pattern" and "examples" in schema:
        yield f"{path}: must be written like {' or '.join(schema['examples'])}."
    else:
        yield f"{path}: {_WANTED.get(str(error.validator), 'must satisfy {0}').format(bound)}."


_WANTED = {
    "const": "must be {0!r}",
    "enum": "must be one of {0}",
    "maxItems": "has more than the limit of {0} entries",
    "maxLength": "is longer than the limit of {0} characters",
    "maximum": "must be at most {0}",
    "minItems": "must not be empty",
    "minLength": "must not be empty",
    "minimum": "must be at least {0}",
    "pattern": "must match {0}",
    "type": "must be of type {0}",
}
