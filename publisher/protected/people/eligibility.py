"""Which rows speak for each person, and whether the person is counted: steps 2 and 3 of the contract's section 4.

The window ends on March 31. Ann has rows of January, February and May. February's speaks for her: it gives her
organization, metro, status and scope. May's is her very latest, and her consent must hold on both.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from publisher.documents.release import Proposal
from publisher.policy import APPROVAL_PERIOD
from publisher.protected.arrays import Ints, Mask
from publisher.protected.people.export import STANDINGS, Records
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.people import NO_METRO
from publisher.protected.tables.date_forms import HOUR

_NEVER = 2**62  # after every instant
_ANY_ZONE = 14 * HOUR  # how far a clock may be from UTC


class Eligibility(IntEnum):
    """Why a person is left out. The lowest that applies is the cause."""

    EXCLUDED, WITHDRAWN, DISPUTED, QUARANTINED, INELIGIBLE, DISAGREEING = range(6)
    NO_CONSENT, LATE_CONSENT, EXPIRED_CONSENT, TEST_ORGANIZATION, COUNTED = range(6, 11)


_BY_STANDING = np.array([Eligibility.__members__.get(word.upper(), Eligibility.COUNTED) for word in STANDINGS], np.int8)


@dataclass(frozen=True)
class Verdicts:
    """The first four have an entry for each person's number, and the rest one for each row."""

    speaker: NDArray[np.int32]  # a row that speaks for the person, or -1 if the export has none
    verdict: NDArray[np.int8]
    consented: Mask  # whether they would be counted but for their standing and their rows' agreement
    employer: NDArray[np.int32]  # by `Hierarchy.number`
    metro: NDArray[np.int32]  # NO_METRO unless the person consents to it on this row and on their very latest
    speaks: Mask
    decides: Mask  # whether the row speaks or is the very latest, for someone whom it could have counted
    in_window: Mask


@dataclass(frozen=True)
class _Spans:
    """When some rows were written. One row is later than another only if its span starts after the other's ends."""

    rows: Ints
    start: NDArray[np.int64]
    end: NDArray[np.int64]

    def last(self, owner: Ints) -> Mask:
        """Whether no other row of the same owner is later."""
        newest = np.full(owner.max(initial=0) + 1, -_NEVER)
        np.maximum.at(newest, owner, self.start)
        last: Mask = self.end >= newest.take(owner)
        return last


def judge(rows: Records, proposal: Proposal, hierarchy: Hierarchy) -> Verdicts:
    person, size = rows.identity.of_row, len(rows.identity.components)
    days = rows.updated.day
    in_window = rows.updated.rows(((days > 0) & (days <= proposal.window.end.toordinal())) | (days < 0).all())
    spans = _spans(rows, np.flatnonzero((np.bincount(person) > 1).take(person)))  # a lone row needs no ordering
    speaks, latest, ends_account = (np.ones(len(person), np.bool_) for _ in range(3))
    speaks[spans.rows] = _speaking(spans, person[spans.rows], in_window[spans.rows])
    latest[spans.rows] = spans.last(person[spans.rows])
    ends_account[spans.rows] = spans.last(rows.identity.account[spans.rows])

    of_row = _BY_STANDING.take(rows.standing)
    withdrawn = of_row == Eligibility.WITHDRAWN
    withdrawn[spans.rows] &= speaks[spans.rows] | ~_consented_again(rows, spans, withdrawn[spans.rows])
    standing = _least(person, of_row, ends_account | withdrawn, size)
    standing[rows.identity.excluded] = Eligibility.EXCLUDED

    said = _consent(rows, proposal)
    said[speaks & (said == Eligibility.COUNTED) & hierarchy.test.take(rows.organization)] = (
        Eligibility.TEST_ORGANIZATION
    )
    consent = _least(person, said, speaks | latest, size)
    unwilling = np.zeros(size, np.bool_)
    unwilling[person[latest & ~rows.metro_consent]] = True
    named = np.where(rows.metro_consent, rows.metro, NO_METRO)
    metro = np.where(unwilling.take(person), NO_METRO, named)

    speaker = _one_row(person, np.flatnonzero(speaks), size)
    verdict = np.minimum(standing, consent)
    for chosen, values in (
        (speaks, (said, named, hierarchy.group.take(rows.organization), rows.evidence, rows.supported, rows.total)),
        (latest & ~speaks, (said,)),
    ):
        tied = spans.rows[chosen[spans.rows]]
        other = _one_row(person, tied, size)[person[tied]]
        torn = person[tied[np.logical_or.reduce([each[tied] != each[other] for each in values])]]
        verdict[torn] = np.minimum(verdict[torn], Eligibility.DISAGREEING)
    employer = rows.organization.take(speaker)
    tied = spans.rows[speaks[spans.rows]]
    np.minimum.at(employer, person[tied], rows.organization[tied])  # rows that agree may name two subsidiaries
    decides = (speaks | latest) & (said == Eligibility.COUNTED) & (standing == Eligibility.COUNTED).take(person)
    return Verdicts(speaker, verdict, consent == Eligibility.COUNTED, employer, metro, speaks, decides, in_window)


def _spans(rows: Records, chosen: Ints) -> _Spans:
    """A row without a date is after all others, so that it can only leave its person out."""
    dates, person = rows.updated, rows.identity.of_row[chosen]
    value = dates.codes[chosen]
    zoned, dated = dates.zoned[value], dates.day[value] > 0
    # Beside a time that names its zone, one that does not may be in any zone.
    doubt = np.where(~zoned & np.isin(person, person[zoned & dated]), _ANY_ZONE, 0)
    start, end = dates.earliest[value] - doubt, dates.latest[value] + doubt
    return _Spans(chosen, np.where(dated, start, _NEVER), np.where(dated, end, _NEVER))


def _speaking(spans: _Spans, person: Ints, in_window: Mask) -> Mask:
    """The last rows up to the window's end; for someone who has none, the first after it."""
    # Time runs backward for the later rows, which also puts them before all of the window's.
    start, end = np.where(in_window, spans.start, -spans.end), np.where(in_window, spans.end, -spans.start)
    return _Spans(spans.rows, start, end).last(person)


def _consented_again(rows: Records, spans: _Spans, withdrawn: Mask) -> Mask:
    """For each row, whether its person has a row after their last withdrawal, with a consent given after it."""
    person = rows.identity.of_row[spans.rows]
    last = np.full(person.max(initial=0) + 1, -_NEVER)
    np.maximum.at(last, person[withdrawn], spans.end[withdrawn])
    value = rows.granted.codes[spans.rows]
    other_clock = rows.granted.zoned[value] != rows.updated.zoned[rows.updated.codes[spans.rows]]
    given = np.minimum(spans.start, rows.granted.earliest[value] - other_clock * _ANY_ZONE)
    again = np.zeros(len(last), np.bool_)
    again[person[rows.has_grant[spans.rows] & (given > last.take(person))]] = True
    return again.take(person)


def _consent(rows: Records, proposal: Proposal) -> NDArray[np.int8]:
    """What each row says of consent to this release."""
    said = np.full(len(rows.has_grant), Eligibility.COUNTED, np.int8)
    # A release date before the window's end, mistyped or not, must not readmit people whose consent has lapsed.
    needed_on = max(proposal.release_date.toordinal() + APPROVAL_PERIOD.days, proposal.window.end.toordinal())
    said[rows.expires.rows((rows.expires.day > 0) & (rows.expires.day < needed_on))] = Eligibility.EXPIRED_CONSENT
    said[rows.granted.rows(rows.granted.day > proposal.window.end.toordinal())] = Eligibility.LATE_CONSENT
    said[~rows.has_grant] = Eligibility.NO_CONSENT
    return said


def _least(person: Ints, verdicts: NDArray[np.int8], chosen: Mask, size: int) -> NDArray[np.int8]:
    """For each person, the first cause among their chosen rows."""
    least, against = np.full(size, Eligibility.COUNTED, np.int8), chosen & (verdicts != Eligibility.COUNTED)
    np.minimum.at(least, person[against], verdicts[against])
    return least


def _one_row(person: Ints, rows: Ints, size: int) -> NDArray[np.int32]:
    row = np.full(size, -1, np.int32)
    row[person.take(rows)] = rows
    return row
