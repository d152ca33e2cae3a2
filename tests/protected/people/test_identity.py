"""Who is who: spellings of one identifier, placeholders, and forms that the vault stored under another rule."""

from dataclasses import replace
from decimal import Decimal

import pyarrow as pa
import pytest

from publisher.documents.columns import ValueMapping
from publisher.protected.people.identity import spellings
from publisher.protected.people.lists import read_mapping
from publisher.protected.vault.pseudonyms import pseudonym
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
    with_columns,
)
from tests.protected.tables.test_forms import parquet

CASED = {"case_sensitive_ids": True}
EMPLOYERS = {f"org-{at}": "" for at in range(12)}


def excluding(memory, *identifiers, **reading):
    forms = spellings(memory, CONTENT.columns.model_copy(update=reading), "subject", identifiers)
    return replace(memory, excluded=[*memory.excluded, *(one for each in forms for one in each)])


def marked(*names, **values):
    """Rows that can be told apart afterward, by their supported scope."""
    return [row(name, scope_supported=at, **values) for at, name in enumerate(names)]


def counted(taken):
    return sorted(taken.people.supported.tolist())


@pytest.mark.parametrize("column", ["subject_id", "lineage_id"])
def test_ids_that_differ_only_in_case_need_a_declaration(tmp_path, column):
    rows = [row(f"p{at}") | {column: name} for at, name in enumerate(["a0X5q", "other", "a0X5Q"])]
    assert f"column {column}, rows 2, 4: identifiers differ only in letter case" in refusal(tmp_path, rows)
    assert len(census(tmp_path, rows, case_sensitive_ids=True).people) == 3
    assert len(census(tmp_path, rows, case_sensitive_ids=False).people) == 2


def test_other_differences_in_spelling_need_none(tmp_path):
    rows = [row(name) for name in ("Zoë", "Zoe\u0308", " Zoë", "71", "71.0", "Bo")]
    assert len(census(tmp_path, rows).people) == len(census(tmp_path, rows, **CASED).people) == 3


@pytest.mark.parametrize("written", ["4200.0", "4200.00", "4200,0", "4200.000000", '="4200"', "'4200", "'4200'"])
def test_what_a_tool_adds_to_a_number_does_not_undo_an_exclusion(tmp_path, written):
    assert counted(census(tmp_path, marked(written, "42"), excluding(EMPTY, "4200"))) == [1]
    assert counted(census(tmp_path, marked("4200", "42"), excluding(EMPTY, written))) == [1]


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64(), pa.decimal128(20, 3), pa.decimal128(38, 18), pa.int64()])
def test_a_typed_number_is_the_same_identifier(tmp_path, kind):
    ids = pa.array([Decimal(0), Decimal(42), Decimal(4200)]).cast(kind)
    data = parquet(pa.Table.from_pylist(marked("", "", "")).set_column(0, "subject_id", ids))
    assert counted(census(tmp_path, data, excluding(EMPTY, "0", "4200"))) == [1]


@pytest.mark.parametrize(
    "ids", [pa.array([2.0**24 + 2], pa.float32()), pa.array([2.0**53 + 2]), ["90071992547409940.0"]]
)
def test_a_float_that_may_have_lost_digits_is_refused(tmp_path, ids):
    assert "rounded" in refusal(tmp_path, parquet(pa.Table.from_pylist([row("")]).set_column(0, "subject_id", [ids])))


@pytest.mark.parametrize("written", ["4,200", "4.000"])
def test_a_thousands_separator_in_an_identifier_is_refused(tmp_path, written):
    assert "thousands separator" in refusal(tmp_path, [row(written)])


def test_organizations_metros_and_codes_lose_an_added_fraction_too(tmp_path):
    content = with_columns(values=(ValueMapping(column="record_status", written="1", means="active"),))
    rows = [row("a", organization_id="12.0", metro_id="007.0", record_status="1.0")]
    assert metros_of(census(tmp_path, rows, content=content, organizations=listing({"12": ""})).people) == ["007"]


@pytest.mark.parametrize("blank", ["[NULL]", "<null>", "(null)", "\\N", "NaN", "<NA>"])
def test_a_programs_word_for_no_value_links_nobody(tmp_path, blank):
    assert len(census(tmp_path, [row(name, lineage_id=blank) for name in "abc"]).people) == 3


@pytest.mark.parametrize("word", ["None", "N/A", "{none}", "--", "Not set", "(blank)", "'NULL'"])
def test_a_well_known_placeholder_is_refused_on_any_row(tmp_path, word):
    assert "lineage_id, row 2: a placeholder" in refusal(tmp_path, [row("a", lineage_id=word)])


@pytest.mark.parametrize("word", ["keine", "999999", "0", "NO_HOUSEHOLD", "00000000-0000-0000-0000-000000000000"])
def test_any_value_that_joins_too_many_accounts_is_a_placeholder(tmp_path, word):
    rows = [row(f"p{at}", lineage_id=word) for at in range(11)]
    assert "on too many accounts, and so a placeholder" in refusal(tmp_path, rows)


@pytest.mark.parametrize("name", ["H-4471", "okafor"])
def test_one_person_may_have_ten_accounts(tmp_path, name):
    assert len(census(tmp_path, [row(f"p{at}", lineage_id=name) for at in range(10)] * 3).people) == 1


@pytest.mark.parametrize("reading", [{}, CASED])
@pytest.mark.parametrize("column", ["subject_id", "lineage_id"])
@pytest.mark.parametrize("word", ["k.A.", "false", "not known", "0", "0.0", "-1", "99999", "0000-0000"])
def test_a_value_unlike_the_others_is_a_placeholder_if_it_joins_more_than_they_do(tmp_path, word, column, reading):
    def joined(name, size):
        return [row(f"{name}/{at}", organization_id=f"org-{at}") | {column: name} for at in range(size)]

    rows = [row(f"p{at}", lineage_id=f"L{at}", organization_id="org-0") for at in range(20)]
    settings = {"organizations": listing(EMPLOYERS), **reading}
    assert f"{column}, rows 22, 23, 24, 25: on " in refusal(tmp_path, rows + joined(word, 4), **settings)
    census(tmp_path, rows + joined(word, 3), **settings)
    census(tmp_path, rows + joined(word, 4) + joined("x7", 4), **settings)


@pytest.mark.parametrize("column", ["lineage_id", "organization_id"])
def test_a_subject_on_the_rows_of_many_people_is_a_placeholder(tmp_path, column):
    rows = [row(f"p{at}", organization_id="org-0") for at in range(40)]
    rows += [row("guest", organization_id="org-0") | {column: name} for name in EMPLOYERS]
    assert "subject_id, rows 42" in refusal(tmp_path, rows, organizations=listing(EMPLOYERS))


def test_a_long_history_is_no_placeholder(tmp_path):
    rows = [row(name, updated_on=f"2024-01-{day:02}") for name in ("0", "1") for day in range(1, 29)]
    assert len(census(tmp_path, rows).people) == 2


def test_where_case_counts_an_exclusion_is_of_one_person(tmp_path):
    memory = excluding(EMPTY, "aB", **CASED)
    assert counted(census(tmp_path, marked("aB", "AB", "ab"), memory, **CASED)) == [1, 2]


def test_an_exclusion_without_case_holds_for_every_spelling_once_case_counts(tmp_path):
    memory = excluding(EMPTY, "aB")
    for names in (("aB", "AB", "c"), ("Ab", "aB", "c")):
        taken = census(tmp_path, marked(*names), memory, **CASED)
        assert counted(taken) == [2]
        memory = after(memory, taken)


def test_an_exclusion_with_case_holds_once_case_no_longer_counts(tmp_path):
    assert counted(census(tmp_path, marked("aB", "c"), excluding(EMPTY, "aB", **CASED))) == [1]


@pytest.mark.parametrize(("before", "now"), [({}, CASED), (CASED, {})])
def test_people_stay_themselves_when_the_rule_for_case_changes(tmp_path, before, now):
    rows = marked("aB", "Cd", "17")
    memory = after(EMPTY, census(tmp_path, rows, **before))
    discarded = replace(after(memory, census(tmp_path, rows, memory, **now)), retained=memory.retained)
    for each in (memory, discarded):
        taken = census(tmp_path, rows, each, **now)
        assert sorted(taken.earlier.spans.person) == taken.people.person.tolist()
    assert taken.packed.mapping is None


@pytest.mark.parametrize("newcomer", ["AB", "Ab", "ab"])
def test_a_form_without_case_goes_to_one_person_and_never_joins_two(tmp_path, newcomer):
    linked = [row("aB", lineage_id="X"), row("second", lineage_id="X")]
    memory = after(EMPTY, census(tmp_path, linked))
    assert counted(census(tmp_path, [*linked, *marked(newcomer)], memory, **CASED)) == [0, 3]
    memory = after(memory, census(tmp_path, linked, memory, **CASED))
    assert counted(census(tmp_path, [row("second"), *marked(newcomer)], memory, **CASED)) == [0, 3]


def test_a_mapping_reaches_an_identifier_that_was_stored_without_case(tmp_path):
    memory = excluding(after(EMPTY, census(tmp_path, [row("Old")])), "Old")
    pairs = read_mapping(saved(tmp_path, "old_id,new_id\nOld,nEw"), CONTENT.columns.model_copy(update=CASED), memory)
    assert counted(census(tmp_path, marked("nEw", "NEW"), replace(memory, mappings=[pairs]), **CASED)) == [1]


@pytest.mark.parametrize(("stored", "written"), [("81.0", "81.0"), ("81.0", "81"), ("81.00", "81.00"), ("81", "81.0")])
@pytest.mark.parametrize("reading", [{}, CASED])
def test_an_exclusion_of_format_version_1_holds_in_any_spelling(tmp_path, stored, written, reading):
    memory = after(EMPTY, census(tmp_path, [row("81")]))
    memory = replace(memory, excluded=[pseudonym(SECRET, "subject", stored)], began_in_version_1=True)
    assert left_out(census(tmp_path, [row(written), row("82")], memory, **reading)) == {"on the exclusion list": 1}
