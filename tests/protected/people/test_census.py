from collections import Counter
from dataclasses import replace

import pytest

from publisher.documents.edges import Edge
from publisher.protected.people.lists import read_organizations
from publisher.protected.people.people import CURRENT, OTHER, REFRESH_REQUIRED, REVIEW_PENDING
from publisher.protected.vault.pseudonyms import pseudonym
from tests import examples
from tests.protected.people.exports import (
    CONTENT,
    EMPTY,
    SECRET,
    after,
    census,
    left_out,
    listing,
    metros_of,
    refusal,
    row,
    saved,
)

OLD, NEW = {"updated_on": "2023-01-01"}, {"updated_on": "2024-02-01"}


def test_rows_joined_through_other_rows_are_one_person(tmp_path):
    rows = [row("a", lineage_id="x"), row("b", lineage_id="x"), row(" B ", lineage_id="y"), row("c", lineage_id="Y")]
    assert len(census(tmp_path, [*rows, row("d")], case_sensitive_ids=False).people) == 2


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [("00123", "123", 2), ("Straße", "STRASSE", 1), ("é", "E\u0301", 1), ("a\xa0", "\u200ba", 1), ("1e5", "100000", 2)],
)
def test_identifiers_are_text_without_case_or_surrounding_space(tmp_path, first, second, people):
    assert len(census(tmp_path, [row(first), row(second)], case_sensitive_ids=False).people) == people


def test_a_subject_and_a_lineage_spelled_alike_are_not_linked(tmp_path):
    assert len(census(tmp_path, [row("a"), row("b", lineage_id="a")]).people) == 2


@pytest.mark.parametrize("status", ["withdrawn", "disputed", "quarantined", "ineligible"])
def test_an_account_that_is_not_active_bars_its_person_however_old(tmp_path, status):
    taken = census(tmp_path, [row("a", lineage_id="x", record_status=status, **OLD), row("b", lineage_id="x", **NEW)])
    assert (len(taken.people), left_out(taken)) == (0, {status: 1})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"consent_grant": ""}, "without the proposal's consent grant"),
        ({"consent_grant": "newsletter_v1"}, "without the proposal's consent grant"),
        ({"consent_granted_on": "2024-03-31"}, None),
        ({"consent_granted_on": "2024-04-01"}, "consent given after the window"),
        ({"consent_expires_on": "2024-04-29"}, None),
        ({"consent_expires_on": "2024-04-28"}, "consent expired"),
        ({"organization_id": "qa"}, "in a test organization"),
        ({"organization_id": "qa", "consent_expires_on": "2020-01-01"}, "consent expired"),
    ],
)
def test_only_the_latest_row_decides_consent_and_organization(tmp_path, changes, cause):
    taken = census(tmp_path, [row("a", **OLD), row("a", **NEW, **changes), row("b", **OLD, **changes), row("b", **NEW)])
    assert (len(taken.people), left_out(taken)) == ((1, {cause: 1}) if cause else (2, {}))


@pytest.mark.parametrize(
    "changes",
    [
        {"organization_id": "bolt"},
        {"metro_id": "sao"},
        {"metro_consent": "false"},
        {"consent_expires_on": "2020-01-01"},
        {"evidence_status": "none"},
        {"scope_total": "6"},
        {"scope_supported": "2"},
    ],
)
def test_latest_rows_that_disagree_count_as_disputed(tmp_path, changes):
    taken = census(tmp_path, [row("a"), row("a", **changes)])
    assert (len(taken.people), left_out(taken)) == (0, {"latest rows disagree": 1})


def test_latest_rows_agree_if_the_release_would_be_the_same(tmp_path):
    rows = [row("a", organization_id="acme-eu"), row("a", organization_id="acme-us", consent_granted_on="2020-01-01")]
    one, other = census(tmp_path, rows), census(tmp_path, rows[::-1])
    assert len(one.people) == 1
    assert one.packed == other.packed


def test_an_exclusion_covers_everything_linked_to_it(tmp_path):
    rows = [row("a", lineage_id="x"), row("b", lineage_id="x"), row("c", lineage_id="y"), row("d")]
    excluded = [pseudonym(SECRET, *each) for each in [("subject", " A"), ("lineage", "y"), ("subject", "stranger")]]
    taken = census(tmp_path, rows, replace(EMPTY, excluded=excluded))
    assert (len(taken.people), left_out(taken)) == (1, {"on the exclusion list": 2})


def test_organizations_count_as_their_top_parent_and_blanks_as_one(tmp_path):
    organizations = listing({"top": "", "mid": "top", "low": "mid", "other": ""})
    rows = [row(f"p{at}", organization_id=name) for at, name in enumerate(["top", "LOW", "mid", "other", "", " "])]
    people = census(tmp_path, rows, organizations=organizations).people
    assert sorted(Counter(people.organization.tolist()).values()) == [1, 2, 3]


def test_an_edge_joins_organizations_but_only_a_parent_makes_one_a_test(tmp_path):
    edges = [
        Edge(source="A", relation="substitutes_for", target="b"),
        Edge(source="qa", relation="broader_than", target="a"),
    ]
    organizations = listing({"a": "", "b": "", "qa": "b", "qa1": "qa", "qa2": "qa1"}, test=["qa"], edges=edges)
    taken = census(
        tmp_path, [row(name, organization_id=name) for name in organizations.ids], organizations=organizations
    )
    assert (len(taken.people), len(set(taken.people.organization))) == (2, 1)
    assert left_out(taken) == {"in a test organization": 3}


def test_a_metro_needs_consent_and_may_be_named_or_unlisted(tmp_path):
    given_as = ["zrh", "SÃO  PAULO", "Atlantis", "", "007"]
    rows = [row(f"p{at}", metro_id=metro) for at, metro in enumerate(given_as)]
    rows += [row("q", metro_consent=""), row("r", metro_consent="no", metro_id="Atlantis")]
    taken = census(tmp_path, rows, proposal=examples.proposal(["ZRH", "sao"]))
    assert metros_of(taken.people) == ["ZRH", "sao", "atlantis", None, "007", None, None]
    assert taken.undeclared.subjects == 2


def test_current_counts_only_under_the_protocol_or_a_substitute(tmp_path):
    edges = (
        Edge(source="stricter", relation="substitutes_for", target="corroboration_v1"),
        Edge(source="corroboration_v1", relation="substitutes_for", target="looser"),
    )
    content = replace(CONTENT, registry=CONTENT.registry.model_copy(update={"protocol_edges": edges}))
    rows = [row(f"p{at}", protocol_id=name) for at, name in enumerate(["Corroboration V1", "stricter", "looser", ""])]
    rows += [
        row(name, evidence_status=name, protocol_id="") for name in ("refresh_required", "review_pending", "withheld")
    ]
    people = census(tmp_path, rows, content=content).people
    assert people.status.tolist() == [CURRENT, CURRENT, OTHER, OTHER, REFRESH_REQUIRED, REVIEW_PENDING, OTHER]
    assert (set(people.supported), set(people.unsupported)) == ({3}, {2})


def test_people_are_in_doubt_only_where_they_consented_and_never_once_withdrawn(tmp_path):
    rows = [
        *(row("twice", record_status="disputed", organization_id="bolt") for _ in range(2)),
        row("private", record_status="quarantined", metro_consent="false"),
        row("unasked", record_status="disputed", consent_grant=""),
        *(row("torn", metro_id=metro) for metro in ("ZRH", "sao")),
        *(row("gone", record_status=status) for status in ("disputed", "withdrawn")),
    ]
    assert census(tmp_path, rows).in_doubt == {"global": (3, 2, 2), "ZRH": (2, 2, 1), "sao": (1, 1, 1)}


@pytest.mark.parametrize(
    "changes",
    [
        {"subject_id": "z"},
        {"organization_id": "acme-eu"},
        {"metro_id": "sao"},
        {"evidence_status": "none"},
        {"scope_total": "6"},
        {"scope_total": "6", "scope_supported": "4"},
    ],
)
def test_the_fingerprint_follows_who_is_counted_and_their_values(tmp_path, changes):
    assert census(tmp_path, [row("a") | changes]).fingerprint != census(tmp_path, [row("a")]).fingerprint


def test_the_fingerprint_is_keyed_and_ignores_people_left_out(tmp_path):
    plain = census(tmp_path, [row("a")]).fingerprint
    assert plain == census(tmp_path, [row("b", record_status="withdrawn", metro_id="elsewhere"), row("a")]).fingerprint
    assert plain != census(tmp_path, [row("a")], replace(EMPTY, secret=b"other")).fingerprint


def test_each_independent_person_is_an_organization_of_one_in_every_release(tmp_path):
    organizations = listing({"acme": "", "self": ""}).model_copy(update={"independent": ("self",)})
    rows = [row(f"p{at}", organization_id=name) for at, name in enumerate(["self", "self", "acme", "acme", "", ""])]
    memory = after(EMPTY, census(tmp_path, rows, organizations=organizations))
    for blanks, sizes in (("one", [1, 1, 2, 2]), ("independent", [1, 1, 1, 1, 2])):
        taken = census(tmp_path, rows, memory, organizations=organizations, blank_organization=blanks)
        assert sorted(Counter(taken.people.organization.tolist()).values()) == sizes
        now, then = (
            dict(zip(one.person, one.organization, strict=True)) for one in (taken.people, taken.earlier.spans)
        )
        assert now == then


def test_an_independent_entry_that_is_joined_to_an_employer_counts_as_that_employer(tmp_path):
    edges = [Edge(source="self", relation="substitutes_for", target="acme")]
    organizations = listing({"acme": "", "self": ""}, edges=edges).model_copy(update={"independent": ("self",)})
    rows = [row(f"p{at}", organization_id=name) for at, name in enumerate(["self", "self", "acme"])]
    assert len(set(census(tmp_path, rows, organizations=organizations).people.organization)) == 1


def test_organizations_that_differ_only_in_case_are_two_where_case_counts(tmp_path):
    listed = read_organizations(saved(tmp_path, "organization_id,test\n001aB,no\n001AB,yes"), CONTENT.columns)
    rows = [row("a", organization_id="001aB"), row("b", organization_id="001AB")]
    assert "differ only in letter case" in refusal(tmp_path, rows, organizations=listed)
    taken = census(tmp_path, rows, organizations=listed, case_sensitive_ids=True)
    assert (len(taken.people), left_out(taken)) == (1, {"in a test organization": 1})
    folded = listing({"001ab": ""})
    assert len(census(tmp_path, rows, organizations=folded).people) == 2
    assert "give a list with both" in refusal(tmp_path, rows, organizations=folded, case_sensitive_ids=True)
