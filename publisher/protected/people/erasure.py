"""Cutting the link between people and their rows.

Each of their pseudonyms is swapped for a random one, which stands for no identifier. Suppose that a block of the table
is [12, 40, 77], and Ann's pseudonym 40 becomes 95. The block is then [12, 77, 95], and in every snapshot number 1
becomes 2, and 2 becomes 1. Left between 12 and 77, the new value would show whose it had been. Sorted into its own
place, it looks like anyone's.
"""

import secrets
from collections.abc import Callable, Sequence

import numpy as np

from publisher.protected.people.holdings import Found, rows_under
from publisher.protected.vault import drafts, identities
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.store import Vault
from publisher.protected.vault.stored_history import renumbered
from publisher.protected.vault.stored_people import (
    Pseudonyms,
    as_numbers,
    pack_block,
    pack_mapping,
    unpack_mappings,
    unpack_table,
)


def anonymize(vault: Vault, memory: Memory, found: Found) -> None:
    """Rewrite every identifier block, mapping and snapshot, so that none has these people's pseudonyms."""
    swapped = _swap(found.people)
    blocks, numbers, start = [], [np.zeros(0, np.int32)], 0
    for block in map(swapped, unpack_table(memory.identifiers)):
        ascending = np.argsort(block, kind="stable")
        blocks.append(pack_block(start, block[ascending]))
        numbers.append(start + np.argsort(ascending, kind="stable").astype(np.int32))
        start += len(block)
    mappings = [pack_mapping(*map(swapped, unpack_mappings([blob]))) for blob in memory.mappings]
    identities.rewrite(vault, blocks, mappings)

    counting = {place for place, _ in rows_under(memory, found.numbers)}
    blobs = renumbered(memory.people, np.concatenate(numbers), set_apart=found.numbers)
    for place, (draft, blob) in enumerate(zip(drafts.all_drafts(vault), blobs, strict=True)):
        drafts.set_people(vault, draft, blob)
        if place in counting:
            drafts.forget_digests(vault, draft)


def _swap(people: Sequence[Sequence[bytes]]) -> Callable[[Pseudonyms], Pseudonyms]:
    # A row is stored under the lowest of its person's numbers, so one person's pseudonyms keep their order.
    old = np.concatenate([np.sort(as_numbers(person)) for person in people])
    new = np.concatenate([np.sort(as_numbers([secrets.token_bytes(8 * len(person))])) for person in people])
    order = np.argsort(old)

    def swapped(pseudonyms: Pseudonyms) -> Pseudonyms:
        place = order[np.searchsorted(old, pseudonyms, sorter=order).clip(max=len(old) - 1)]
        return np.where(old[place] == pseudonyms, new[place], pseudonyms)

    return swapped
