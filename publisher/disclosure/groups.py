"""The three numbers that the floor test needs, for many groups of people at once."""

from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np

from publisher.disclosure.sums import SUMS, Mask, Numbers, SumSets, has
from publisher.documents.policy import Policy
from publisher.policy import passes

_ORGANIZATION_BITS: Final = 31


class Tally(NamedTuple):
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


def run_totals(values: Numbers | Mask, bounds: Numbers, dtype: type[np.integer] = np.int32) -> Numbers:
    """The total from each bound to the next. Where runs are short this is several times as fast as `reduceat`."""
    running = np.zeros(len(values) + 1, dtype)
    np.cumsum(values, dtype=dtype, out=running[1:])
    return np.diff(running.take(bounds))


def tally_teams(cell: Numbers, teams: Iterable[Numbers], cells: int) -> Tally:
    """A row for each array of `teams` and a column for each cell.

    A team is one organization's people in one cell. `cell` is each team's, in ascending order.
    """
    starts = run_starts(cell)
    found = [
        (np.add.reduceat(sizes, starts), np.add.reduceat(sizes > 0, starts), np.maximum.reduceat(sizes, starts))
        for sizes in teams
    ]
    numbers = np.zeros((len(found), len(Tally._fields), cells), np.int64)
    numbers[..., cell[starts]] = found
    return Tally(*numbers.swapaxes(0, 1))


def tally_people(cell: Numbers, organization: Numbers, sums: SumSets, cells: int) -> Tally:
    """A row for each sum and a column for each cell, from one entry for each person in a cell."""
    # Sorting one packed number is much faster than finding the order and applying it to three arrays.
    packed = (cell.astype(np.uint64) << _ORGANIZATION_BITS | organization.astype(np.uint64)) << len(SUMS) | sums
    packed.sort()
    team, sums = packed >> len(SUMS), packed.astype(np.uint32)
    starts = run_starts(team)
    bounds = np.append(starts, len(team))
    teams = (run_totals(has(sums, total), bounds) for total in range(len(SUMS)))
    return tally_teams(team[starts] >> _ORGANIZATION_BITS, teams, cells)


def tally_one(sizes: Numbers) -> Tally:
    """One group, from its number of people in each organization."""
    return Tally(np.asarray(sizes.sum()), np.asarray(np.count_nonzero(sizes)), np.asarray(sizes.max(initial=0)))


def by_organization(organization: Numbers, values: Numbers, length: int = 0) -> Numbers:
    totals = np.zeros(max(length, int(organization.max(initial=-1)) + 1), np.int64)
    np.add.at(totals, organization, values.astype(np.int64))
    return totals


def tally_with_each(sizes: Numbers, cell: Numbers, organization: Numbers, added: Numbers, cells: int) -> Tally:
    """For each cell, one group as it would be with that cell's teams added to it.

    Where a team is taken away, the largest organization may be overstated.
    """
    group = tally_one(sizes)
    before = sizes[organization]
    after = before + added
    changes = tally_teams(cell, (added, (after > 0).astype(np.int64) - (before > 0), after), cells)
    return Tally(
        group.subjects + changes.subjects[0],
        group.organizations + changes.subjects[1],
        np.maximum(group.largest, changes.largest[2]),
    )
