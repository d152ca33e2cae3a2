"""What people add to figures, and who adds the same as whom.

Ann and Bo were both current in Leeds in releases 0 to 4, so they add the same to all of those releases' figures, and
form one atom. To find that out quickly, each figure gets a random 64-bit mark, and each person the total of the marks
of the figures that they add to. People with one total are in one atom.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from publisher.documents.vocabulary import MEASURES
from publisher.protected.arrays import in_parts, stirred
from publisher.protected.disclosure.cells import ELSEWHERE, WHOLE
from publisher.protected.disclosure.combinations import Figure, Form, form_of
from publisher.protected.disclosure.spans import Spans
from publisher.protected.disclosure.sums import COUNT_COLUMN, COVERAGE_COLUMN, SHARE_COLUMNS, Mask, Numbers
from publisher.unions import STATUSES

Marks = NDArray[np.uint64]


class Quantity(NamedTuple):
    """Something that figures add up."""

    figures: Mask  # for each status, the measures that it adds to
    amounts: Callable[[Spans], Numbers]


_COLUMNS: Final = np.arange(len(MEASURES))
_HEAD_COUNTS: Final = (_COLUMNS == COUNT_COLUMN) | (np.c_[[*SHARE_COLUMNS, COUNT_COLUMN]] == _COLUMNS)
_COVERAGE: Final = np.tile(_COLUMNS == COVERAGE_COLUMN, (len(STATUSES), 1))
HEADS: Final = Quantity(_HEAD_COUNTS, lambda spans: np.ones(len(spans), np.int32))
SCOPES: Final = (
    Quantity(_COVERAGE, lambda spans: spans.supported),
    Quantity(_COVERAGE, lambda spans: spans.unsupported),
    Quantity(_COVERAGE, lambda spans: spans.supported + spans.unsupported),
)


def random_marks(figures: Mask) -> Marks:
    """0 for any other figure. They are the same in every run, and decide nothing unless two totals collide."""
    return figures * np.random.PCG64(0).random_raw(figures.size).reshape(figures.shape)


def scattered(values: Marks, bits: int) -> Numbers:
    """A number of so many bits for each value, which looks random but is the same for equal values."""
    return (stirred(values) >> np.uint64(64 - bits)).view(np.int64)


def by_place(marks: Marks, quantity: Quantity) -> Marks:
    """From marks by row and measure, the total for someone in each row and status. Everyone is in the global cell."""
    own = marks @ quantity.figures.T.astype(np.uint64)
    return own + own[..., [WHOLE], :]


class Atoms(NamedTuple):
    """By person. Someone whose scope was always 6 is in one atom with someone whose scope was always 4.

    The two cancel out of the same combinations, if each is measured in their own unit.
    """

    atom: Marks  # 0 for someone who adds nothing
    unit: Numbers


@dataclass(frozen=True)
class Contributions:
    """What some people add to the figures of one quantity: an entry for each span with an amount."""

    quantity: Quantity
    spans: Spans
    amount: Numbers
    place: Numbers  # row and status, as one number
    organization: Numbers  # by person

    @property
    def persons(self) -> int:
        return len(self.organization)

    def take(self, chosen: Mask) -> "Contributions":
        """Some of the spans. People keep their numbers."""
        index = np.flatnonzero(chosen)
        spans = self.spans.take(chosen)
        return replace(self, spans=spans, amount=self.amount.take(index), place=self.place.take(index))

    def marked(self, marks: Marks) -> Marks:
        """Each span's total over its releases, for one unit. `marks` is by release, row and measure."""
        running = np.zeros((len(marks) + 1, marks[0, :, 0].size * len(STATUSES)), np.uint64)
        np.cumsum(by_place(marks, self.quantity).reshape(len(marks), -1), axis=0, out=running[1:])
        totals, width = np.empty(len(self.place), np.uint64), np.intp(running.shape[1])
        for part in in_parts(len(totals)):
            first, end = (bound[part] * width + self.place[part] for bound in (self.spans.first, self.spans.end))
            totals[part] = running.take(end) - running.take(first)
        return totals

    def atoms(self, marked: Marks) -> Atoms:
        person, atom = self.spans.person, np.zeros(self.persons, np.uint64)
        unit = np.ones(self.persons, self.amount.dtype)
        if self.quantity is not HEADS:
            counts = np.flatnonzero(marked)
            person, amount, marked = person.take(counts), self.amount.take(counts), marked.take(counts)
            unit[person] = amount
            unit[person[unit.take(person) != amount]] = 1  # their amount has varied
            marked = marked * (amount // unit.take(person)).astype(np.uint64)
        np.add.at(atom, person, marked)
        return Atoms(atom, unit)

    def outside_metros(self) -> "Contributions":
        """The same people as the global figures see them."""
        return replace(self, place=self.spans.status + np.int32(ELSEWHERE * len(STATUSES)))

    def terms(self, figures: Mask, place: int, amount: int, first: Figure = 0) -> Iterator[tuple[Figure, int]]:
        """What someone in a place adds to each of these figures, which are by row and measure."""
        row, status = divmod(place, len(STATUSES))
        for column, adds in enumerate(self.quantity.figures[status].tolist()):
            for cell in (WHOLE, row):
                if adds and figures[cell, column]:
                    yield first + cell * len(MEASURES) + column, amount

    def forms(self, persons: Numbers, figures: Mask) -> Iterator[Form]:
        """All that each of these people adds to some figures, which are by release, row and measure."""
        chosen = np.isin(self.spans.person, persons)
        columns = (self.spans.person, self.spans.first, self.spans.end, self.place, self.amount)
        terms: defaultdict[int, list[tuple[Figure, int]]] = defaultdict(list)
        for person, first, end, place, amount in zip(*(column[chosen].tolist() for column in columns), strict=True):
            for release in range(first, end):
                terms[person] += self.terms(figures[release], place, amount, release * figures[0].size)
        return map(form_of, terms.values())


def contributions(spans: Spans, quantity: Quantity) -> Contributions:
    organization = np.zeros(int(spans.person.max(initial=-1)) + 1, np.int32)
    organization[spans.person] = spans.organization
    if not (amount := quantity.amounts(spans)).all():
        spans, amount = spans.take(amount > 0), amount[amount > 0]
    return Contributions(quantity, spans, amount, spans.cell * len(STATUSES) + spans.status, organization)
