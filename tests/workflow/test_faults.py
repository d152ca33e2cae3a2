"""A full disk or a hard stop at each write, real kills, and commands run twice at once."""

import errno
import functools
import itertools
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from publisher.trust.signatures import signer
from tests.simulator import Team, population, write_table

pytestmark = [pytest.mark.usefixtures("quick_backups"), pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
WRITES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link", "os.chmod", "commit"}
STOPPED, UNTOUCHED = 70, 71


@pytest.fixture(autouse=True)
def _check_each_signature_once(monkeypatch):
    remembered = functools.cache(signer)
    for module in ("approval", "admission"):
        monkeypatch.setattr(f"publisher.trust.{module}.signer", remembered)


class Audited(sqlite3.Connection):
    def commit(self):
        sys.audit("commit", "")
        super().commit()


def interrupted(team, arguments, point, fault):
    """Run a command in a forked child that meets the fault at that write. Returns whether it got so far."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (STOPPED, UNTOUCHED)
        return status == STOPPED
    written, status = 0, 1

    def hook(event, details):
        nonlocal written
        if event not in WRITES and not (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            return
        path = str(details[0])
        # Filling or emptying a staged folder is one step, however many files it has.
        if event != "commit" and (not path.startswith(str(team.home)) or "/" in path.partition(".publish/")[2]):
            return
        if event == "os.mkdir" and os.path.lexists(path):
            return
        written += 1
        if written == point:
            if fault == "hard stop":
                os._exit(STOPPED)
            raise OSError(errno.ENOSPC, "full")

    try:
        sqlite3.connect = functools.partial(sqlite3.connect, factory=Audited)
        sys.addaudithook(hook)
        assert "unexpected" not in team.run(*arguments, status=None)
        status = STOPPED if written >= point else UNTOUCHED
    finally:
        os._exit(status)


def state(team):
    """The register and the vault as the next command finds them, less times and events that change nothing."""
    team.run("status", status=None)
    if not (team.vault / "vault.sqlite").exists():
        return team.files(), None
    with closing(sqlite3.connect(team.vault / "vault.sqlite")) as database:
        rows = [line for line in database.iterdump() if not line.startswith('INSERT INTO "log"')]
        return team.files(), rows + database.execute("SELECT stamp FROM log WHERE stamp NOT NULL").fetchall()


def second_signature(team):
    team.sign("q2", "privacy")
    return ["approve", "q2", "--key", team.key("publication")]


def site(team):
    team.approve("q2")
    return ["build"]


def mapping(team):
    return ["map", write_table(team.home / "map.csv", [{"old_id": "north-person-1", "new_id": "renamed"}])]


def restore(team):
    team.run("backup", team.home / "vault.age")
    shutil.rmtree(team.vault)
    return ["restore", team.home / "vault.age"]


def accept_loss(team):
    (team.root / ".publish-stamp").write_text("0" * 64)
    return ["recover", "--accept-loss"]


def draft(team):
    team.propose("q1")
    return ["build", "q1", "--records", team.export(population())]


def recover(team):
    old = (team.vault / "vault.sqlite").read_bytes()
    team.release("q1", population())
    (team.vault / "vault.sqlite").write_bytes(old)
    return ["recover", "q1", "--records", team.export(population())]


COMMANDS = {
    "propose": ("ready", lambda team: ["propose", "q1", "--from", "2024-01-01", "--to", "2024-03-31"]),
    "build a draft": ("ready", draft),
    "approve": ("drafted", second_signature),
    "build the site": ("drafted", site),
    "revise": ("ready", lambda team: ["approver", "retire", "spare@example.org"]),
    "withdraw": ("released", lambda team: ["withdraw", "q1", "--reason", "data_error_v1"]),
    "discard": ("drafted", lambda team: ["discard", "q2", "--seen"]),
    "exclude": ("drafted", lambda team: ["exclude", "north-person-1"]),
    "map": ("drafted", mapping),
    "restore": ("ready", restore),
    "recover": ("ready", recover),
    "accept a loss": ("ready", accept_loss),
}


def each_interruption(team, arguments):
    shutil.rmtree(team.root / ".git")  # not worth copying
    for point, fault in ((point, fault) for point in itertools.count(1) for fault in ("hard stop", "full disk")):
        trial = team.copy(team.home.with_name("trial"))
        if not interrupted(trial, arguments, point, fault):
            assert point > 1
            return
        yield trial
        shutil.rmtree(trial.home)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_fault_at_any_write_leaves_before_or_after_and_a_repeat_finishes(request, tmp_path, command):
    stage, prepare = COMMANDS[command]
    team = request.getfixturevalue(stage)
    arguments, done = prepare(team), team.copy(tmp_path / "done")
    done.run(*arguments)
    before, after = state(team), state(done)
    assert before != after
    repeated = [before, after]
    for trial in each_interruption(team, arguments):
        register, vault = found = state(trial)
        assert not (trial.root / ".publish").exists()
        assert register in (before[0], after[0])
        assert vault in (before[1], after[1])
        if found not in repeated:  # from `before`, a repeat is the run that gave `after`
            repeated.append(found)
            trial.run(*arguments)
            assert state(trial) == after


@pytest.mark.parametrize("command", ["init", "rotate-key", "backup"])
def test_a_command_that_makes_random_bytes_finishes_after_a_fault(ready, tmp_path, command):
    team = Team.start(tmp_path / "blank", approvers=False) if command == "init" else ready
    arguments = {"init": team.init_arguments(), "backup": ["backup", "../vault.age"]}.get(command, [command])
    before = team.files()
    for trial in each_interruption(team, arguments):
        if state(trial)[0] == before and not (trial.home / "vault.age").exists():
            trial.run(*arguments)
        trial.run("verify")
        assert f"Vault: {trial.vault}\n" in trial.run("status")
        assert [path.name for path in trial.vault.iterdir()] == ["vault.sqlite"]


def test_a_real_kill_in_the_middle_of_writing(drafted, tmp_path):
    drafted.approve("q2")
    done = drafted.copy(tmp_path / "done")
    done.run("build")
    for delay in (0, 0.003, 0.01):
        trial = drafted.copy(tmp_path / str(delay))
        with trial.spawn("build") as process:
            while process.poll() is None and not (trial.root / ".publish").exists():
                time.sleep(0.0005)
            time.sleep(delay)
            process.kill()
        trial.run("verify")
        assert trial.files() in (drafted.files(), done.files())
        trial.run("build")
        assert trial.files() == done.files()


def test_commands_started_at_once_take_turns(drafted):
    commands = [["approve", "q2", "--key", drafted.key(key)] for key in ("privacy", "publication")]
    processes = [drafted.spawn(*one) for one in (*commands, ["build"], ["build"])]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 4, outputs
    assert "3 approved in the chain" in drafted.run("verify")
