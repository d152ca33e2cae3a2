"""Any supported file as a table of text columns, without its titles, empty rows and footer."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from publisher.documents.columns import header_key
from publisher.protected.arrays import Ints, Mask, in_parallel
from publisher.protected.tables.coded import Coded, folded, trimmed
from publisher.protected.tables.folding import SPACE
from publisher.protected.tables.footer import footer_start
from publisher.protected.tables.header import Fault, Header, Piece, TableSpec
from publisher.protected.tables.limits import MAX_FIELD_BYTES, MAX_LOADED_BYTES, MAX_ROWS, MIB
from publisher.protected.tables.problems import Problems
from publisher.protected.tables.source import Source, name_of, read_parts

_SPREADSHEET_ERROR = r"(?i)^#(n/a|ref!|value!|name\?|div/0!|num!|null!|spill!|calc!|error!|#+)$"


@dataclass(frozen=True)
class TextTable:
    """The rows that are not empty. Text is trimmed, and folded unless the spec keeps its case."""

    spec: TableSpec
    rows: Ints
    columns: dict[str, Coded]
    problems: Problems
    notes: list[str] = field(default_factory=list)  # what was passed over or assumed, for the user to see
    reported: dict[str, Mask] = field(default_factory=dict)

    def column(self, name: str, default: str = "") -> Coded:
        return self.columns.get(name) or Coded.constant(default, len(self.rows))

    def refuse(self, column: str, bad: Mask, text: str) -> None:
        """Note a problem with these rows. A cell is reported once, and a missing column's cells never."""
        if column in self.columns and bad.any():
            known = self.reported.get(column, np.zeros_like(bad))
            self.problems.add_rows(self.rows[bad & ~known], text, self.spec.headers[column])
            self.reported[column] = known | bad

    def note(self, text: str) -> None:
        self.notes.append(f"{self.problems.source}: {text}")

    def copy_for(self, spec: TableSpec) -> "TextTable":
        """What reading the file again would give, for a spec that finds the same columns and keeps case in no more."""
        columns = {
            name: column if name in spec.keeps_case else column.rewritten(folded(column.values))
            for name, column in self.columns.items()
        }
        return TextTable(spec, self.rows, columns, deepcopy(self.problems), list(self.notes), dict(self.reported))


Export: TypeAlias = "Source | TextTable"
"""Records, or a table of them as they are written, from a caller that has already read them."""


def read_header(source: Source, sheet: str | None = None) -> list[str]:
    """The headers of a file of which nothing is known: the first of its rows that is nearly full."""
    with closing(read_parts(source, TableSpec({}, (), sheet), Problems(name_of(source)))) as parts:
        header = next(parts)
    return [cell.strip(SPACE) for cell in header.cells] if isinstance(header, Header) else []


def read_table(source: Source, spec: TableSpec) -> TextTable:
    """The caller goes on to check the values, and ends with `problems.raise_any()`."""
    problems = Problems(name_of(source), spec.advice)
    whole = _gathered(source, spec, problems)
    footer = None if spec.bare_list else footer_start(whole, spec)
    kept = ~_repeats_header(whole, spec) & (whole.rows < (footer or MAX_ROWS + 2))
    whole = whole if kept.all() else _only(whole, kept)
    table = TextTable(spec, whole.rows, whole.columns, problems)
    if footer:
        table.note("a footer below the last row was passed over.")
    _report([fault for fault in whole.faults if not footer or fault.row < footer], table)
    for name, column in table.columns.items():
        too_long = column.where(column.lengths() > MAX_FIELD_BYTES)
        table.refuse(name, too_long, f"longer than the limit of {MAX_FIELD_BYTES:,} bytes; look for a misplaced quote.")
        failed = column.matching(_SPREADSHEET_ERROR, longest=12)
        table.refuse(name, failed, "a spreadsheet's error; put the value in its place.")
    return table


def _gathered(source: Source, spec: TableSpec, problems: Problems) -> Piece:
    rows: list[Ints] = [np.zeros(0, np.int32)]
    parts: dict[str, list[Coded]] = defaultdict(list)
    faults: list[Fault] = []
    count = loaded = 0
    for piece in read_parts(source, spec, problems):
        if isinstance(piece, Header):
            continue
        faults += piece.faults
        if len(piece.rows) and piece.rows[-1] > MAX_ROWS + 1:
            raise problems.fatal(f"has more than the limit of {MAX_ROWS:,} rows.")
        filled = _tidied(piece, spec)
        rows.append(filled.rows)
        for name, column in filled.columns.items():
            parts[name].append(column)
            loaded += column.values.nbytes
        if (count := count + len(filled.rows)) > spec.max_rows:
            raise problems.fatal(f"has more than the limit of {spec.max_rows:,} rows.")
        if loaded > MAX_LOADED_BYTES:
            raise problems.fatal(f"the columns that are read hold over the limit of {MAX_LOADED_BYTES // MIB:,} MiB.")
    names = list(parts)
    columns = dict(zip(names, in_parallel(lambda name: Coded.joined(parts.pop(name)), names), strict=True))
    pa.default_memory_pool().release_unused()
    return Piece(np.concatenate(rows), columns, faults)


def _tidied(piece: Piece, spec: TableSpec) -> Piece:
    columns = {}
    for name, column in piece.columns.items():
        values = trimmed(column.values)
        columns[name] = Coded(values if name in spec.keeps_case else folded(values), column.codes)
    if not columns or any(column.lengths().all() for column in columns.values()):  # then no row is empty
        return Piece(piece.rows, columns)
    return _only(Piece(piece.rows, columns), ~np.logical_and.reduce([column.blank() for column in columns.values()]))


def _only(piece: Piece, rows: Mask) -> Piece:
    return Piece(piece.rows[rows], {name: column.only(rows) for name, column in piece.columns.items()}, piece.faults)


def _repeats_header(whole: Piece, spec: TableSpec) -> Mask:
    """Rows that are the header again, as where two files were joined."""
    repeats = np.ones(len(whole.rows), np.bool_)
    for name, column in sorted(whole.columns.items(), key=lambda each: len(each[1].values)):
        letters = r"[^\pL\pN]*".join(["", *header_key(spec.headers[name]), ""])
        if not (repeats := repeats & column.matching(f"(?i)^{letters}$", longest=300)).any():
            break
    return repeats


def _report(faults: Sequence[Fault], table: TextTable) -> None:
    last = table.rows[-1] if len(table.rows) else 0
    rows: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for fault in sorted(faults, key=lambda each: each.row):
        rows[fault.column, fault.text].append(fault.row)
    for (column, text), each in rows.items():
        numbers = np.array(each)
        if column:
            table.problems.add_rows(numbers, text, table.spec.headers[column])
            table.reported[column] = table.reported.get(column, False) | np.isin(table.rows, numbers)
            continue
        if table.spec.bare_list:
            raise table.problems.fatal(f"row {each[0]} has other columns than the first; {table.spec.if_missing}.")
        table.problems.add_rows(numbers[numbers <= last], text)
        if each[-1] > last:  # the last row's number would say how many rows there are
            text = "the last row has not as many fields as the header, so the file may be cut off; export it again."
            table.problems.add(text)
