"""An export as format version 1 judged it, for a vault that must recover the very people whom such a release attests.

That version took each person from their rows of the last day, whatever the window, and any row that was not active
left them out. Consent had to last only until the release date.
"""

from dataclasses import replace

import numpy as np

from publisher.documents.release import Proposal
from publisher.policy import APPROVAL_PERIOD
from publisher.protected.people.export import STANDINGS, Records
from publisher.protected.tables.date_forms import DAY


def as_in_version_1(rows: Records, proposal: Proposal) -> tuple[Records, Proposal]:
    """Rows and a proposal from which today's rules count those same people."""
    day, person = rows.updated.day, rows.identity.of_row
    midnight = day.astype(np.int64) * DAY
    updated = replace(rows.updated, day=day.clip(max=1), earliest=midnight, latest=midnight, zoned=day > 0)
    barred = np.isin(person, person[rows.standing != STANDINGS.index("active")])
    standing = np.where(barred, STANDINGS.index("withdrawn"), rows.standing).astype(np.int8)
    earlier = proposal.model_copy(update={"release_date": proposal.release_date - APPROVAL_PERIOD})
    return replace(rows, updated=updated, standing=standing), earlier
