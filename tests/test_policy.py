"""The floor test and the bands, at their edges."""

import pytest

from publisher.policy import count_band, count_floor, passes, share_band
from tests.examples import policy


@pytest.mark.parametrize(
    ("group", "expected"),
    [((30, 5, 6), True), ((29, 5, 5), False), ((30, 4, 6), False), ((30, 5, 7), False), ((0, 0, 0), False)],
)
def test_a_group_passes_at_exactly_the_limits(group, expected):
    assert passes(policy(), *group) is expected


@pytest.mark.parametrize(
    ("count", "band"),
    [(29, None), (30, "30-49"), (49, "30-49"), (50, "50-99"), (2499, "1000-2499"), (10**7, "10000000-24999999")],
)
def test_a_count_band_includes_both_its_edges(count, band):
    assert count_band(count) == band


@pytest.mark.parametrize(
    ("part", "band"),
    [(99, None), (100, "10-24"), (249, "10-24"), (250, "25-49"), (750, "75-90"), (900, "75-90"), (901, None)],
)
def test_a_share_of_a_thousand_has_a_band_from_ten_to_ninety_percent(part, band):
    assert share_band(part, 1000) == (band and f"{band}_percent")


@pytest.mark.parametrize(("floor", "acts_as"), [(30, 30), (40, 40), (41, 50), (45, 50), (50, 50), (91, 100)])
def test_a_floor_that_leaves_a_band_under_ten_values_acts_as_the_next_edge(floor, acts_as):
    assert count_floor(policy(min_subjects=floor)) == acts_as
