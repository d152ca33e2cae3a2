"""What a release still owes to earlier ones after lists, drafts and identifiers have changed."""

from tests.simulator import METROS, ORGANIZATIONS, people, population, write_table

HIDDEN = "longitudinal_differencing_risk"


def revise_metros(team, metros, status=0):
    listed = [{"metro_id": key, "name": name} for key, name in metros.items()]
    return team.run("revise", "--metros", write_table(team.home / "metros.csv", listed), status=status)


def revise_organizations(team, parents):
    listed = [{"organization_id": one, "parent_id": parents.get(one, "")} for one in (*ORGANIZATIONS, *parents)]
    team.run("revise", "--organizations", write_table(team.home / "organizations.csv", listed))
    team.approve("registry")


def test_a_metro_id_cannot_come_back_in_another_letter_case(ready):
    revise_metros(ready, {"south": "Southport"})
    ready.approve("registry")
    assert "Write it as north" in revise_metros(ready, {"North": "Northfield", "south": "Southport"}, status=2)


def test_a_seen_draft_still_counts_after_an_unapproved_metro_id_changes_its_letter_case(started):
    started.draft("q1", people(160, "north") + people(160, ""))
    started.run("discard", "q1", "--seen")
    revise_metros(started, {"North": "Northfield"})
    started.draft("q2", people(161, "north") + people(320, ""))
    assert started.figures("q2")["North"][0] == HIDDEN


def test_listing_a_metro_in_capitals_does_not_make_its_people_differ(ready):
    rows = people(160, "north") + people(160, "east") + people(160, "")
    ready.release("q1", rows)
    revise_metros(ready, {"north": "Northfield", "East": "Eastham"})
    ready.draft("q2", rows + people(1, "north", 160))
    assert ready.figures("q2")["East"][0] == HIDDEN


def test_an_employer_that_left_the_list_is_still_one_employer(ready):
    subsidiaries = [f"sub-{number}" for number in range(10)]
    revise_organizations(ready, {"group": ""} | dict.fromkeys(subsidiaries, "group"))
    staff = [row | {"organization_id": subsidiaries[n % 10]} for n, row in enumerate(people(40, "north", 1000))]
    ready.release("q1", people(320, "north") + staff + people(160, ""))
    revise_organizations(ready, {})
    ready.draft("q2", people(320, "north") + people(480, ""))
    assert "40 people, of whom 6 count" in ready.run("explain", "north")


def test_an_earlier_draft_can_be_declared_seen_after_a_rebuild(ready):
    ready.draft("q1", population())
    ready.run("discard", "q1", "--unseen")
    ready.build("q1", population(1))
    ready.run("discard", "q1", "--seen")
    ready.run("discard", "q1", "--seen")
    ready.build("q1", population() + people(1, "north", 160))
    assert ready.figures("q1")["north"][0] == HIDDEN


def test_an_exclusion_keeps_a_link_that_only_a_discarded_draft_showed(ready):
    old, new = people(2, "tiny", lineage_id="one-person")
    ready.draft("q1", [*people(160, "north"), old, new])
    ready.run("exclude", old["subject_id"])
    ready.run("discard", "q1", "--unseen")
    ready.build("q1", [*people(160, "north"), new | {"lineage_id": ""}])
    assert "count: 0 people" in ready.run("explain", "tiny")


def test_two_releases_of_the_same_people_share_no_protected_digest(released):
    released.draft("q2", population())
    first, second = (released.read(f"snapshots/{name}/attestation.json") for name in ("q1", "q2"))
    assert released.figures("q2") == released.figures("q1")
    assert first["people_digest"] != second["people_digest"]
    assert first["candidate_digest"] != second["candidate_digest"]


def test_a_hold_outlives_its_metros_id(released):
    released.release("q2", population(1), "--hold", "north")
    revise_metros(released, {"north-2" if key == "north" else key: name for key, name in METROS.items()})
    released.approve("registry")
    assert "north is held, but no longer a metro" in released.propose("q3", status=2)
    assert "Held: north-2" in released.propose("q3", "--lift", "north", "--hold", "north-2")


def test_a_withdrawal_lifts_no_hold_and_the_next_diff_repeats_none_of_its_bands(released):
    released.release("q2", population(1), "--hold", "north")
    released.run("withdraw", "q2", "--reason", "data_error_v1")
    released.approve("q2.withdrawal")
    released.run("build")
    assert "100 to 249" not in (released.root / "site/history/north.html").read_text()
    assert "100 to 249" in (released.root / "site/history/south.html").read_text()

    released.draft("q3", population(3))
    assert released.figures("q2")["south"][0] == "250-499"
    south = [line for line in (released.root / "snapshots/q3/diff.md").read_text().splitlines() if "Southport" in line]
    assert "100 to 249" in "".join(south)
    assert "250 to 499" not in "".join(south)


def test_a_voided_draft_keeps_its_proposal_and_status_asks_who_saw_it(ready):
    ready.draft("q1", population(), "--hold", "north")
    ready.run("exclude", "south-person-1")
    assert "--seen or --unseen" in ready.run("discard", "q1", status=2)
    assert ready.read("snapshots/q1/proposal.json")["holds"] == ["north"]
    assert "Next: publish discard q1 --seen|--unseen" in ready.run("status")


def test_a_revision_saved_on_windows_opens_after_it_is_signed(ready):
    for name, encoding in (("policy", "utf-8-sig"), ("registry", "utf-16")):
        path = ready.root / f"content_registry/{name}.json"
        path.write_bytes(path.read_text().replace('"min_subjects": 30', '"min_subjects": 40').encode(encoding))
    ready.run("revise")
    ready.approve("registry")
    assert "2 approved" in ready.run("verify")


def test_two_ids_joined_through_a_third_stay_joined_when_it_leaves_the_list(ready):
    revise_organizations(ready, {"old-name": ""})
    for one in ("org-0", "org-1", "org-2"):
        ready.run("curate", "add", "organizations", one, "substitutes_for", "old-name")
    ready.approve("registry")
    revise_organizations(ready, {})
    ready.draft("q1", people(160, "north"))
    assert ready.figures("q1")["north"][0] == "organization_concentration"
