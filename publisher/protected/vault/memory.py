"""All that the vault remembers of people, as the blobs that it stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from publisher.protected.vault import drafts, identities
from publisher.protected.vault.drafts import Draft
from publisher.protected.vault.markers import markers
from publisher.protected.vault.store import Vault

if TYPE_CHECKING:
    from publisher.protected.vault.stored_history import StoredHistory


@dataclass(frozen=True, repr=False)  # keeps the secret out of logs
class Memory:
    """`stored_people` and `stored_history` read the blobs."""

    secret: bytes
    identifiers: Sequence[bytes]  # each earlier build's block, oldest first, discarded drafts too
    people: Sequence[bytes]  # each draft's, likewise
    retained: Sequence[int]  # the places of the retained drafts among those, ascending
    mappings: Sequence[bytes]
    excluded: Sequence[bytes]  # pseudonyms
    began_in_version_1: bool = False  # which took `1000.0` and `1000` for two identifiers

    @property
    def is_empty(self) -> bool:
        return not (self.identifiers or self.people or self.mappings or self.excluded)

    @cached_property
    def history(self) -> "StoredHistory":
        from publisher.protected.vault.stored_history import unpack_history

        return unpack_history(self.people)


def memory_of(vault: Vault, retained: Sequence[Draft]) -> Memory:
    return Memory(
        secret=vault.secret,
        identifiers=identities.identifier_blocks(vault),
        people=[drafts.people_of(vault, draft) for draft in drafts.all_drafts(vault)],
        retained=[draft.serial - 1 for draft in retained],
        mappings=identities.mappings(vault),
        excluded=identities.exclusions(vault),
        began_in_version_1="version_1" in markers(vault),
    )
