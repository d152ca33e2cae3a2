"""What `propose` writes, carries over and refuses."""

from datetime import date

import pytest

from publisher.documents.vocabulary import MEASURES
from tests.simulator import population


def test_a_proposal_declares_every_cell_and_measure_and_is_dated_today(ready):
    ready.run("propose", "q1", "--from", "2024-01-01", "--to", "2024-03-31")
    proposal = ready.read("snapshots/q1/proposal.json")
    assert proposal["cells"] == ["global", "north", "south", "tiny"]
    assert proposal["measures"] == list(MEASURES)
    assert proposal["release_date"] == date.today().isoformat()
    assert proposal["bindings"]["consent_grant"] == "register_publication_v1"
    assert proposal["bindings"]["protocol"] == "corroboration_v1"


def test_a_hold_carries_over_until_it_is_lifted_but_a_correction_does_not(released):
    released.release("q1-corrected", population(1), "--hold", "north", "--supersedes", "q1")
    released.propose("q2")
    proposal = released.read("snapshots/q2/proposal.json")
    assert (proposal["holds"], proposal["supersedes"]) == (["north"], None)
    assert proposal["bindings"]["change_record"] == "scheduled_release_v1"
    released.propose("q2", "--replace", "--lift", "north")
    assert released.read("snapshots/q2/proposal.json")["holds"] == []


def test_an_abandoned_proposal_does_not_lose_a_later_hold(ready):
    ready.run("propose", "abandoned", "--from", "2030-01-01", "--to", "2030-03-31", "--release-date", "2030-04-15")
    ready.release("q1", population(), "--hold", "north")
    ready.propose("q2")
    assert ready.read("snapshots/q2/proposal.json")["holds"] == ["north"]


def test_an_edited_proposal_is_not_overwritten_unasked(ready):
    ready.propose("q1", "--hold", "north")
    ready.propose("q1", "--hold", "north")
    assert "--replace" in ready.propose("q1", "--hold", "south", status=2)
    assert ready.read("snapshots/q1/proposal.json")["holds"] == ["north"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../outside"], "$.snapshot_id"),
        (["registry"], "Choose another id"),
        (["Q1"], "a release never changes"),
        (["q2", "--hold", "nowhere"], "is not a cell"),
        (["q2", "--supersedes", "q0"], "$.supersedes"),
        (["q2", "--change-record", "own_words"], "$.bindings.change_record"),
        (["q2", "--to", "2023-12-31"], "ends before it starts"),
    ],
)
def test_a_bad_proposal_writes_nothing(released, arguments, message):
    before = released.files()
    assert message in released.propose(*arguments, status=2)
    assert released.files() == before


def test_fewer_declared_cells_and_measures_need_fewer_columns(ready):
    ready.propose("q1")
    with ready.editing("snapshots/q1/proposal.json") as proposal:
        proposal.update(cells=["north", "south"], measures=[MEASURES[0]])
    unneeded = ("evidence_status", "protocol_id", "scope_total", "scope_supported")
    ready.build("q1", [{key: row[key] for key in row if key not in unneeded} for row in population()])
    assert ready.figures("q1") == {"north": ["100-249"], "south": ["100-249"]}
    ready.approve("q1")
    ready.run("build")
    ready.run("verify")


def test_a_hold_takes_a_metros_id_or_name_in_any_letter_case(released):
    released.release("q2", population(1), "--hold", "NORTH", "--hold", "southport")
    assert released.read("snapshots/q2/proposal.json")["holds"] == ["north", "south"]
    released.propose("q3", "--lift", "Northfield")
    assert released.read("snapshots/q3/proposal.json")["holds"] == ["south"]
