"""Leaks that no two releases show, and that only rule S or the limit on scope units stops."""

from itertools import combinations

import pytest

from publisher.documents.vocabulary import COVERAGE, GLOBAL, STATUS_SHARES
from publisher.protected.people.people import CURRENT
from tests.protected.disclosure.crowds import CURRENT_SHARE, PENDING_SHARE, REFRESH_SHARE, altered, crowd, release


def mixed(metro, *sizes):
    return [row for status, size in enumerate(sizes) for row in crowd(size, metro, status)]


@pytest.mark.parametrize(("more", "basis"), [(1, "hidden"), (29, "hidden"), (30, "counted")])
def test_a_metro_that_was_held_does_not_return_with_a_few_more_people(more, basis):
    rows = crowd(300, "north") + crowd(200, "south") + crowd(100)
    first = release(rows)
    rows += crowd(160, "south") + crowd(50, "north")
    second = release(rows, first, holds=("south",))
    rows += crowd(more, "south") + crowd(50, "north") + crowd(50)
    third = release(rows, first, second)
    assert (second.basis(GLOBAL), second.basis("north")) == ("counted", "counted")
    assert (third.basis("south"), third.basis("north")) == (basis, "counted")


@pytest.mark.parametrize(("stay", "safe"), [(2, False), (40, True)])
def test_a_cohort_that_joins_and_moves_on_does_not_give_away_those_who_stay(stay, safe):
    old, cohort = crowd(100, "a"), crowd(100, "a")
    first = release(old, cells="a")
    second = release(old + cohort, first, cells="a")
    third = release(altered(cohort[stay:], metro="b"), first, second, cells="b")
    assert second.basis("a") == "counted"
    assert (third.basis("b") == "counted") == safe


def test_the_global_row_does_not_give_back_a_share_that_was_hidden_for_three_people():
    rows = mixed("north", 300, 200, 40, 100) + mixed("south", 120, 60, 3, 0) + crowd(40)
    made = release(rows, shares=STATUS_SHARES)
    assert made.basis("south", REFRESH_SHARE) == made.basis("south", PENDING_SHARE) == "hidden"
    assert [figure for figure, cause in made.hidden.items() if cause == "series_change"] == [("north", REFRESH_SHARE)]
    assert {made.basis(cell) for cell in (GLOBAL, "north", "south")} == {"counted"}


@pytest.mark.parametrize(("employers", "counted"), [([3], 2), (range(10), 3)])
def test_the_parts_of_a_split_do_not_come_down_to_one_employer(employers, counted):
    rows, cells = crowd(780, "a"), ["b", "c", "d"]
    parts = [row for at, metro in enumerate(cells) for row in altered(rows[260 * at :][:260], metro=metro)]
    joiners = [
        row
        for metro, size in zip(cells, (12, 12, 11), strict=True)
        for row in crowd(size, metro, organizations=employers)
    ]
    made = release(parts + joiners, release(rows, cells="a"), cells=cells)
    assert [made.basis(cell) for cell in cells].count("counted") == counted


def scoped(size, metro=None, each=5, **more):
    return crowd(size, metro, supported=each, unsupported=each, **more)


@pytest.mark.parametrize(("each", "given"), [(1750, False), (5, True)])
def test_coverage_gives_no_remainder_that_is_mostly_one_persons_scope(each, given):
    made = release(scoped(2000, "a") + scoped(2000, "b") + scoped(39) + scoped(1, each=each), shares=[COVERAGE])
    assert all(made.basis(cell, COVERAGE) == "counted" for cell in (GLOBAL, "a", "b")) == given


@pytest.mark.parametrize(("each", "given"), [(100, False), (5, True)])
@pytest.mark.parametrize("metro", ["a", None])
def test_coverage_gives_no_change_that_is_mostly_one_persons_scope(metro, each, given):
    rows = scoped(1000, "a") + scoped(1000, "b") + scoped(1000)
    first = release(rows, shares=[COVERAGE])
    rows += scoped(39, metro) + scoped(1, metro, each) + scoped(400, "b") + scoped(400, None if metro else "a")
    made = release(rows, first, shares=[COVERAGE])
    assert all(made.basis(cell, COVERAGE) == "counted" for cell in (GLOBAL, "a", "b")) == given
    assert {made.basis(cell) for cell in (GLOBAL, "a", "b")} == {"counted"}


def test_a_closed_cohort_whose_statuses_change_is_counted_again():
    rows = mixed("a", 200, 200, 200, 200)
    first = release(rows, shares=STATUS_SHARES, cells="a")
    rows = [row._replace(status=(row.status + 1) % 4) if at % 200 < 50 else row for at, row in enumerate(rows)]
    made = release(rows, first, shares=STATUS_SHARES, cells="a")
    assert {figure.basis for figure in made.cells["a"].measures} == {"counted"}


def test_people_who_each_have_a_past_of_their_own_can_still_hide_one_another():
    # Thirty-six people each change twice, in a pair of releases that is theirs alone. Then just they change again.
    turns = list(combinations(range(1, 10), 2))
    once = [turn for turn in range(1, 10) for _ in range(40)]
    rows = crowd(len(turns) + 2 * len(once), "a") + crowd(300, "a") + crowd(300, "a", CURRENT)
    made = []
    for now in range(11):
        current = [first <= now < second or now == 10 for first, second in turns]
        current += [turn <= now for turn in once] + [now < turn for turn in once]
        changed = [row._replace(status=CURRENT) if is_so else row for row, is_so in zip(rows, current, strict=False)]
        made.append(
            release(changed + rows[len(changed) :], *made, cells="a", shares=[CURRENT_SHARE], confirm_bands=False)
        )
    assert {one.basis("a", CURRENT_SHARE) for one in made} == {"counted"}


def split_in_three(rows):
    return [row._replace(metro="bcd"[at % 3]) for at, row in enumerate(rows)]


def counts_counted(made):
    return [made.basis(cell) for cell in made.cells].count("counted")


@pytest.mark.parametrize(("joiners", "counted"), [(0, 3), (1, 2), (29, 2), (30, 3)])
def test_the_parts_of_a_split_do_not_give_the_exact_value_of_a_confirmed_count(joiners, counted):
    rows = crowd(780, "a")
    first = release(rows, cells="a")
    rows += crowd(joiners, "a")
    second = release(rows, first, cells="a")
    assert second.basis("a") == ("counted" if joiners == 30 else "confirmed")
    assert counts_counted(release(split_in_three(rows), first, second, cells="bcd")) == counted


def test_the_global_count_does_not_give_a_renamed_metros_confirmed_count_back():
    rows = crowd(300, "a") + crowd(100)
    made = [release(rows)]
    rows += crowd(2, "a") + crowd(60)
    made.append(release(rows, *made))
    assert (made[1].basis(GLOBAL), made[1].basis("a")) == ("counted", "confirmed")
    # The people in no metro are as they were, so the change in the global count is the change in the metro.
    rows = [row._replace(metro=row.metro and "b") for row in rows] + crowd(50, "b")
    assert counts_counted(release(rows, *made)) == 1


@pytest.mark.parametrize(("outsiders", "counted"), [(0, 2), (1, 3)])
def test_someone_who_was_erased_and_readmitted_is_not_taken_for_a_second_employer(outsiders, counted):
    erased, *others = crowd(780, "a")
    first = release([erased, *others], cells="a")
    readmitted = crowd(1, organizations=[erased.organization])
    joiners = crowd(36, organizations=[3]) + crowd(outsiders, organizations=[4])
    made = release(split_in_three(readmitted + others + joiners), first, cells="bcd", returned=1)
    assert counts_counted(made) == counted


def test_people_who_moved_away_long_ago_count_among_those_who_differ():
    # A metro is held while 25 people join it, and 5 move to a metro that goes on being counted.
    staying, moving, rest = crowd(200, "a"), crowd(5, "a"), crowd(300, "b")
    made = [release(staying + moving + rest, cells="ab")]
    rest += altered(moving, metro="b") + crowd(40, "b")
    made.append(release(staying + rest, *made, cells="ab", holds=("a",)))
    assert made[1].basis("b") == "counted"
    assert release(staying + crowd(25, "a") + rest + crowd(40, "b"), *made, cells="ab").basis("a") == "counted"


def test_people_whose_scopes_are_all_unlike_can_still_hide_one_another():
    # Thirty-five people edit their scope twice, each in a way of their own. Others join or stay as they are.
    rows, editing = scoped(400, "a"), scoped(35, "a", each=20)
    made = []
    for turn in range(3):
        editing = [
            row._replace(supported=row.supported + at, unsupported=row.unsupported + at)
            for at, row in enumerate(editing, 1)
        ]
        rows += scoped(100 * (turn == 1), "a")
        made.append(release(rows + editing, *made, cells="a", shares=[COVERAGE], confirm_bands=False))
    assert {one.basis("a", COVERAGE) for one in made} == {"counted"}


@pytest.mark.parametrize(
    ("joiners", "employers", "basis"), [(14, range(10), "hidden"), (15, range(10), "counted"), (20, [10], "hidden")]
)
def test_movers_do_not_hide_those_who_join_the_two_metros(joiners, employers, basis):
    # The movers cancel out of the two metros' changes taken together, which leaves the joiners of both.
    staying, moving, rest = crowd(200, "a"), crowd(200, "a"), crowd(300, "b")
    first = release(staying + moving + rest, cells="ab")
    rest += altered(moving, metro="b") + crowd(joiners, "b", organizations=employers)
    second = release(staying + rest, first, cells="ab", holds=("a",))
    assert second.basis("b") == "counted"
    third = release(staying + crowd(joiners, "a", organizations=employers) + rest + crowd(50), first, second, cells="a")
    assert third.basis("a") == basis


@pytest.mark.parametrize(("elsewhere", "basis"), [(1_000, "counted"), (50_000, "confirmed")])
def test_a_large_register_seeks_a_proof_only_for_a_metro_that_would_go_dark(elsewhere, basis):
    stays, falls, rest = crowd(200, "stays"), crowd(280, "falls"), crowd(elsewhere)
    first = release(stays + falls + rest)
    second = release(stays[50:] + falls[50:] + rest + crowd(100), first)
    assert (second.basis("stays"), second.outcome("stays")) == (basis, "100-249")
    assert (second.basis("falls"), second.outcome("falls")) == ("counted", "100-249")
