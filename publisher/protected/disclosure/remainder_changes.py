"""Rule C2 for the remainder: the global figure less the metros that give a sum in both releases.

The register grows by 240 and its metros by 200. Each change passes, but together they give the 40 who joined
elsewhere, and 30 of those have one employer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np

from publisher.documents.policy import Policy
from publisher.policy import within_share
from publisher.protected.arrays import in_parallel
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.comparison import Comparison
from publisher.protected.disclosure.differing import (
    EVERY_SUM,
    Differing,
    joined_up,
    of_duplicates,
    of_transitions,
)
from publisher.protected.disclosure.floor_test import judge
from publisher.protected.disclosure.groups import Groups, group_with_each, totals_by
from publisher.protected.disclosure.sums import SUMS, SUPPORTED, UNSUPPORTED, Mask, Numbers, SumSets, as_sets, has
from publisher.protected.disclosure.transitions import Transitions

_LARGEST: Final = 20_000  # organizations; each of the self-employed is one, so there can be millions


def plainly_passing(comparison: Comparison, outside: Mask, policy: Policy) -> SumSets:
    """For each release, sums whose remainder passes so long as these rows are in it, whichever others are.

    Their people alone are enough, even beside the most that any organization has in the whole register.
    """
    people, shape = comparison.transitions, (comparison.shape[0], 1)
    people = people.take(outside.take(people.then.cell) & outside.take(people.now.cell))
    fewest = of_transitions(people, np.zeros(len(people.first), np.int32), EVERY_SUM, EVERY_SUM)
    everyone = comparison.own[-1]

    def most(weights: Numbers | None) -> Numbers:
        """The largest organizations are counted release by release, and the rest by all their entries."""
        totals = np.bincount(everyone.organization, weights, _LARGEST + 1).astype(np.int64)
        next_largest = np.partition(totals, -_LARGEST - 1)[-_LARGEST - 1]
        large = totals > next_largest
        key = np.where(large, large.cumsum(), 0).take(everyone.organization)
        by_release = everyone.tally(key, (shape[0], _LARGEST + 1), weights)
        return np.asarray(by_release[:, 1:].max(axis=1, keepdims=True).clip(min=next_largest))

    def spread(side: int) -> Mask:
        units = fewest.tally(fewest.group, shape, fewest.units(side))
        return np.asarray(within_share(policy, most(everyone.units(side)), units))

    subjects, largest = fewest.sizes(shape), most(None).clip(min=1)
    passing = Groups(subjects, -(-subjects // largest), largest).passing(policy)
    passing[[SUPPORTED, UNSUPPORTED]] &= list(in_parallel(spread, (SUPPORTED, UNSUPPORTED)))
    return as_sets(passing)[:, 0]


@dataclass(frozen=True)
class ChangedRemainder:
    comparison: Comparison
    release: int
    inside: SumSets  # for each row, the sums in whose remainder its people lie
    policy: Policy

    def failing_sum(self) -> int | None:
        """The first sum whose remainder differs by people who do not pass."""
        _, failing = judge(self._differing(self.inside), np.full((1, 1), EVERY_SUM), self.policy)
        return next((sum_id for sum_id in SUMS if failing[sum_id].any()), None)

    def safe_with_each(self, sum_id: int, chosen: list[int]) -> Mask:
        """For each metro, whether the remainder's change would pass with it and the chosen ones hidden.

        This only guides a choice that is then checked, so it leaves out how hiding affects people counted twice.
        """
        inside, hidden = self.inside.copy(), np.uint32(1 << sum_id)
        inside[chosen] |= hidden
        people = self.comparison.transitions.take(self.comparison.transitions.within(self.release))
        was, now, moved = inside[people.then.cell], inside[people.now.cell], people.then.cell != people.now.cell
        cases = [(was, now), (was | hidden, now | hidden * ~moved), (was, now | hidden * moved)]
        already, with_was, with_now = (_remainder(people, *case) for case in cases)
        remainder = self._differing(inside)
        span = int(people.organization.max(initial=0)) + 1
        team = np.append(people.then.cell, people.now.cell) * np.int64(span) + np.tile(people.organization, 2)

        def grown(amount: Callable[[Differing], Numbers]) -> Groups:
            added = np.append(amount(with_was) - amount(already), amount(with_now) - amount(already))
            teams, entry = np.unique(team[added != 0], return_inverse=True)
            sizes = totals_by(remainder.organization, amount(remainder), span)
            metro, organization = np.divmod(teams, span)
            return group_with_each(sizes, metro, organization, totals_by(entry, added[added != 0]), len(inside))

        safe = ~grown(lambda one: has(one.sums, sum_id).astype(np.int8)).isolated(self.policy)
        if sum_id in (SUPPORTED, UNSUPPORTED):
            units = grown(lambda one: one.units(sum_id))
            safe &= within_share(self.policy, units.largest, units.subjects)
        return safe

    def _differing(self, inside: SumSets) -> Differing:
        people, twice = self.comparison.transitions, self.comparison.duplicates.against(self.release)
        concerned = people.within(self.release)
        index = np.flatnonzero(concerned)
        concerned[index] = (inside.take(people.then.cell.take(index)) | inside.take(people.now.cell.take(index))) != 0
        people = people.take(concerned)
        once = _remainder(people, inside.take(people.then.cell), inside.take(people.now.cell))
        both = joined_up([once, of_duplicates(twice, np.zeros_like(twice.person), inside[twice.states.cell])])
        return both.against(self.release)


def remainder_sums_by_row(then: SumSets, now: SumSets) -> SumSets:
    """For each row, the sums in whose remainder its people lie, from the sums that the two releases give."""
    both = then & now
    return np.asarray(both[WHOLE] & ~both)


def _remainder(people: Transitions, then: SumSets, now: SumSets) -> Differing:
    return of_transitions(people, np.zeros(len(people.first), np.int32), then, now)
