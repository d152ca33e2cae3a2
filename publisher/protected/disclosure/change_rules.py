"""Rules C2 and S together: what must not be counted, given the figures that count in each retained release."""

from collections.abc import Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from publisher.documents.policy import Policy
from publisher.protected.arrays import in_parallel
from publisher.protected.disclosure import preference
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.changes import unsafe_sums
from publisher.protected.disclosure.comparison import Comparison
from publisher.protected.disclosure.decisions import Suppression
from publisher.protected.disclosure.past import Past
from publisher.protected.disclosure.preference import SHARE_CHOICES
from publisher.protected.disclosure.quorum import Quorum
from publisher.protected.disclosure.remainder_changes import ChangedRemainder, plainly_passing, remainder_sums_by_row
from publisher.protected.disclosure.series import WholeSeries
from publisher.protected.disclosure.sums import Mask, Numbers, SumSets, known_sums

Array = TypeVar("Array", Mask, Numbers)


class ChangeRules:
    """The figures that might be counted only ever grow fewer, so what has been shown to hold is not shown again."""

    def __init__(
        self,
        comparison: Comparison,
        past: Past,
        taken: Mask,
        wanted: Mask,
        confirmable: Mask,
        policy: Policy,
        spurious: int,
    ) -> None:
        """`taken` is by release, cell and measure, and `wanted` has the cells that are declared and not quiet.

        `spurious` is how many people may only seem to differ.
        """
        policy = policy.model_copy(update={"min_subjects": policy.min_subjects + spurious})
        names = [one.snapshot_id for one in past.releases]
        self._names, self._comparison, self._policy = names, comparison, policy
        self._cells = len(wanted)
        more_rows = (0, 0), (0, comparison.shape[1] - self._cells)
        taken, confirmed = (np.pad(figures, (*more_rows, (0, 0))) for figures in (taken, past.confirmed))
        failed = np.pad(past.found_to_fail, more_rows)
        self._known = known_sums(taken)
        self._unsafe = [
            one._replace(sums=one.sums[: self._cells])
            for one in (unsafe_sums(comparison, self._known, failed, self._widened(wanted), policy) if names else ())
        ]
        self._series: WholeSeries | None = WholeSeries(
            comparison.population,
            taken,
            confirmed,
            self._widened(confirmable),
            Quorum(policy.min_subjects, outsiders=1 + spurious),
        )
        self._plainly_passing: SumSets | None = None
        self._passed: set[tuple[int, bytes]] = set()

    def ruled_out(self) -> list[Suppression]:
        """The figures that cannot be counted, whatever else is."""
        return [Suppression(one.figures(), one.cause, self._names[one.against]) for one in self._unsafe]

    def next_suppression(self, counted: Mask, rank: Numbers) -> list[Suppression]:
        """What to hide next, or nothing if the rules hold for these figures."""
        return self._unions(counted, rank) or self._remainder(counted, rank) or self._whole_series(counted, rank)

    def _unions(self, counted: Mask, rank: Numbers) -> list[Suppression]:
        """One of the shares that together give an unsafe sum."""
        unsafe = self._unsafe
        any_release = np.bitwise_or.reduce(np.array([one.sums for one in unsafe], np.uint32))
        if not (known_sums(counted) & any_release).any():
            return []
        safe = [known_sums(counted & ~hide) & any_release == 0 for hide in SHARE_CHOICES]
        figures = preference.fewest_shares(np.column_stack(safe), counted, rank)
        return [
            Suppression(figures & (sums & known_sums(counted) != 0)[:, None], cause, self._names[against])
            for sums, cause, against in unsafe
        ]

    def _remainder(self, counted: Mask, rank: Numbers) -> list[Suppression]:
        now = known_sums(self._widened(counted))
        remainders = list(self._unproved_remainders(now))
        for one, sum_id in zip(remainders, in_parallel(ChangedRemainder.failing_sum, remainders), strict=True):
            if sum_id is not None:
                figures = preference.cover(sum_id, counted, rank, partial(one.safe_with_each, sum_id))
                return [Suppression(figures, "remainder_change", self._names[one.release])]
            self._passed.add((one.release, one.inside.tobytes()))
        return []

    def _unproved_remainders(self, now: SumSets) -> Iterator[ChangedRemainder]:
        """Against the latest release first."""
        for release in np.flatnonzero(self._known[:, WHOLE] & now[WHOLE])[::-1].tolist():
            if self._plainly_passing is None:
                self._plainly_passing = plainly_passing(self._comparison, now == 0, self._policy)
            inside = remainder_sums_by_row(self._known[release], now) & ~self._plainly_passing[release]
            if inside.any() and (release, inside.tobytes()) not in self._passed:
                yield ChangedRemainder(self._comparison, release, inside, self._policy)

    def _whole_series(self, counted: Mask, rank: Numbers) -> list[Suppression]:
        if self._series is None:
            return []
        figures = self._series.unsafe(self._widened(counted), self._widened(rank))[: self._cells]
        self._series = None
        return [Suppression(figures, "series_change")] if figures.any() else []

    def _widened(self, by_cell: Array) -> Array:
        """With nothing in the rows of metros that no release declared."""
        missing = self._comparison.shape[1] - self._cells
        return np.concatenate([by_cell, np.zeros((missing, *by_cell.shape[1:]), by_cell.dtype)])
