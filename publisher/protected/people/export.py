"""Reading the records export as the content registry declares it, and checking all of it in one pass."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Final

import numpy as np
from numpy.typing import NDArray

from publisher.documents.columns import BLANK_MAY_MEAN, COLUMNS, SETTINGS, Column, Columns, value_key
from publisher.documents.edges import counting_as
from publisher.documents.registry import Content
from publisher.documents.release import Proposal
from publisher.documents.vocabulary import COVERAGE, GLOBAL, STATUS_SHARES
from publisher.protected.arrays import Mask, strings
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.identity import Identity
from publisher.protected.people.listed import metro_numbers, organization_numbers
from publisher.protected.people.people import CURRENT
from publisher.protected.people.placeholders import refuse_placeholders
from publisher.protected.tables.dates import Dates, instant_of, read_dates
from publisher.protected.tables.folding import fold
from publisher.protected.tables.header import TableSpec
from publisher.protected.tables.identifiers import bare, read_identifiers
from publisher.protected.tables.source import Source
from publisher.protected.tables.table import Export, TextTable, read_table
from publisher.protected.tables.values import BLANK, INVALID, choices, few, plain, truths, whole_numbers
from publisher.protected.vault.memory import Memory

STANDINGS: Final = ("active", "withdrawn", "disputed", "quarantined", "ineligible")
EVIDENCE: Final = ("current", "refresh_required", "review_pending", "withheld", "none")  # starts as `People.status`
DATES: Final[tuple[Column, ...]] = ("consent_granted_on", "consent_expires_on", "updated_on")

_IDENTIFIERS: tuple[Column, ...] = ("subject_id", "lineage_id", "organization_id")
_WORDS = ("metro_consent", "consent_grant", "record_status", "evidence_status", "protocol_id")
_EARLIEST_GRANT = date(1980, 1, 1).toordinal()  # systems write 0001, 1900 or 1970 for "no date"
_OR_MAP = f", or set values in {SETTINGS}"


@dataclass(frozen=True)
class Records:
    """An export's values, with an entry for each row. They are sound only if `table.problems` is empty."""

    table: TextTable
    identity: Identity
    organization: NDArray[np.int32]  # by `Hierarchy.number`
    metro: NDArray[np.int32]  # an index into `metros`, or NO_METRO
    metros: tuple[str, ...]
    metro_consent: Mask
    standing: NDArray[np.int8]  # an index into STANDINGS
    has_grant: Mask  # the proposal's
    granted: Dates
    expires: Dates  # on the last day of consent
    updated: Dates
    evidence: NDArray[np.int8]  # an index into EVIDENCE; `current` under another protocol is already `none`
    unproven: Mask  # where that is so
    total: NDArray[np.int32]  # of scope
    supported: NDArray[np.int32]
    blanks: dict[Column, Mask]  # of the values that a row must have if it speaks for someone

    def refuse_blanks(self, speaks: Mask, decides: Mask) -> None:
        """A blank matters only on a row that decides whether, or how, someone is counted."""
        undated = self.granted.rows(self.granted.day < _EARLIEST_GRANT)
        text = "blank or before 1980, though consent_grant is set; fill it in."
        self.table.refuse("consent_granted_on", decides & undated, text)
        for column, blank in self.blanks.items():
            if column in self.table.spec.required:
                needed = decides if column == "updated_on" else decides & speaks
                fix = f", or say what a blank means under values in {SETTINGS}" if column in BLANK_MAY_MEAN else ""
                self.table.refuse(column, needed & blank, f"blank for someone who may be counted; fill it in{fix}.")


def read_export(source: Export, content: Content, proposal: Proposal, hierarchy: Hierarchy, memory: Memory) -> Records:
    columns = content.columns
    table = export_table(source, columns, COLUMNS, _needed(proposal))
    metro_consent = truths(table, "metro_consent", _OR_MAP)
    metro, metros = metro_numbers(table, content, metro_consent)
    granted, expires, updated = read_dates(table, columns.date_order, columns.zone).values()
    _check_updates(table, updated, columns)
    has_scope = "scope_total" in table.columns and "scope_supported" in table.columns
    total, supported = (whole_numbers(table, column, "0") for column in ("scope_total", "scope_supported"))
    table.refuse("scope_supported", has_scope & (total >= 0) & (supported > total), "above scope_total; correct one.")
    evidence = _words(table, "evidence_status", EVIDENCE)
    protocols = counting_as(proposal.bindings.protocol, content.registry.protocol_edges)
    unproven = (evidence == CURRENT) & ~_holds(table, "protocol_id", protocols)
    identity, organization = _people(table, columns, hierarchy, memory)
    standing = _words(table, "record_status", STANDINGS, default="active")
    table.refuse("record_status", standing == BLANK, f"blank; write one of {', '.join(STANDINGS)}.")
    return Records(
        table=table,
        identity=identity,
        organization=organization,
        metro=metro,
        metros=metros,
        metro_consent=metro_consent,
        standing=np.maximum(standing, 0),
        has_grant=_holds(table, "consent_grant", [proposal.bindings.consent_grant]),
        granted=granted,
        expires=expires,
        updated=updated,
        evidence=np.where(unproven | (evidence < 0), np.int8(EVIDENCE.index("none")), evidence),
        unproven=unproven,
        total=np.maximum(total, 0) * has_scope,
        supported=np.maximum(supported, 0) * has_scope,
        blanks={
            "updated_on": updated.rows(updated.day == BLANK),
            "evidence_status": evidence == BLANK,
            "scope_total": total == BLANK,
            "scope_supported": supported == BLANK,
        },
    )


def read_employers(
    source: Source, columns: Columns, hierarchy: Hierarchy, memory: Memory
) -> tuple[Identity, NDArray[np.int32]]:
    """Only each row's person and organization."""
    table = export_table(source, columns, _IDENTIFIERS, _IDENTIFIERS)
    found = _people(table, columns, hierarchy, memory)
    table.problems.raise_any()
    return found


def export_spec(columns: Columns, wanted: Collection[Column], needed: Collection[Column]) -> TableSpec:
    columns.require_decided()
    return TableSpec(
        headers={column: columns.headers.get(column, column) for column in wanted},
        required=[column for column in needed if column not in columns.absent],
        sheet=columns.sheet,
        sheet_setting=f"sheet in {SETTINGS}",
        if_missing=f"add it, or set headers or absent in {SETTINGS}",
        advice="`publish inspect EXPORT` shows what each column holds. These lines never repeat a value.",
        keeps_case=_IDENTIFIERS,
        dates=DATES,
        summed=("scope_total", "scope_supported"),
    )


def export_table(source: Export, columns: Columns, wanted: Collection[Column], needed: Collection[Column]) -> TextTable:
    """The wanted columns as text, under the record format's names and with the declared values in place."""
    spec = export_spec(columns, wanted, needed)
    table = source.copy_for(spec) if isinstance(source, TextTable) else read_table(source, spec)
    if not len(table.rows):
        raise table.problems.fatal("has no rows below its header; export it again.")
    for column in columns.absent:
        if column in table.columns:  # ignoring it could admit people whom it shows as withdrawn or lapsed
            table.problems.add(f"has a column {column}, which {SETTINGS} declares absent; remove it from absent.")
    meanings: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in columns.values:
        written = value_key(entry.written) if entry.column in _WORDS else fold(entry.written)
        meanings[entry.column][written] = entry.means.strip() if entry.column in _IDENTIFIERS else fold(entry.means)
    for name in meanings.keys() & {*table.columns, *columns.absent} & set(wanted):
        coded = plain(table, name, listed=meanings[name]) if "" in meanings[name] else table.column(name)
        if name in _WORDS:  # a code such as 2 reads 2.0 once pandas has had it
            texts = bare(few(table, name, coded).values).to_pylist()
            keys = zip(map(value_key, coded.texts()), map(value_key, texts), strict=True)
            coded = coded.rewritten(strings([key if key in meanings[name] else whole for key, whole in keys]))
        table.columns[name] = coded.replaced(meanings[name])
    return table


def _needed(proposal: Proposal) -> list[Column]:
    """A column that nothing declared needs is still read where it exists, so that releases stay comparable."""
    needed: dict[Column, bool] = {
        "metro_id": set(proposal.cells) != {GLOBAL},
        "metro_consent": set(proposal.cells) != {GLOBAL},
        "evidence_status": any(measure in proposal.measures for measure in STATUS_SHARES),
        "protocol_id": STATUS_SHARES[CURRENT] in proposal.measures,
        "scope_total": COVERAGE in proposal.measures,
        "scope_supported": COVERAGE in proposal.measures,
    }
    return [column for column in COLUMNS if needed.get(column, True)]


def _check_updates(table: TextTable, updated: Dates, columns: Columns) -> None:
    now = datetime.now(columns.zone)
    # A clock to the east may show tomorrow already.
    future = (updated.day > now.toordinal()) & ~(updated.zoned & (updated.earliest <= instant_of(now)))
    table.refuse("updated_on", updated.rows(future), "dated in the future, where it would outrank every real row.")
    if len(np.unique(updated.zoned[updated.day > 0])) > 1:
        table.note(
            "only some times in updated_on name their zone, so a person's rows that are less than a day apart may be "
            f"taken as unordered. Set time_zone in {SETTINGS}."
        )


def _words(table: TextTable, column: Column, words: tuple[str, ...], default: str = "") -> NDArray[np.int8]:
    fix = f"write one of {', '.join(words)}{_OR_MAP}"
    return choices(table, column, {word: at for at, word in enumerate(words)}, fix, default)


def _holds(table: TextTable, column: Column, ids: Collection[str]) -> Mask:
    keys = set(map(value_key, ids))
    return few(table, column, table.column(column)).mapped(lambda text: value_key(text) in keys, np.bool_)


def _people(
    table: TextTable, columns: Columns, hierarchy: Hierarchy, memory: Memory
) -> tuple[Identity, NDArray[np.int32]]:
    """Each row's person and organization."""
    subjects = read_identifiers(table, "subject_id", columns.case_sensitive_ids)
    lineages = read_identifiers(table, "lineage_id", columns.case_sensitive_ids)
    table.refuse("subject_id", subjects.codes == BLANK, "blank; every row needs an identifier.")
    if not len(subjects.texts):
        table.problems.raise_any()
    organization = organization_numbers(table, hierarchy, columns.case_sensitive_ids)
    table.refuse(
        "organization_id", organization == INVALID, "not on the organization list; correct it, or add it there."
    )
    organization[organization == INVALID] = hierarchy.number[""]
    if refuse_placeholders(table, subjects, lineages, organization):
        table.problems.raise_any()
    return Identity(subjects, lineages, memory), organization
