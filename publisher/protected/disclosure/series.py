"""Rule S: no combination of counted figures, over any releases, rests on a few people or on one organization.

South is held in release 2, and returns in release 3 with one more person. No two releases give that person away, but
South in 3, less (global less North) in 2, plus (global less North less South) in 1, is that person. So South is not
counted in release 3.

The rule is proved and not just tested: every combination that uses a new figure is shown to have a quorum of witnesses.
Where it is not, a figure is not counted. What the retained releases give among themselves uses no new figure, and so is
exempt. The steps, for head counts and then for scope:

1. Newcomers alone clear the figures of large cells (`witnesses`).
2. The retained global figures are set aside, as far as no leak can use them (`global_figures`).
3. Pairs of people with one past (`witnesses`) rule out most of the other combinations (`combinations`, `leaks`).
4. Where a figure would go dark, `larger_witnesses` rule out more.
5. Figures that follow from the others are passed over (`implied`). One figure of each leak that is left is given up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Final

import numpy as np

from publisher.protected.arrays import both
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.combinations import Combinations, Form, all_combinations
from publisher.protected.disclosure.contributions import HEADS, SCOPES, Quantity, contributions, random_marks
from publisher.protected.disclosure.decisions import with_their_cells
from publisher.protected.disclosure.global_figures import global_marks, seldom_in_a_counted_metro
from publisher.protected.disclosure.implied import implied, unnoticed
from publisher.protected.disclosure.larger_witnesses import larger_witnesses
from publisher.protected.disclosure.leaks import metros_of, to_give_up, unsettled
from publisher.protected.disclosure.quorum import Quorum, WitnessGroup
from publisher.protected.disclosure.spans import Population, Spans
from publisher.protected.disclosure.sums import COUNT_COLUMN, COVERAGE_COLUMN, Mask, Numbers
from publisher.protected.disclosure.witnesses import cleared_by_newcomers, witnesses

_EVERYONE_UP_TO: Final = 50_000  # people; in a larger register, witnesses are sought only where they are needed
_TWINS: Final = 4  # how many who stayed in a metro are taken for each one who moved from it
_SECOND_LOOKS: Final = 15  # metros, in which larger witnesses are sought before a figure is given up
_ROUNDS: Final = 10  # of each of those searches
_ROUNDS_IF_LARGE: Final = 3


@dataclass(frozen=True)
class WholeSeries:
    population: Population
    taken: Mask  # by retained release, row and measure: the figures whose exact values a reader is supposed to know
    confirmed: Mask  # likewise: the figures that were only confirmed, even if they are taken as counted
    confirmable: Mask  # the figures that rule K can publish even if they are not counted
    quorum: Quorum

    def unsafe(self, counted: Mask, rank: Numbers) -> Mask:
        """Figures without which the rule holds. It then holds without any others too, as they only add combinations."""
        unsafe = with_their_cells(self._unsafe([HEADS], counted, rank))
        # Until some release has given coverage, its only combinations are those that rules F and R cover.
        if self.taken[..., COVERAGE_COLUMN].any():
            unsafe |= self._unsafe(SCOPES, counted & ~unsafe, rank)
        return unsafe & counted

    def _unsafe(self, quantities: Sequence[Quantity], counted: Mask, rank: Numbers) -> Mask:
        in_doubt = [self._in_doubt(quantity, counted) for quantity in quantities]
        any_doubt = np.logical_or.reduce(in_doubt)
        rows = self._worth_a_search(any_doubt, counted)
        unsafe: Mask = any_doubt & ~rows[:, None]
        if not rows.any():
            return unsafe
        spans, _ = both(lambda: self._people_for(rows), lambda: self._outsiders)
        for quantity, figures in zip(quantities, in_doubt, strict=True):
            if (figures := figures & ~unsafe).any():
                at_stake = self._at_stake(figures, counted & ~unsafe)
                possible = self._possible_leaks(quantity, spans, figures, at_stake, rank)
                unsafe |= self._give_up(quantity, figures, possible, rank)
        return unsafe

    def _in_doubt(self, quantity: Quantity, counted: Mask) -> Mask:
        """Step 1: the figures that newcomers alone do not clear. That leaves little of a first release."""
        figures, joined = counted & quantity.figures.any(axis=0), self._newcomers
        if (amounts := quantity.amounts(joined)).min(initial=1) == 0:
            joined = joined.take(amounts > 0)
        # Those in a counted metro speak for it, once the others have cleared the global figures.
        row = np.where(figures.any(axis=1), np.arange(len(figures)), WHOLE).take(joined.cell)
        left = figures & ~cleared_by_newcomers(joined, row, quantity, figures, self.quorum)
        if left[WHOLE].any():
            left[WHOLE + 1 :] = figures[WHOLE + 1 :]
        return left

    def _at_stake(self, in_doubt: Mask, counted: Mask) -> Mask:
        """What would go dark if these were given up. A count takes its cell's other figures, whatever they add up."""
        return np.asarray(counted & ~self.confirmable & with_their_cells(in_doubt))

    def _worth_a_search(self, in_doubt: Mask, counted: Mask) -> Mask:
        """By row. In a large register, a metro whose figures can all be confirmed reads the same without one."""
        spared = self._is_large and not in_doubt[WHOLE].any()
        return np.asarray((self._at_stake(in_doubt, counted) if spared else in_doubt).any(axis=1))

    def _possible_leaks(
        self, quantity: Quantity, spans: Spans, figures: Mask, at_stake: Mask, rank: Numbers
    ) -> Combinations:
        """Steps 2 to 4."""
        marks = random_marks(np.concatenate([self.taken, [figures]]))
        if marks[:, WHOLE].any():
            marks[:, WHOLE] = global_marks(contributions(self._outsiders, quantity), marks, self.quorum)
        figures, retained = marks[-1] != 0, np.concatenate([marks[:-1], np.zeros_like(marks[-1:])])

        people = contributions(spans, quantity)
        pairs = witnesses(people, people.marked(retained), len(self.taken), figures, self.quorum)
        possible = self._not_ruled_out(figures, pairs.groups)

        # Larger witnesses are slow to find, and not worth it for figures that are confirmed anyway.
        if rows := [row for row in metros_of(possible.figures) if at_stake[row].any()]:
            rows = sorted(rows, key=lambda row: (-at_stake[row].sum(), -rank[row, COUNT_COLUMN]))[:_SECOND_LOOKS]
            marks[-1] *= np.isin(np.arange(figures.size), list(possible.figures)).reshape(figures.shape)
            rounds = _ROUNDS if len(self.population.present) <= _EVERYONE_UP_TO else _ROUNDS_IF_LARGE
            possible.add(larger_witnesses(people, pairs.spare, marks, rows, rounds))
        return possible

    def _not_ruled_out(self, figures: Mask, groups: list[tuple[Form, WitnessGroup]]) -> Combinations:
        # The odd mover would tie many metros into one search, and so waits until most of them are settled.
        odd = [group.size < self.quorum.witnesses // 10 and len(metros_of(dict(form))) > 1 for form, group in groups]
        others = [one for one, is_odd in zip(groups, odd, strict=True) if not is_odd]
        possible = unsettled(all_combinations(np.flatnonzero(figures).tolist(), others, self.quorum))
        possible.add(compress(groups, odd))
        return unsettled(possible)

    def _give_up(self, quantity: Quantity, figures: Mask, possible: Combinations, rank: Numbers) -> Mask:
        """Step 5."""
        # A confirmed figure was never shown to be safe, so one that follows from it may give a few people away.
        unsafe, proved = np.zeros_like(figures), self.taken & ~self.confirmed
        while True:
            left = possible.copy()
            left.without(np.flatnonzero(unsafe).tolist())
            left.narrow()
            loose = sorted(unnoticed(left), key=lambda figure: -rank.flat[figure])
            left.without(redundant := implied(self.population, proved, quantity, loose) if loose else [])
            # A count goes last, since it takes its cell's other figures with it. Before that goes any share that the
            # others may give back.
            value = rank.copy()
            value[:, COUNT_COLUMN] += 2 * rank.size
            value.flat[loose] += rank.size
            found = to_give_up(left, figures, value.ravel().tolist())
            unsafe |= found
            # A figure that follows from the others adds nothing, but may stop following once one of those is hidden.
            if not (redundant and found.any()):
                return unsafe

    @property
    def _is_large(self) -> bool:
        return len(self.population.present) > _EVERYONE_UP_TO

    @cached_property
    def _newcomers(self) -> Spans:
        past, present = self.population.past, self.population.present
        new = np.ones(self.population.persons, bool)
        new[past.person] = False
        return present.take(new.take(present.person)) if len(past) else present

    @cached_property
    def _outsiders(self) -> Spans:
        return seldom_in_a_counted_metro(self.population, self.taken)

    def _people_for(self, rows: Mask) -> Spans:
        """Everyone who was ever in these rows, and some from where they came from. Fewer people only prove less."""
        population, past, present = self.population, self.population.past, self.population.present
        if rows[WHOLE] or not self._is_large:
            return population.spans_of(np.ones(population.persons, bool))
        persons = population.any_of(rows.take(past.cell), rows.take(present.cell))
        moved = np.bincount(past.cell.compress(persons.take(past.person)), minlength=len(rows))
        per_thousand = 1000 * _TWINS * moved // np.bincount(present.cell, minlength=len(rows)).clip(min=1)
        persons[present.person.compress(present.person % 1000 < per_thousand.take(present.cell))] = True
        return population.spans_of(persons)
