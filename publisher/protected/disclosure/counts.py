"""The exact counts behind every sum of every cell of this release."""

from dataclasses import dataclass

import numpy as np

from publisher.protected.arrays import sorted_with_order
from publisher.protected.disclosure.cells import WHOLE, Rows, locate
from publisher.protected.disclosure.groups import (
    Groups,
    groups_of_teams,
    run_starts,
    run_totals,
    totals_by,
)
from publisher.protected.disclosure.sums import SUMS, SUPPORTED, Mask, Numbers
from publisher.protected.people.people import People
from publisher.unions import STATUSES, UNIONS


@dataclass(frozen=True)
class Teams:
    """One entry for each organization in each cell, the global cell too, in the order of the cells."""

    cell: Numbers
    organization: Numbers
    people: Numbers  # a row for each status, then one for each side of coverage
    units: Numbers  # a row for each side of coverage

    def sizes(self, sum_id: int) -> Numbers:
        """How many of each team's people add to a sum."""
        first, *others = UNIONS[sum_id] if sum_id < SUPPORTED else [len(STATUSES) + sum_id - SUPPORTED]
        return np.asarray(sum((self.people[row] for row in others), self.people[first]))

    def take(self, chosen: Numbers) -> "Teams":
        people, units = self.people.take(chosen, axis=1), self.units.take(chosen, axis=1)
        return Teams(self.cell[chosen], self.organization[chosen], people, units)


@dataclass(frozen=True)
class CellCounts:
    """The arrays have a row for each sum and a column for each cell."""

    teams: Teams
    people: Groups
    units: Numbers
    largest_units: Numbers
    largest_scope: Numbers  # of any one person, for each cell


def count_cells(people: People, rows: Rows) -> CellCounts:
    span = int(people.organization.max(initial=0)) + 1
    team, order = sorted_with_order(locate(people, rows) * np.int64(span) + people.organization)
    starts = run_starts(team)
    bounds = np.append(starts, len(team))
    cell, organization = np.divmod(team.take(starts), span)
    present = np.flatnonzero(np.bincount(organization))

    def with_global(values: Numbers) -> Numbers:
        return np.concatenate([totals_by(organization, values)[present], values], dtype=values.dtype)

    status, *scope = (column.take(order) for column in (people.status, people.supported, people.unsupported))
    del team, order  # the largest arrays, at the build's peak of memory
    members = [status == one for one in STATUSES] + [side > 0 for side in scope]
    teams = Teams(
        cell=np.concatenate([np.full(len(present), WHOLE), cell]),
        organization=np.concatenate([present, organization]),
        people=np.stack([with_global(run_totals(member, bounds)) for member in members]),
        units=np.stack([with_global(run_totals(side, bounds, np.int64)) for side in scope]),
    )
    heads = groups_of_teams(teams.cell, map(teams.sizes, range(len(SUMS))), len(rows))
    units = groups_of_teams(teams.cell, teams.units, len(rows))
    largest_scope, first = np.zeros(len(rows), np.int64), run_starts(cell)
    largest_scope[cell[first]] = np.maximum.reduceat(np.add(scope[0], scope[1], dtype=np.int64), starts[first])
    largest_scope[WHOLE] = largest_scope.max()
    return CellCounts(
        teams,
        heads,
        units=np.concatenate([heads.subjects[:SUPPORTED], units.subjects]),
        largest_units=np.concatenate([heads.largest[:SUPPORTED], units.largest]),
        largest_scope=largest_scope,
    )


def led_by(organization: int | None, counts: CellCounts) -> Mask:
    """By sum and cell, whether no organization has more of its people, or of its scope, than this one."""
    teams = counts.teams.take(np.flatnonzero(counts.teams.organization == organization))
    people = np.array([teams.sizes(sum_id) for sum_id in range(len(SUMS))])
    leads = people == counts.people.largest[:, teams.cell]
    leads[SUPPORTED:] |= teams.units == counts.largest_units[SUPPORTED:, teams.cell]
    led = np.zeros(counts.units.shape, bool)
    led[:, teams.cell] = leads & (people > 0)
    return led
