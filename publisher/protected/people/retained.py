"""People to the form in which the vault retains them, and back under today's links and lists."""

from collections.abc import Sequence

import numpy as np

from publisher.protected.arrays import Ints
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.links import Components
from publisher.protected.people.people import NO_METRO, People
from publisher.protected.people.timeline import PeopleTimeline
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.stored_people import StoredPeople


def as_stored(people: People, identifier: Ints, employer: Ints, hierarchy: Hierarchy) -> StoredPeople:
    """`employer` is each person's own organization, since its parent may change."""
    order = np.argsort(identifier)
    organizations, organization = _in_use(hierarchy.labels, employer[order])
    metros, metro = _in_use(("", *people.metros), people.metro[order] - NO_METRO)
    tops = ["" if top == one else top for one, top in zip(organizations, hierarchy.tops(organizations), strict=True)]
    values = (people.status[order], people.supported[order], people.unsupported[order])
    return StoredPeople(organizations, tops, metros, identifier[order], organization, metro, *values)


def _in_use(labels: Sequence[str], numbers: Ints) -> tuple[list[str], Ints]:
    used = sorted(np.flatnonzero(np.bincount(numbers)).tolist(), key=labels.__getitem__)
    renumbered = np.zeros(len(labels), np.int32)
    renumbered[used] = np.arange(len(used))
    return [labels[at] for at in used], renumbered.take(numbers)


def as_of_today(memory: Memory, components: Components, hierarchy: Hierarchy) -> PeopleTimeline:
    """The retained people under today's links and organization list."""
    history = memory.history
    release = np.searchsorted(memory.retained, np.arange(len(memory.people) + 1)).astype(np.int16)
    stored, first, end = history.rows, release.take(history.first), release.take(history.end)
    kept = slice(None) if len(memory.retained) == len(memory.people) else first < end

    # One that has left the list stays in the group that it was in, or ten subsidiaries would pass as ten employers.
    pairs = zip(stored.organizations, stored.tops, strict=True)
    groups = hierarchy.groups([top if top and one not in hierarchy.number else one for one, top in pairs])
    metros = np.array([at if label else NO_METRO for at, label in enumerate(stored.metros)], np.int32)
    person = components.take(stored.identifier[kept])
    spans = People(
        person=person,
        organization=hierarchy.of_people(groups.take(stored.organization[kept]), person),
        metro=metros.take(stored.metro[kept]),
        status=stored.status[kept].astype(np.int8),
        supported=stored.supported[kept].astype(np.int32),
        unsupported=stored.unsupported[kept].astype(np.int32),
        metros=tuple(stored.metros),
    )
    return PeopleTimeline(spans, first[kept], end[kept], len(memory.retained))
