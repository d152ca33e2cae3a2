"""Which of a person's rows count. The window ends on 2024-03-31, and the release date is 2024-04-15."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.protected.people.exports import census, left_out, metros_of, refusal, row

TAKEN_BACK = {"metro_consent": "false"}
DISAGREE = "latest rows disagree"


def outcome(folder, *rows, **reading):
    """Of one person, whatever the order of their rows: the metro and supported scope, or why they are left out."""
    rows = [row("ann") | {"updated_on": when} | changes for when, changes in rows]
    taken, reversed_ = census(folder, rows, **reading), census(folder, rows[::-1], **reading)
    assert (taken.fingerprint, taken.left_out) == (reversed_.fingerprint, reversed_.left_out)
    return next(iter(taken.left_out)) if taken.left_out else (*metros_of(taken.people), *taken.people.supported)


@pytest.mark.parametrize(
    ("earlier", "later", "zone"),
    [
        ("2024-03-05 08:15:00", "2024-03-05 16:40:00", None),
        ("2024-03-05 08:15:00.25", "2024-03-05 08:15:00.3", None),
        ("3/15/2024 12:10 AM", "3/15/2024 1:10 AM", None),
        ("3/15/2024 11:50 AM", "3/15/2024 12:10 PM", None),
        ("3/15/2024 12:10 PM", "3/15/2024 1:10 p.m.", None),
        ("15.03.2024 9:05", "15.03.2024 10:00", None),
        ("45356.25", "45356,5", None),
        ("2024-03-04", "2024-03-05 00:00:01", None),
        ("2024-03-06T07:00:00+11:00", "2024-03-05T18:00:00-05:00", None),
        ("2024-03-06T07:00:00.000+1100", "2024-03-05T23:00:00.000Z", None),
        ("2024-03-05 12:00:00+05:45", "2024-03-05 06:20:00+00", None),
        ("Wed, 06 Mar 2024 07:00:00 +1100", "2024-03-05 23:00:00 UTC", None),
        ("2024-03-06 07:00:00", "2024-03-05T21:00:00Z", "Australia/Sydney"),
        ("2024-03-06T03:00:00Z", "2024-03-05 23:00:00", "America/New_York"),
        ("2024-03-06T03:00:00Z", "2024-03-06", "America/New_York"),
        ("2024-03-10 03:10:00", "2024-03-10T07:20:00Z", "America/New_York"),  # the clocks have just gone forward
    ],
)
def test_the_later_instant_decides_consent_to_a_metro(tmp_path, earlier, later, zone):
    assert outcome(tmp_path, (earlier, {}), (later, TAKEN_BACK), time_zone=zone) == (None, 3)
    assert outcome(tmp_path, (earlier, TAKEN_BACK), (later, {}), time_zone=zone) == ("ZRH", 3)


@pytest.mark.parametrize(
    ("one", "other", "zone"),
    [
        ("2024-03-05", "2024-03-05 16:40:00", None),
        ("2024-03-05T12:00:00+01:00", "2024-03-05T11:00:00Z", None),
        ("2024-03-06 07:00:00", "2024-03-05T21:00:00Z", None),
        ("2024-03-06", "2024-03-05T21:00:00Z", None),
        ("2023-10-29 02:10:00", "2023-10-29 02:50:00", "Europe/Berlin"),  # that hour came twice
    ],
)
def test_rows_that_cannot_be_ordered_must_agree(tmp_path, one, other, zone):
    assert outcome(tmp_path, (one, {}), (other, TAKEN_BACK), time_zone=zone) == DISAGREE
    assert outcome(tmp_path, (one, {}), (other, {}), time_zone=zone) == ("ZRH", 3)


def test_a_mix_of_times_with_and_without_zones_asks_for_the_zone(tmp_path):
    rows = [row("a", updated_on="2024-03-05 10:00"), row("b", updated_on="2024-03-05 10:00Z")]
    assert "Set time_zone" in census(tmp_path, rows).notes[0]
    assert not census(tmp_path, rows, time_zone="UTC").notes


@pytest.mark.parametrize(("zone", "supported"), [(None, 3), ("America/Chicago", 1), ("Asia/Tokyo", 3)])
def test_the_window_ends_at_midnight_in_the_declared_zone(tmp_path, zone, supported):
    rows = ("2024-01-10T00:00:00Z", {}), ("2024-04-01T02:00:00Z", {"scope_supported": "1"})
    assert outcome(tmp_path, *rows, time_zone=zone) == ("ZRH", supported)


def test_the_first_day_of_the_calendar_is_long_past_in_any_zone(tmp_path):
    lapsed = ("2024-01-10", {"consent_expires_on": "0001-01-01T00:00:00Z"})
    assert outcome(tmp_path, lapsed, time_zone="America/Chicago") == "consent expired"


WITHDRAWN = ("2024-01-10 12:00", {"record_status": "withdrawn"})
OTHER_ACCOUNT = {"subject_id": "ann2", "lineage_id": "x"}
HISTORIES = {
    "moved after the window": ([("2024-02-01", {}), ("2024-05-01", {"metro_id": "sao", "scope_supported": "1"})], 3),
    "only later rows": ([("2024-04-01", {"scope_supported": "2"}), ("2024-05-01", {"scope_supported": "1"})], 2),
    "later rows that differ in no consent": (
        [("2024-02-01", {}), ("2024-05-01", {"organization_id": "bolt"}), ("2024-05-01", {"organization_id": "qa"})],
        3,
    ),
    "metro taken back after the window": ([("2024-02-01", {}), ("2024-05-01", TAKEN_BACK)], (None, 3)),
    "metro given after the window": ([("2024-02-01", TAKEN_BACK), ("2024-05-01", {})], (None, 3)),
    "consent cut short after the window": (
        [("2024-02-01", {}), ("2024-04-02", {"consent_expires_on": "2024-04-20"})],
        "consent expired",
    ),
    "no consent within the window": (
        [("2024-02-01", {"consent_grant": ""}), ("2024-04-02", {})],
        "without the proposal's consent grant",
    ),
    "withdrawn after the window": ([("2024-02-01", {}), ("2024-05-01", {"record_status": "withdrawn"})], "withdrawn"),
    "eligible again": ([("2023-05-01", {"record_status": "ineligible"}), ("2024-02-01", {})], 3),
    "dispute settled after the window": ([("2024-02-01", {"record_status": "disputed"}), ("2024-05-01", {})], 3),
    "another account is still quarantined": (
        [("2023-01-01", OTHER_ACCOUNT | {"record_status": "quarantined"}), ("2024-02-01", {"lineage_id": "x"})],
        "quarantined",
    ),
    "active again on the old consent": ([WITHDRAWN, ("2024-02-01", {})], "withdrawn"),
    "consented again": ([WITHDRAWN, ("2024-02-01", {"consent_granted_on": "2024-01-11"})], 3),
    "consented that afternoon": ([WITHDRAWN, ("2024-02-01", {"consent_granted_on": "2024-01-10 15:00"})], 3),
    "consented some time that day": ([WITHDRAWN, ("2024-02-01", {"consent_granted_on": "2024-01-10"})], "withdrawn"),
    "consented again to something else": (
        [
            WITHDRAWN,
            ("2024-01-20", {"consent_grant": "news_v1", "consent_granted_on": "2024-01-20"}),
            ("2024-02-01", {}),
        ],
        "withdrawn",
    ),
    "withdrawn twice": (
        [WITHDRAWN, ("2024-01-25", WITHDRAWN[1]), ("2024-02-01", {"consent_granted_on": "2024-01-20"})],
        "withdrawn",
    ),
    "withdrawn at the window's end": ([WITHDRAWN, ("2024-05-01", {"consent_granted_on": "2024-03-01"})], "withdrawn"),
    "an old row with blanks": ([("2023-01-01", {"scope_total": "", "consent_granted_on": ""}), ("2024-02-01", {})], 3),
}


@pytest.mark.parametrize("name", HISTORIES)
def test_a_history_gives_the_person_as_of_the_windows_end_if_they_still_consent(tmp_path, name):
    rows, expected = HISTORIES[name]
    assert outcome(tmp_path, *rows) == (("ZRH", expected) if isinstance(expected, int) else expected)


def test_people_with_only_later_rows_are_told_apart(tmp_path):
    rows = [row("a"), row("a", updated_on="2024-05-01"), row("b", updated_on="2024-05-01")]
    assert census(tmp_path, rows).only_later == (1, 1, 1)


@pytest.mark.parametrize("day", [str(date.today() + timedelta(days=2)), "2204-01-15T10:00:00Z", "infinity"])
def test_a_row_from_the_future_is_refused(tmp_path, day):
    assert "updated_on, row 3: dated in the future" in refusal(tmp_path, [row("a"), row("a", updated_on=day)])


def test_a_row_just_written_far_to_the_east_is_not_from_the_future(tmp_path):
    now = datetime.now(UTC).astimezone(timezone(timedelta(hours=14)))
    assert len(census(tmp_path, [row("a", updated_on=now.isoformat())], time_zone="Pacific/Pago_Pago").people) == 1


DAYS = ["2024-01-01", "2024-02-01", "2024-03-31", "2024-04-01", "2024-04-02"]
ROWS = st.builds(
    row,
    st.sampled_from("abcde"),
    lineage_id=st.sampled_from(["", "", "", "x", "y"]),
    record_status=st.sampled_from(["active"] * 6 + ["withdrawn", "ineligible"]),
    consent_granted_on=st.sampled_from(["2023-01-01", "2023-01-01", "2024-01-15", "2024-03-01"]),
    consent_expires_on=st.sampled_from([""] * 7 + ["2024-04-20"]),
    metro_consent=st.sampled_from(["true"] * 3 + ["false"]),
    scope_supported=st.sampled_from("1112"),
    updated_on=st.sampled_from(DAYS),
)


def counted_by_hand(rows):
    def on(pick, chosen):
        return [each for each in chosen if each["updated_on"] == pick(one["updated_on"] for one in chosen)]

    people = []
    for each in rows:
        names = {each["subject_id"], each["lineage_id"]} - {""}
        same = [one for one in people if any(names & {other["subject_id"], other["lineage_id"]} for other in one)]
        people = [one for one in people if one not in same] + [[each, *(other for one in same for other in one)]]
    for one in people:
        speaking = on(max, [each for each in one if each["updated_on"] <= "2024-03-31"]) or on(min, one)
        accounts = ([each for each in one if each["subject_id"] == name] for name in "abcde")
        renewed = max(min(each["updated_on"], each["consent_granted_on"]) for each in one)
        withdrawals = [each for each in one if each["record_status"] == "withdrawn"]
        if (
            all(each["record_status"] == "active" for account in accounts for each in on(max, account))
            and all(each["updated_on"] < renewed and each not in speaking for each in withdrawals)
            and not any(each["consent_expires_on"] for each in speaking + on(max, one))
            and len({(each["metro_consent"], each["scope_supported"]) for each in speaking}) == 1
        ):
            in_metro = all(each["metro_consent"] == "true" for each in speaking + on(max, one))
            yield int(speaking[0]["scope_supported"]), in_metro


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(rows=st.lists(ROWS, min_size=2, max_size=12), random=st.randoms(use_true_random=False))
def test_the_census_matches_a_count_by_hand_in_any_row_order(tmp_path_factory, rows, random):
    folder = tmp_path_factory.getbasetemp()
    taken, shuffled = census(folder, rows), census(folder, random.sample(rows, len(rows)))
    assert sorted(zip(taken.people.supported, taken.people.metro >= 0, strict=True)) == sorted(counted_by_hand(rows))
    assert taken.people.person.tolist() == sorted(set(taken.people.person))
    assert (taken.fingerprint, taken.packed, left_out(taken), taken.in_doubt) == (
        shuffled.fingerprint,
        shuffled.packed,
        left_out(shuffled),
        shuffled.in_doubt,
    )
