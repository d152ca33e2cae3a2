"""`publish inspect` names what a build may not, drafts how to read an export, and leaves consent to a person."""

import json
import re

import pytest

from publisher.protected.inspection.headers import likely_headers
from tests.simulator import people, population

COLUMNS = "content_registry/columns.json"


def renamed(rows, **headers):
    return [{headers.get(column, column): value for column, value in row.items()} for row in rows]


def inspect(team, rows, *options):
    return team.run("inspect", team.export(rows), *options)


def test_it_shows_the_first_release_before_anything_is_signed_and_is_logged(started):
    before = started.files()
    said = inspect(started, population() + people(3, "Elsewhere") + people(2, "north", 900, record_status="withdrawn"))
    assert "487  people are counted" in said
    assert "2  left out: withdrawn" in said
    assert "3  'Elsewhere' -> undeclared" in said
    assert "160  Northfield: 100-249, 5 of 5 figures published" in said
    assert "Next: publish propose" in said
    assert started.files() == before
    assert " inspect" in started.run("log")


def test_it_names_unknown_codes_and_unlisted_organizations(ready):
    rows = population() + people(7, "north", 900, record_status="On Leave", organization_id="Org-X")
    rows += people(2, "north", 950, consent_expires_on="Never")
    said = inspect(ready, rows)
    assert "7  'On Leave' -> UNKNOWN" in said
    assert "7  'Org-X' -> not on the organization list" in said
    assert "2  'Never' -> not a date" in said
    assert "people are counted" not in said


def test_it_guesses_no_consent_value_and_nothing_is_built_or_staged_until_a_person_decides(ready):
    consent = {"consent_grant": "Yes", "metro_consent": "Agreed", "record_status": "Current member"}
    rows = people(160, "north", evidence_status="Verified", **consent)
    inspect(ready, rows, "--write")
    meanings = {entry["written"]: entry["means"] for entry in ready.read(COLUMNS)["values"]}
    assert meanings.pop("Verified") == "current"
    assert sorted(meanings) == sorted(consent.values())
    assert all(means.startswith("DECIDE") for means in meanings.values())

    ready.propose("q1")
    assert "DECIDE" in ready.build("q1", rows, "--dry-run", status=2)
    assert "DECIDE" in ready.run("revise", status=2)

    with ready.editing(COLUMNS) as columns:
        answers = {"Yes": "register_publication_v1", "Agreed": "true", "Current member": "active"}
        for entry in columns["values"]:
            entry["means"] = answers.get(entry["written"], entry["means"])
    decided = ready.files()
    assert "160  people are counted" in inspect(ready, rows, "--write")
    assert ready.files() == decided
    assert "Next: publish revise" in ready.build("q1", rows, "--dry-run")


def test_a_column_that_it_cannot_find_is_never_drafted_as_absent(ready):
    rows = people(40, "north", consent_expires_on="31.12.2090")
    said = inspect(ready, renamed(rows, consent_expires_on="Lejárat", subject_id="Member\nno."), "--write")
    columns = ready.read(COLUMNS)
    assert columns["headers"]["subject_id"] == "Member no."
    assert columns["headers"]["consent_expires_on"].startswith("DECIDE")
    assert columns["absent"] == []
    assert "'Lejárat': dates" in said


def test_of_two_likely_headers_it_takes_the_one_whose_values_are_on_the_list(ready):
    rows = [{"Account ID": "A-1", **row} for row in renamed(population(), organization_id="Employer")]
    inspect(ready, rows, "--write")
    assert ready.read(COLUMNS)["headers"] == {"organization_id": "Employer"}


def test_it_does_not_choose_between_two_headers_for_consent(ready):
    rows = [{"Survey opt-in": "true", **row} for row in renamed(population(), consent_grant="Consent")]
    assert "perhaps 'Survey opt-in' or 'Consent'" in inspect(ready, rows, "--write")
    assert ready.read(COLUMNS)["headers"]["consent_grant"].startswith("DECIDE")


def test_where_it_knows_no_header_it_says_what_each_column_holds_and_names_nobody(ready):
    rows = [{f"列{at}": value for at, value in enumerate(row.values())} for row in people(40, "north")]
    said = inspect(ready, rows, "--write")
    for description in ("all different", "listed organizations", "listed metros", "dates", "small numbers", "'active'"):
        assert f"': {description}" in said
    assert "north-person" not in said
    assert len(ready.read(COLUMNS)["headers"]) == 14


def test_a_column_of_row_numbers_does_not_hide_the_header(ready):
    rows = people(40, "north", lineage_id="L1", consent_expires_on="2090-01-01")[:1] + people(39, "north", 900)
    assert "40  people are counted" in inspect(ready, [{"": at, **row} for at, row in enumerate(rows)])


def test_it_names_a_placeholder(ready):
    said = inspect(ready, population() + people(12, "north", 900, lineage_id="keine"))
    assert "12  'keine' -> not an identifier" in said
    assert '{"column": "lineage_id"' in said


def test_it_offers_the_entries_for_blank_evidence_and_for_an_export_without_protocols(ready):
    rows = people(160, "north") + people(5, "north", 900, evidence_status="")
    rows = [{column: value for column, value in row.items() if column != "protocol_id"} for row in rows]
    with ready.editing(COLUMNS) as columns:
        columns["absent"] = ["protocol_id"]
    offered = re.findall(r"add (\{.*\}) to values", inspect(ready, rows))
    with ready.editing(COLUMNS) as columns:
        columns["values"] = list(map(json.loads, offered))
    said = inspect(ready, rows)
    assert "165  people are counted" in said
    assert "read as none" not in said
    ready.run("revise")
    assert "protocol_id '': 'is read as corroboration_v1'" in ready.run("diff")


def test_an_unread_column_that_bears_on_consent_is_pointed_out(ready):
    assert "'Consent withdrawn' may bear on" in inspect(ready, people(40, "north", **{"Consent withdrawn": "true"}))


def test_it_reads_standard_input_and_prints_no_control_character(ready):
    export = ready.export(people(40, "north", record_status="\x1b[2Jgone")).read_text()
    said = ready.run("inspect", "-", "--write", input=export)
    assert "gone" in said
    assert "\x1b" not in said


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("Contact ID", "subject_id"),
        ("golden_record_id", "lineage_id"),
        ("Company", "organization_id"),
        ("CBSA Code", "metro_id"),
        ("Location sharing OK?", "metro_consent"),
        ("optInDate", "consent_granted_on"),
        ("consent_given_at", "consent_granted_on"),
        ("Consent valid until", "consent_expires_on"),
        ("SystemModstamp", "updated_on"),
        ("Record ID", "subject_id"),
        ("Mitgliedsnummer", "subject_id"),
        ("Einwilligungsdatum", "consent_granted_on"),
        ("Gültig bis", "consent_expires_on"),
        ("Date de modification", "updated_on"),
        ("Einwilligung widerrufen", None),
        ("Pas de consentement", None),
        ("LastModifiedById", None),
        ("Opted out of city sharing", None),
        ("Hide location", None),
        ("Marketing consent", None),
        ("Consent withdrawn on", None),
    ],
)
def test_likely_headers(header, column):
    assert list(likely_headers([header])) == ([column] if column else [])


def test_where_the_registry_has_two_consent_grants_it_says_which_one_counts(started):
    assert "It binds" not in inspect(started, population())
    with started.editing("content_registry/copy.json") as copy:
        copy["entries"]["members_2024"] = {"kind": "consent_grant", "text": "Each member agreed to be counted."}
    said = inspect(started, people(160, "north", consent_grant="members_2024"))
    assert "160  left out: without the proposal's consent grant" in said
    assert "It binds the consent grant register_publication_v1." in said


def test_it_passes_over_the_note_below_an_export_as_a_build_does(ready):
    export = ready.export(population())
    export.write_bytes(export.read_bytes() + b"\r\nPrepared for the release team\r\n")
    said = ready.run("inspect", export)
    assert "484 rows" in said
    assert "484  people are counted" in said


def test_it_names_what_would_stop_a_build_once_and_does_not_point_to_itself(ready):
    said = inspect(ready, population() + people(1, "north", 900, subject_id="redacted"))
    assert said.partition("A build would stop:")[2].count("a placeholder") == 1
    assert "shows what each column holds" not in said
