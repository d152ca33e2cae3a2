"""What a release from an export would show, with exact counts. Nothing is kept, and the lines are protected."""

from collections import Counter
from typing import TYPE_CHECKING

from publisher.documents.copy import CopyKind
from publisher.documents.release import Proposal
from publisher.documents.vocabulary import COUNT
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import History
from publisher.public.diff.figures import tally
from publisher.staging.banding import banded
from publisher.staging.candidate import new_candidate, take_in

if TYPE_CHECKING:
    from publisher.protected.tables.table import Export

_CELLS_SHOWN = 20
_CHOSEN: dict[CopyKind, str] = {"consent_grant": "consent grant", "protocol": "protocol"}  # they decide who counts


def trial_lines(history: History, vault: Vault, proposal: Proposal, records: "Export") -> list[str]:
    content = history.content
    census, retained, _ = take_in(history, vault, proposal, records)
    candidate = new_candidate(history, vault, proposal, census, retained)
    snapshot = banded(candidate, proposal, content, vault.secret)
    figures, table, bound = tally(snapshot), snapshot.table, proposal.bindings.model_dump()
    sizes = Counter({cell.cell_id: cell.measures[0].sides[0].subjects for cell in candidate.cells})
    apart = {
        "in an undeclared metro": census.undeclared,
        "current under another protocol, and read as none": census.unproven,
        "taken from a row dated after the window": census.only_later,
    }

    def cell_line(cell_id: str, size: int) -> str:
        name = content.cell_names[cell_id]
        shown = sum(outcome not in figures.hidden for outcome in table[cell_id].values())
        return f"{size:>9,}  {name}: {table[cell_id][COUNT]}, {shown} of {len(table[cell_id])} figures published"

    return [
        f"{len(census.people):>9,}  people are counted",
        *(f"{group.subjects:>9,}  of them {words}" for words, group in apart.items() if group.subjects),
        *(f"{group.subjects:>9,}  left out: {cause}" for cause, group in census.left_out.items()),
        *(
            f"{'':>9}  It binds the {words} {bound[kind]}. For another, edit the proposal's bindings."
            for kind, words in _CHOSEN.items()
            if len(content.copy.ids(kind)) > 1
        ),
        "",
        f"{figures.published:>9,}  figures are published",
        *(f"{number:>9,}  hidden: {reason}" for reason, number in figures.hidden.items()),
        "",
        *(cell_line(*cell) for cell in sizes.most_common(_CELLS_SHOWN)),
        *([f"{'':>9}  and {len(sizes) - _CELLS_SHOWN:,} smaller metros"] if len(sizes) > _CELLS_SHOWN else []),
    ]
