"""Showing that a leak has no use for the retained global figures, so that rule S can leave them out of people's pasts.

The global cell is counted nearly every time, so it would give everyone who ever changed a past of their own, and leave
few witnesses. But a combination that uses it is noticed by people outside the counted metros. That is shown for the
latest release first, then for the one before it, and so on.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Final

import numpy as np

from publisher.documents.vocabulary import MEASURES
from publisher.protected.disclosure.cells import ELSEWHERE, WHOLE
from publisher.protected.disclosure.combinations import PRIME, Combinations, all_combinations
from publisher.protected.disclosure.contributions import Contributions, Marks
from publisher.protected.disclosure.leaks import TooHardError, leaks
from publisher.protected.disclosure.quorum import Quorum
from publisher.protected.disclosure.spans import Population, Spans
from publisher.protected.disclosure.sums import Mask
from publisher.protected.disclosure.witnesses import cleared_by_newcomers, witnesses

_SAMPLE: Final = 80_000  # spans


def seldom_in_a_counted_metro(population: Population, taken: Mask) -> Spans:
    """A sample of the people who can best speak for the global figures."""
    past, present = population.past, population.present
    order = np.argsort(taken.sum(axis=(0, 2)), kind="stable")
    sizes = np.add(*(np.bincount(spans.cell, minlength=len(order)) for spans in (past, present)))[order]
    chosen = sizes.cumsum() - sizes < _SAMPLE
    seldom = np.isin(np.arange(len(order)), order[chosen])
    found = np.flatnonzero(population.any_of(seldom.take(past.cell), seldom.take(present.cell)))
    persons = np.zeros(population.persons, bool)
    persons[found[:: max(1, sizes[chosen].sum() // _SAMPLE)]] = True
    return population.spans_of(persons)


def global_marks(people: Contributions, marks: Marks, quorum: Quorum) -> Marks:
    """Marks for each release's global figures that tell people apart only as far as some leak could.

    `marks` is by release, row and measure, and ends with this release. A figure that no leak can use gets 0.
    """
    result, metros = marks[:, WHOLE] * people.quantity.figures.any(axis=0), marks.copy()
    metros[:, WHOLE] = 0
    by_metros, people = people.marked(metros), people.outside_metros()

    # As a rule the joiners are witnesses enough. But they add to later releases too, which must be cleared first.
    joined = _joined_outside(people, by_metros, len(marks))
    doubtful = (result != 0) & ~cleared_by_newcomers(joined, joined.first, people.quantity, result != 0, quorum)
    last = int(np.flatnonzero(doubtful.any(axis=1)).max(initial=-1))
    result[last + 1 :] = 0

    figures = np.zeros((ELSEWHERE + 1, len(MEASURES)), bool)
    for release in np.flatnonzero(result.any(axis=1))[::-1].tolist():
        figures[WHOLE] = result[release] != 0
        other_releases = np.zeros((len(result), *figures.shape), np.uint64)
        other_releases[:, WHOLE], other_releases[release] = result, 0
        found = witnesses(people, by_metros + people.marked(other_releases), release, figures, quorum)
        with suppress(TooHardError):  # then the release keeps the marks that tell everyone apart
            possible = leaks(all_combinations(np.flatnonzero(figures).tolist(), found.groups, quorum))
            result[release] = _mixture(possible, release)
    return result


def _joined_outside(people: Contributions, by_metros: Marks, releases: int) -> Spans:
    """The first span of each person who adds to no metro's figure, unless they were counted twice from the start."""
    spans, since = people.spans, np.full(people.persons, releases, people.spans.first.dtype)
    np.minimum.at(since, spans.person, spans.first)
    is_first = spans.first == since.take(spans.person)
    eligible = np.bincount(spans.person[is_first], minlength=people.persons) == 1
    eligible[spans.person[by_metros != 0]] = False
    return spans.take(is_first & eligible.take(spans.person))


def _mixture(found: Iterable[Combinations], seed: int) -> list[int]:
    """A mark for each measure: its multiplier in a random sum of these combinations.

    Two people have one total of these marks only if none of the combinations tells them apart.
    """
    random = np.random.default_rng(seed)
    marks = [0] * len(MEASURES)
    for leak in found:
        values = random.integers(PRIME, size=len(MEASURES)).tolist()
        for figure, form in leak.figures.items():
            signed = ((unknown, factor if 2 * factor < PRIME else factor - PRIME) for unknown, factor in form)
            marks[figure] += sum(values[unknown] * factor for unknown, factor in signed)
    return [mark % 2**64 for mark in marks]
