"""Each person's way from a retained release to this one, and the sums to which their contribution differs."""

from dataclasses import dataclass, fields

import numpy as np

from publisher.disclosure.cells import ELSEWHERE, Rows, locate
from publisher.disclosure.groups import run_starts
from publisher.disclosure.sums import (
    SUMS,
    SUPPORTED,
    UNSUPPORTED,
    Mask,
    Numbers,
    SumSets,
    as_sets,
    coverage_sums,
    sums_of,
)
from publisher.records.people import People


@dataclass(frozen=True)
class Journeys:
    """One entry for each person whom neither release counted twice. Someone absent is ELSEWHERE, and in no sum."""

    organization: Numbers  # the latest
    was: Numbers  # cell
    now: Numbers
    before: SumSets  # the sums that they add to
    after: SumSets
    differing: SumSets  # the sums that they add another amount to, wherever they are
    reorganized: Mask

    def take(self, chosen: Mask) -> "Journeys":
        index = np.flatnonzero(chosen)
        return Journeys(*(getattr(self, field.name).take(index) for field in fields(self)))

    def changed_sums(self, counted_before: SumSets, counted_after: SumSets) -> SumSets:
        """Where each person's contribution differs, to a group that counts them in only these sums."""
        only_before, only_after = counted_before & ~counted_after, counted_after & ~counted_before
        changed = self.before & only_before | self.after & only_after | self.differing & counted_before & counted_after
        return np.asarray(changed, np.uint32)


@dataclass(frozen=True)
class Accounts:
    """The people whom the retained release counted more than once: an entry for each time, and one for today."""

    person: Numbers  # ascending
    organization: Numbers  # the person's latest
    reorganized: Mask
    cell: Numbers
    today: Mask
    amounts: Numbers  # a row for each sum

    def changed_sums(self, cell: Numbers, counted: SumSets) -> tuple[Numbers, Numbers, SumSets]:
        """For each person in each `cell` that their entries go to: that cell, their organization, and what differs."""
        _, first, entry = np.unique(cell.astype(np.int64) << 32 | self.person, return_index=True, return_inverse=True)
        net = np.zeros((len(SUMS), len(first)), np.int64)
        for total, amounts in enumerate(self.amounts):
            np.add.at(net[total], entry, np.where(self.today, amounts, -amounts) * (counted >> total & 1))
        return cell[first], self.organization[first], as_sets(net != 0)


def follow(old: People, new: People, rows: Rows) -> tuple[Journeys, Accounts]:
    """`rows` has every metro of both."""
    span = max(int(old.person.max(initial=0)), int(new.person.max(initial=0))) + 1
    old_index, new_index = _index(old, span), _index(new, span)
    present = (old_index >= 0) | (new_index >= 0)
    repeated = np.unique(old.person[1:][old.person[1:] == old.person[:-1]])
    present[repeated] = False
    persons = np.flatnonzero(present)
    a, b = old_index.take(persons), new_index.take(persons)

    before, after = _at(sums_of(old), a), _at(sums_of(new), b)
    rescoped = coverage_sums(
        _at(old.supported, a) != _at(new.supported, b), _at(old.unsupported, a) != _at(new.unsupported, b)
    )
    earlier, latest = _at(old.organization, a), _at(new.organization, b)
    journeys = Journeys(
        organization=np.where(b >= 0, latest, earlier),
        was=_at(locate(old, rows), a, ELSEWHERE),
        now=_at(locate(new, rows), b, ELSEWHERE),
        before=before,
        after=after,
        differing=before ^ after | rescoped,
        reorganized=(earlier != latest) & (a >= 0) & (b >= 0),
    )
    return journeys, _accounts(_among(old, repeated), _among(new, repeated), rows)


def _index(people: People, span: int) -> Numbers:
    """For each person number, where it is in the arrays, or -1."""
    index = np.full(span, -1)
    index[people.person] = np.arange(len(people))
    return index


def _at(column: Numbers, index: Numbers, absent: int = 0) -> np.ndarray:
    return np.append(column, column.dtype.type(absent)).take(index)


def _among(people: People, persons: Numbers) -> People:
    index = np.flatnonzero(np.isin(people.person, persons))
    columns = {field.name: getattr(people, field.name)[index] for field in fields(people) if field.name != "metros"}
    return People(**columns, metros=people.metros)


def _accounts(old: People, new: People, rows: Rows) -> Accounts:
    # Today's entry goes first, so each person's first entry has their latest organization.
    order = np.concatenate([new.person, old.person]).argsort(kind="stable")

    def both(today: np.ndarray, earlier: np.ndarray) -> np.ndarray:
        return np.concatenate([today, earlier])[order]

    person = both(new.person, old.person)
    starts = run_starts(person)
    organization = both(new.organization, old.organization)
    latest = organization[starts].repeat(np.diff(starts, append=len(person)))
    amounts = (both(sums_of(new), sums_of(old)) >> np.arange(len(SUMS))[:, None] & 1).astype(np.int32)
    amounts[SUPPORTED] = both(new.supported, old.supported)
    amounts[UNSUPPORTED] = both(new.unsupported, old.unsupported)
    return Accounts(
        person=person,
        organization=latest,
        reorganized=organization != latest,
        cell=both(locate(new, rows), locate(old, rows)),
        today=order < len(new),
        amounts=amounts,
    )
