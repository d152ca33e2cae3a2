"""From an export to a candidate: steps 2 to 10 of the contract's section 4."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from publisher.documents.base import digest
from publisher.documents.candidate import Candidate
from publisher.documents.release import Compared, Proposal
from publisher.protected.people.recall import census_of, require_same_population
from publisher.protected.vault import drafts
from publisher.protected.vault.drafts import Draft
from publisher.protected.vault.outlines import outline_of
from publisher.protected.vault.readmissions import unlinked_returns
from publisher.protected.vault.retention import retained_drafts
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import History

if TYPE_CHECKING:
    from publisher.protected.people.census import Census
    from publisher.protected.tables.table import Export


class Intake(NamedTuple):
    census: "Census"
    retained: Sequence[Draft]  # the releases and drafts that it must be compared with
    last_size: int  # people in the last release


def take_in(history: History, vault: Vault, proposal: Proposal, records: "Export") -> Intake:
    retained = retained_drafts(history, vault)
    census = census_of(vault, retained, history.content, proposal, records)
    return Intake(census, retained, require_same_population(history, proposal, census, retained))


def new_candidate(
    history: History, vault: Vault, proposal: Proposal, census: "Census", retained: Sequence[Draft]
) -> Candidate:
    from publisher.protected.disclosure.protection import protect
    from publisher.staging.remainders import count_remainders

    outlines, policy = [outline_of(vault, draft) for draft in retained], history.content.policy
    people, earlier, returned = census.people, census.earlier, unlinked_returns(vault)
    cells = protect(people, census.in_doubt, proposal, policy, outlines, earlier, vault.secret, census.blanks, returned)
    return Candidate(
        snapshot_id=proposal.snapshot_id,
        serial=drafts.next_serial(vault),
        registry_digest=history.revision.digest,
        proposal_digest=digest(proposal),
        bindings=proposal.bindings,
        compared_with=tuple(
            Compared(snapshot_id=one.snapshot_id, snapshot_digest=one.snapshot_digest) for one in retained
        ),
        cells=cells,
        remainders=count_remainders(census.people, cells),
    )
