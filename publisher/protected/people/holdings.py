"""What the vault holds about particular people."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from publisher.protected.arrays import Ints
from publisher.protected.people.links import join
from publisher.protected.people.remembered import remember
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.stored_people import as_bytes, as_numbers, unpack_mappings, unpack_table

_STATUSES: Final = ("current", "refresh_required", "review_pending", "withheld or none")


@dataclass(frozen=True, repr=False)
class Found:
    people: list[list[bytes]]  # each as all of their pseudonyms
    numbers: Ints  # of those that an export has had

    @property
    def pseudonyms(self) -> list[bytes]:
        return [one for person in self.people for one in person]


@dataclass(frozen=True)
class CountedAs:
    """The values with which a snapshot counted someone."""

    organization: str
    metro: str  # empty without one, or without consent to it
    evidence_status: str
    scope_supported: int
    scope_total: int


def find_people(memory: Memory, pseudonyms: Sequence[bytes], erased: Mapping[bytes, bytes]) -> Found:
    """Whoever has one of these pseudonyms, by every link, mapping and erasure that the vault remembers.

    `erased` leads from each pseudonym of an erased person to one of them.
    """
    named = as_numbers([*erased, *erased.values(), *pseudonyms])
    known = remember(memory, np.concatenate([named, *unpack_mappings(memory.mappings)]))
    left, right, asked, _ = np.split(known.asked.numbers, [len(erased), 2 * len(erased), len(named)])
    components = join(known.components, left, right)
    every = np.concatenate([*unpack_table(memory.identifiers), known.asked.new])
    numbers = np.flatnonzero(np.isin(components[: len(every)], components[asked]))
    people = defaultdict(list)
    for person, one in zip(components[numbers].tolist(), as_bytes(every[numbers]), strict=True):
        people[person].append(one)
    return Found(list(people.values()), numbers[numbers < known.asked.known])


def rows_under(memory: Memory, numbers: Ints) -> list[tuple[int, CountedAs]]:
    """Each row that is kept under one of these identifiers, with its draft's place among all drafts."""
    history, found = memory.history, []
    rows = history.rows
    for at in np.flatnonzero(np.isin(rows.identifier, numbers)):
        values = CountedAs(
            organization=rows.organizations[rows.organization[at]],
            metro=rows.metros[rows.metro[at]],
            evidence_status=_STATUSES[rows.status[at]],
            scope_supported=int(rows.supported[at]),
            scope_total=int(rows.supported[at]) + int(rows.unsupported[at]),
        )
        found += [(place, values) for place in range(history.first[at], history.end[at])]
    return sorted(found, key=lambda one: one[0])
