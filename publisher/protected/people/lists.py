"""The lists that a release team keeps: metros, organizations, identifiers, and old identifiers beside new ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, get_args

import numpy as np
from pydantic import TypeAdapter, ValidationError

from publisher.documents.base import MAX_METROS, CellId, Line
from publisher.documents.columns import SETTINGS, Column, Columns, MetroColumn, OrganizationColumn, header_key
from publisher.documents.metros import Metro, Metros
from publisher.documents.organizations import Organizations
from publisher.documents.vocabulary import GLOBAL
from publisher.progress import Progress, silent
from publisher.protected.arrays import Mask
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.identity import pseudonyms_of, respellings
from publisher.protected.people.remembered import knows
from publisher.protected.tables.folding import fold
from publisher.protected.tables.header import TableSpec
from publisher.protected.tables.identifiers import bare_column, identifiers, read_identifiers
from publisher.protected.tables.limits import MAX_ORGANIZATIONS
from publisher.protected.tables.source import Source
from publisher.protected.tables.table import TextTable, read_table
from publisher.protected.tables.values import BLANK, choices, plain, truths
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.pseudonyms import IdentifierKind
from publisher.protected.vault.stored_people import pack_mapping

_KINDS: tuple[IdentifierKind, ...] = get_args(IdentifierKind)
_DEGREES = re.compile(r"([+-]?(?:\d{1,3}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d\d?)?)\s*°?", re.ASCII)


def read_metros(source: Source, columns: Columns, sheet: str | None = None, warn: Progress = silent) -> Metros:
    """The metros, sorted by id, each with its first boundary."""
    spec = _list_spec(get_args(MetroColumn), columns.metro_headers, ("metro_id", "name"), "--metro-column", sheet)
    table = _read_list(source, replace(spec, keeps_case=("metro_id", "name"), max_rows=MAX_METROS), "metro", warn)
    ids, names = bare_column(table, "metro_id").each_row(), _names(table)
    text = "must be 1 to 64 letters, digits, dots, hyphens or underscores, and start with a letter or digit."
    table.refuse("metro_id", _unlike(CellId, ids), text)
    keys = [metro_id.lower() for metro_id in ids]
    table.refuse("metro_id", np.array([key == GLOBAL for key in keys]), "taken by the global cell; choose another.")
    table.refuse("name", _unlike(Line, names), "must be 1 to 300 characters, none of them a control character.")
    north, east = _degrees(table, "latitude", 90), _degrees(table, "longitude", 180)
    half = plain(table, "latitude").blank() != plain(table, "longitude").blank()
    table.problems.add_rows(table.rows[half], "has only one of latitude and longitude; give both, or neither.")
    kept = _once(table, "metro_id", keys, list(zip(ids, names, north, east, strict=True)))
    table.problems.raise_any()
    metros = (
        Metro(metro_id=ids[at], name=names[at], boundary=1, latitude=north[at], longitude=east[at])
        for at in sorted(kept, key=ids.__getitem__)
    )
    return Metros(metros=tuple(metros))


def read_organizations(
    source: Source, columns: Columns, sheet: str | None = None, warn: Progress = silent
) -> Organizations:
    """The organizations, sorted by id, without edges."""
    headers, marks = columns.organization_headers, ("parent_id", "test", "independent")
    spec = _list_spec(get_args(OrganizationColumn), headers, ("organization_id",), "--organization-column", sheet)
    cased = ("organization_id", "parent_id", "name")
    spec = replace(spec, spelling_checked=marks, keeps_case=cased, max_rows=MAX_ORGANIZATIONS)
    table = _read_list(source, spec, "organization", warn)
    written, names = bare_column(table, "organization_id").each_row(), _names(table)
    above = bare_column(table, "parent_id", plain(table, "parent_id", listed=set(map(fold, written)))).each_row()
    test, independent = truths(table, "test").tolist(), truths(table, "independent").tolist()
    details = zip(names, map(fold, above), test, independent, strict=True)
    key = _organization_key(written, list(details), columns.case_sensitive_ids)
    ids = list(map(key, written))
    parents = ["" if parent == own else parent for own, parent in zip(ids, map(key, above), strict=True)]  # its own top
    marked = dict(zip(ids, independent, strict=True))
    table.refuse("organization_id", table.column("organization_id").blank(), "blank; give an id, or remove the row.")
    unknown = np.array([bool(parent) and parent not in marked for parent in parents], np.bool_)
    table.refuse("parent_id", unknown, "not on this list; add the parent as a row of its own.")
    mixed = [
        bool(parent) and marked.get(parent, mark) != mark for parent, mark in zip(parents, independent, strict=True)
    ]
    table.refuse("independent", np.array(mixed, np.bool_), "differs from its parent's; mark both, or neither.")
    kept = _once(table, "organization_id", ids, list(zip(names, parents, test, independent, strict=True)))
    kept = sorted((at for at in kept if ids[at]), key=ids.__getitem__)
    organizations = Organizations(
        ids=tuple(ids[at] for at in kept),
        names=tuple(names[at] for at in kept),
        parents=tuple(parents[at] if parents[at] in marked else "" for at in kept),
        test=tuple(test[at] for at in kept),
        independent=tuple(ids[at] for at in kept if independent[at]),
        edges=(),
    )
    circular = np.zeros(len(ids), np.bool_)
    circular[kept] = Hierarchy(organizations).topless[:-1]
    table.refuse("parent_id", circular, "the parents go round in a cycle; leave the top one's parent blank.")
    table.problems.raise_any()
    return organizations


def read_identifier_list(source: Source, columns: Columns, kind: IdentifierKind) -> list[str]:
    """One column, with or without a header; or any table in which the column has the same header as in the export."""
    column: Column = "subject_id" if kind == "subject" else "lineage_id"
    spec = TableSpec(
        headers={column: columns.headers.get(column, column)},
        required=[column],
        sheet_setting=None,
        if_missing="put that header above the identifiers, or remove the other columns",
        keeps_case=[column],
        bare_list=True,
    )
    table = read_table(source, spec)
    table.problems.raise_any()
    read_identifiers(table, column, case_sensitive=True)
    table.problems.raise_any()
    return [text for text in plain(table, column).each_row() if text and header_key(text) != header_key(column)]


def read_mapping(source: Source, columns: Columns, memory: Memory, sheet: str | None = None) -> bytes:
    """Pairs of identifiers that name one person, as a blob for `Memory.mappings`."""
    names = ("old_id", "new_id")
    spec = TableSpec(
        {name: name for name in (*names, "kind")}, names, sheet, spelling_checked=("kind",), keeps_case=names
    )
    table = _read_list(source, spec, "identifier that changed", silent)
    kinds = choices(table, "kind", {"": 0} | {kind: at for at, kind in enumerate(_KINDS)}, "write subject or lineage")
    for name in names:
        blank = read_identifiers(table, name, columns.case_sensitive_ids).codes == BLANK
        table.refuse(name, blank, "blank; give both identifiers, or remove the row.")
    table.problems.raise_any()

    sides, respelled = defaultdict(list), []
    for name in names:
        for at, kind in enumerate(_KINDS):
            side = identifiers(table.column(name).only(kinds == at), bool(columns.case_sensitive_ids))
            own = pseudonyms_of(memory.secret, kind, side.texts)
            sides[name].append(own.take(side.codes))
            respelled.append(respellings(memory, {kind: side}, own, ~knows(memory, [own.tobytes()])))
    old, new = (np.concatenate(sides[name]) for name in names)
    if np.isin(old[old != new], new[old != new]).any():
        # The vault would take the identifier's old and new holders for one person, and so on down the file.
        raise table.problems.fatal("an identifier is both an old_id and a new_id; new identifiers must not reuse old.")
    return pack_mapping(*(np.concatenate(side) for side in zip((old, new), *respelled, strict=True)))


def _list_spec(
    names: Sequence[str], headers: Mapping[Any, str], required: Sequence[str], option: str, sheet: str | None
) -> TableSpec:
    """A column that has been given a header must be there, or a misspelling would drop it in silence."""
    taken = set(map(header_key, headers.values()))
    wanted = [name for name in names if name in headers or name in required or header_key(name) not in taken]
    return TableSpec(
        headers={name: headers.get(name, name) for name in wanted},
        required=[name for name in wanted if name in required or name in headers],
        sheet=sheet,
        if_missing=f"say which header it has with {option} COLUMN=HEADER, which is kept in {SETTINGS}",
    )


def _read_list(source: Source, spec: TableSpec, entry: str, warn: Progress) -> TextTable:
    """A missing column is reported alone: all else that seemed wrong would follow from it."""
    table = read_table(source, spec)
    if None in table.problems.by_column:
        table.problems.raise_any()
    if not len(table.rows):
        raise table.problems.fatal(f"has no rows below its header; add one for each {entry}.")
    for note in table.notes:
        warn(note)
    return table


def _organization_key(ids: list[str], details: list[Hashable], case_sensitive: bool | None) -> Callable[[str], str]:
    """Ids are folded, except where that would make one of two organizations."""
    first: dict[str, int] = {}
    alike = {
        key
        for at, key in enumerate(map(fold, ids))
        if ids[other := first.setdefault(key, at)] != ids[at]
        and (case_sensitive or (case_sensitive is None and details[other] != details[at]))
    }
    return lambda text: text if (key := fold(text)) in alike else key


def _degrees(table: TextTable, column: str, limit: int) -> list[str | None]:
    """To six places, which is a tenth of a meter."""

    def degrees(text: str) -> str | None:
        match = _DEGREES.fullmatch(text.replace("\u2212", "-"))
        value = Decimal(match[1].replace(",", ".")) if match else None
        return None if value is None or abs(value) > limit else f"{round(value, 6).normalize() + 0:f}"

    texts = plain(table, column).each_row()
    found = list(map(degrees, texts))
    bad = [bool(text) and value is None for text, value in zip(texts, found, strict=True)]
    table.refuse(column, np.array(bad, np.bool_), f"not a number of degrees from -{limit} to {limit}, such as 47.37.")
    return found


def _names(table: TextTable) -> list[str]:
    return [" ".join(name.split()) for name in table.column("name").each_row()]


def _unlike(kind: object, texts: list[str]) -> Mask:
    """Which texts a document would refuse in a field of that type."""
    bad = np.zeros(len(texts), np.bool_)
    try:
        TypeAdapter(list[kind]).validate_python(texts)  # type: ignore[valid-type]
    except ValidationError as error:
        bad[[int(each["loc"][0]) for each in error.errors()]] = True
    return bad


def _once(table: TextTable, column: str, keys: Sequence[str], details: Sequence[Hashable]) -> list[int]:
    """The first row of each key. A later one is harmless only if it says the same."""
    first: dict[str, int] = {}
    conflicts = [details[first.setdefault(key, at)] != details[at] for at, key in enumerate(keys)]
    table.refuse(column, np.array(conflicts, np.bool_), "repeats an earlier row's id with other details; keep one.")
    return list(first.values())
