"""Rule S on its own, against a search of every small set of people. Floors are tiny here, so that the search ends."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from publisher.protected.disclosure import leaks as search
from publisher.protected.disclosure import series
from publisher.protected.disclosure.cells import WHOLE
from publisher.protected.disclosure.quorum import Quorum
from publisher.protected.disclosure.series import WholeSeries
from publisher.protected.disclosure.spans import population
from publisher.protected.disclosure.sums import COVERAGE_COLUMN, SHARE_COLUMNS
from tests.protected.disclosure.crowds import people
from tests.protected.disclosure.small_histories import ROWS, random_history
from tests.protected.disclosure.timelines import timeline_of

FLOOR = 3
SCOPES = [lambda row: row.supported, lambda row: row.unsupported, lambda row: row.supported + row.unsupported]


def unsafe(releases, confirmable=False):
    *earlier, (rows, counted) = releases
    everyone = population(timeline_of([people(one) for one, _ in earlier]), people(rows), ROWS)
    taken = np.array([figures for _, figures in earlier], bool).reshape(-1, *counted.shape)
    return WholeSeries(everyone, taken, np.zeros_like(taken), counted & confirmable, Quorum(FLOOR)).unsafe(
        counted, np.arange(counted.size)[::-1].reshape(counted.shape)
    )


def sums(releases, keys, scope):
    """A row for each person and a column for each figure."""
    columns = [np.zeros(len(keys))]
    for rows, figures in releases:
        for cell, measure in zip(*np.nonzero(figures), strict=True):
            if (measure == COVERAGE_COLUMN) == bool(scope):
                columns.append(np.zeros(len(keys)))
                for row in rows:
                    inside = cell in (WHOLE, ROWS.get(row.metro))
                    if inside and (measure not in SHARE_COLUMNS or SHARE_COLUMNS.index(measure) == row.status):
                        columns[-1][keys.index(row.person)] += scope(row) if scope else 1
    return np.column_stack(columns)


def combinations_within(matrix, groups):
    """For each group, how many independent combinations are zero for everyone outside it."""
    basis, sizes, _ = np.linalg.svd(matrix, full_matrices=False)
    projection = basis[:, sizes > 1e-8] @ basis[:, sizes > 1e-8].T
    return [int((np.linalg.eigvalsh(projection[np.ix_(group, group)]) > 1 - 1e-8).sum()) for group in groups]


def leaks(releases):
    """Which kinds of leak the last release adds to those that the others had."""
    latest = {row.person: row.organization for rows, _ in releases for row in rows}
    keys, employers = list(latest), np.array(list(latest.values()))
    kinds = {
        "few": list(combinations(range(len(keys)), FLOOR - 1)),
        "one organization": [np.flatnonzero(employers == one) for one in set(employers)],
    }
    scopes = SCOPES if any(figures[:, COVERAGE_COLUMN].any() for _, figures in releases[:-1]) else []
    return {
        (kind, "scope" if scope else "heads")
        for scope in [None, *scopes]
        for kind, groups in kinds.items()
        if combinations_within(sums(releases, keys, scope), groups)
        != combinations_within(sums(releases[:-1], keys, scope), groups)
    }


def protected(releases, confirmable=False):
    *earlier, (rows, counted) = releases
    return [*earlier, (rows, counted & ~unsafe(releases, confirmable))]


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_no_leak_is_left_in_a_small_history(first):
    assert [seed for seed in range(first, first + 30) if leaks(protected(random_history(seed)))] == []


def test_the_search_of_every_set_finds_each_kind_of_leak_without_the_rule():
    assert len({leak for seed in range(15) for leak in leaks(random_history(seed))}) == 4


def test_a_release_that_cannot_leak_mostly_keeps_its_figures():
    figures = Counter()
    for releases in map(random_history, range(80)):
        releases = protected(releases)  # which as a rule leaves a release that is only just safe
        figures.update(safe=releases[-1][1].sum(), lost=unsafe(releases).sum())
    assert figures["safe"] > 100 > 10 * figures["lost"]


def test_a_search_that_runs_out_of_steps_hides_more_and_leaves_no_leak(monkeypatch):
    histories = [random_history(seed) for seed in range(60)]
    hidden = sum(unsafe(releases).sum() for releases in histories)
    monkeypatch.setattr(search, "STEPS", 0)
    assert sum(unsafe(releases).sum() for releases in histories) > hidden
    assert not any(leaks(protected(releases)) for releases in histories)


def test_the_shortcuts_of_a_large_register_leave_no_leak(monkeypatch):
    monkeypatch.setattr(series, "_EVERYONE_UP_TO", 0)
    for seed in range(60):
        releases = random_history(seed)
        confirmable = np.random.default_rng(seed).random(releases[-1][1].shape) < 0.8
        assert not leaks(protected(releases, confirmable))
