"""This release beside every retained one: who differs in each cell."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from publisher.documents.policy import Policy
from publisher.protected.arrays import in_parallel
from publisher.protected.disclosure.cells import WHOLE, Rows, number
from publisher.protected.disclosure.differing import EVERY_SUM, Differing, joined_up, of_duplicates, of_transitions
from publisher.protected.disclosure.groups import Groups, run_starts, totals_by
from publisher.protected.disclosure.quiet import Differences, counting_limit
from publisher.protected.disclosure.spans import Population, population
from publisher.protected.disclosure.sums import SIDES, SUMS, Numbers, has
from publisher.protected.disclosure.transitions import Duplicates, Transitions, follow
from publisher.protected.people.people import People
from publisher.protected.people.timeline import PeopleTimeline


@dataclass(frozen=True)
class Comparison:
    """Its rows are the declared cells of any release, followed by every other metro that anyone was in."""

    population: Population
    shape: tuple[int, int]  # releases and rows
    transitions: Transitions
    duplicates: Duplicates

    @cached_property
    def own(self) -> list[Differing]:
        """Who differs in a cell from its earlier self: first in the global cell, then in each other row."""
        rows = np.arange(self.shape[1], dtype=np.int32)
        return list(
            in_parallel(lambda pair: between(self.transitions, self.duplicates, pair, pair), [rows * WHOLE, rows])
        )

    def differences(self, cells: int, policy: Policy) -> Differences:
        """For the first so many rows."""
        releases = self.shape[0]
        whole, metros = in_parallel(lambda one: counted_toward_floor(one, self.shape, policy), self.own)
        people, counting, reorganized = np.add(whole, metros)[..., :cells]

        # Someone who has only moved differs in the register, though not in the global cell.
        then, now, twice = self.transitions.then, self.transitions.now, self.duplicates
        alike = (then.sums == now.sums) & (then.supported == now.supported) & (then.unsupported == now.unsupported)
        moved = self.transitions.take(alike & (then.cell != now.cell))
        in_register = people[:, WHOLE] + [np.count_nonzero(moved.within(release)) for release in range(releases)]
        in_register += _only_moved(twice, releases)
        return Differences(people, counting, reorganized, in_register, reorganized[:, WHOLE])

    def changed(self, against: Numbers) -> Groups:
        """By sum and row, who differs on each side of each figure. `against` has a release for each figure, or -1."""
        rows = self.shape[1]
        against = np.pad(against, ((0, rows - len(against)), (0, 0)), constant_values=-1)
        wanted = (against >= 0).any(axis=1)
        people = joined_up([one.take(wanted.take(one.group)) for one in self.own])
        found = np.zeros((len(Groups._fields), len(SUMS), rows), np.int64)
        for column, sides in SIDES.items():
            one = people.against(against[:, column].take(people.group))
            for sum_id in sides:
                found[:, sum_id] = np.array(one.groups((1, rows), has(one.sums, sum_id)))[:, 0]
        return Groups(*found)


def compare(timeline: PeopleTimeline, people: People, rows: Rows) -> Comparison:
    # A metro that was not listed was stored in lowercase. But an id that some release declared stays as it was spelled,
    # or that release's figures would seem to be about nobody.
    spelled = {metro.lower(): metro for metro in people.metros}
    metros = tuple(metro if metro in rows else spelled.get(metro.lower(), metro) for metro in timeline.spans.metros)
    timeline = replace(timeline, spans=replace(timeline.spans, metros=metros))
    every_row = number({*timeline.spans.metros, *people.metros}, rows)
    everyone = population(timeline, people, every_row)
    return Comparison(everyone, (timeline.releases, len(every_row)), *follow(everyone, timeline.releases))


def between(people: Transitions, duplicates: Duplicates, earlier: Numbers, later: Numbers) -> Differing:
    """Who differs in each group, where `earlier` and `later` give the group of each row's people, then and now."""
    was, now = earlier.take(people.then.cell), later.take(people.now.cell)
    # Someone who has left the register has only the group that they were in.
    now = np.where(people.now.sums == 0, was, now)
    moved = (was != now) & (people.then.sums != 0)
    twice = np.where(duplicates.today, later[duplicates.states.cell], earlier[duplicates.states.cell])
    return joined_up(
        [
            of_transitions(people, now, EVERY_SUM * ~moved, EVERY_SUM),
            of_transitions(people.take(moved), was[moved], EVERY_SUM, np.uint32(0)),
            of_duplicates(duplicates, twice, EVERY_SUM),
        ]
    )


def counted_toward_floor(people: Differing, shape: tuple[int, int], policy: Policy) -> tuple[Numbers, Numbers, Numbers]:
    """By release and group: who differs, the same with each organization capped, and who changed organization."""
    (team, group, entries), limit = people.teams, counting_limit(policy)
    differs, large = people.sums != 0, entries > limit
    differing = people.tally(people.group, shape, differs)
    place = large.cumsum(dtype=np.int32) - 1
    by_team = people.tally(place.take(team), (shape[0], int(large.sum())), differs & large.take(team))
    starts, beyond = run_starts(group[large]), np.zeros_like(differing)
    beyond[:, group[large][starts]] = np.add.reduceat(np.maximum(by_team - limit, 0), starts, axis=1)
    return differing, differing - beyond, people.tally(people.group, shape, people.reorganized)


def _only_moved(people: Duplicates, releases: int) -> Numbers:
    """By release, those who add the same as they did then, but in another metro."""
    # With each person a group of their own, the entries come in one order both times.
    person = np.unique(people.person, return_inverse=True)[1]
    whole = of_duplicates(people, person, EVERY_SUM)
    _, entry = np.unique(person * np.int64(releases) + people.release, return_inverse=True)
    shift = totals_by(entry, np.where(people.today, people.states.cell, -people.states.cell))
    return np.bincount(whole.first[(whole.sums == 0) & (shift != 0)], minlength=releases)
