"""JSON as people save it, JSON that is wrong, and canonical JSON."""

import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from publisher.documents.base import canonical, dump
from publisher.documents.copy import Copy
from publisher.documents.metros import Metros
from publisher.documents.parsing import MAX_JSON_BYTES, parse, read_bytes
from publisher.documents.policy import Policy
from publisher.documents.release import Proposal
from publisher.documents.vocabulary import NOTICE, NOTICE_ID
from publisher.errors import InputError
from tests import examples

POLICY = dump(examples.policy()).decode()
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=12,
)


def refusal(model, text):
    with pytest.raises(InputError) as caught:
        parse(model, text if isinstance(text, bytes) else text.encode(), "file.json")
    assert all(line.startswith("file.json: ") for line in caught.value.args)
    return str(caught.value)


@SEEDED
@given(VALUES)
def test_canonical_json_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_document_saved_on_windows_is_the_same_document(encoding):
    assert parse(Policy, POLICY.replace("\n", "\r\n").encode(encoding), "policy.json") == examples.policy()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"min_subjects"', '"min_subject"', "$.min_subject: unknown key; did you mean min_subjects?"),
        ('"min_subjects": 30', '"min_subjects": 29', "$.min_subjects: must be at least 30"),
        ('"min_subjects": 30', '"min_subjects": "30"', "$.min_subjects: must be of type integer"),
        ('"min_subjects": 30', '"min_subjects": NaN', "$.min_subjects: must be of type integer"),
        ('"min_subjects": 30', '"min_subjects": 30, "min_subjects": 40', "'min_subjects' appears twice"),
        ('"min_subjects": 30,', '"min_subjects": 30', "line 4, column 3: not JSON"),
        ('"min_organizations": 5', '"min_organizations": 4', "$.min_organizations: must be at least 5"),
        ('"max_organization_percent": 20', '"max_organization_percent": 21', "must be at most 20"),
        ('"format_version": 2', '"format_version": 3', "$.format_version: unknown"),
        ('"format_version": 2,', "", "$.format_version is missing"),
        ('"format_version": 2', '"format_version": true', "$.format_version: unknown"),
        ('"min_subjects": 30', '"min_subjects": ' + "[" * 17 + "]" * 17, "nested deeper than the limit"),
        ('"min_subjects": 30', '"min_subjects": ' + "[" * 10**5, "nested deeper than the limit"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_policy_is_refused_with_the_place_and_the_fix(old, new, message):
    assert old in POLICY
    assert message in refusal(Policy, POLICY.replace(old, new, 1))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_JSON_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 128 MiB"):
        read_bytes(tmp_path / "huge.json")


def test_the_notice_cannot_be_reworded():
    copy = examples.default(Copy)
    assert copy.entries[NOTICE_ID].text == NOTICE
    assert "reads exactly" in refusal(Copy, dump(copy).replace(b"not capability", b"and capability"))


@pytest.mark.parametrize("metro_id", ["../up", "a/b", ".hidden", "-rf", "=1+1", "north\n", "GLOBAL", ""])
def test_no_id_can_name_a_path_or_the_global_cell(metro_id):
    metros = {"format_version": 1, "metros": [{"metro_id": metro_id, "name": "Northfield", "boundary": 1}]}
    assert "metro_id" in refusal(Metros, json.dumps(metros))


@pytest.mark.parametrize("name", ["two\nlines", "\x1b[2Jcleared", "\u202edesrever"])
def test_a_name_cannot_hold_what_would_show_as_other_text(name):
    metros = {"format_version": 1, "metros": [{"metro_id": "north", "name": name, "boundary": 1}]}
    assert "$.metros[0].name: must be plain text" in refusal(Metros, json.dumps(metros))


def test_half_a_surrogate_pair_is_refused_with_a_message():
    metros = {"format_version": 1, "metros": [{"metro_id": "north", "name": "\ud800", "boundary": 1}]}
    assert "JSON" in refusal(Metros, json.dumps(metros))


@SEEDED
@given(st.data())
def test_a_damaged_proposal_is_read_or_refused_with_a_message(data):
    document = examples.proposal(["north"]).model_dump(mode="json")
    target = data.draw(st.sampled_from([document, document["window"], document["bindings"], document["approvers"][0]]))
    target[data.draw(st.sampled_from(list(target)) | st.text())] = data.draw(VALUES)
    text = json.dumps(document).encode()
    cut = data.draw(st.integers(0, len(text)))
    damaged = data.draw(st.sampled_from([text, text[:cut] + data.draw(st.binary(max_size=3)) + text[cut + 1 :]]))
    try:
        read = parse(Proposal, damaged, "proposal.json")
    except InputError as error:
        lines = error.args
    else:
        lines = ()
        assert read.model_dump(mode="json") == json.loads(damaged)
    assert all(line.startswith("proposal.json: ") and line.isprintable() for line in lines)
