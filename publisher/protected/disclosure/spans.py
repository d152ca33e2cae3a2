"""Everyone's spans as the rules read them: by the rows of this release's arrays, with this release as the last."""

from dataclasses import dataclass, fields

import numpy as np

from publisher.protected.disclosure.cells import Rows, locate
from publisher.protected.disclosure.sums import Mask, Numbers
from publisher.protected.people.people import People
from publisher.protected.people.timeline import PeopleTimeline


@dataclass(frozen=True)
class Spans:
    """An entry for each run of releases, from `first` and before `end`, in which a person stayed as they were."""

    person: Numbers
    first: Numbers
    end: Numbers
    organization: Numbers
    cell: Numbers
    status: Numbers
    supported: Numbers
    unsupported: Numbers

    def __len__(self) -> int:
        return len(self.person)

    def take(self, chosen: Mask) -> "Spans":
        index = np.flatnonzero(chosen)
        return Spans(*(getattr(self, field.name).take(index) for field in fields(self)))

    def within(self, release: int) -> Mask:
        return (self.first <= release) & (release < self.end)


@dataclass(frozen=True)
class Population:
    past: Spans
    present: Spans  # one for each person of this release
    persons: int  # every person number is below this

    def any_of(self, past: Mask, present: Mask) -> Mask:
        """For each person number, whether one of these spans is theirs."""
        found = np.zeros(self.persons, bool)
        found[self.past.person.compress(past)] = found[self.present.person.compress(present)] = True
        return found

    def spans_of(self, persons: Mask) -> Spans:
        """The past and present of some people, who are numbered anew from 0, each under their latest organization."""
        parts = [spans.take(persons.take(spans.person)) for spans in (self.past, self.present)]
        both = {field.name: np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Spans)}
        person = (persons.cumsum(dtype=np.int32) - 1).take(both["person"]).astype(np.intp)
        end, organization = (np.zeros(np.count_nonzero(persons), both[name].dtype) for name in ("end", "organization"))
        np.maximum.at(end, person, both["end"])
        last = np.flatnonzero(both["end"] == end.take(person))
        np.maximum.at(organization, person.take(last), both["organization"].take(last))
        return Spans(**both | {"person": person, "organization": organization.take(person)})


def population(timeline: PeopleTimeline, people: People, rows: Rows) -> Population:
    def located(of: People, first: Numbers, end: Numbers) -> Spans:
        return Spans(of.person, first, end, of.organization, locate(of, rows), of.status, of.supported, of.unsupported)

    now = np.full(len(people), timeline.releases, np.int16)
    past, present = located(timeline.spans, timeline.first, timeline.end), located(people, now, now + 1)
    return Population(past, present, max(int(spans.person.max(initial=0)) for spans in (past, present)) + 1)
