"""Witnesses: people who show that a combination of figures rests on somebody, whatever else is in it.

Ann and Bo add the same to every earlier figure. Now Ann is current and Bo is not. A combination that uses today's
current share gives them different totals, so at least one of the two totals is not zero. The pair is one witness. So is
a newcomer alone, who adds nothing to any earlier figure. Nobody is in two witnesses, so 30 witnesses are 30 people.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from publisher.documents.vocabulary import MEASURES
from publisher.protected.arrays import sorted_with_order, stirred
from publisher.protected.disclosure.combinations import Form, form_of
from publisher.protected.disclosure.contributions import (
    Contributions,
    Marks,
    Quantity,
    by_place,
    random_marks,
    scattered,
)
from publisher.protected.disclosure.groups import run_starts
from publisher.protected.disclosure.quorum import Quorum, WitnessGroup
from publisher.protected.disclosure.spans import Spans
from publisher.protected.disclosure.sums import SHARE_COLUMNS, Mask, Numbers
from publisher.unions import STATUSES

_NOWHERE: Final = 0  # the place of someone who adds to none of the figures
# Sorting by one number is several times as fast as by two, so each thing that is sorted by gets this many bits of it.
_ATOM_BITS, _PRESENT_BITS, _TURN_BITS = 28, 11, 16


class Witnesses(NamedTuple):
    groups: list[tuple[Form, WitnessGroup]]
    spare: Mask  # by person: who is in none


class _Today(NamedTuple):
    """By person, what they add to the figures that are in question."""

    place: Numbers  # places that add to the same figures go by the first of them
    amount: Numbers
    once: Mask  # someone whom the release counted twice has no one place, and is passed over


def witnesses(people: Contributions, others: Marks, release: int, figures: Mask, quorum: Quorum) -> Witnesses:
    """For some figures of one release. `others` marks the spans with every other figure."""
    (atom, unit), (place, amount, once) = people.atoms(others), _today(people, release, figures)
    present = stirred(place.view(np.uint64)) + (amount / unit).view(np.uint64)
    alone = np.flatnonzero(once & (atom == 0) & (place != _NOWHERE))
    one, other = _pairs(np.flatnonzero(once & (atom != 0)), atom, present)
    one, other = np.append(alone, one), np.append(alone, other)
    spare = np.ones(people.persons, bool)
    spare[one] = spare[other] = False

    # A witness's form is one person's contribution less the other's, in a common unit.
    places = np.stack([place[one], place[other]])
    factors = np.stack([amount[one] * unit[other], amount[other] * unit[one]])
    # For someone alone, or for two with different amounts in one place, that is a multiple of what the place adds.
    single = places[0] == places[1]
    places[1, single], factors[0, single], factors[1, single] = _NOWHERE, 1, 0
    factors //= np.gcd(*factors)

    def form(place: int, other_place: int, factor: int, other_factor: int) -> Form:
        return form_of([*people.terms(figures, place, factor), *people.terms(figures, other_place, -other_factor)])

    groups = _grouped(np.concatenate([places, factors]), people.organization[np.stack([one, other])], quorum)
    return Witnesses([(form(*parts), group) for parts, group in groups], spare)


def cleared_by_newcomers(joined: Spans, row: Numbers, quantity: Quantity, figures: Mask, quorum: Quorum) -> Mask:
    """The figures that no leak can use, because enough people add to them and to nothing else.

    The search would find the same, only more slowly. `row` is each newcomer's, in `figures`.
    """
    # Each person speaks for their status's share if that is counted, or else for what the shares leave.
    whole_cell = int(np.flatnonzero(quantity.figures[-1])[0])  # the count, or coverage
    columns = np.array([*SHARE_COLUMNS, whole_cell])
    spoken_for = np.where(figures[:, columns], columns, whole_cell) + len(MEASURES) * np.arange(len(figures))[:, None]
    figure = spoken_for.take(row * np.intp(len(STATUSES)) + joined.status)
    # The organizations are dealt into two halves. Whichever one is named, the other half's people are outside it.
    half = scattered(joined.organization.astype(np.uint64), bits=1)
    by_half = np.bincount(2 * figure + half, minlength=2 * figures.size).reshape(*figures.shape, 2)
    enough = (by_half.sum(axis=2) >= quorum.witnesses) & (by_half.min(axis=2) >= quorum.outsiders)
    # Those who speak for a share add to their cell's count too, so that has to be cleared first.
    return np.asarray(enough & (enough | ~figures)[:, [whole_cell]])


def _today(people: Contributions, release: int, figures: Mask) -> _Today:
    marks = by_place(random_marks(figures), people.quantity).ravel()
    _, first, alike = np.unique(marks, return_index=True, return_inverse=True)
    goes_by = np.where(marks == 0, _NOWHERE, first.take(alike))

    inside = np.flatnonzero(people.spans.within(release))
    person = people.spans.person.take(inside)
    place, amount = np.full(people.persons, _NOWHERE, np.int64), np.zeros(people.persons, np.int64)
    place[person], amount[person] = goes_by.take(people.place.take(inside)), people.amount.take(inside)
    amount[place == _NOWHERE] = 0
    return _Today(place, amount, np.bincount(person, minlength=people.persons) <= 1)


def _pairs(person: Numbers, atom: Marks, present: Marks) -> tuple[Numbers, Numbers]:
    """Pairs of people in one atom whose present differs, with nobody in two pairs.

    In each atom, the usual people are those with its commonest present. They are the partners of the unusual ones.
    """
    atom, present = atom.take(person), present.take(person)
    # Two atoms may get mixed up in this order, which only parts some people who could have been paired.
    order = _order_within(scattered(atom, _ATOM_BITS), present, _PRESENT_BITS)
    person, atom, present = person.take(order), atom.take(order), present.take(order)

    # A run is the people of one atom with one present. Atoms are numbered from 0 here.
    opens_atom = np.ones(len(person), bool)
    opens_atom[1:] = atom[1:] != atom[:-1]
    start = np.flatnonzero(opens_atom | (present != np.roll(present, 1)))
    size, atom_of_run = np.diff(start, append=len(person)), opens_atom.take(start).cumsum() - 1
    usual_size = np.maximum.reduceat(size, run_starts(atom_of_run))
    usual_start = np.maximum.reduceat(start * (size == usual_size.take(atom_of_run)), run_starts(atom_of_run))
    is_unusual = start != usual_start.take(atom_of_run)
    unusual, own_atom = np.flatnonzero(is_unusual.repeat(size)), atom_of_run[is_unusual].repeat(size[is_unusual])

    # They take turns in a shuffled order, so that each kind of change gets its part of the partners.
    turn = np.arange(len(unusual)) - own_atom.searchsorted(own_atom)
    unusual = unusual.take(_order_within(own_atom, stirred(turn.view(np.uint64)), _TURN_BITS))
    # Once the usual people are used up, every second one pairs with the one before.
    overdue = turn - usual_size.take(own_atom)
    partner = np.where(overdue < 0, usual_start.take(own_atom) + turn, np.roll(unusual, 1))
    paired = ((overdue < 0) | (overdue % 2 == 1)) & (present.take(unusual) != present.take(partner))
    return person.take(unusual[paired]), person.take(partner[paired])


def _order_within(groups: Numbers, values: Marks, bits: int) -> Numbers:
    """The order that sorts the groups, and in each brings equal values together."""
    return sorted_with_order(groups * 2**bits + scattered(values, bits))[1]


def _grouped(forms: Numbers, organizations: Numbers, quorum: Quorum) -> Iterator[tuple[list[int], WitnessGroup]]:
    """The witnesses with each form. Both arrays have a column for each witness."""
    order = np.lexsort(forms)
    forms, organizations = forms[:, order], organizations[:, order]
    starts = np.flatnonzero(np.diff(forms, prepend=-1).any(axis=0))
    size = np.diff(starts, append=len(order))

    # An organization that is in nearly every witness of a group is in one of its first few.
    suspects: list[dict[int, int]] = [{} for _ in starts]
    for turn in range(min(quorum.outsiders, size.max(initial=0))):
        for named in organizations[:, starts + np.minimum(turn, size - 1)]:
            involved = np.add.reduceat((named.repeat(size) == organizations).any(axis=0), starts, dtype=np.int64)
            found = np.flatnonzero(size - involved < quorum.outsiders)
            for group, organization, times in np.column_stack([found, named[found], involved[found]]).tolist():
                suspects[group][organization] = times
    return zip(forms[:, starts].T.tolist(), map(WitnessGroup, size.tolist(), suspects), strict=True)
