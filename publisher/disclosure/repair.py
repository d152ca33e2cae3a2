"""The repair loop: hide more until rules R, C and A all hold at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from publisher.audit.repair import further_suppression
from publisher.disclosure import cuts, preference, remainder_changes, remainders
from publisher.disclosure.bands import public_table
from publisher.disclosure.cells import Rows
from publisher.disclosure.census import Census
from publisher.disclosure.comparison import Comparison
from publisher.disclosure.decisions import Decisions, Finding
from publisher.disclosure.preference import SHARE_CHOICES
from publisher.disclosure.sums import HEAD_COUNTS, SUMS, Numbers, known_sums
from publisher.documents.policy import Policy
from publisher.documents.vocabulary import MEASURES
from publisher.errors import RefusedError


@dataclass(frozen=True)
class Repair:
    decisions: Decisions
    census: Census
    comparisons: Sequence[Comparison]
    rows: Rows
    bands: Numbers
    rank: Numbers
    policy: Policy

    def run(self) -> None:
        """Every step hides a published figure, and with none left every rule holds, so this ends."""
        for finding in self._changed_unions():
            self.decisions.hide(finding)
        # Hiding cannot break these two parts of rule C again, so neither is checked once it holds.
        uncut = [(one, total) for one in self.comparisons for total in SUMS if total in HEAD_COUNTS]
        while True:
            self._settle_remainders()
            if not (self._mend_changed_remainders() or self._mend_cuts(uncut) or self._mend_audit()):
                return

    def _hide(self, finding: Finding) -> None:
        if not self.decisions.hide(finding):
            raise RefusedError("A disclosure rule fails, and hiding more does not mend it. Nothing can be published.")

    def _changed_unions(self) -> Iterator[Finding]:
        """Rule C2 for the sums that take several shares to work out: one of those shares has to go."""
        unsafe = [sums for one in self.comparisons for sums in one.unsafe]
        if not unsafe:
            return
        any_release = np.bitwise_or.reduce([one.sums for one in unsafe])
        safe = np.stack([known_sums(self.decisions.published & ~hide) & any_release == 0 for hide in SHARE_CHOICES], 1)
        figures = preference.fewest_shares(safe, self.decisions, self.rank)
        for sums, cause, against in unsafe:
            yield Finding(figures & (sums & self.decisions.known() != 0)[:, None], cause, against)

    def _settle_remainders(self) -> None:
        """Rule R. It goes first, so that what this release gives away by itself is never put down to a change."""
        census, decisions = self.census, self.decisions
        while True:
            exposed = np.stack(
                [remainders.exposed_cells(census, decisions, hide, self.policy) for hide in SHARE_CHOICES], 1
            )
            decisions.hide(Finding(preference.fewest_shares(~exposed, decisions, self.rank), "cell_remainder"))
            if not (remainder := remainders.exposed_global_remainder(census, decisions, self.policy)):
                return
            figures = preference.cover(remainder.total, decisions, self.rank, remainder.safe_with_each)
            self._hide(Finding(figures, "global_remainder"))

    def _mend_cuts(self, uncut: list[tuple[Comparison, int]]) -> bool:
        """Rule C3. Takes from `uncut` what is found to hold, and tells whether it hid anything."""
        mended = False
        for one, total in list(uncut):
            metros = preference.order_of_hiding(total, self.decisions, self.rank)
            if cells := cuts.cells_to_cut_off(one, self.decisions.known(), total, metros, self.policy):
                self._hide(Finding(preference.figures_giving(total, cells, self.rank), "cut_change", one.snapshot_id))
                mended = True
                uncut.append((one, total))
            del uncut[0]
        return mended

    def _mend_changed_remainders(self) -> bool:
        """Rule C2 for the remainder. Tells whether it hid anything."""
        mended = False
        for one in self.comparisons:
            while (total := remainder_changes.changed_remainder(one, self.decisions.known(), self.policy)) is not None:
                enough = partial(remainder_changes.safe_with_each, one, self.decisions.known(), total, self.policy)
                figures = preference.cover(total, self.decisions, self.rank, enough)
                self._hide(Finding(figures, "remainder_change", one.snapshot_id))
                mended = True
        return mended

    def _mend_audit(self) -> bool:
        """Rule A. Tells whether it hid anything."""
        pinned = further_suppression(public_table(self.decisions, self.bands, self.rows), self.policy)
        figures = np.zeros_like(self.decisions.published)
        for cell_id, measure in pinned:
            figures[self.rows[cell_id], MEASURES.index(measure)] = True
        if pinned:
            self._hide(Finding(figures, "audit"))
        return bool(pinned)
