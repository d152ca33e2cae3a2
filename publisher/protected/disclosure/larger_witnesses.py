"""Witnesses of more than two people, for a metro in which too many people have a past of their own.

Ann changed status in releases 2 and 5, and nobody else did just that. But Bo made her first change, Cy made her second,
and Di made neither. So Ann and Di together add the same to every earlier figure as Bo and Cy do. If Ann alone has
changed again, a combination that uses today's shares cannot be zero for all four.

Ed moved from this metro to another in release 3, when Flo joined the register there. Flo is his double: she adds the
same to the other metro's figures as he does. So Ed less Flo is like someone who simply left.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from publisher.protected.arrays import sorted_with_order
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.combinations import Form, form_of
from publisher.protected.disclosure.contributions import Contributions, Marks, by_place, scattered
from publisher.protected.disclosure.quorum import WitnessGroup
from publisher.protected.disclosure.sums import Mask, Numbers
from publisher.unions import STATUSES

_PEOPLE: Final = 3000  # of one metro, beyond whom it is not searched
_LARGEST_FACTOR: Final = 2**15  # keeps every product within 32 bits
_ATOM_BITS: Final = 32
_NO_ROW: Final = -1


class _Witness(NamedTuple):
    members: list[int]
    factors: list[int]  # what they add today, by status, once their pasts have canceled


def larger_witnesses(
    people: Contributions, spare: Mask, marks: Marks, rows: list[int], rounds: int
) -> Iterator[tuple[Form, WitnessGroup]]:
    """For the figures of these rows, from the `spare` people. Each round tries again with those who are left.

    `marks` is by release, row and measure, and ends with the figures of this release that are in question.
    """
    marked = people.marked(marks)
    marked *= spare.take(people.spans.person)
    searched = np.isin(np.arange(marks.shape[1]), rows).take(people.spans.cell) & (marked != 0)
    # Someone who was in several of these rows speaks for one of them.
    home = np.full(people.persons, _NO_ROW, np.int32)
    home[people.spans.person[searched]] = people.spans.cell[searched]
    at_home = people.spans.cell == home.take(people.spans.person)
    double, usable = _doubles(people, marked * ~at_home, home != _NO_ROW)

    residents, figures = people.take(at_home & usable.take(people.spans.person)), marks[-1] != 0
    for row in rows:
        own = residents.take(residents.spans.cell == row)
        persons, person = np.unique(own.spans.person, return_inverse=True)
        if not 0 < len(persons) <= _PEOPLE:
            continue
        steps = np.zeros((len(persons), len(marks) + 1, len(STATUSES)), np.int64)
        np.add.at(steps, (person, own.spans.first, own.spans.status), own.amount)
        np.add.at(steps, (person, own.spans.end, own.spans.status), -own.amount)
        own_marks = by_place(marks[:, [WHOLE, row]], people.quantity)[:, 1]
        organizations = people.organization[[persons, double[persons]]].T.tolist()
        for members, factors in _of_one_metro(steps[:, :-1].cumsum(axis=1), own_marks, rounds):
            places = enumerate(factors, row * len(STATUSES))
            form = form_of(term for place, factor in places for term in people.terms(figures, place, factor))
            yield form, WitnessGroup(1, {organization: 1 for one in members for organization in organizations[one]})


def _doubles(people: Contributions, away: Marks, resident: Mask) -> tuple[Numbers, Mask]:
    """By person: their double, or themselves; and whether they are a resident who has one or needs none.

    `away` marks every span but those of a resident in their own metro. A double is no resident, and serves once.
    """
    atom = people.atoms(away).atom
    double, usable = np.arange(people.persons), resident & (atom == 0)
    if len(movers := np.flatnonzero(resident & ~usable)):
        # Movers and the others stand in two lines by their atoms. Should that mix two atoms, a mover may go without.
        others = np.flatnonzero(~resident & (atom != 0))
        offered, order = sorted_with_order(scattered(atom.take(others), _ATOM_BITS))
        wanted, line = sorted_with_order(scattered(atom.take(movers), _ATOM_BITS))
        movers, turn = movers[line], offered.searchsorted(wanted) + np.arange(len(line)) - wanted.searchsorted(wanted)
        movers, found = movers[turn < len(others)], others[order[turn[turn < len(others)]]]
        alike = atom[movers] == atom[found]
        double[movers[alike]], usable[movers[alike]] = found[alike], True
    return double, usable


def _of_one_metro(amounts: Numbers, marks: Marks, rounds: int) -> Iterator[_Witness]:
    """`amounts` is by person, release and status, and `marks` by release and status."""
    # Statuses that add to the same figures of a release are one part, which is counted under the first of them.
    alike = (marks[:, :, None] == marks[:, None, :]) & (marks[:, :, None] != 0)
    parts = np.einsum("prs,rst->prt", amounts, alike & (alike.cumsum(axis=2) == 1), dtype=np.int64)
    past, today = parts[:, :-1].reshape(len(parts), -1), parts[:, -1]
    # A life is all that a person adds, in their own unit. One with numbers that are too large is left out, as zeros.
    lives = np.column_stack([past[:, past.any(axis=0)], today])
    lives //= np.gcd.reduce(lives, axis=1, keepdims=True).clip(min=1)
    lives = (lives * (lives <= _LARGEST_FACTOR).all(axis=1, keepdims=True)).astype(np.int32)
    living: defaultdict[bytes, list[int]] = defaultdict(list)
    for person, life in enumerate(lives):
        living[life.tobytes()].append(person)

    # The plainest pasts explain the others, and someone who has just changed is too scarce to explain anyone.
    given = amounts[:, np.append(marks[:-1].any(axis=1), True)]
    changes = np.count_nonzero(np.diff(given, axis=1), axis=2) > 0
    just_changed, events = changes[:, -1:].sum(axis=1).tolist(), changes.sum(axis=1).tolist()
    for _ in range(rounds):
        atoms = sorted(filter(None, living.values()), key=lambda one: (just_changed[one[0]], -len(one), events[one[0]]))
        table = np.ascontiguousarray(lives[[one[0] for one in atoms]].T)
        explaining = _eliminate(table, len(table) - len(STATUSES))
        needs, unexplained = table[: -len(STATUSES)] != 0, table[-len(STATUSES) :]
        if not len(found := np.flatnonzero(unexplained.any(axis=0))):
            return
        for atom in found[needs[:, found].sum(axis=0).argsort(kind="stable")].tolist():
            needed = [atoms[one] for one in (atom, *explaining[needs[:, atom]].tolist())]
            while all(needed):
                yield _Witness([one.pop() for one in needed], unexplained[:, atom].tolist())


def _eliminate(table: Numbers, rows: int) -> Numbers:
    """Gauss-Jordan elimination on the first rows, in whole numbers. Gives the column that each has its 1 in.

    A column that would need a fraction, or grows too large, is left out by making it zero.
    """
    pivots = np.zeros(rows, np.intp)
    for row in range(rows):
        if len(units := np.flatnonzero(abs(table[row]) == 1)):
            pivots[row] = pivot = units[0]
            table[row] *= table[row, pivot]
            others = np.flatnonzero(table[:, pivot])
            others = others[others != row]
            table[others] -= np.outer(table[others, pivot], table[row])
            table[:, (abs(table[others]) > _LARGEST_FACTOR).any(axis=0)] = 0
        else:
            table[:, table[row] != 0] = 0
    return pivots
