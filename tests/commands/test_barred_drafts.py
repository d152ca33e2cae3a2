"""A draft that the vault has set aside cannot be signed on another branch by approvers who lack the vault."""

import pytest

from tests.simulator import population, write_table


@pytest.fixture
def proposed(released):
    """The draft of q2 is on its own branch, and the checkout is on main."""
    released.git("switch", "--create", "q2")
    released.draft("q2", population(1))
    released.commit()
    released.git("switch", "main")
    return released


def on_main(team, *command):
    team.git("switch", "main")
    team.run(*command)
    team.commit()
    team.git("switch", "q2")


@pytest.mark.parametrize("event", ["exclude", "erase", "map", "discard"])
def test_an_event_on_another_branch_stops_the_approvers(proposed, event):
    mapping = write_table(proposed.home / "map.csv", [{"old_id": "north-person-1", "new_id": "member-1"}])
    request = ("north-person-1", "--case", "DSR-1")
    on_main(proposed, event, *{"map": [mapping], "discard": ["q2", "--unseen"]}.get(event, request))
    approver = proposed.without_vault()
    assert "must be discarded and built again" in approver.sign("q2", "privacy", status=1)
    assert "must be discarded and built again" in approver.run("verify", status=1)

    proposed.git("merge", "--no-edit", "main")
    proposed.run("discard", "q2", "--unseen")
    proposed.build("q2", population(1))
    proposed.commit()
    approver.approve("q2")
    approver.run("build")
    approver.run("verify", "--base", "main")


def approved_while_excluded(proposed, other_clone):
    """Approvers without the vault release q2, and then another clone, which lacks that, excludes one of its people."""
    approver = proposed.without_vault()
    approver.approve("q2")
    approver.run("build")
    proposed.commit()
    other_clone.run("exclude", "north-person-1")
    other_clone.commit()
    return approver


def test_a_release_that_was_signed_but_not_merged_fails_the_pull_request(proposed):
    colleague = proposed.colleague("colleague")
    proposed.git("switch", "q2")
    approver = approved_while_excluded(proposed, colleague)
    proposed.git("fetch", colleague.root, "main:main")
    assert "must be discarded and built again" in approver.run("verify", "--base", "main", status=1)


def test_an_exclusion_of_someone_else_bars_nothing(proposed):
    on_main(proposed, "exclude", "nobody-in-the-draft")
    proposed.without_vault().approve("q2")


def test_a_merged_release_is_not_barred_by_a_clone_that_was_behind(proposed):
    behind = proposed.colleague("behind")
    proposed.git("merge", "q2")
    approver = approved_while_excluded(proposed, behind)
    proposed.git("switch", "--create", "exclusion")
    proposed.git("pull", "--no-rebase", "--no-edit", behind.root, "main")
    approver.run("verify", "--base", "main")
