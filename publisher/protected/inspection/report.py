"""From an export to a draft of columns.json, and to the lines that say what was found."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Final

from publisher.documents.base import HIDDEN
from publisher.documents.columns import COLUMNS, UNDECIDED, Column, Columns, header_key
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.errors import InputError
from publisher.protected.inspection.drafting import decided, with_headers, with_values
from publisher.protected.inspection.headers import bears_on_consent
from publisher.protected.inspection.samples import read_samples
from publisher.protected.inspection.survey import Survey
from publisher.protected.inspection.tallies import quoted
from publisher.protected.people.export import export_spec, export_table
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.tables.source import Source, name_of
from publisher.protected.tables.table import TextTable, read_header, read_table

_PUBLIC: Final = "The draft quotes codes from the export, and the registry is public. Keep none that tells of a person."


@dataclass(frozen=True)
class ExportReport:
    found: list[str]
    to_decide: list[str]  # the export cannot be read until these are settled
    to_check: list[str]
    columns: Columns  # the draft


def report_on_export(
    source: Source, content: Content, organizations: Organizations
) -> tuple[ExportReport, TextTable | None]:
    """With the export as it is written, if any header could be guessed."""
    declared, hierarchy = decided(content.columns), Hierarchy(organizations)
    headers = _headers(source, declared)
    present = set(map(header_key, headers))
    samples = cache(lambda: read_samples(source, headers, content, hierarchy))

    def listed(column: Column, header: str) -> int:
        return samples()[header].listed(column) if header in samples() else 0

    settled = {*declared.headers, *declared.absent}
    lacking = [column for column in COLUMNS if column not in settled and header_key(column) not in present]
    draft = with_headers(declared, _unread(headers, declared), lacking, listed)
    unread, written = _unread(headers, draft), None
    if len(unread) < len(headers):
        written = _as_written(source, decided(draft), present)
        table = export_table(written, decided(draft), COLUMNS, needed=())
        survey = Survey(table, written, replace(content, columns=decided(draft)), hierarchy)
        survey.take()
        lines = [f"{name_of(source)}: {len(table.rows):,} rows.", *table.notes, ""]
        lines += [line for column in COLUMNS for line in _column_lines(column, survey, declared, draft)]
        draft, questions, advice = with_values(draft, survey.entries), survey.questions, survey.advice
    else:
        lines = [f"{name_of(source)}: none of its headers could be guessed. Does it have a header row?"]
        questions, advice = [], []

    if draft.undecided_headers and unread and samples():
        lines += ["", "Not read, with what their first rows hold:"]
        lines += [f"  {quoted(header)}: {samples()[header].description()}" for header in unread if header in samples()]
    elif unread:
        lines += ["", f"Not read: {', '.join(map(quoted, unread))}"]
    missing = [
        f"No header is {header!r}, as declared for {column}"
        + "".join(f"; is it {near!r}?" for near in get_close_matches(header, unread, 1))
        for column, header in declared.headers.items()
        if header_key(header) not in present
    ]
    marked = [
        *(header.replace(f"{UNDECIDED}: give", "Give") + "." for header in draft.undecided_headers.values()),
        *(f"What does {one.written!r} mean in {one.column}?" for one in draft.undecided_values),
    ]
    to_check = [
        *(["Check each header and code that was guessed."] if decided(draft) != declared else []),
        *([_PUBLIC] if draft.values != declared.values else []),
        *(f"{quoted(header)} may bear on consent, and is not read." for header in unread if bears_on_consent(header)),
    ]
    return ExportReport(lines, [*missing, *marked, *questions], [*to_check, *advice], draft), written


def _as_written(source: Source, columns: Columns, present: Collection[str]) -> TextTable:
    """The columns that are there count as needed, so that a footer is told from the records as in a build."""
    found = [column for column in COLUMNS if header_key(columns.headers.get(column, column)) in present]
    return read_table(source, replace(export_spec(columns, COLUMNS, found), keeps_case=COLUMNS, advice=""))


def _headers(source: Source, columns: Columns) -> list[str]:
    """Each on one line, as columns.json can hold it."""
    cells = (" ".join(re.sub(f"[{HIDDEN}]", " ", cell).split()) for cell in read_header(source, columns.sheet))
    if not (headers := [header for header in dict.fromkeys(cells) if header_key(header) and len(header) <= 300]):
        raise InputError(f"{name_of(source)}: no header row was found; export it again.")
    return headers


def _unread(headers: Sequence[str], columns: Columns) -> list[str]:
    read = {header_key(columns.headers.get(column, column)) for column in COLUMNS}
    return [header for header in headers if header_key(header) not in read]


def _column_lines(column: Column, survey: Survey, declared: Columns, draft: Columns) -> list[str]:
    if column not in survey.found:
        return [f"{column}: {'declared absent' if column in draft.absent else 'NOT FOUND'}"]
    summary, *details = survey.found[column]
    guessed = "" if column in declared.headers else ", by a guess"
    origin = f" (from {draft.headers[column]!r}{guessed})" if column in draft.headers else ""
    return [f"{column}{origin}: {summary}", *details]
