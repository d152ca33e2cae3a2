"""Identifiers as the vault remembers them: numbered, and joined by every link and mapping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from publisher.protected.arrays import Mask, both, sorted_with_order
from publisher.protected.people.links import Components, join, separate
from publisher.protected.tables.limits import MAX_ACCOUNTS
from publisher.protected.vault.blobs import damaged
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.stored_history import Links
from publisher.protected.vault.stored_people import (
    Pseudonyms,
    as_numbers,
    unpack_mappings,
    unpack_table,
)


@dataclass(frozen=True)
class Numbered:
    """Identifiers by their numbers in the vault's table, with new ones numbered as if their block had been added."""

    numbers: NDArray[np.int32]
    known: int  # the table's size before the block
    new: Pseudonyms


@dataclass(frozen=True)
class Remembered:
    """All identifiers that the vault or the caller has, joined by every link that the vault remembers."""

    asked: Numbered
    components: Components
    excluded: NDArray[np.int32]


def counts_any(memory: Memory, place: int, pseudonyms: Sequence[bytes]) -> bool:
    """Whether the draft at that place counted a person who is linked to any of these identifiers."""
    known = remember(replace(memory, retained=sorted({*memory.retained, place})), as_numbers(pseudonyms))
    counted = known.components[memory.history.people_in(place).identifier]
    return bool(np.isin(counted, known.components[known.asked.numbers]).any())


def knows(memory: Memory, pseudonyms: Sequence[bytes]) -> Mask:
    """Whether each identifier was in any export that was built, counted or not, or is in a mapping."""
    asked = _numbered([*unpack_table(memory.identifiers), *unpack_mappings(memory.mappings)], as_numbers(pseudonyms))
    return asked.numbers < asked.known


def remember(memory: Memory, pseudonyms: Pseudonyms) -> Remembered:
    table = unpack_table(memory.identifiers)
    asked, stored_links = both(lambda: _numbered(table, pseudonyms), lambda: _links(memory))
    old, new = unpack_mappings(memory.mappings)
    # An identifier that only a mapping or an exclusion names gets a number for now, and none in the table.
    others = _numbered([*table, asked.new], np.concatenate([old, new, as_numbers(memory.excluded)]))
    left, right, excluded = np.split(others.numbers, [len(old), 2 * len(old)])
    if memory.history.table_size > asked.known:
        raise damaged()
    links = map(np.concatenate, zip((left, right), stored_links, strict=True))
    return Remembered(asked, join(separate(others.known + len(others.new)), *links), excluded)


def _links(memory: Memory) -> Links:
    """Format version 1 took a placeholder for a lineage, and such a link would keep strangers one person for good."""
    subjects, lineages = memory.history.links_in(memory.retained)
    if memory.began_in_version_1:
        for place in memory.retained:
            if (crowded := np.bincount(lineages) > MAX_ACCOUNTS).any():
                at_once = np.bincount(memory.history.links_in([place])[1], minlength=len(crowded)) > MAX_ACCOUNTS
                kept = ~at_once.take(lineages)
                subjects, lineages = subjects[kept], lineages[kept]
    return subjects, lineages


def _numbered(table: Sequence[Pseudonyms], pseudonyms: Pseudonyms) -> Numbered:
    # Sorting by the leading bits is the quick part, and leaves next to nothing out of order.
    order = sorted_with_order((pseudonyms >> len(pseudonyms).bit_length() + 1).view(np.int64))[1]
    order = order.take(pseudonyms.take(order).argsort(kind="stable"))
    ordered, first = pseudonyms.take(order), np.ones(len(order), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    distinct = ordered.compress(first)
    known, numbers = sum(map(len, table)), _places(table, distinct)
    new = np.flatnonzero(numbers < 0)
    numbers[new] = known + np.arange(len(new))
    asked = np.empty(len(order), np.int32)
    asked[order] = numbers.take(first.cumsum() - 1)
    return Numbered(asked, known, distinct[new])


def _places(table: Sequence[Pseudonyms], ascending: Pseudonyms) -> NDArray[np.int32]:
    """Where each is in the table, or -1. The blocks are sorted too, so a stable sort only has to merge them."""
    places = np.full(len(ascending), -1, np.int32)
    if len(ascending):
        every = np.concatenate([*table, ascending])
        order, known = every.argsort(kind="stable"), len(every) - len(ascending)
        every = every.take(order)
        twins = np.flatnonzero((every[1:] == every[:-1]) & (order[1:] >= known))
        places[order.take(twins + 1) - known] = order.take(twins)
    return places
