"""The events of a register's life."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from tests.simulator import ORGANIZATIONS, Team, people, population, write_table

pytestmark = pytest.mark.usefixtures("quick_backups")
EDGE = people(50, "north") + people(160, "south") + people(160, "")  # one fewer changes north's band


def too_few_differ(team, name):
    return f"In the whole register, fewer than 30 people differ from {name}." in team.run("explain", "global")


def compared(team, name):
    return [one["snapshot_id"] for one in team.read(f"snapshots/{name}/attestation.json")["compared_with"]]


def test_earlier_releases_keep_their_wording_and_a_redrawn_metro_shows_a_break(released):
    frozen = released.files("site/releases/q1")
    with released.editing("content_registry/metros.json") as metros:
        metros["metros"][0]["name"] = "Norton"
    with released.editing("content_registry/registry.json") as registry:
        registry["status"] = "operational"
    released.run("revise", "--redrawn", "north")
    released.release("q2", population(1), "--release-date", date.today())
    assert released.files("site/releases/q1") == frozen
    assert not any(b"Norton" in page for page in frozen.values())
    north, south = ((released.root / f"site/history/{one}.html").read_text().lower() for one in ("north", "south"))
    assert "norton" in north
    assert north.count("boundary") > south.count("boundary")


def test_a_retired_approver_signs_the_handover_and_nothing_after(released):
    released.run("approver", "add", "publication", f"{released.key('outsider')}.pub")
    assert "no spare publication" in released.run("approver", "retire", "publication@example.org")
    released.approve("registry")
    released.run("withdraw", "q1", "--reason", "data_error_v1")
    released.sign("q1.withdrawal", "publication", status=1)
    released.sign("q1.withdrawal", "outsider")
    released.run("verify")


def test_a_rotated_service_key_attests_from_then_on(released):
    released.run("rotate-key")
    released.approve("registry")
    released.draft("q2", population(1))
    old, new = ((released.root / f"snapshots/{one}/allowed_signers").read_text().split()[-1] for one in ("q1", "q2"))
    assert old != new
    released.run("verify")


def test_an_exclusion_voids_a_pending_draft_and_outlives_a_stale_export(ready):
    ready.draft("q1", EDGE)
    ready.commit()
    assert ready.figures("q1")["north"][0] == "50-99"
    assert "q1 counted them" in ready.run("exclude", input=" NORTH-person-7\n")
    assert list(ready.files("snapshots/q1")) == ["snapshots/q1/proposal.json"]
    ready.git("restore", "snapshots")
    assert "overtaken" in ready.sign("q1", "privacy", status=1)
    assert "publish discard q1" in ready.build("q1", EDGE, status=1)
    ready.run("discard", "q1", "--unseen")
    ready.build("q1", EDGE)
    assert ready.figures("q1")["north"][0] == "30-49"
    assert compared(ready, "q1") == []


def test_a_seen_draft_is_protected_against_for_good(drafted):
    drafted.run("discard", "q2", status=2)
    drafted.run("discard", "q2", "--seen")
    assert "cannot be taken back" in drafted.run("discard", "q2", "--unseen", status=2)
    drafted.build("q2", population(1)[1:])
    assert too_few_differ(drafted, "q2")
    assert "1 as seen, 0 as unseen" in drafted.run("diff")


def test_a_draft_that_turns_out_to_have_been_seen_stops_one_that_was_built_without_it(drafted):
    drafted.run("discard", "q2", "--unseen")
    drafted.draft("q3", population(1)[1:])
    drafted.run("discard", "q2", "--seen")
    assert "has since been seen" in drafted.sign("q3", "privacy", status=1)
    drafted.build("q3", population(1)[1:])
    assert too_few_differ(drafted, "q2")
    drafted.sign("q3", "privacy")


def test_a_withdrawn_release_keeps_every_address_and_is_still_compared_with(released):
    before = released.files("site")
    released.run("withdraw", "q1", "--reason", "because", status=2)
    released.run("withdraw", "q1", "--reason", "privacy_concern_v1")
    released.sign("q1.withdrawal", "privacy")
    released.run("withdraw", "q1", "--reason", "privacy_concern_v1")
    released.sign("q1.withdrawal", "publication")
    assert "still on the site" in released.run("verify", status=1)
    released.run("build")
    released.run("verify", "--base", "HEAD")
    after = released.files("site")
    assert before.keys() <= after.keys()
    assert not any(b"100-249" in data or b"100 to 249" in data for path, data in after.items() if "q1" in path)
    changed = {path.removeprefix("site") for path in before if before[path] != after[path]}
    assert changed | {"/", "/releases/q1/"} <= set(released.run("purge", "q1").split())
    released.draft("q2", population()[1:])
    assert too_few_differ(released, "q1")


def test_a_superseded_release_stays_as_it_was(released):
    before = released.files("site/releases/q1")
    released.release("q1b", population(1), "--supersedes", "q1")
    assert released.files("site/releases/q1") == before
    assert "q1: live, superseded by q1b" in released.run("status")


def test_the_first_revision_is_changed_and_not_discarded(started):
    assert "run `publish revise`" in started.run("discard", "registry", status=2)


@pytest.mark.parametrize(
    ("old_id", "new_id", "warns"),
    [("north-person-1", "renamed", False), ("former", "NORTH-person-1", False), ("north-1", "renamed", True)],
)
def test_a_mapping_that_matches_nobody_is_pointed_out(released, old_id, new_id, warns):
    said = released.run("map", write_table(released.home / "map.csv", [{"old_id": old_id, "new_id": new_id}]))
    assert ("no export built so far had any of these" in said) == warns


def test_a_mapping_keeps_renamed_people_the_same_and_voids_a_draft_made_without_it(released):
    renamed = [row | {"subject_id": "new-" + row["subject_id"]} for row in population()]
    released.draft("q2", renamed[1:], "--new-population")
    pairs = [{"old_id": row["subject_id"], "new_id": "new-" + row["subject_id"]} for row in population()]
    assert "q2 was built without it" in released.run("map", write_table(released.home / "map.csv", pairs))
    released.run("discard", "q2", "--unseen")
    released.build("q2", renamed[1:])
    assert too_few_differ(released, "q1")


def test_a_dead_laptop_with_an_old_backup(ready):
    backup = ready.home / "vault.age"
    ready.run("backup", backup)
    ready.release("q1", population())
    ready.run("exclude", "north-person-1")
    ready.propose("q2")
    assert "never replaced" in ready.run("restore", backup, status=2)
    shutil.rmtree(ready.vault)
    assert "vault is not at" in ready.build("q2", population(1), status=1)
    assert "it lacks q1" in ready.run("restore", backup)
    assert "stale" in ready.build("q2", population(1), status=1)
    ready.run("recover", "--accept-loss", status=1)
    ready.run("recover", "q1", "--records", ready.export(population()[1:]), status=1)
    said = ready.run("recover", "q1", "--records", ready.export(population()))
    assert "The vault now has q1." in said
    assert "--accept-loss" in said
    ready.run("exclude", "north-person-1")
    ready.run("recover", "--accept-loss")
    ready.build("q2", population(1))
    assert "319 people" in ready.run("explain", "north")
    assert compared(ready, "q2") == ["q1"]
    assert "vault lost events: 1" in ready.run("diff")


def test_a_vault_that_lost_only_an_exclusion_is_stale_even_after_other_events(ready):
    shutil.copytree(ready.vault, ready.home / "old")
    ready.run("exclude", "north-person-1")
    ready.vault = ready.home / "old"
    ready.run("exclude", "north-person-2")
    ready.propose("q1")
    assert "stale" in ready.build("q1", population(), status=1)


def test_a_vault_that_lost_its_service_key_and_organization_list_can_go_on(ready):
    shutil.copytree(ready.vault, ready.home / "old")
    listed = write_table(ready.home / "more.csv", [{"organization_id": one} for one in (*ORGANIZATIONS, "org-new")])
    ready.run("rotate-key")
    ready.run("revise", "--organizations", listed)
    ready.approve("registry")
    ready.vault = ready.home / "old"
    ready.run("recover", "--accept-loss")
    ready.propose("q1")
    assert "publish revise --organizations" in ready.build("q1", population(), status=1)
    ready.run("revise", "--organizations", listed)
    assert "publish rotate-key" in ready.build("q1", population(), status=1)
    ready.run("rotate-key")
    ready.approve("registry")
    ready.build("q1", population())


def test_approvers_revoke_a_key_and_withdraw_a_release_without_the_vault(released):
    team = released.without_vault()
    team.run("approver", "revoke", "spare@example.org")
    team.approve("registry")
    team.run("withdraw", "q1", "--reason", "privacy_concern_v1")
    team.approve("q1.withdrawal")
    team.run("build")
    assert "q1: withdrawn\n" in team.run("status")


def test_a_conflict_in_the_stamp_is_not_taken_for_a_stale_vault(ready):
    stamp = ready.root / ".publish-stamp"
    old = stamp.read_text()
    ready.run("exclude", "north-person-1")
    new = stamp.read_text()
    stamp.write_text(f"<<<<<<< HEAD\n{old}=======\n{new}>>>>>>> main\n")
    assert "stale" not in ready.run("status")
    stamp.unlink()
    assert "Restore it from git" in ready.run("status")


def test_a_foreign_misplaced_open_or_empty_vault_is_refused(ready, tmp_path):
    own, ready.vault = ready.vault, Team.start(tmp_path / "other").vault
    assert "another register" in ready.run("log", status=1)
    (tmp_path / "link").symlink_to(shutil.copytree(own, ready.root / "site/vault"))
    ready.vault = tmp_path / "link"
    assert "inside the register's repository" in ready.run("log", status=1)
    ready.vault = own
    assert "inside the register's repository" in ready.run("backup", "vault.age", status=1)
    (own / "vault.sqlite").write_bytes(b"")
    assert "damaged" in ready.run("log", status=1)
    own.chmod(0o755)
    assert "chmod 700" in ready.run("log", status=1)


def test_the_audit_log_is_append_only_and_names_no_participant(drafted):
    earlier = drafted.run("log").splitlines()[:-1]
    drafted.run("exclude", "north-person-1")
    drafted.run("discard", "q2", "--seen")
    drafted.run("backup", drafted.home / "vault.age")
    log = drafted.run("log")
    assert log.splitlines()[: len(earlier)] == earlier
    assert [line.split()[1] for line in log.splitlines()[len(earlier) : -1]] == ["exclude", "discard", "backup"]
    assert not any(word in log for word in ("person", "org-", "@example"))
    assert b"north-person" not in (drafted.vault / "vault.sqlite").read_bytes()
    with closing(sqlite3.connect(drafted.vault / "vault.sqlite", isolation_level=None)) as database:
        for statement in ("DELETE FROM log", "UPDATE log SET action = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append only"):
                database.execute(statement)
        database.executescript("DROP TRIGGER log_is_never_deleted; DELETE FROM log WHERE action = 'exclude'")
    assert "has been altered" in drafted.run("log", status=1)
