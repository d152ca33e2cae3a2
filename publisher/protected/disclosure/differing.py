"""The people whose contribution to a group differs between each retained release and this one.

Each person is listed once for the whole run of releases that they differ from. So a tally for every release comes from
counting where the runs start and end, and costs little more for forty releases than for one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np

from publisher.protected.disclosure.groups import Groups, distinct_keys, run_starts
from publisher.protected.disclosure.sums import (
    EVERYONE,
    SUMS,
    SUPPORTED,
    UNSUPPORTED,
    Mask,
    Numbers,
    SumSets,
    as_sets,
    coverage_sums,
    has,
)
from publisher.protected.disclosure.transitions import Duplicates, Transitions

EVERY_SUM: Final = np.uint32(2 ** len(SUMS) - 1)
_HEAD_COUNTS: Final = np.uint32(2**SUPPORTED - 1)


class DifferingTeams(NamedTuple):
    """A team is one organization's people in one group. Teams are numbered in the order of their groups."""

    of_entry: Numbers
    group: Numbers
    entries: Numbers  # how many each has


@dataclass(frozen=True)
class Differing:
    """An entry for each person in each group, against the releases from `first` until before `end`."""

    group: Numbers
    organization: Numbers
    first: Numbers
    end: Numbers
    sums: SumSets  # those that they add another amount to; none if only their organization changed
    supported: Numbers  # how much more or less they add
    unsupported: Numbers
    joined: Mask
    left: Mask
    reorganized: Mask

    def take(self, chosen: Mask) -> "Differing":
        if chosen.all():
            return self
        index = np.flatnonzero(chosen)
        return Differing(*(getattr(self, field.name).take(index) for field in fields(self)))

    def against(self, release: Numbers | int) -> "Differing":
        """As if that were the only retained release. Each entry may have its own."""
        one = self.take((self.first <= release) & (release < self.end))
        return replace(one, first=np.zeros_like(one.first), end=np.ones_like(one.end))

    def in_groups(self, chosen: Numbers, groups: int) -> "Differing":
        """The entries of some groups, which are numbered anew in the same order."""
        number = np.full(groups, -1, np.int32)
        number[chosen] = np.arange(len(chosen))
        group = number.take(self.group)
        return replace(self, group=group).take(group >= 0)

    def units(self, sum_id: int) -> Numbers:
        return self.supported if sum_id == SUPPORTED else self.unsupported

    def tally(self, key: Numbers, shape: tuple[int, int], weights: Numbers | Mask | None = None) -> Numbers:
        """The entries, or the total of their weights, by release and key."""
        releases, keys = shape
        first, end = self.first, self.end
        if weights is not None and weights.dtype == bool:
            index = np.flatnonzero(weights)
            key, first, end, weights = key.take(index), first.take(index), end.take(index), None
        if releases == 1:  # then every entry holds against it
            return np.bincount(key, weights, keys).astype(np.int64)[None]
        starts, ends = (np.bincount(at * np.intp(keys) + key, weights, (releases + 1) * keys) for at in (first, end))
        steps = (starts - ends).astype(np.int64, copy=False)
        return steps.reshape(releases + 1, keys)[:-1].cumsum(axis=0)

    def sizes(self, shape: tuple[int, int]) -> Numbers:
        """The people by sum, release and group. Few sets of sums occur, so people are counted by their set."""
        occurs = np.zeros(2 ** len(SUMS), bool)
        occurs[self.sums] = True
        sets = np.flatnonzero(occurs).astype(np.uint32)
        releases, groups = shape
        first_key = (occurs.cumsum(dtype=np.int32) - 1) * np.int32(groups)
        by_set = self.tally(first_key.take(self.sums) + self.group, (releases, len(sets) * groups))
        members = np.array([has(sets, sum_id) for sum_id in range(len(SUMS))], np.int64)
        return np.asarray(np.einsum("sk,rkg->srg", members, by_set.reshape(releases, len(sets), groups)))

    @cached_property
    def teams(self) -> DifferingTeams:
        span = int(self.organization.max(initial=0)) + 1
        team, of_entry, entries = distinct_keys(self.group * np.int64(span) + self.organization)
        return DifferingTeams(of_entry, team // span, entries)

    def groups(self, shape: tuple[int, int], weights: Numbers | Mask) -> Groups:
        """By release and group, with each entry counting for its weight."""
        by_team = self.tally(self.teams.of_entry, (shape[0], len(self.teams.group)), weights)
        starts = run_starts(self.teams.group)
        found = np.zeros((len(Groups._fields), *shape), np.int64)
        found[..., self.teams.group[starts]] = [
            np.add.reduceat(by_team, starts, axis=1),
            np.add.reduceat(by_team > 0, starts, axis=1, dtype=np.int64),
            np.maximum.reduceat(by_team, starts, axis=1),
        ]
        return Groups(*found)


def joined_up(parts: Sequence[Differing]) -> Differing:
    if len(full := [part for part in parts if len(part.group)] or parts[:1]) == 1:
        return full[0]
    return Differing(*(np.concatenate([getattr(part, field.name) for part in full]) for field in fields(Differing)))


def of_transitions(
    people: Transitions, group: Numbers, then: SumSets | np.uint32, now: SumSets | np.uint32
) -> Differing:
    """An entry for each transition, to a group that counts the person in only some sums, then and now."""
    before, after = people.then.sums & then, people.now.sums & now
    old, new = people.then, people.now
    supported = abs(old.supported * has(before, SUPPORTED) - new.supported * has(after, SUPPORTED))
    unsupported = abs(old.unsupported * has(before, UNSUPPORTED) - new.unsupported * has(after, UNSUPPORTED))
    sums = (before ^ after) & _HEAD_COUNTS | coverage_sums(supported > 0, unsupported > 0)
    was_in, is_in = has(before, EVERYONE), has(after, EVERYONE)
    return Differing(
        group,
        people.organization,
        people.first,
        people.end,
        sums,
        supported,
        unsupported,
        joined=is_in & ~was_in,
        left=was_in & ~is_in,
        reorganized=people.reorganized & was_in & is_in,
    )


def of_duplicates(people: Duplicates, group: Numbers, counted: SumSets | np.uint32) -> Differing:
    """An entry for each person and release, in each group that any of their entries goes to."""
    key = (group * np.int64(people.release.max(initial=0) + 1) + people.release) << 32 | people.person
    _, first, entry = np.unique(key, return_index=True, return_inverse=True)
    sums, sign = people.states.sums & counted, np.where(people.today, 1, -1)

    def total(weights: Numbers | Mask) -> Numbers:
        return np.bincount(entry, weights, len(first)).astype(np.int64)

    amounts = {SUPPORTED: people.states.supported, UNSUPPORTED: people.states.unsupported}
    net = [abs(total(sign * has(sums, sum_id) * amounts.get(sum_id, 1))) for sum_id in range(len(SUMS))]
    was_in, is_in = (total(has(sums, EVERYONE) & (people.today == today)) > 0 for today in (False, True))
    release = people.release[first].astype(np.int16)
    return Differing(
        group[first],
        people.organization[first],
        release,
        release + 1,
        as_sets(np.array(net) > 0),
        net[SUPPORTED],
        net[UNSUPPORTED],
        joined=is_in & ~was_in,
        left=was_in & ~is_in,
        reorganized=(total(people.reorganized) > 0) & was_in & is_in,
    )
