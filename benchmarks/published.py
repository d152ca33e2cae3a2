"""How much of what passes the floors is published, release by release: `python -m benchmarks.published`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.registers import SETTLED, Shape, approve, dated, start_register, world_of, write
from publisher import api
from publisher.confirmation import meets_floors
from publisher.demo.synthetic import exports, window
from publisher.documents.candidate import Candidate
from publisher.documents.policy import Policy
from publisher.documents.release import Proposal
from publisher.protected.vault.access import commit, vault_of
from publisher.public.chain.register import open_register
from publisher.staging.banding import banded
from publisher.staging.candidate import new_candidate, take_in
from publisher.staging.draft import retain_draft

SHAPE = Shape(10_000, 60, releases=28)
SEEDS = (1, 2, 3)
CHURNS = {"about 25%": 4 * SETTLED, "about 12%": 2 * SETTLED, "about 6%": SETTLED}
PERIODS = {"First release": slice(1), "Releases 1 to 8": slice(8), "Releases 9 to 28": slice(8, None)}


def decide(root: Path, proposal: Proposal, export: Path) -> Counter[str]:
    """A build without its pages, which take most of the time and change no decision."""
    with open_register(root) as register, vault_of(register) as vault:
        history, content = register.history, register.history.content
        census, retained, _ = take_in(history, vault, proposal, export)
        candidate = new_candidate(history, vault, proposal, census, retained)
        retain_draft(history, vault, proposal, census, candidate, banded(candidate, proposal, content, vault.secret))
        commit(register, vault, {})
    return bases(candidate, content.policy)


def bases(candidate: Candidate, policy: Policy) -> Counter[str]:
    """Of the figures that pass rule F."""
    return Counter(
        figure.basis
        for cell in candidate.cells
        for figure in cell.measures
        if all(meets_floors(policy, one.measure_id, one.sides) for one in (cell.count, figure))
    )


def history(churn: float, seed: int) -> Iterator[Counter[str]]:
    world = replace(world_of(SHAPE), churn=churn)
    with TemporaryDirectory() as folder:
        root, export = start_register(world, Path(folder, "home")), Path(folder, "export.csv")
        approve(root, "registry")
        for quarter, rows in enumerate(islice(exports(world, SHAPE.people, seed), SHAPE.releases)):
            start, end = window(quarter - SHAPE.releases)
            write(dated(rows, start), export)
            yield decide(root, api.propose(root, f"r{quarter + 1}", start, end, release_date=end), export)


def published(releases: list[Counter[str]]) -> int:
    total = sum(releases, Counter())
    return round(100 * (1 - total["hidden"] / total.total()))


if __name__ == "__main__":
    print("| People who differ each quarter |", " | ".join(PERIODS), "|")
    print("|---" * (len(PERIODS) + 1) + "|")
    for name, churn in CHURNS.items():
        histories = [list(history(churn, seed)) for seed in SEEDS]
        shares = [[published(releases[period]) for releases in histories] for period in PERIODS.values()]
        print(f"| {name} |", " | ".join(f"{min(one)}% to {max(one)}%" for one in shares), "|", flush=True)
