"""The search behind rule S: is there a combination of figures that only a few witnesses notice?

Say that 20 witnesses have the form x, 15 have y, and 12 have x - y. No group rules out a leak by itself, so the search
takes the largest and tries both cases. If it does not notice, x is zero, and y alone is noticed by 27: a leak. If it
does, neither of the others may notice too, which leaves nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final

import numpy as np

from publisher.documents.vocabulary import MEASURES
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.combinations import Combinations, Figure, Form
from publisher.protected.disclosure.quorum import WitnessGroup
from publisher.protected.disclosure.sums import COUNT_COLUMN, Mask

# Work is bounded by steps and not by time, so that every machine reaches the same decision.
STEPS: Final = 30_000


class TooHardError(Exception):
    """The search has used up its steps. Whoever catches this must suppose that there is a leak."""


def leaks(combinations: Combinations) -> Iterator[Combinations]:
    """Sets of combinations that too few witnesses notice, which between them hold all such combinations.

    The search changes the `combinations` that it is given.
    """
    waiting, steps = [combinations], 0
    while waiting:
        case = waiting.pop()
        if (steps := steps + len(case)) > STEPS:
            raise TooHardError
        case.narrow()
        if case.figures and case.groups:
            waiting += [case, case.split_off_unnoticed()]
        elif case.figures:
            yield case


def unsettled(combinations: Combinations) -> Combinations:
    """What is left without the parts that are shown to have no leak."""
    combinations.narrow()
    figures: dict[Figure, Form] = {}
    groups: dict[Form, WitnessGroup] = {}
    for part in combinations.parts():
        with suppress(TooHardError):
            if not _some_leak(part):
                continue
        figures |= part.figures
        groups |= part.groups
    return Combinations(figures, groups.items(), combinations.quorum)


def to_give_up(combinations: Combinations, figures: Mask, value: Sequence[int]) -> Mask:
    """Take the least valued figure out of each leak, until there is none. A count takes its cell's figures with it."""
    given_up = np.zeros_like(figures)
    combinations.narrow()
    waiting = list(combinations.parts())
    while waiting:
        part = waiting.pop()
        try:
            if not (leak := _some_leak(part)):
                continue
            chosen = [min(leak, key=value.__getitem__)]
        except TooHardError:  # the rest falls into smaller parts without a global figure, or without every other one
            by_value = sorted(part.figures, key=value.__getitem__)
            chosen = [figure for figure in by_value if not metros_of([figure])][:1] or by_value[::2]
        for row, column in (divmod(figure, len(MEASURES)) for figure in chosen):
            given_up[row] |= figures[row] if column == COUNT_COLUMN else np.arange(len(MEASURES)) == column
        part.without([figure for figure in part.figures if given_up.flat[figure]])
        part.narrow()
        waiting += part.parts()
    return given_up


def metros_of(figures: Iterable[Figure]) -> set[int]:
    return {figure // len(MEASURES) for figure in figures} - {WHOLE}


def _some_leak(combinations: Combinations) -> list[Figure]:
    """The figures of one leak, or none if there is no leak."""
    shorter = combinations.copy()
    shorter.shorten()
    return next((list(leak.figures) for leak in leaks(shorter)), [])
