"""What an approver who has the vault checks of a pending item, beyond what anyone can."""

from publisher.errors import RefusedError
from publisher.protected.vault import drafts
from publisher.protected.vault.organizations import load_organizations
from publisher.protected.vault.retention import draft_with, retained_drafts
from publisher.protected.vault.staleness import require_current
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import Entry
from publisher.public.chain.register import Register
from publisher.staging.gating import require_gate


def check_against_vault(register: Register, vault: Vault, entry: Entry) -> None:
    if entry.item.kind == "registry":
        bound = entry.content.registry.organizations_digest
        if not register.history.entries or bound != register.history.content.registry.organizations_digest:
            load_organizations(vault, bound)
    if entry.item.kind != "release":
        return
    candidate = drafts.candidate_of(vault, open_draft(register, vault, entry))
    require_gate(vault, entry.content, entry.proposal, candidate, entry.snapshot, entry.folder)


def open_draft(register: Register, vault: Vault, entry: Entry) -> drafts.Draft:
    require_current(register, vault)
    draft = draft_with(vault, entry.snapshot.snapshot_digest)
    if not draft or draft.state != "open":
        raise RefusedError(f"{entry.name} was discarded, or an exclusion or mapping has overtaken it. Build it again.")
    # A later draft was compared with this one when it was built.
    earlier = {one.snapshot_digest for one in retained_drafts(register.history, vault) if one.serial < draft.serial}
    if earlier - {one.snapshot_digest for one in entry.attestation.compared_with}:
        raise RefusedError(f"{entry.name} was not compared with a draft that has since been seen. Build it again.")
    return draft
