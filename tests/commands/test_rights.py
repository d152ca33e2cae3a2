"""Seeing what the vault holds, exclusion, erasure and readmission, in both stores."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from publisher import api
from publisher.documents.base import canonical
from publisher.protected.vault.access import vault_of
from publisher.protected.vault.memory import memory_of
from publisher.protected.vault.pseudonyms import pseudonym
from publisher.protected.vault.readmissions import READMISSIONS
from publisher.protected.vault.stored_people import as_bytes, unpack_mappings, unpack_table
from publisher.public.chain.register import open_register
from publisher.public.chain.signatures import key_fingerprint, signer
from tests.simulator import people, population, write_table

pytestmark = pytest.mark.usefixtures("quick_backups")
CASE = ("--case", "DSR-14")
ANN = people(1, "north", subject_id="ann-at-work", lineage_id="ann", scope_total="77", scope_supported="33")
ANN_TWICE = [*ANN, ANN[0] | {"subject_id": "ann-at-home"}]
EDGE = people(49, "north") + people(160, "south") + people(160, "")  # Ann changes north's band


@pytest.fixture(params=["folder", "postgresql"])
def team(request, ready):
    if request.param == "postgresql":
        ready.move_vault(request.getfixturevalue("database").address())
    return ready


def inside(team, read):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUBLISH_VAULT", str(team.vault))
        with open_register(team.root) as register, vault_of(register) as vault:
            return read(vault)


def memory(team):
    return inside(team, lambda vault: memory_of(vault, ()))


def rows_by_pseudonym(team, place=0):
    held = memory(team)
    table, rows = np.concatenate(unpack_table(held.identifiers)), held.history.people_in(place)
    values = zip(rows.organization, rows.metro, rows.status, rows.supported, rows.unsupported, strict=True)
    return dict(zip(as_bytes(table[rows.identifier]), values, strict=True))


def readmit(team, identifier, key="privacy", status=0):
    return team.run("readmit", identifier, *CASE, "--key", team.key(key), status=status)


def test_person_shows_each_snapshot_that_counted_them_under_any_of_their_identifiers(team):
    team.release("q1", EDGE + ANN_TWICE)
    team.draft("q2", [*EDGE, ANN[0] | {"metro_consent": "false", "evidence_status": "review_pending"}])
    shown = team.run("person", *CASE, input=" ANN-at-home\n")
    assert shown.splitlines()[:-1] == [
        "Excluded: no",
        "Identifiers: 3, each kept only as a keyed pseudonym",
        "Counted in:",
        "  q1: organization 'org-0', metro 'north', evidence current, scope 33 supported of 77",
        "  q2 (draft): organization 'org-0', metro none, evidence review_pending, scope 33 supported of 77",
        "Named in screened texts: none",
    ]
    assert team.run("person", "ann", "--lineage", *CASE) == shown
    assert "Identifiers: none" in team.run("person", "ann", *CASE)
    team.run("exclude", "ann-at-work")
    assert "Excluded: yes\n" in team.run("person", "ann-at-home", *CASE)


def test_erasure_keeps_every_row_and_leaves_none_under_their_pseudonyms(team):
    team.release("q1", EDGE + ANN_TWICE)
    team.run("map", write_table(team.home / "map.csv", [{"old_id": "ann-at-home", "new_id": "ann-renamed"}]))
    secret, before = memory(team).secret, rows_by_pseudonym(team)
    hers = {pseudonym(secret, "subject", f"ann-{one}") for one in ("at-work", "at-home", "renamed")}
    hers.add(pseudonym(secret, "lineage", "ann"))
    team.run("erase", "ann-at-work", *CASE)

    held, after = memory(team), rows_by_pseudonym(team)
    [old], [new] = before.keys() - after.keys(), after.keys() - before.keys()
    assert old in hers
    assert before.pop(old) == after.pop(new)
    assert before == after
    stored = np.concatenate([*unpack_table(held.identifiers), *unpack_mappings(held.mappings)])
    assert not hers & set(as_bytes(stored))
    assert set(held.excluded) == hers
    assert inside(team, lambda vault: vault.column("SELECT people_digest || inputs_digest FROM drafts")) == [""]
    for identifier in ("ann-at-home", "ann-renamed"):
        assert re.match("Excluded: yes, and erased\n.*\nCounted in: no snap", team.run("person", identifier, *CASE))


def test_an_erased_row_does_not_stay_where_the_pseudonym_sorted(released):
    chosen = [f"north-person-{number}" for number in range(40)]
    before = list(rows_by_pseudonym(released))
    released.run("erase", *chosen, *CASE)
    after = list(rows_by_pseudonym(released))
    assert after == sorted(after, key=lambda one: one[::-1])
    old = {at for at, one in enumerate(before) if one not in after}
    new = {at for at, one in enumerate(after) if one not in before}
    assert len(old & new) < 20  # about 3 by chance


def test_after_an_erasure_a_build_is_what_it_would_be_after_an_exclusion(released, tmp_path):
    released.release("q2", population(1) + ANN_TWICE)
    twin = released.copy(tmp_path / "twin")
    for team, command in ((released, "erase"), (twin, "exclude")):
        team.run(command, "ann-at-home", "south-person-3", *CASE)
        team.draft("q3", [*population(1), *ANN_TWICE, *people(20, "north", 900), *people(160, "south", 900)])
    explained = [team.run("explain", "north") + team.run("explain", "south") for team in (released, twin)]
    assert explained[0] == explained[1]
    assert released.figures("q3") == twin.figures("q3")
    released.approve("q3")


@pytest.mark.parametrize("again", [ANN_TWICE[1:], [ANN[0] | {"subject_id": "a-new-account"}]])
def test_no_export_brings_an_erased_person_back(ready, again):
    ready.draft("q1", EDGE + ANN_TWICE)
    assert "The draft of q1 counted them" in ready.run("erase", "ann-at-work", *CASE)
    ready.run("discard", "q1", "--unseen")
    ready.build("q1", EDGE + again)
    assert ready.figures("q1")["north"][0] == "30-49"
    assert "no snapshot" in ready.run("person", again[0]["subject_id"], *CASE)


def test_a_link_that_only_a_discarded_draft_made_is_cut_and_erases_nobody_else(ready):
    ready.draft("q1", [*EDGE, *ANN, ANN[0] | {"subject_id": "bob"}])
    ready.run("discard", "q1", "--unseen")
    ready.run("erase", "ann-at-work", *CASE)
    assert "Excluded: no" in ready.run("person", "bob", *CASE)
    assert len(memory(ready).history.links_in([0])[0]) == 1


def test_repeating_an_erasure_that_reached_only_the_vault_unstages_the_draft(drafted):
    drafted.commit()
    drafted.run("erase", "north-person-7", *CASE)
    drafted.git("restore", ".")
    assert "The draft of q2 counted them" in drafted.run("erase", "north-person-7", *CASE)
    assert list(drafted.files("snapshots/q2")) == ["snapshots/q2/proposal.json"]


def test_a_draft_without_them_can_still_be_approved(released):
    released.draft("q2", population(1)[1:])
    assert "must be rebuilt" not in released.run("erase", "north-person-0", *CASE)
    released.approve("q2")


def test_erasure_deletes_the_screened_texts_that_name_them(released):
    names = []
    for text in ("Ask North-Person-12 about it.", "Ask north-person-13 about it."):
        (released.home / "note.txt").write_text(text)
        names.append(re.search(r"vault as (\w+)", released.run("screen", "../note.txt", status=1))[1])
    assert f"texts: {names[0]}\n" in released.run("person", "north-person-12", *CASE)
    assert f"Deleted the screened text {names[0]}" in released.run("erase", "north-person-12", *CASE)
    stored = (released.vault / "vault.sqlite").read_bytes().lower()
    assert (b"north-person-12" in stored, b"north-person-13" in stored) == (False, True)


def traces(team):
    """Pieces of all that leads from a pseudonym to a row. Compression leaves the table's random bytes as they are."""
    held = memory(team)
    pieces = {blob[at : at + 48] for blob in (*held.identifiers, *held.people) for at in range(0, len(blob) - 48, 48)}
    return pieces | set(map(str.encode, inside(team, lambda vault: vault.column("SELECT people_digest FROM drafts"))))


def lost_traces(team, before):
    held = memory(team)
    kept = b"".join([*held.identifiers, *held.people])
    return [one for one in before if one not in kept]


def test_nothing_is_left_in_the_free_pages_of_sqlite(released):
    before = traces(released)
    with closing(sqlite3.connect(released.vault / "vault.sqlite")) as database:  # as a careless SQLite would leave it
        database.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT * FROM identifiers, drafts, log, log AS again;"
            "DROP TABLE old"
        )
    released.run("erase", "north-person-7", *CASE)
    assert [path.name for path in released.vault.iterdir()] == ["vault.sqlite"]
    stored, lost = (released.vault / "vault.sqlite").read_bytes(), lost_traces(released, before)
    assert len(lost) > 3
    assert [one for one in lost if one in stored] == []


def test_nothing_is_left_in_the_files_of_postgresql_even_beside_an_old_transaction(released, database):
    before = traces(released.move_vault(database.address()))
    database.query("ANALYZE")
    assert database.query("SELECT * FROM pg_stats WHERE schemaname = 'publish'") == []
    stored = database.files()
    assert sum(one in stored for one in before) > 0.9 * len(before)
    with database.connect() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        assert "write-ahead log" in released.run("erase", "north-person-7", *CASE)
        stored, lost = database.files(), lost_traces(released, before)
    assert len(lost) > 3
    assert [one for one in lost if one in stored] == []


def test_a_backup_from_before_an_erasure_is_stale(released):
    released.run("backup", backup := released.home / "vault.backup")
    assert "Every earlier backup" in released.run("erase", "north-person-7", *CASE)
    released.vault = released.home / "restored"
    assert "stale" in released.run("restore", backup)
    released.run("erase", "north-person-7", *CASE)
    released.run("recover", "--accept-loss")
    assert "no snapshot" in released.run("person", "north-person-7", *CASE)


@pytest.mark.parametrize("command", ["exclude", "erase"])
def test_a_privacy_approver_readmits_a_person_with_all_their_identifiers(team, command):
    team.draft("q1", EDGE + ANN_TWICE)
    team.run(command, "ann-at-work", "south-person-1", *CASE)
    for key in ("publication", "outsider"):
        assert "active privacy approver" in readmit(team, "ann-at-home", key, status=1)
    readmit(team, "ann-at-home")
    assert "Nobody with that identifier is excluded" in readmit(team, "ann-at-home", status=2)
    assert "Excluded: yes" in team.run("person", "south-person-1", *CASE)
    team.run("discard", "q1", "--unseen")
    team.build("q1", EDGE + ANN_TWICE)
    assert team.figures("q1")["north"][0] == "50-99"

    [kept] = inside(team, READMISSIONS.every).values()
    approver = key_fingerprint(team.key("privacy"))
    assert signer(kept.signature.encode(), "privacy", canonical(kept.readmission)) == approver
    assert f" readmit case=DSR-14 key={approver} by " in team.run("log")


@pytest.mark.parametrize(("joiners", "band"), [(29, "longitudinal_differencing_risk"), (30, "50-99")])
def test_someone_who_is_erased_and_comes_back_does_not_pass_for_two_changes(ready, joiners, band):
    ready.release("q1", people(40, "north") + people(160, "south") + people(160, ""))
    ready.run("erase", "north-person-1", *CASE)
    readmit(ready, "north-person-1")
    ready.draft("q2", people(40 + joiners, "north") + people(320, "south") + people(320, ""))
    assert ready.figures("q2")["north"][0] == band


def test_where_case_counts_an_erasure_takes_one_of_two_who_differ_only_in_case(ready):
    with ready.editing("content_registry/columns.json") as columns:
        columns["case_sensitive_ids"] = True
    ready.run("revise")
    ready.release("q1", [*EDGE, *(people(1, "north", subject_id=one)[0] for one in ("003Ab7x", "003aB7x"))])
    (ready.home / "note.txt").write_text("Ask 003Ab7x about it.")
    ready.run("screen", "../note.txt", status=None)
    assert "Deleted the screened text" in ready.run("erase", "003Ab7x", *CASE)
    assert "no snapshot" in ready.run("person", "003Ab7x", *CASE)
    assert re.match("Excluded: no\n.*\n.*\n  q1", ready.run("person", "003aB7x", *CASE))


def test_a_public_key_file_beside_another_private_key_readmits_nobody(released):
    released.run("exclude", "north-person-1")
    released.key("outsider").with_suffix(".key.pub").write_bytes(
        released.key("privacy").with_suffix(".key.pub").read_bytes()
    )
    assert "Readmitted" not in readmit(released, "north-person-1", "outsider", status=None)
    assert "Excluded: yes" in released.run("person", "north-person-1", *CASE)


def test_a_withdrawal_that_comes_while_a_readmission_is_being_signed_stands(released, monkeypatch):
    monkeypatch.setenv("PUBLISH_VAULT", str(released.vault))
    api.exclude(released.root, ["north-person-1"])

    def meanwhile():
        api.erase(released.root, ["north-person-1"], case="DSR-15")

    with pytest.raises(api.RefusedError, match="changed while"):
        api.readmit(released.root, "north-person-1", released.key("privacy"), case="DSR-14", review=meanwhile)
    assert api.person(released.root, "north-person-1", case="DSR-16").is_erased


def test_the_log_has_each_case_and_no_identifier(released):
    for number, command in enumerate(("person", "exclude", "erase")):
        released.run(command, "north-person-1", "--case", f"DSR {number}")
    events = [line.split(" ", 1)[1].partition(" by ")[0] for line in released.run("log").splitlines()[-4:-1]]
    assert events == ["view-person case=DSR 0", "exclude case=DSR 1", "erase case=DSR 2"]
    for case in ("", "x" * 81, "one\ntwo", "Request of NORTH-PERSON-2"):
        assert "--case" in released.run("erase", "north-person-2", "--case", case, status=2)
    assert "--case" in released.run("erase", "north-person-2", status=2)


def test_an_unknown_identifier_is_checked_before_anything_is_recorded(released):
    log, both = released.run("log"), ("north-person-1", "north-preson-2")
    assert "identifier number 2" in released.answering(b"n\n", "exclude", *both)
    assert "identifier number 2" in released.run("exclude", *both, "--known-only", status=2)
    assert "identifier number 2" in released.run("erase", *both, *CASE, status=2)
    assert "Aborted" in released.answering(b"n\n", "erase", both[0], *CASE)
    assert released.run("log") == log
    assert "Excluded, with" in released.answering(b"y\n", "exclude", *both)
    assert "identifier number 1. If it is mistyped" in released.run("exclude", "a-new-joiner")
    assert "Excluded: yes" in released.run("person", "a-new-joiner", *CASE)


def test_a_person_whom_version_1_stored_can_be_erased(version_1):
    assert "q1: organization" in version_1.run("person", "south-person-5", *CASE)
    version_1.run("erase", "south-person-5", *CASE)
    assert "no snapshot" in version_1.run("person", "south-person-5", *CASE)
    assert "q1: organization" in version_1.run("person", "south-person-6", *CASE)
