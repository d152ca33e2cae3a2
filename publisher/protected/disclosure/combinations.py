"""Combinations of figures, and how witnesses narrow down those that could be a leak.

A combination multiplies each figure by some number, and those numbers are the unknowns. A witness has a form, a sum of
unknowns, and notices every combination that does not make that form zero.

Say that 35 witnesses have the form x, 20 have x - y, and 12 have y. A leak is noticed by fewer than 30, so x is zero.
The other two forms are then both multiples of y, which makes one group of 32, so y is zero too, and there is no leak.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Final

from publisher.protected.disclosure.quorum import NOBODY, Quorum, WitnessGroup

# Arithmetic is modulo this prime, so that it is exact and its numbers stay small. A form that is zero in whole numbers
# is zero here too, so no leak is lost by it.
PRIME: Final = 2**61 - 1

Figure = int  # its place in a flattened array by row and measure
Form = tuple[tuple[int, int], ...]  # each unknown, ascending, with its factor


def form_of(terms: Iterable[tuple[int, int]]) -> Form:
    factors: dict[int, int] = {}
    for unknown, factor in terms:
        factors[unknown] = (factors.get(unknown, 0) + factor) % PRIME
    return tuple(sorted(term for term in factors.items() if term[1]))


def _scaled(form: Form, unknown: int) -> Form:
    """The multiple of a form in which this unknown's factor is 1."""
    factor = dict(form)[unknown]
    if factor == 1:
        return form
    inverse = factor if factor == PRIME - 1 else pow(factor, -1, PRIME)
    return tuple((other, value * inverse % PRIME) for other, value in form)


class Combinations:
    """The combinations that could still be a leak, in terms of the unknowns that are still free."""

    def __init__(
        self,
        figures: Mapping[Figure, Form],
        groups: Iterable[tuple[Form, WitnessGroup]],
        quorum: Quorum,
        noticed: WitnessGroup = NOBODY,
    ):
        self.quorum = quorum
        self.figures: dict[Figure, Form] = {}  # what each is multiplied by, unless that is known to be zero
        self.groups: dict[Form, WitnessGroup] = {}  # those of which it is still open whether they notice
        self.noticed = noticed  # the witnesses who are supposed to notice
        self._figures_with: defaultdict[int, set[Figure]] = defaultdict(set)
        self._groups_with: defaultdict[int, set[Form]] = defaultdict(set)
        self._unchecked: list[Form] = []
        for figure, form in figures.items():
            self._add_figure(figure, form)
        for form, group in groups:
            self._add_group(form, group)

    def __len__(self) -> int:
        return len(self.figures) + len(self.groups)

    def cancel(self, form: Form) -> None:
        """Keep only the combinations that make a form zero, by putting one of its unknowns in terms of the others."""
        if not form:
            return
        rarest = min(dict(form), key=lambda one: len(self._groups_with[one]) + len(self._figures_with[one]))
        zero = _scaled(form, rarest)

        def without(other: Form) -> Form:
            times = dict(other)[rarest]
            return form_of([*other, *((unknown, -times * factor) for unknown, factor in zero)])

        for figure in list(self._figures_with[rarest]):
            self._add_figure(figure, without(self._remove_figure(figure)))
        for other in list(self._groups_with[rarest]):
            self._add_group(without(other), self._remove_group(other))

    def add(self, groups: Iterable[tuple[Form, WitnessGroup]]) -> None:
        """More witnesses, whose forms are in terms of the figures."""
        for form, group in groups:
            terms = ((unknown, times * factor) for one, times in form for unknown, factor in self.figures.get(one, ()))
            self._add_group(form_of(terms), group)

    def without(self, figures: Iterable[Figure]) -> None:
        """Keep only the combinations that use none of these figures."""
        for figure in figures:
            self.cancel(self.figures.get(figure, ()))

    def narrow(self) -> None:
        """Cancel every group that a leak cannot afford. That merges others, which may be canceled in turn."""
        while self._unchecked:
            form = self._unchecked.pop()
            if form in self.groups and self.quorum.met_by(self._noticed_with(form)):
                self.cancel(form)

    def shorten(self) -> None:
        """Cancel groups in a way that leaves some leak if there was one. This settles long chains of metros.

        Say that one group is as large as all others with the same unknown. A leak that it notices stays one if that
        unknown is changed so that the others notice instead, provided that the unknown alone is no leak.
        """
        waiting = sorted(self._groups_with)
        while waiting:
            if not (forms := sorted(self._groups_with[waiting.pop()], key=self._by_size)):
                continue
            *others, largest = forms
            together = reduce(self.quorum.together, (self.groups[form] for form in forms))
            if 2 * self.groups[largest].size >= together.size and self.quorum.met_by(together):
                # The others stand in for it, also in a leak that rests on one organization.
                for form in others:
                    size, suspects = self.groups[form]
                    self.groups[form] = WitnessGroup(
                        size, {**suspects, **dict.fromkeys(self.groups[largest].suspects, size)}
                    )
                self.cancel(largest)
                waiting += dict(largest)
                self.narrow()

    def copy(self) -> "Combinations":
        twin = Combinations({}, (), self.quorum, self.noticed)
        twin.figures, twin.groups, twin._unchecked = dict(self.figures), dict(self.groups), list(self._unchecked)
        twin._figures_with.update({unknown: set(figures) for unknown, figures in self._figures_with.items() if figures})
        twin._groups_with.update({unknown: set(forms) for unknown, forms in self._groups_with.items() if forms})
        return twin

    def split_off_unnoticed(self) -> "Combinations":
        """Take out the combinations that the largest group does not notice. Here it is then supposed to notice."""
        largest = max(self.groups, key=self._by_size)
        unnoticed = self.copy()
        unnoticed.cancel(largest)
        self.noticed = self._noticed_with(largest)
        self._remove_group(largest)
        lacking = self.quorum.witnesses - self.noticed.size
        self._unchecked = [form for form, group in self.groups.items() if group.size >= lacking]
        return unnoticed

    def parts(self) -> Iterator["Combinations"]:
        """Sets of figures that share no unknown and no witness, and so can be searched apart."""
        seen: set[int] = set()
        for start in sorted(self._figures_with):
            figures: dict[Figure, Form] = {}
            groups: dict[Form, WitnessGroup] = {}
            waiting = [start]
            while waiting:
                if (unknown := waiting.pop()) not in seen:
                    seen.add(unknown)
                    figures |= {figure: self.figures[figure] for figure in self._figures_with[unknown]}
                    groups |= {form: self.groups[form] for form in self._groups_with[unknown]}
                    forms = [*map(self.figures.__getitem__, self._figures_with[unknown]), *self._groups_with[unknown]]
                    waiting += [other for form in forms for other, _ in form]
            if figures:
                yield Combinations(figures, groups.items(), self.quorum)

    def _noticed_with(self, form: Form) -> WitnessGroup:
        return self.quorum.together(self.noticed, self.groups[form])

    def _by_size(self, form: Form) -> tuple[int, Form]:
        return self.groups[form].size, form

    def _add_figure(self, figure: Figure, form: Form) -> None:
        if form:
            self.figures[figure] = form
            for unknown, _ in form:
                self._figures_with[unknown].add(figure)

    def _remove_figure(self, figure: Figure) -> Form:
        for unknown, _ in self.figures[figure]:
            self._figures_with[unknown].remove(figure)
        return self.figures.pop(figure)

    def _add_group(self, form: Form, group: WitnessGroup) -> None:
        if form:
            form = _scaled(form, form[0][0])  # multiples of one form notice the same combinations
            self.groups[form] = self.quorum.together(self.groups.get(form, NOBODY), group)
            self._unchecked.append(form)
            for unknown, _ in form:
                self._groups_with[unknown].add(form)

    def _remove_group(self, form: Form) -> WitnessGroup:
        for unknown, _ in form:
            self._groups_with[unknown].remove(form)
        return self.groups.pop(form)


def all_combinations(
    figures: Iterable[Figure], groups: Iterable[tuple[Form, WitnessGroup]], quorum: Quorum
) -> Combinations:
    """Each figure's multiplier starts as the unknown with its own number."""
    return Combinations({figure: ((figure, 1),) for figure in figures}, groups, quorum)
