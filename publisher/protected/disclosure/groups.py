"""The three numbers that the floor test needs, for many groups of people at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from publisher.documents.policy import Policy
from publisher.policy import passes
from publisher.protected.arrays import sorted_with_order
from publisher.protected.disclosure.sums import Mask, Numbers


class Groups(NamedTuple):
    subjects: Numbers
    organizations: Numbers
    largest: Numbers

    def passing(self, policy: Policy) -> Mask:
        return np.asarray(passes(policy, *self))

    def isolated(self, policy: Policy) -> Mask:
        """Where a group is somebody, and fails."""
        return (self.subjects > 0) & ~self.passing(policy)


def run_starts(ordered: Numbers) -> Numbers:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(begins)


def distinct_keys(keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Each key once, in ascending order; the place of every key among those; and how often each occurs."""
    if keys.max(initial=0) < len(keys):  # then counting is quicker than sorting
        times = np.bincount(keys)
        return np.flatnonzero(times), ((times > 0).cumsum(dtype=np.int32) - 1).take(keys), times.compress(times > 0)
    ordered, order = sorted_with_order(keys)
    starts = run_starts(ordered)
    place, times = np.empty(len(keys), np.int32), np.diff(starts, append=len(keys))
    place[order] = np.arange(len(starts), dtype=np.int32).repeat(times)
    return ordered.take(starts), place, times


def run_totals(values: Numbers | Mask, bounds: Numbers, dtype: type[np.integer] = np.int32) -> Numbers:
    """The total from each bound to the next. Where runs are short this is several times as fast as `reduceat`."""
    running = np.zeros(len(values) + 1, dtype)
    np.cumsum(values, dtype=dtype, out=running[1:])
    return np.diff(running.take(bounds))


def groups_of_teams(cell: Numbers, teams: Iterable[Numbers], cells: int) -> Groups:
    """A row for each array of `teams` and a column for each cell.

    A team is one organization's people in one cell. `cell` is each team's, in ascending order.
    """
    starts = run_starts(cell)
    found = [
        (
            np.add.reduceat(sizes, starts, dtype=sizes.dtype),
            np.add.reduceat(sizes > 0, starts, dtype=np.int32),
            np.maximum.reduceat(sizes, starts),
        )
        for sizes in teams
    ]
    numbers = np.zeros((len(found), len(Groups._fields), cells), np.int64)
    numbers[..., cell[starts]] = found
    return Groups(*numbers.swapaxes(0, 1))


def one_group(sizes: Numbers) -> Groups:
    """One group, from its number of people in each organization."""
    return Groups(np.asarray(sizes.sum()), np.asarray(np.count_nonzero(sizes)), np.asarray(sizes.max(initial=0)))


def totals_by(key: Numbers, values: Numbers | Mask, length: int = 0) -> Numbers:
    """The total of the values for each key. Unlike `bincount`, it stays in integers."""
    totals = np.zeros(max(length, int(key.max(initial=-1)) + 1), np.int64)
    np.add.at(totals, key, values.astype(np.int64))
    return totals


def group_with_each(sizes: Numbers, cell: Numbers, organization: Numbers, added: Numbers, cells: int) -> Groups:
    """For each cell, one group as it would be with that cell's teams added to it.

    Where a team is taken away, the largest organization may be overstated.
    """
    group = one_group(sizes)
    before = sizes[organization]
    after = before + added
    changes = groups_of_teams(cell, (added, (after > 0).astype(np.int64) - (before > 0), after), cells)
    return Groups(
        group.subjects + changes.subjects[0],
        group.organizations + changes.subjects[1],
        np.maximum(group.largest, changes.largest[2]),
    )
