"""What a build prints may go to a public log, so it must not change for a few people or for one employer."""

import os
import pty
import re
from contextlib import suppress

import pytest

from publisher import api
from tests.simulator import people, population


def dry_run(team, rows):
    return team.build("q1", rows, "--dry-run")


@pytest.fixture
def proposed(ready):
    ready.propose("q1")
    return ready


def test_it_gives_rough_parts_and_never_a_count_of_people(proposed):
    rows = population() + people(37, "north", 500, record_status="withdrawn") + people(33, "elsewhere")
    summary = dry_run(proposed, rows)
    assert "withdrawn: 5% to 10%" in summary
    assert "Undeclared metros" in summary
    assert not {"37", "33", "160", "484", "517", "554", "elsewhere"} & set(re.findall(r"\w+", summary))


@pytest.mark.parametrize(
    "others",
    [
        people(1, "north", 500, record_status="disputed"),
        people(29, "north", 500, consent_grant=""),
        people(60, "north", 500, record_status="quarantined", organization_id="org-1"),
        people(3, "elsewhere"),
        people(1, "north", 500, protocol_id="corroboration_v2", evidence_status="current"),
        people(1, "north", 500, updated_on="2024-04-10"),
    ],
    ids=["disputed", "no consent", "one employer", "undeclared", "other protocol", "later row"],
)
def test_a_group_that_does_not_pass_changes_nothing_in_it(proposed, others):
    summary = dry_run(proposed, population(1))
    assert "Left out: none or few." in summary
    assert dry_run(proposed, population(1) + others) == summary


def test_another_protocol_is_called_out(proposed):
    assert "Other protocols" in dry_run(proposed, people(160, "north", protocol_id="corroboration_v2"))


def test_a_sharp_fall_is_called_out_and_attested(released):
    assert "The population fell sharply" in released.draft("q2", population()[160:])
    assert released.read("snapshots/q2/attestation.json")["turnout"]["sharp_fall"]


def test_a_build_with_nothing_published_does_not_lead_to_approval(proposed):
    summary = proposed.build("q1", people(20, "north"))
    assert "not worth approving" in summary
    assert "publish approve" not in summary


def at_terminal(team, *arguments):
    """What a command that succeeds draws on the screen."""
    screen, terminal = pty.openpty()
    with team.spawn(*arguments, stderr=terminal, env={"TERM": "xterm", "PYTHONUTF8": "1"}) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # which is how a terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
        said = run.stdout.read()
    os.close(screen)
    assert not run.returncode, said
    return shown.decode()


def test_a_terminal_gets_a_progress_bar(proposed):
    shown = at_terminal(proposed, "build", "q1", "--records", proposed.export(population()))
    assert re.search("Rendering the pages.*━", shown)


def test_a_backup_and_its_restoring_have_a_progress_bar_too(ready):
    assert re.search("Encrypting the vault.*100%", at_terminal(ready, "backup", ready.home / "backup"))
    assert re.search("Restoring the vault.*100%", at_terminal(ready.without_vault(), "restore", ready.home / "backup"))


def test_the_api_gives_a_releases_figures_as_a_dataframe(released):
    table = api.figures(released.root, "q1").set_index(["name", "measure_id"])
    counts = table.xs("consented_participant_count_band", level="measure_id")
    assert counts.loc["Northfield", ["band", "lower", "upper"]].tolist() == ["100-249", 100, 249]
    assert counts.loc["Tinyton", "reason"] == "small_cell"
    assert table["lower"].isna().equals(table["status"] == "suppressed")

    released.run("withdraw", "q1", "--reason", "data_error_v1")
    released.approve("q1.withdrawal")
    with pytest.raises(api.InputError, match="withdrawn"):
        api.figures(released.root, "q1")


def test_discarding_as_seen_states_its_cost_first(drafted):
    said = drafted.run("discard", "q2", "--seen")
    assert said.index("its 15 published figures can only repeat their bands") < said.index("Discarded q2")


def test_a_correction_for_one_person_does_not_show_why_they_left(ready):
    def with_withdrawn(count):
        return population()[count:] + [row | {"record_status": "withdrawn"} for row in population()[:count]]

    ready.release("q1", with_withdrawn(29))
    assert "withdrawn" not in ready.draft("q1b", with_withdrawn(30), "--supersedes", "q1")
    assert ready.read("snapshots/q1b/attestation.json")["turnout"]["left_out"] == {}
    ready.approve("q1b")
    assert "withdrawn: 5% to 10%" in ready.draft("q2", with_withdrawn(44))
