"""Steps 4 to 10 of the contract's section 4: from people to a decision on every declared figure.

Steps 4 and 6 are rule F, step 7 is rules R and A, step 8 is rules C, S and K, and step 10 is the holds. They run in
another order than the contract lists them in, because complementary suppression has to cover all that the others hide.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from publisher.documents.candidate import CandidateCell
from publisher.documents.policy import Policy
from publisher.documents.release import Proposal
from publisher.documents.vocabulary import MEASURES
from publisher.protected.arrays import both
from publisher.protected.disclosure import floors, holds
from publisher.protected.disclosure.bands import NO_OUTCOME, band_codes
from publisher.protected.disclosure.cells import number
from publisher.protected.disclosure.change_rules import ChangeRules
from publisher.protected.disclosure.comparison import compare
from publisher.protected.disclosure.counts import count_cells, led_by
from publisher.protected.disclosure.decisions import CAUSES, Decisions, with_their_cells
from publisher.protected.disclosure.grounds import Grounds
from publisher.protected.disclosure.lapses import confirmable, find_lapses
from publisher.protected.disclosure.near_edges import NearEdges
from publisher.protected.disclosure.past import past_of
from publisher.protected.disclosure.quiet import quiet_cells
from publisher.protected.disclosure.reasons import Reasons
from publisher.protected.disclosure.repair import Repair
from publisher.protected.disclosure.sides import sides_of
from publisher.protected.disclosure.sums import COUNT_COLUMN
from publisher.protected.people.people import Headcount, People
from publisher.protected.people.timeline import PeopleTimeline
from publisher.protected.vault.outlines import Outline


def protect(
    people: People,
    in_doubt: Mapping[str, Headcount],
    proposal: Proposal,
    policy: Policy,
    retained: Sequence[Outline],
    earlier: PeopleTimeline,
    secret: bytes,
    blanks: int | None = None,
    returned: int = 0,
) -> tuple[CandidateCell, ...]:
    """Decide on each declared figure. `retained` is oldest first, and `earlier` has the people of all.

    `blanks` is the organization of the people who name none. No rule treats it apart, but an explanation points it out.
    `returned` is how many erased people were readmitted. Each can pass for a leaver and a joiner, yet be unchanged.
    """
    rows = number({cell_id for one in retained for cell_id in one.table}, number(proposal.cells))
    own_rows = {cell_id: rows[cell_id] for cell_id in proposal.cells}
    declared = np.zeros((len(rows), len(MEASURES)), bool)
    declared[list(own_rows.values())] = [measure in proposal.measures for measure in MEASURES]

    # Steps 5 and 9: every exact count comes from one tally, which the gate checks, and each figure has its band.
    counts, comparison = both(lambda: count_cells(people, rows), lambda: compare(earlier, people, rows))
    sides, bands = sides_of(counts, proposal.measures), band_codes(counts)

    # First the holds, rule F and the draws.
    held = [holds.requested(proposal.holds, rows), holds.unstable_cells(counts, in_doubt, rows, policy)]
    failures = floors.failures(counts, policy)
    failing = with_their_cells(np.any([one.figures for one in failures], axis=0)) & declared
    past = past_of(retained, proposal.window, rows)
    differences = comparison.differences(len(rows), policy).less(2 * returned)
    lapses = find_lapses(past, differences, counts, sides, proposal, rows, policy, secret)
    edges = NearEdges(past, differences, lapses.predecessors, sides, rows, proposal.window, policy, secret)
    held.append(edges.nearly_unstable(in_doubt))

    # Then rules C, S and R, on the figures that might be counted.
    taken = past.taken(np.where(declared & ~failing & ~lapses.figures, bands, NO_OUTCOME))
    quiet = quiet_cells(past, taken, edges.fallen(failing[:, COUNT_COLUMN]), differences, policy)
    wanted = declared.any(axis=1) & ~quiet.cells
    standing = lapses.standing & policy.confirm_bands
    changes = ChangeRules(comparison, past, taken, wanted, standing, policy, 2 * returned)
    primary = [*held, *quiet.suppressions, *changes.ruled_out(), *failures]
    decisions, reasons = Decisions(declared), Reasons(past.previous, quiet.cells)
    decisions.hide(sorted(primary, key=lambda suppression: CAUSES.index(suppression.cause)))
    sheltered = failing | decisions.hidden_as("privacy_review_hold")
    repair = Repair(decisions, counts, bands, sheltered, lapses.standing, reasons, changes, rows, policy)
    repair.mend_remainders_and_changes()

    # Then rule K, once.
    if policy.confirm_bands:
        decisions.confirm(confirmable(decisions, lapses))

    # Last, rules R and A on the whole table, and C and S again, only ever hiding.
    repair.mend_all()
    taken_next = past.taken(np.where(decisions.published, bands, NO_OUTCOME))
    blank_led = led_by(blanks, counts)
    grounds = Grounds(counts, sides, in_doubt, past, differences, quiet, lapses, comparison, taken_next, blank_led)
    return grounds.cells(own_rows, decisions, reasons)
