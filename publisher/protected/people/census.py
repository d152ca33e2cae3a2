"""The people that an export counts, those whom it leaves out, and what the vault keeps of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.documents.release import Proposal
from publisher.documents.turnout import LeftOutFor
from publisher.documents.vocabulary import GLOBAL
from publisher.protected.arrays import Ints, both
from publisher.protected.people.eligibility import Eligibility, judge
from publisher.protected.people.export import read_export
from publisher.protected.people.hierarchy import Hierarchy
from publisher.protected.people.identity import Identity
from publisher.protected.people.people import NO_METRO, OTHER, Headcount, People
from publisher.protected.people.retained import as_of_today, as_stored
from publisher.protected.people.timeline import PeopleTimeline
from publisher.protected.people.version_1 import as_in_version_1
from publisher.protected.tables.table import Export
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.stored_people import StoredPeople, pack_block, people_fingerprint

CAUSES: Final[dict[Eligibility, LeftOutFor]] = {
    Eligibility.EXCLUDED: "on the exclusion list",
    Eligibility.WITHDRAWN: "withdrawn",
    Eligibility.DISPUTED: "disputed",
    Eligibility.QUARANTINED: "quarantined",
    Eligibility.INELIGIBLE: "ineligible",
    Eligibility.DISAGREEING: "latest rows disagree",
    Eligibility.NO_CONSENT: "without the proposal's consent grant",
    Eligibility.LATE_CONSENT: "consent given after the window",
    Eligibility.EXPIRED_CONSENT: "consent expired",
    Eligibility.TEST_ORGANIZATION: "in a test organization",
}
_UNSTABLE = (Eligibility.DISPUTED, Eligibility.QUARANTINED, Eligibility.DISAGREEING)


@dataclass(frozen=True)
class Packed:
    """What a build adds to the vault. Store even a block that adds no identifier."""

    identifiers: bytes
    people: bytes
    mapping: bytes | None


@dataclass(frozen=True, repr=False)
class Census:
    """The people of this export, beside those of each retained snapshot."""

    people: People
    earlier: PeopleTimeline
    in_doubt: Mapping[str, Headcount]  # disputed and quarantined people who consented to each cell that has any
    left_out: Mapping[LeftOutFor, Headcount]  # by the first of CAUSES that applies; only causes that occur
    undeclared: Headcount  # counted people in a metro that the proposal does not declare
    unproven: Headcount  # counted people who are `current` under another protocol, and so read as `none`
    only_later: Headcount  # counted people whose every row is dated after the window
    notes: Sequence[str]  # on how the file was read
    _identity: Identity
    _hierarchy: Hierarchy
    _employer: Ints  # each person's own organization, since its parent may change

    @property
    def blanks(self) -> int:
        """The organization that people with none count under. If each is their own, nobody has this number."""
        return int(self._hierarchy.of_people(self._hierarchy.groups([""]), np.array([-1]))[0])

    @cached_property
    def fingerprint(self) -> str:
        """A keyed digest of who is counted, and with what values."""
        subjects = self._identity.pseudonyms[: self._identity.subject_count]
        return people_fingerprint(self._identity.memory.secret, self._stored(subjects))

    @cached_property
    def packed(self) -> Packed:
        """The same people and vault give the same bytes, whatever the order of the rows."""
        table, (left, right) = self._identity.remembered.asked, self._identity.links
        links, size = (table.numbers[left], table.numbers[right]), table.known + len(table.new)
        people = self._identity.memory.history.pack_next(self._stored(table.numbers), links, size)
        return Packed(pack_block(table.known, table.new), people, self._identity.respellings)

    def prepare_to_keep(self) -> None:
        """Work out now what the vault will be given."""
        _ = self.fingerprint, self.packed

    def _stored(self, of_identifiers: NDArray[Any]) -> StoredPeople:
        """With each counted person under the lowest of these values among their identifiers in this export."""
        identity = self._identity
        lowest = np.full(len(identity.components), np.iinfo(of_identifiers.dtype).max, of_identifiers.dtype)
        np.minimum.at(lowest, identity.of_identifier[: len(of_identifiers)], of_identifiers)
        return as_stored(self.people, lowest[self.people.person], self._employer, self._hierarchy)


def take_census(
    source: Export,
    content: Content,
    proposal: Proposal,
    organizations: Organizations,
    memory: Memory,
    *,
    as_version_1: bool = False,
) -> Census:
    """Or an `InputError` with all that is wrong in the export."""
    hierarchy = Hierarchy(organizations, content.columns.blank_organization == "independent")
    rows = read_export(source, content, proposal, hierarchy, memory)
    if as_version_1:
        rows, proposal = as_in_version_1(rows, proposal)
    found, earlier = both(
        lambda: judge(rows, proposal, hierarchy),
        lambda: as_of_today(memory, rows.identity.components, hierarchy),
    )
    rows.refuse_blanks(found.speaks, found.decides)
    rows.table.problems.raise_any()

    def organization(person: Ints) -> NDArray[np.int32]:
        return hierarchy.of_people(hierarchy.group.take(found.employer.take(person)), person)

    present = found.speaker >= 0
    counted = np.flatnonzero(present & (found.verdict == Eligibility.COUNTED)).astype(np.int32)
    spoken = found.speaker.take(counted).astype(np.intp)
    people = People(
        person=counted,
        organization=organization(counted),
        metro=found.metro.take(spoken),
        status=np.minimum(rows.evidence.take(spoken), OTHER),
        supported=rows.supported.take(spoken),
        unsupported=(rows.total - rows.supported).take(spoken),
        metros=rows.metros,
    )
    person = rows.identity.of_row
    others = np.flatnonzero(present & (found.verdict != Eligibility.COUNTED))
    left_out = {words: others[found.verdict[others] == cause] for cause, words in CAUSES.items()}
    doubted = np.zeros_like(present)
    doubted[others] = np.isin(found.verdict[others], _UNSTABLE) & found.consented[others]
    theirs = found.speaks & doubted.take(person)
    in_doubt = {GLOBAL: np.flatnonzero(doubted)} | _by_metro(person[theirs], found.metro[theirs], rows.metros)
    declared = set(proposal.cells) & content.metro.keys()
    undeclared = np.array([*(metro not in declared for metro in rows.metros), False])
    unproven = np.zeros_like(present)
    unproven[person[found.speaks & rows.unproven]] = True
    return Census(
        people=people,
        earlier=earlier,
        in_doubt={
            cell: Headcount.of(organization(each))
            for cell, each in in_doubt.items()
            if len(each) and (cell == GLOBAL or cell in declared)
        },
        left_out={words: Headcount.of(organization(each)) for words, each in left_out.items() if len(each)},
        undeclared=Headcount.of(people.organization[undeclared[people.metro]]),
        unproven=Headcount.of(people.organization[unproven.take(counted)]),
        only_later=Headcount.of(people.organization[~found.in_window.take(spoken)]),
        notes=rows.table.notes,
        _identity=rows.identity,
        _hierarchy=hierarchy,
        _employer=found.employer.take(counted),
    )


def _by_metro(person: Ints, metro: Ints, metros: Sequence[str]) -> dict[str, Ints]:
    """The people of each metro. One whose rows name several is in each of them."""
    pairs = np.unique((metro.astype(np.int64) << 32 | person)[metro != NO_METRO])
    named, starts = np.unique(pairs >> 32, return_index=True)
    return {metros[at]: each for at, each in zip(named, np.split(pairs & 0xFFFFFFFF, starts)[1:], strict=True)}
