"""What each column of an export holds, with its values. All of it is protected."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Final

import numpy as np
from pydantic import ValidationError

from publisher.documents.columns import UNDECIDED, Column, ValueMapping, value_key
from publisher.documents.registry import Content
from publisher.protected.arrays import Mask, to_arrow
from publisher.protected.inspection.codes import likely_meaning
from publisher.protected.inspection.tallies import counted, quoted
from publisher.protected.people.export import DATES, EVIDENCE, STANDINGS
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.listed import metro_numbers, organization_numbers
from publisher.protected.people.placeholders import refuse_placeholders
from publisher.protected.tables.coded import folded
from publisher.protected.tables.date_forms import written_dates
from publisher.protected.tables.dates import read_dates
from publisher.protected.tables.distinct import distinct
from publisher.protected.tables.identifiers import read_identifiers
from publisher.protected.tables.table import TextTable
from publisher.protected.tables.values import BLANK, INVALID, TRUTHS, few, plain, whole_numbers

SHOWN: Final = 25  # values of one kind; a column with more unknown ones than this is taken to have no codes
_MANY_BLANK_PERCENT: Final = 5
_PERSONAL: Final[tuple[Column, ...]] = ("subject_id", "lineage_id")
_BLANK_EMPLOYERS: Final = (
    "Rows without an organization count as one employer. If they are the self-employed, set blank_organization to "
    '"independent".'
)
_USUAL_BLANKS: Final[dict[Column, str]] = {"evidence_status": "none", "scope_total": "0", "scope_supported": "0"}


@dataclass
class Survey:
    """`table` has the declared values in place, and `written` is the same table as the file has it."""

    table: TextTable
    written: TextTable
    content: Content
    hierarchy: Hierarchy
    found: dict[Column, list[str]] = field(default_factory=dict)  # a summary, then details
    entries: list[ValueMapping] = field(default_factory=list)  # for the codes that nothing declares yet
    questions: list[str] = field(default_factory=list)  # settings that the export cannot be read without
    advice: list[str] = field(default_factory=list)

    def take(self) -> None:
        copy = self.content.copy
        choices: dict[Column, Mapping[str, str]] = {
            "metro_consent": {word: str(bool(truth)).lower() for word, truth in TRUTHS.items() if word},
            "consent_grant": {one: one for one in copy.ids("consent_grant")},
            "record_status": {one: one for one in STANDINGS},
            "evidence_status": {one: one for one in EVIDENCE},
            "protocol_id": {one: one for one in copy.ids("protocol")},
        }
        self._people()
        self._metros()
        for column, known in choices.items():
            self._codes(column, known)
        self._dates()
        self._numbers("scope_total")
        self._numbers("scope_supported")
        self._suggest_blanks()

    def _people(self) -> None:
        table, columns = self.table, self.content.columns
        numbers = organization_numbers(table, self.hierarchy, columns.case_sensitive_ids)
        blank, unlisted = numbers == self.hierarchy.number[""], numbers == INVALID
        summary = f"{len(np.unique(numbers[~blank & ~unlisted])):,} listed organizations{_blanks(blank)}"
        if self._note("organization_id", summary, "not on the organization list", unlisted):
            self.questions.append("Add the unlisted organizations to the list: `publish revise --organizations FILE`.")
        many_blank = "organization_id" in table.columns and 100 * blank.sum() > _MANY_BLANK_PERCENT * len(blank)
        if many_blank and columns.blank_organization == "one":
            self.advice.append(_BLANK_EMPLOYERS)

        by_case = columns.case_sensitive_ids is not False  # until that is declared, twins are counted below
        found = {column: read_identifiers(table, column, by_case) for column in _PERSONAL}
        employers = np.where(unlisted, self.hierarchy.number[""], numbers)
        refuse_placeholders(table, found["subject_id"], found["lineage_id"], employers)
        for column, each in found.items():
            summary = f"{len(each.texts):,} different{_blanks(each.codes == BLANK)}"
            refused = table.reported.get(column, np.zeros_like(blank))
            if self._note(column, summary, "not an identifier", refused) and column == "lineage_id":
                self.advice.append(f"If a value means no lineage, add {_entry(column, 'THAT VALUE', '')} to values.")
            if columns.case_sensitive_ids is None and (alike := len(each.texts) - len(distinct(folded(each.texts))[0])):
                self.questions.append(
                    f"{alike:,} values of {column} differ from another only in letter case. Set case_sensitive_ids to "
                    "true if they are different people, as Salesforce's 15-character ids are, or else to false."
                )

    def _metros(self) -> None:
        numbers, _ = metro_numbers(self.table, self.content, np.zeros(len(self.table.rows), np.bool_))
        undeclared = numbers >= len(self.content.metro)
        listed = numbers[(numbers >= 0) & ~undeclared]
        summary = f"{len(np.unique(listed)):,} of the {len(self.content.metro):,} listed metros{_blanks(numbers < 0)}"
        self._note("metro_id", summary, "undeclared, so counted in the global cell only", undeclared)

    def _codes(self, column: Column, known: Mapping[str, str]) -> None:
        if column not in self.table.columns:
            return
        meant, written = few(self.table, column, plain(self.table, column)), self.written.column(column)
        meaning = np.zeros(len(written.values), np.intp)
        meaning[written.codes] = meant.codes
        reading = dict(zip(written.texts(), meant.values.take(to_arrow(meaning)).to_pylist(), strict=True))
        lines, unknown = [], list[str]()
        for text, rows in counted(written, np.ones(len(written.codes), np.bool_)):
            if not (means := known.get(value_key(reading[text])) if reading[text] else "blank"):
                unknown.append(text)
                guess = likely_meaning(column, text)
                means = f"unknown; drafted as {guess}" if guess else "UNKNOWN"
            lines.append(f"{rows:>9,}  {quoted(text)} -> {means}" if text or reading[text] else f"{rows:>9,}  blank")
        self.found[column] = [f"{len(lines):,} different", *lines[:SHOWN], *_rest(len(lines))]
        options = " | ".join(dict.fromkeys(known.values()))
        self._draft(
            column,
            unknown,
            options + (" | an empty string, for none" if column in ("consent_grant", "protocol_id") else ""),
        )

    def _dates(self) -> None:
        columns = self.content.columns
        for column, dates in read_dates(self.table, columns.date_order, columns.zone).items():
            days = dates.day[dates.day > 0]
            span = f"{date.fromordinal(days.min())} to {date.fromordinal(days.max())}" if len(days) else "no date"
            name = next(one for one in DATES if one == column)
            unread = self._note(
                name, span + _blanks(dates.rows(dates.day == BLANK)), "not a date", dates.rows(dates.day == INVALID)
            )
            self._draft(name, unread, "a date as YYYY-MM-DD | an empty string, for none")
        forms = [written_dates(self.table, column) for column in DATES]
        proven = set[str]().union(*(form.orders for form in forms))
        if not columns.date_order and any(form.needs_order for form in forms):
            if len(proven) == 1:
                self.advice.append(
                    f'The dates prove the order "{min(proven)}". Set date_order, for exports that do not.'
                )
            elif not proven:
                self.questions.append('Day and month could be either way round. Set date_order to "dmy" or "mdy".')
        if not columns.time_zone and any(form.has_bare_times or form.has_zoned_times for form in forms):
            self.advice.append("The dates have times. Set time_zone to the zone of your window's days, such as UTC.")

    def _numbers(self, column: Column) -> None:
        numbers = whole_numbers(self.table, column, "0")
        read = numbers[numbers >= 0]
        span = f"{read.min():,} to {read.max():,}" if len(read) else "no number"
        self._note(column, span + _blanks(numbers == BLANK), "not a whole number", numbers == INVALID)

    def _suggest_blanks(self) -> None:
        for column, means in _USUAL_BLANKS.items():
            if column in self.table.columns and plain(self.table, column).blank().any():
                self.advice.append(f"If a blank in {column} means {means}, add {_entry(column, '', means)} to values.")
        if "protocol_id" in self.content.columns.absent and "protocol_id" not in self.table.columns:
            protocol = " | ".join(self.content.copy.ids("protocol"))
            self.advice.append(
                f"Without a protocol, nobody is current. If all evidence is under one, add "
                f"{_entry('protocol_id', '', protocol)} to values."
            )

    def _note(self, column: Column, summary: str, remark: str, rows: Mask) -> list[str]:
        """A column's summary, and the values on these rows, which it returns, the commonest first."""
        if column not in self.table.columns:
            return []
        counts = counted(self.written.column(column), rows)
        lines = [f"{number:>9,}  {quoted(text)} -> {remark}" for text, number in counts[:SHOWN]]
        self.found[column] = [summary, *lines, *_rest(len(counts))]
        return [text for text, _ in counts]

    def _draft(self, column: Column, unknown: list[str], options: str) -> None:
        if len(unknown) > SHOWN:
            self.questions.append(
                f"{self.table.spec.headers[column]} does not look like {column}. Is it the right header?"
            )
            return
        taken = {value_key(entry.written) for entry in self.content.columns.values if entry.column == column}
        for key, text in {value_key(text): text for text in unknown}.items():
            means = likely_meaning(column, text) or f"{UNDECIDED}: {options}"[:300]
            with suppress(ValidationError):  # such as a control character; then the export must be corrected
                if key not in taken:
                    self.entries.append(ValueMapping(column=column, written=text, means=means))


def _entry(column: Column, written: str, means: str) -> str:
    return json.dumps({"column": column, "written": written, "means": means})


def _blanks(rows: Mask) -> str:
    return f"; {np.count_nonzero(rows):,} rows blank" if rows.any() else ""


def _rest(count: int) -> list[str]:
    return [f"{'':>9}  and {count - SHOWN:,} more"] if count > SHOWN else []
