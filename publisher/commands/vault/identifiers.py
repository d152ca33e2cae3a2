"""`publish map`: telling the vault whose identifier changed."""

from dataclasses import dataclass

from publisher.documents.base import sha256
from publisher.protected.vault import identities, log
from publisher.protected.vault.access import vault_of
from publisher.protected.vault.memory import memory_of
from publisher.protected.vault.retention import retained_drafts, undecided_drafts
from publisher.public.chain.register import Folder, open_register
from publisher.staging.draft import commit_void


@dataclass(frozen=True)
class Mapped:
    rebuild: tuple[str, ...]  # the pending drafts
    matches_nobody: bool  # the vault has met people, but none of these, so the file may be wrong


def map_identifiers(folder: Folder, mapping: Folder, *, sheet: str | None = None) -> Mapped:
    """Record that each old identifier in the file is the same person as its new one.

    A pending draft took the two for different people, so it misjudged who changed, and who is excluded.
    """
    from publisher.protected.people.lists import read_mapping
    from publisher.protected.people.remembered import knows
    from publisher.protected.vault.stored_people import unpack_mappings

    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        memory = memory_of(vault, retained_drafts(register.history, vault))
        pairs = read_mapping(mapping, register.working.columns, memory, sheet)
        is_known = knows(memory, [side.tobytes() for side in unpack_mappings([pairs])])
        matches_nobody = bool(memory.identifiers) and not is_known.any()
        if is_new := identities.add_mapping(vault, pairs):
            log.record(vault, "map", sha256(pairs))
        undecided = undecided_drafts(register.history, vault)
        overtaken = [draft for draft in undecided if is_new or draft.state == "void"]
        return Mapped(commit_void(register, vault, overtaken), matches_nobody)
