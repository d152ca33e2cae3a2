"""`publish demo`: a year in the life of a synthetic register, as the commands that a team would type."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from publisher.documents.vocabulary import ROLES
from publisher.errors import InputError
from publisher.trust.signatures import generate_key
from publisher.workflow.synthetic import World, exports, window

Run = Callable[..., str]  # runs `publish` in the register with these arguments, and returns what it printed

_PEOPLE, _QUARTERS, _SEED = 7000, 4, 1
_METROS = {
    "Alderhaven": 24,
    "Brackenford": 9,
    "Calder Sound": 3,
    "Dunmarrow": 0.2,
    "Eastmere": 14,
    "Fallowick": 1,
    "Glenharrow": 6,
    "Kestrel Bay": 11,
    "Lindenthal": 4,
    "Marlstone": 3,
    "Port Ellery": 16,
    "Saint-Aurèle": 7,
    "Thornmouth": 1.5,
    "Westerholt": 0.3,
}
_EMPLOYERS = [
    f"{first} {trade}"
    for first in ("Amberline", "Corvane", "Dellacourt", "Ferrowick", "Halcyra", "Marrowgate", "Quillon", "Tessary")
    for trade in ("Analytics", "Foods", "Freight", "Health", "Robotics")
]
_COMPANY_TOWN, _HELD = "marlstone", "lindenthal"


def demo(root: Path, run: Run) -> Path:
    """Returns the folder that has the throwaway keys and exports."""
    if root.exists() and any(root.iterdir()):
        raise InputError(f"{root} is not empty. Give a new folder.")
    root.mkdir(parents=True, exist_ok=True)
    private = Path(mkdtemp(prefix="publish-demo-"))
    world = _write_lists(private)
    for role in ROLES:
        generate_key(private / role, f"Demo {role} approver")

    def approve(name: str) -> None:
        for role in ROLES:
            run("approve", name, "--key", str(private / role))

    lists = ("--metros", str(private / "metros.csv"), "--organizations", str(private / "organizations.csv"))
    run("init", ".", *lists, *(word for role in ROLES for word in ("--approver", f"{role}={private / role}.pub")))
    approve("registry")
    for quarter, export in zip(range(_QUARTERS), exports(world, _PEOPLE, _SEED), strict=False):
        (start, end), name = window(quarter), f"2024-q{quarter + 1}"
        export.to_csv(records := private / f"{name}.csv", index=False)
        dates = ("--from", str(start), "--to", str(end), "--release-date", str(end + timedelta(days=21)))
        run("propose", name, *dates, *(("--hold", _HELD) if quarter == _QUARTERS - 1 else ()))
        run("build", name, "--records", str(records))
        approve(name)
    run("build")
    run("verify")
    return private


def _write_lists(private: Path) -> World:
    metros = {name.lower().replace(" ", "-").replace("è", "e"): name for name in _METROS}
    organizations = {f"org-{number:03}": name for number, name in enumerate(_EMPLOYERS, 1)}
    for name, key, listed in (("metros", "metro_id", metros), ("organizations", "organization_id", organizations)):
        pd.DataFrame(listed.items(), columns=[key, "name"]).to_csv(private / f"{name}.csv", index=False)
    return World(
        metros={metro_id: _METROS[name] for metro_id, name in metros.items()},
        organizations=dict.fromkeys(organizations, 1),
        company_towns={_COMPANY_TOWN: ("org-001",)},
    )
