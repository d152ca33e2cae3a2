"""The people in each remainder that a candidate's published figures leave, counted for the gate.

This shares no code with the repair that rule R drives, so a fault there cannot also blind the gate.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from publisher.documents.candidate import CandidateCell, Remainder, Side
from publisher.documents.vocabulary import COUNT, COVERAGE, GLOBAL, STATUS_SHARES, Measure
from publisher.policy import dominance_percent
from publisher.protected.arrays import Ints, Mask, both
from publisher.protected.people.people import People
from publisher.unions import COVERAGE_SUMS, LESS_SHARES, STATUSES, Statuses, derivable, name_of, remainder_of

Published = frozenset[Measure]


def count_remainders(people: People, cells: Sequence[CandidateCell]) -> tuple[Remainder, ...]:
    published = {
        cell.cell_id: frozenset([figure.measure_id for figure in cell.measures if not figure.cause]) for cell in cells
    }
    whole = published.pop(GLOBAL, frozenset())
    # The last is for the people in no metro, whose index is -1.
    of_metro = [published.get(metro, frozenset()) for metro in people.metros] + [frozenset()]
    within, of_whole = both(lambda: _within_metros(people, of_metro), lambda: _of_whole(people, whole, of_metro))
    if whole.intersection(STATUS_SHARES):
        own = _totals(people.organization, _members(remainder_of(whole)).take(people.status))
        within[GLOBAL] = _side_of_teams(own, own)
    sides = {(cell_id, LESS_SHARES): side for cell_id, side in within.items()}
    sides |= {(GLOBAL, name): side for name, side in of_whole.items()}
    return tuple(Remainder(cell_id=cell_id, name=name, people=sides[cell_id, name]) for cell_id, name in sorted(sides))


def _within_metros(people: People, of_metro: Sequence[Published]) -> dict[str, Side]:
    with_shares = np.array([bool(shown.intersection(STATUS_SHARES)) for shown in of_metro])
    left = np.array([_members(remainder_of(shown)) for shown in of_metro]) & with_shares[:, None]
    chosen = np.flatnonzero(left.take(people.metro * len(STATUSES) + people.status))
    span = int(people.organization.max(initial=0)) + 1
    team = people.metro.take(chosen) * np.int64(span) + people.organization.take(chosen)
    teams, sizes = np.unique(team, return_counts=True)
    bounds = np.searchsorted(teams, span * np.arange(len(of_metro))).tolist()
    sizes_of = {people.metros[metro]: sizes[bounds[metro] : bounds[metro + 1]] for metro in np.flatnonzero(with_shares)}
    return {metro: _side_of_teams(own, own) for metro, own in sizes_of.items()}


def _of_whole(people: People, whole: Published, of_metro: Sequence[Published]) -> dict[str, Side]:
    if COUNT not in whole:
        return {}
    # Of each organization, the people of each status in the metros that publish the same figures.
    patterns = {shown: number for number, shown in enumerate(set(of_metro))}
    pattern = np.array([patterns[shown] for shown in of_metro]).take(people.metro)
    span = int(people.organization.max(initial=0)) + 1
    teams, sizes = np.unique((pattern * len(STATUSES) + people.status) * span + people.organization, return_counts=True)
    kind, organization = np.divmod(teams, span)
    sides = {}
    for statuses in derivable(remainder_of(whole)):
        given = [COUNT in shown and statuses in derivable(remainder_of(shown)) for shown in patterns]
        inside = np.flatnonzero(np.outer(np.logical_not(given), _members(statuses)).take(kind))
        own = _totals(organization.take(inside), sizes.take(inside))
        sides[name_of(statuses)] = _side_of_teams(own, own)
    if COVERAGE in whole:
        hidden = np.flatnonzero(np.array([COVERAGE not in shown for shown in patterns]).take(pattern))
        organization = people.organization.take(hidden)
        for name, scope in zip(COVERAGE_SUMS, (people.supported, people.unsupported), strict=True):
            units = scope.take(hidden)
            sides[name] = _side_of_teams(_totals(organization, units > 0), _totals(organization, units))
    return sides


@cache
def _members(statuses: Statuses) -> Mask:
    return np.array([status in statuses for status in STATUSES])


def _totals(organization: Ints, amounts: Ints | Mask) -> Ints:
    totals = np.zeros(int(organization.max(initial=0)) + 1, np.int64)
    np.add.at(totals, organization, amounts.astype(np.int64))
    return totals


def _side_of_teams(sizes: Ints, units: Ints) -> Side:
    """From the people and the units of each organization."""
    subjects, largest = int(sizes.sum()), int(sizes.max(initial=0))
    return Side(
        subjects=subjects,
        organizations=int(np.count_nonzero(sizes)),
        largest_subjects=largest,
        dominance_percent=dominance_percent(largest, subjects),
        units=int(units.sum()),
        largest_units=int(units.max(initial=0)),
    )
