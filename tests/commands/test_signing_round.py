"""A revision and the release on top of it take one `approve` from each approver."""

import pytest

from tests.simulator import ORGANIZATIONS, Team, people, population, write_table


def chain(team):
    return [link["subject"] for link in team.read("snapshots/chain.json")["links"]]


def with_new_employer(team):
    listed = write_table(team.home / "list.csv", [{"organization_id": one} for one in [*ORGANIZATIONS, "org-new"]])
    team.run("revise", "--organizations", listed)
    return population(1) + people(10, "north", first=5000, organization_id="org-new")


@pytest.fixture
def stacked(released):
    assert "`publish approve q2` signs both" in released.draft("q2", with_new_employer(released))
    return released


def test_each_approver_signs_the_revision_and_the_release_at_once(stacked):
    approver = stacked.without_vault()
    assert "Next: publish approve q2" in approver.run("status")
    shown = approver.run("diff")
    assert shown.index("registry.0002") < shown.rindex("q2")
    assert "Next: publish approve q2" in shown
    approver.run("verify")
    approver.run("audit")
    approver.run("check", "snapshots/q2/snapshot.json")

    assert "Signed registry.0002 as privacy" in stacked.sign("q2", "privacy")
    assert chain(stacked) == ["0001", "q1"]
    approver.sign("q2", "publication")
    assert chain(stacked) == ["0001", "q1", "0002", "q2"]
    approver.run("build")
    approver.run("verify")


def test_a_new_register_and_its_first_release_take_one_round(tmp_path):
    team = Team.start(tmp_path)
    with team.editing("content_registry/registry.json") as registry:
        registry["title"] = "The members' register"
    team.release("q1", population())
    assert chain(team) == ["0001", "q1"]
    assert "members&#39; register" in (team.root / "site/releases/q1/index.html").read_text()
    team.run("verify")


def test_the_revision_can_still_be_approved_first(stacked):
    stacked.sign("registry", "privacy")
    assert "Signed registry.0002" not in stacked.sign("q2", "privacy")
    stacked.sign("registry", "publication")
    stacked.sign("q2", "publication")
    assert chain(stacked)[2:] == ["0002", "q2"]


def test_a_release_waits_for_its_revision_even_when_a_new_approver_has_signed_it(released):
    released.run("approver", "add", "publication", f"{released.key('outsider')}.pub")
    released.draft("q2", population(1))
    released.sign("q2", "privacy")
    assert "no effect until a publication approver signs" in released.sign("q2", "outsider")
    assert chain(released) == ["0001", "q1"]
    released.run("build")
    assert not (released.root / "site/releases/q2").exists()

    released.sign("q2", "publication")
    assert chain(released)[2:] == ["0002", "q2"]
    released.run("verify")


@pytest.mark.parametrize("change", [("discard", "registry"), ("revise", "--redrawn", "north")])
def test_a_draft_is_out_of_date_once_its_revision_changes(stacked, change):
    stacked.run(*change)
    assert "q2 is out of date" in stacked.sign("q2", "privacy", status=1)


def test_an_edit_that_the_diff_does_not_show_stops_the_round(stacked):
    with stacked.editing("content_registry/policy.json") as policy:
        policy["min_subjects"] = 50
    assert "changed since its revision was staged" in stacked.sign("q2", "privacy", status=1)


def test_a_withdrawal_does_not_wait_for_the_round(stacked):
    stacked.run("withdraw", "q1", "--reason", "privacy_concern_v1")
    stacked.approve("q1.withdrawal")
    assert "q1 is now a notice" in stacked.run("build")


def test_a_dry_run_uses_edits_that_nobody_has_staged_and_writes_nothing(released):
    released.propose("q2")
    with released.editing("content_registry/columns.json") as columns:
        columns["headers"] = {"subject_id": "Member"}
    rows = [{"Member": row.pop("subject_id"), **row} for row in population(1)]
    before = released.files()
    assert "used the working copy" in released.build("q2", rows, "--dry-run")
    assert released.files() == before
    released.build("q2", rows, status=2)


def test_the_round_shows_each_change_once(stacked):
    assert stacked.run("diff").count("Organizations: 1 added") == 1
    assert "Organizations: 1 added" in stacked.run("diff", "q2")


def test_status_has_the_draft_rebuilt_before_the_revision_is_signed(stacked):
    stacked.run("revise", "--redrawn", "north")
    assert "Next: publish build q2" in stacked.run("status")


def test_approve_names_who_can_finish_the_round(released):
    released.run("approver", "add", "publication", f"{released.key('outsider')}.pub")
    released.draft("q2", population(1))
    released.sign("q2", "outsider")
    assert "(by publication@example.org)" in released.sign("q2", "privacy")


@pytest.mark.parametrize("signers", [("privacy",), ("privacy", "publication")], ids=["half signed", "approved"])
def test_a_round_is_repeated_as_the_runbook_says_after_a_withdrawal_was_merged_first(released, signers):
    released.git("switch", "--create", "q2")
    released.draft("q2", rows := with_new_employer(released))
    for key in signers:
        released.without_vault().sign("q2", key)
    released.commit()
    released.git("switch", "main")
    released.run("withdraw", "q1", "--reason", "data_error_v1")
    released.approve("q1.withdrawal")
    released.run("build")
    released.commit()

    released.git("switch", "q2")
    if released.git("merge", "--no-edit", "main", check=False).returncode:
        shared = ("snapshots/chain.json", "content_registry", "site", ".publish-stamp")
        released.git("restore", "--source=MERGE_HEAD", "--staged", "--worktree", *shared)
        with_new_employer(released)
    else:
        assert "Next: publish revise" in released.run("status")
        released.run("revise")
    assert "Next: publish build q2" in released.run("status")
    released.build("q2", rows)
    released.without_vault().approve("q2")
    released.run("build")
    released.commit()
    released.run("verify", "--base", "main")


def test_status_asks_for_no_signature_on_a_new_register_until_someone_has_given_one(started):
    assert "Next: publish inspect EXPORT" in started.run("status")
    started.sign("registry", "privacy")
    assert "Next: publish approve registry" in started.run("status")


def test_approving_a_proposal_says_that_it_has_no_draft(ready):
    ready.propose("q1")
    assert "it is not built, or its draft was discarded" in ready.sign("q1", "privacy", status=2)
