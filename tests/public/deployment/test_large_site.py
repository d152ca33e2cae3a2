"""A large site is rendered by two processes, which changes no byte of it."""

import shutil

from publisher.public.site import register
from tests.simulator import METROS, Team, population


def test_two_processes_write_what_one_does_even_while_the_charts_are_still_being_drawn(tmp_path, monkeypatch):
    # These sort first, so that each process has a chart to draw.
    towns = {f"town-{number}": f"Camp {number}" for number in range(register.CELLS_FOR_TWO_CORES)}
    team = Team.start(tmp_path, metros=towns | METROS)
    monkeypatch.setattr(register, "CELLS_FOR_TWO_CORES", 10**6)
    team.release("q1", population(0))
    team.release("q2", population(1))
    expected = team.files("site")
    assert "site/history/south.svg" in expected

    shutil.rmtree(team.root / "site")
    with team.spawn("build", env={"XDG_CACHE_HOME": str(tmp_path / "empty")}) as process:
        said = process.stdout.read()
    assert not process.returncode, said
    assert team.files("site") == expected
