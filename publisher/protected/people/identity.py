"""Who is who: identifiers, joined with each other and with all that the vault remembers.

The vault may know an identifier in another form: format version 1 kept the `.0` of `1000.0`, and a register may change
its mind on whether letter case counts. Such a form is mapped to today's, so that its exclusions and links hold.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from publisher.documents.columns import Columns
from publisher.protected.arrays import Arrow, Ints, Mask, strings, text_bytes, to_arrow, to_numpy
from publisher.protected.people.links import join, separate
from publisher.protected.people.remembered import Remembered, knows, remember
from publisher.protected.tables.coded import Coded, folded, trimmed
from publisher.protected.tables.identifiers import Identifiers, bare, compared, identifiers
from publisher.protected.vault.hashing import hashes_in
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.pseudonyms import IdentifierKind
from publisher.protected.vault.stored_history import Links
from publisher.protected.vault.stored_people import (
    Pseudonyms,
    as_bytes,
    as_numbers,
    pack_mapping,
    unpack_mappings,
)

ByKind = Mapping[IdentifierKind, Identifiers]  # taken end to end, in this order

_NO_LINKS = (np.zeros(0, np.int32), np.zeros(0, np.int32))


class Identity:
    """The people of an export. Its identifiers are taken in one order: subjects, then lineages."""

    def __init__(self, subjects: Identifiers, lineages: Identifiers, memory: Memory) -> None:
        self.memory = memory
        self.subject_count = len(subjects.texts)
        self.account = subjects.codes
        self.respellings: bytes | None = None  # a mapping from other forms to today's, for the vault to keep
        self._columns: ByKind = {"subject": subjects, "lineage": lineages}
        both = np.flatnonzero((lineages.codes >= 0) & (subjects.codes >= 0))
        self.links = subjects.codes[both], lineages.codes[both] + self.subject_count
        if memory.is_empty:  # with nothing to compare them to, the pseudonyms can wait until they are stored
            numbers = components = separate(self.subject_count + len(lineages.texts))
            excluded = numbers[:0]
        else:
            columns, asked = self._columns, self.remembered.asked
            old, new = respellings(memory, columns, self.pseudonyms, asked.numbers >= asked.known, self.links)
            if len(old):
                self.respellings = pack_mapping(old, new)
                mappings = [*memory.mappings, self.respellings]
                self.remembered = remember(replace(memory, mappings=mappings), self.pseudonyms)
            known = self.remembered
            numbers, components, excluded = known.asked.numbers, known.components, known.excluded
        self.components = join(components, numbers[self.links[0]], numbers[self.links[1]])
        self.of_identifier = self.components.take(numbers)
        self.of_row = self.of_identifier.take(subjects.codes)
        self.excluded = self.components.take(excluded)

    @cached_property
    def pseudonyms(self) -> Pseudonyms:
        columns = self._columns
        del self._columns  # the largest thing held, and never needed again
        return np.concatenate([pseudonyms_of(self.memory.secret, kind, one.texts) for kind, one in columns.items()])

    @cached_property
    def remembered(self) -> Remembered:
        return remember(self.memory, self.pseudonyms)


def pseudonyms_of(secret: bytes, kind: IdentifierKind, texts: Arrow) -> Pseudonyms:
    """Of identifiers in the form in which they are compared."""
    lengths = to_numpy(pc.binary_length(texts))
    return as_numbers([hashes_in(secret, kind.encode(), text_bytes(texts).data, lengths.data)])


def spellings(memory: Memory, columns: Columns, kind: IdentifierKind, texts: Sequence[str]) -> list[list[bytes]]:
    """For each identifier, its pseudonym, and then those of other forms in which the vault knows it."""
    typed = strings([text.encode(errors="replace").decode() for text in texts])
    asked = identifiers(Coded.of(trimmed(typed)), bool(columns.case_sensitive_ids))
    own = pseudonyms_of(memory.secret, kind, asked.texts)
    found = [[one] for one in as_bytes(own)]
    owner, other, _ = _other_forms(memory, {kind: asked}, own, np.ones(len(own), np.bool_), _NO_LINKS)
    for at, one in zip(owner.tolist(), as_bytes(other), strict=True):
        found[at].append(one)
    return [found[at] if at >= 0 else [] for at in asked.codes.tolist()]


def respellings(
    memory: Memory, columns: ByKind, own: Pseudonyms, unseen: Mask, links: Links = _NO_LINKS
) -> tuple[Pseudonyms, Pseudonyms]:
    """The pairs that the vault's mappings lack, from other forms of these identifiers to their `own` pseudonyms."""
    owner, other, taken = _other_forms(memory, columns, own, unseen, links)
    old, new = np.concatenate([other, _taken_mark(other[taken])]), own[np.concatenate([owner, owner[taken]])]
    if len(old):
        lacking = ~np.isin(old - new, np.subtract(*unpack_mappings(memory.mappings)))
        old, new = old[lacking], new[lacking]
    return old, new


def _other_forms(
    memory: Memory, columns: ByKind, own: Pseudonyms, unseen: Mask, links: Links
) -> tuple[Ints, Pseudonyms, Mask]:
    """Each other form that the vault knows: whose it is, its pseudonym, and whether no one else may take it later."""
    owners, others, start = [], [], 0
    for kind, column in columns.items():
        for owner, texts in _other_texts(column, unseen[start : start + len(column.texts)], memory.began_in_version_1):
            owners.append(owner + start)
            others.append(pseudonyms_of(memory.secret, kind, texts))
        start += len(column.texts)
    owner, other = np.concatenate(owners), np.concatenate(others)
    met = knows(memory, [other.tobytes()]) | np.isin(other, as_numbers(memory.excluded))
    other, owner = np.unique(np.stack([other[met], owner[met].astype(np.uint64)]), axis=1)
    owner = owner.astype(np.intp)
    if not (len(owner) and any(column.case_sensitive for column in columns.values())):
        return owner, other, np.zeros(len(owner), np.bool_)

    # `aB` and `AB` are two people, and the vault's `ab` is one. It goes to the one who is linked to it otherwise, or
    # else to the first. If it is excluded then both are, since nothing says which of them asked.
    known = remember(memory, np.concatenate([own, other]))
    ours, theirs = np.split(known.asked.numbers, [len(own)])
    excluded = np.isin(known.components[theirs], known.components[known.excluded])
    _, first, rivals = np.unique(other, return_index=True, return_counts=True)
    alone = first[rivals == 1]
    joined = join(join(known.components, ours[links[0]], ours[links[1]]), ours[owner[alone]], theirs[alone])
    takes = np.zeros(len(owner), np.bool_)
    takes[np.lexsort((own[owner], joined[ours[owner]] != joined[theirs], other))[first]] = True
    kept = (takes | excluded) & ~knows(memory, [_taken_mark(other).tobytes()])
    return owner[kept], other[kept], ~excluded[kept]


def _other_texts(column: Identifiers, unseen: Mask, of_version_1: bool) -> Iterator[tuple[Ints, Arrow]]:
    """The other rule for case needs a look only once, when an identifier is first seen."""
    chosen = np.flatnonzero(np.append(unseen, False).take(column.spelled))
    yield column.spelled[chosen], compared(bare(column.spellings.take(to_arrow(chosen))), not column.case_sensitive)
    if of_version_1:
        exact = bare(column.spellings)
        written = folded(column.spellings)
        changed = np.flatnonzero(to_numpy(pc.not_equal(folded(exact), written)))
        yield column.spelled[changed], written.take(to_arrow(changed))
        whole = np.flatnonzero(to_numpy(pc.ascii_is_decimal(exact)))
        yield column.spelled[whole], pc.binary_join_element_wise(exact.take(to_arrow(whole)), *strings([".0", ""]))


def _taken_mark(pseudonyms: Pseudonyms) -> Pseudonyms:
    """What a mapping holds beside a form without case, to show that it has gone to someone."""
    return ~pseudonyms
