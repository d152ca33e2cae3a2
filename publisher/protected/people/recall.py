"""An export's people beside those that the vault remembers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from publisher.documents.candidate import Candidate
from publisher.documents.registry import Content
from publisher.documents.release import Proposal, Snapshot
from publisher.errors import RefusedError
from publisher.protected.vault import drafts, identities
from publisher.protected.vault.drafts import Draft
from publisher.protected.vault.memory import memory_of
from publisher.protected.vault.organizations import load_organizations
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import History

if TYPE_CHECKING:
    from publisher.protected.people.census import Census
    from publisher.protected.tables.table import Export


def census_of(
    vault: Vault,
    retained: Sequence[Draft],
    content: Content,
    proposal: Proposal,
    records: "Export",
    *,
    as_version_1: bool = False,
) -> "Census":
    import pyarrow as pa

    from publisher.protected.people.census import take_census

    organizations = load_organizations(vault, content.registry.organizations_digest)
    census = take_census(
        records, content, proposal, organizations, memory_of(vault, retained), as_version_1=as_version_1
    )
    pa.default_memory_pool().release_unused()  # the export's text, which Arrow would keep for reuse
    return census


def keep_people(vault: Vault, draft: Draft, census: "Census", snapshot: Snapshot, candidate: Candidate | None) -> None:
    from publisher.protected.vault.stored_history import converted

    every = drafts.all_drafts(vault)
    for place, people in converted([drafts.people_of(vault, one) for one in every]):
        drafts.set_people(vault, every[place], people)
    packed = census.packed
    identities.add_identifier_block(vault, packed.identifiers)
    if packed.mapping:
        identities.add_mapping(vault, packed.mapping)
    drafts.add_draft(vault, draft, snapshot, candidate, packed.people)


def require_same_population(history: History, proposal: Proposal, census: "Census", retained: Sequence[Draft]) -> int:
    """Changed identifiers would make every difference look large. Returns the size of the last release."""
    import numpy as np

    if not retained:
        return 0
    last = history.last_release.attestation.snapshot_digest if history.last_release else retained[-1].snapshot_digest
    index = [draft.snapshot_digest for draft in retained].index(last)
    before, now = census.earlier.spans.person.compress(census.earlier.within(index)), census.people
    shared = int(np.isin(now.person, before, kind="table").sum())
    if 10 * shared < min(len(before), len(now)) and not proposal.new_population:
        raise RefusedError(
            f"Under a tenth of the people are in both this export and {retained[index].snapshot_id}, so changes since "
            "then cannot be protected.",
            "If the identifiers changed, map the old to the new with `publish map FILE`. If these really are other "
            "people, propose again with --replace --new-population.",
        )
    return len(before)
