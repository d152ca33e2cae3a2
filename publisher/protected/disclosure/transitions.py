"""Each person's way from the retained releases to this one.

Ann was current in releases 0 to 6, and has been under review ever since. That is one transition, which holds against
each of the seven. Against the later releases she has none, and someone who never changed has none at all.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from publisher.protected.arrays import both, in_parts
from publisher.protected.disclosure.cells import ELSEWHERE
from publisher.protected.disclosure.spans import Population, Spans
from publisher.protected.disclosure.sums import STATUS_SUMS, Mask, Numbers, SumSets, coverage_sums


class States(NamedTuple):
    """Where people are, and what they add. Someone who is absent is ELSEWHERE, and adds to no sum."""

    cell: Numbers
    sums: SumSets
    supported: Numbers
    unsupported: Numbers

    def take(self, index: Numbers) -> "States":
        return States._make(column.take(index) for column in self)


@dataclass(frozen=True)
class Transitions:
    """Each entry holds against the retained releases from `first` until before `end`."""

    first: Numbers
    end: Numbers
    organization: Numbers  # today's, or for someone who has left, the one that they had then
    reorganized: Mask
    then: States
    now: States

    def take(self, chosen: Mask) -> "Transitions":
        index = np.flatnonzero(chosen)
        first, end, organization = (column.take(index) for column in (self.first, self.end, self.organization))
        return Transitions(
            first, end, organization, self.reorganized.take(index), self.then.take(index), self.now.take(index)
        )

    def within(self, release: int) -> Mask:
        return (self.first <= release) & (release < self.end)


@dataclass(frozen=True)
class Duplicates:
    """The people whom some retained release counted more than once, and who so have no one transition.

    For each retained release there is an entry for each time that it counted them, and one for today.
    """

    person: Numbers
    release: Numbers
    today: Mask
    organization: Numbers  # as for a transition
    reorganized: Mask
    states: States

    def against(self, release: int) -> "Duplicates":
        index = np.flatnonzero(self.release == release)
        columns = (self.person, self.release, self.today, self.organization, self.reorganized)
        return Duplicates(*(column[index] for column in columns), self.states.take(index))  # type: ignore[arg-type,call-arg]


def follow(population: Population, releases: int, *, unchanged_too: bool = False) -> tuple[Transitions, Duplicates]:
    past, present = population.past, population.present
    absences, beside = both(lambda: _absences(population), lambda: _beside_today(population))
    absent_person, absent_first, absent_end, twice = absences
    today, later, differs = beside
    duplicates = _duplicates(past.take(twice.take(past.person)), present.take(twice.take(present.person)), releases)

    changed = np.flatnonzero((differs | unchanged_too) & ~twice.take(past.person))
    joined = np.flatnonzero((today.take(absent_person) >= 0) & ~twice.take(absent_person))

    earlier = np.append(changed, np.full(len(joined), -1))
    later = np.append(later.take(changed), today.take(absent_person.take(joined)))
    before, after = _picked(past.organization, earlier, -1), _picked(present.organization, later, -1)
    transitions = Transitions(
        first=np.append(past.first.take(changed), absent_first.take(joined)),
        end=np.append(past.end.take(changed), absent_end.take(joined)),
        organization=np.where(after >= 0, after, before),
        reorganized=(before != after) & (before >= 0) & (after >= 0),
        then=_states(past, earlier),
        now=_states(present, later),
    )
    return transitions, duplicates


def _beside_today(population: Population) -> tuple[Numbers, Numbers, Mask]:
    """Where each person is in this release, or -1; the same for each earlier span; and whether that span differs."""
    past, present = population.past, population.present
    today = np.full(population.persons, -1, np.int32)
    today[present.person] = np.arange(len(present), dtype=np.int32)
    later = today.take(past.person)
    differs = later < 0
    for name in ("organization", "cell", "status", "supported", "unsupported") if len(present) else ():
        then, now = getattr(past, name), getattr(present, name)
        for part in in_parts(len(past)):
            differs[part] |= then[part] != now.take(later[part])
    return today, later, differs


def _absences(population: Population) -> tuple[Numbers, Numbers, Numbers, Mask]:
    """The person, first and end of each run of releases that someone missed; and who was ever counted twice."""
    past, present = population.past, population.present
    # The three numbers are sorted as one, which is several times as fast.
    spans = np.empty(len(past) + len(present), [("end", "<i2"), ("first", "<i2"), ("person", "<i4")])
    for name in ("end", "first", "person"):
        np.concatenate([getattr(past, name), getattr(present, name)], out=spans[name], casting="same_kind")
    spans.view("<i8").sort()
    person, first = spans["person"], spans["first"]
    last_end = np.zeros(len(spans), np.int16)
    last_end[1:] = spans["end"][:-1] * (person[1:] == person[:-1])
    twice = np.zeros(population.persons, bool)
    twice[person[last_end > first]] = True
    missed = np.flatnonzero(last_end < first)
    return person[missed], last_end[missed], first[missed], twice


def _duplicates(past: Spans, present: Spans, releases: int) -> Duplicates:
    span, then = np.nonzero((past.first[:, None] <= np.arange(releases)) & (np.arange(releases) < past.end[:, None]))
    now, against = np.divmod(np.arange(len(present) * releases), max(releases, 1))

    def after(today: Numbers, earlier: Numbers) -> Numbers:
        return np.concatenate([today, earlier])

    # Today's entries come first, so a person's first entry for a release has their latest organization.
    person, release = after(present.person[now], past.person[span]), after(against, then)
    organization = after(present.organization[now], past.organization[span])
    _, first, own = np.unique(person * np.int64(releases) + release, return_index=True, return_inverse=True)
    latest = organization[first][own]
    states = States(*map(after, _states(present, now), _states(past, span)))  # type: ignore[arg-type]
    return Duplicates(person, release, np.arange(len(person)) < len(now), latest, organization != latest, states)


def _states(spans: Spans, index: Numbers) -> States:
    """An index of -1 stands for someone who is absent."""
    supported, unsupported = _picked(spans.supported, index, 0), _picked(spans.unsupported, index, 0)
    heads = np.append(STATUS_SUMS, np.uint32(0)).take(_picked(spans.status, index, -1))
    sums = heads | coverage_sums(supported > 0, unsupported > 0)
    return States(_picked(spans.cell, index, ELSEWHERE), sums, supported, unsupported)


def _picked(column: Numbers, index: Numbers, absent: int) -> Numbers:
    return np.append(column, column.dtype.type(absent)).take(index)
