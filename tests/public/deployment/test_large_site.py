"""A large site is rendered by two processes, from what the user's cache holds. Neither changes a byte."""

import shutil

from publisher.public.site import register
from tests.simulator import METROS, Team, population


def test_two_processes_write_what_one_does_with_an_empty_a_damaged_or_no_cache(tmp_path, monkeypatch):
    towns = {f"town-{number}": f"Town {number}" for number in range(register.CELLS_FOR_TWO_CORES)}
    team = Team.start(tmp_path, metros=towns | METROS)
    monkeypatch.setattr(register, "CELLS_FOR_TWO_CORES", 10**6)
    team.release("q1", population(0))
    team.release("q2", population(1))
    expected, cache = team.files("site"), tmp_path / "cache"
    assert "site/history/south.svg" in expected

    def rebuilt(cache):
        shutil.rmtree(team.root / "site")
        with team.spawn("build", env={"XDG_CACHE_HOME": str(cache)}) as process:
            said = process.stdout.read()
        assert not process.returncode, said
        return team.files("site")

    assert rebuilt(cache) == expected
    compiled = list(cache.glob("publish/templates/*/*"))
    assert compiled
    for file in compiled:
        file.write_bytes(file.read_bytes()[:20])
    assert rebuilt(cache) == expected
    assert rebuilt(tmp_path / "metros.csv") == expected
