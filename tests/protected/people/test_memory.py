import json
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from publisher.errors import RefusedError
from publisher.protected.arrays import strings
from publisher.protected.people.identity import pseudonyms_of
from publisher.protected.people.lists import read_mapping
from publisher.protected.people.remembered import counts_any, knows
from publisher.protected.vault import hashing
from publisher.protected.vault.memory import Memory
from publisher.protected.vault.pseudonyms import pseudonym
from publisher.protected.vault.stored_history import converted, renumbered
from tests import examples
from tests.protected.disclosure.timelines import each_release
from tests.protected.people.exports import CONTENT, EMPTY, SECRET, after, census, listing, metros_of, row, saved

FORMAT_1 = json.loads(Path(__file__).with_name("format_1.json").read_text())


def format_1():
    identifiers, people, mappings = ([bytes.fromhex(FORMAT_1[name])] for name in ("identifiers", "people", "mapping"))
    return Memory(SECRET, identifiers, people, [0], mappings, ())


def subjects(*names):
    return [pseudonym(SECRET, "subject", name) for name in names]


def mapped(folder, memory, *lines):
    blob = read_mapping(saved(folder, "\n".join(["old_id,new_id,kind", *lines])), CONTENT.columns, memory)
    return replace(memory, mappings=(*memory.mappings, blob))


def test_pseudonyms_never_change():
    assert pseudonym(SECRET, "subject", " Ann-007 ").hex() == "46d00cb1509e9210"
    assert pseudonym(SECRET, "lineage", "ann-007").hex() == "4e8c1e368f8f1a2e"
    assert pseudonym(SECRET, "subject", "Jose\u0301 Straße").hex() == "c4d6bc62ea53ac1a"


def test_blobs_of_format_1_keep_opening(tmp_path):
    """The file holds ann (two accounts, acme-eu, ZRH), bob (bolt, no metro), withdrawn cy, and a mapping bob to rob."""
    memory = format_1()
    taken = census(tmp_path, [row("ann2"), row("rob", organization_id="bolt")], memory)
    now, (then,) = taken.people, each_release(taken.earlier)
    assert (then.person.tolist(), then.organization.tolist()) == (now.person.tolist(), now.organization.tolist())
    values = zip(then.supported.tolist(), then.unsupported.tolist(), then.status.tolist(), metros_of(then), strict=True)
    assert sorted(values) == [(3, 2, 0, "ZRH"), (300, 70_000, 2, None)]
    assert knows(memory, subjects("cy", "dee")).tolist() == [True, False]
    assert taken.fingerprint == FORMAT_1["next_fingerprint"]


def test_a_person_keeps_one_number_across_releases(tmp_path):
    releases = [{"a": 1, "b": 2, "c": 3}, {"d": 4, "b": 2}, {"e": 5, "c": 3, "d": 4}]
    memory = EMPTY
    for release in releases:
        taken = census(tmp_path, [row(name, scope_supported=mark) for name, mark in release.items()], memory)
        memory = after(memory, taken)
    everyone = [*each_release(taken.earlier), taken.people]
    pairs = {pair for people in everyone for pair in zip(people.person, people.supported, strict=True)}
    assert len(pairs) == len(dict(pairs)) == 5
    assert [sorted(people.supported) for people in everyone] == [sorted(each.values()) for each in releases]
    assert all(people.person.tolist() == sorted(people.person) for people in everyone)


def test_a_link_seen_once_keeps_joining_even_from_people_left_out(tmp_path):
    first = census(tmp_path, [row("a", lineage_id="x", record_status="disputed"), row("b", lineage_id="x")])
    memory = after(EMPTY, first)
    assert len(census(tmp_path, [row("a"), row("b")], memory).people) == 1
    assert len(census(tmp_path, [row("b")], replace(memory, excluded=subjects("a"))).people) == 0


def test_dropping_a_draft_drops_its_links(tmp_path):
    memory = after(EMPTY, census(tmp_path, [row("a", lineage_id="x"), row("b", lineage_id="x")]))
    assert len(census(tmp_path, [row("a"), row("b")], replace(memory, retained=())).people) == 2


def test_people_counted_apart_and_since_joined_repeat_in_the_earlier_release(tmp_path):
    memory = after(EMPTY, census(tmp_path, [row("a"), row("b")]))
    taken = census(tmp_path, [row("a", lineage_id="x"), row("b", lineage_id="x")], memory)
    assert each_release(taken.earlier)[0].person.tolist() == taken.people.person.tolist() * 2


def test_mappings_join_through_identifiers_that_no_export_had(tmp_path):
    memory = after(EMPTY, census(tmp_path, [row("a"), row("b", lineage_id="x")]))
    memory = mapped(tmp_path, mapped(tmp_path, memory, "a,between,", "x,y,Lineage"), "BETWEEN,c,subject")
    rows = [row("c"), row("d", lineage_id="y")]
    taken = census(tmp_path, rows, memory)
    assert taken.people.person.tolist() == each_release(taken.earlier)[0].person.tolist()
    assert len(census(tmp_path, rows, replace(memory, excluded=subjects("a"))).people) == 1


def test_earlier_people_are_seen_through_todays_lists(tmp_path):
    names = ["a", "b", "gone", "lost"]
    rows = [row(name, organization_id=name, scope_supported=at) for at, name in enumerate(names)]
    memory = EMPTY
    for export in (rows, rows[3:]):
        memory = after(memory, census(tmp_path, export, memory, organizations=listing(dict.fromkeys(names, ""))))
    today = {"organizations": listing({"a": "new", "b": "a", "new": ""}), "content": examples.content({"zrh": "Z"})}
    taken = census(tmp_path, [row("a", organization_id="new")], memory, proposal=examples.proposal(["zrh"]), **today)
    first, second = each_release(taken.earlier)
    of = {names[mark]: organization for mark, organization in zip(first.supported, first.organization, strict=True)}
    assert of["a"] == of["b"] == taken.people.organization[0]
    assert len(set(of.values())) == 3
    assert second.organization.tolist() == [of["lost"]]
    assert set(metros_of(first)) == {"ZRH"}  # as its release declared it


def test_the_fingerprint_ignores_what_else_the_vault_holds(tmp_path):
    rows = [row("a", lineage_id="x"), row("b", scope_supported=1), row("c", lineage_id="x")]
    memory = after(EMPTY, census(tmp_path, [row("c"), row("z")]))
    assert census(tmp_path, rows, memory).fingerprint == census(tmp_path, rows).fingerprint


def test_a_draft_counts_someone_under_any_linked_identifier(tmp_path):
    rows = [row("a", lineage_id="x"), row("b", lineage_id="x"), row("out", record_status="withdrawn")]
    memory = mapped(tmp_path, after(EMPTY, census(tmp_path, rows)), "a,renamed,")
    memory = replace(memory, retained=())
    names = ["a", "b", "renamed", "out", "stranger"]
    assert [counts_any(memory, 0, subjects(name)) for name in names] == [True, True, True, False, False]
    assert knows(memory, subjects(*names)).tolist() == [True, True, True, True, False]
    assert not counts_any(memory, 0, [])
    assert knows(EMPTY, subjects("a")).tolist() == [False]


def test_a_release_that_counted_nobody_can_be_retained(tmp_path):
    memory = after(EMPTY, census(tmp_path, [row("a", record_status="withdrawn")]))
    assert len(census(tmp_path, [row("a")], memory).earlier.spans) == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda memory: replace(memory, identifiers=memory.identifiers[1:]),
        lambda memory: replace(memory, identifiers=memory.identifiers[:1]),
        lambda memory: replace(memory, identifiers=()),
        lambda memory: replace(memory, people=[memory.people[0], memory.people[1][:-3]]),
        lambda memory: replace(memory, people=memory.people[1:], retained=[0]),
        lambda memory: replace(memory, people=[memory.people[0].replace(b'"format": 1', b'"format": 2')]),
    ],
)
def test_a_memory_with_a_piece_missing_is_refused(tmp_path, damage):
    memory = after(EMPTY, census(tmp_path, [row("a")]))
    memory = after(memory, census(tmp_path, [row("b")], memory))
    with pytest.raises(RefusedError, match="vault"):
        census(tmp_path, [row("a")], damage(memory))


def test_a_first_release_takes_under_15_bytes_a_person(tmp_path):
    rows = [
        row(f"p{at}", lineage_id="" if at % 50 else f"x{at}", scope_total=5 + at % 8, scope_supported=at % 5)
        for at in range(5000)
    ]
    packed = census(tmp_path, rows).packed
    assert len(packed.identifiers) + len(packed.people) < 15 * 5000


def test_a_later_release_stores_only_who_changed(tmp_path):
    rows = [row(f"p{at}", lineage_id=f"x{at}", scope_total=9, scope_supported=at**3 % 7) for at in range(5000)]
    memory = after(EMPTY, census(tmp_path, rows))
    memory = after(memory, census(tmp_path, [*rows[10:], row("p0", scope_supported=1), row("new")], memory))
    assert len(memory.people[1]) < 800 < len(memory.people[0]) / 10
    assert len(memory.history.rows.identifier) == 5002


def random_drafts(folder, random, memory):
    """Six drafts in which people and their links come, change, go and return; and what each should read back as."""
    expected = []
    for _ in range(6):
        names = random.sample(range(10), random.randint(1, 10))
        scope = {name: random.choice([0, 0, 0, 1]) + 2 * name for name in names}
        metro = {name: random.choice(["ZRH", "ZRH", ""]) for name in names}
        linked = [name for name in names if random.random() < 0.4]
        rows = [
            row(
                f"p{n}", lineage_id=f"x{n}" * (n in linked), metro_id=metro[n], scope_total=30, scope_supported=scope[n]
            )
            for n in names
        ]
        memory = after(memory, census(folder, rows, memory))
        expected.append(({scope[name]: metro[name] or None for name in names}, linked))
    return memory, expected


@pytest.mark.parametrize("seed", range(6))
def test_any_drafts_read_back_as_they_were_stored_whichever_are_discarded(tmp_path, seed):
    random, before = Random(seed), format_1() if seed % 2 else EMPTY
    memory, expected = random_drafts(tmp_path, random, before)
    kept = sorted(random.sample(range(6), 3))
    memory = replace(memory, retained=[len(before.people) + place for place in kept])
    timeline = census(tmp_path, [row("p0")], memory).earlier
    for release, place in enumerate(kept):
        within = timeline.within(release)
        found = zip(timeline.spans.supported.tolist(), metros_of(timeline.spans), within, strict=True)
        assert sorted((scope, metro) for scope, metro, inside in found if inside) == sorted(expected[place][0].items())
    assert len({*memory.history.links_in(memory.retained)[0]}) == len({n for place in kept for n in expected[place][1]})


def test_renumbering_twice_gives_the_same_bytes_back(tmp_path):
    memory, _ = random_drafts(tmp_path, Random(0), EMPTY)
    shuffled = np.random.default_rng(0).permutation(memory.history.table_size)
    once = list(renumbered(memory.people, shuffled))
    assert once != list(memory.people) == list(renumbered(once, shuffled.argsort()))


def test_a_draft_of_format_1_is_converted_once_and_reads_the_same(tmp_path):
    memory, _ = random_drafts(tmp_path, Random(0), format_1())
    ((place, blob),) = converted(memory.people)
    later = replace(memory, people=[blob, *memory.people[1:]])
    assert (place, list(converted(later.people))) == (0, [])
    assert census(tmp_path, [row("p0")], later).packed == census(tmp_path, [row("p0")], memory).packed
    assert later.history.people_in(0).supported.tolist() == memory.history.people_in(0).supported.tolist() != []


@pytest.mark.parametrize("python", [sys.executable, "true"], ids=["two processes", "the second gives nothing"])
def test_a_long_list_gets_the_same_pseudonyms_as_each_identifier_alone(monkeypatch, python):
    names = [f"p{at}" for at in range(1300)]
    monkeypatch.setattr(hashing, "_WORTH_A_PROCESS", 10)
    monkeypatch.setattr(sys, "executable", python)
    assert pseudonyms_of(SECRET, "subject", strings(names)[3:]).tobytes() == b"".join(subjects(*names[3:]))
