"""Synthetic registers to time commands on: `python -m benchmarks.registers NAME FOLDER`.

Each is left with its earlier releases approved, the next one proposed as `next`, and that one's export beside it.
"""

import os
import sys
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from publisher import api
from publisher.commands.governance.translate import translate
from publisher.demo.synthetic import World, exports, window
from publisher.documents.vocabulary import ROLES
from publisher.public.chain.signatures import generate_key


class Shape(NamedTuple):
    people: int
    metros: int
    releases: int = 0
    quirk: str = ""


SHAPES = {
    "10k": Shape(10_000, 60),
    "10k-12-releases": Shape(10_000, 60, releases=12),
    "1m": Shape(1_000_000, 400),
    "1m-12-releases": Shape(1_000_000, 400, releases=12),
    "1m-40-releases": Shape(1_000_000, 400, releases=40),
    "1m-12-busy-releases": Shape(1_000_000, 400, releases=12, quirk="busy"),
    "10m-12-releases": Shape(10_000_000, 400, releases=12),
    "1m-10000-metros": Shape(1_000_000, 10_000),
    "3000-redrawn": Shape(150_000, 3_000, releases=1, quirk="redrawn"),
    "12000-redrawn": Shape(600_000, 12_000, releases=1, quirk="redrawn"),
    "1m-one-employer": Shape(1_000_000, 400, quirk="one employer"),
    "1m-lineage-chains": Shape(1_000_000, 400, quirk="chains"),
    "1m-timestamps": Shape(1_000_000, 400, quirk="timestamps"),
    "1m-parquet": Shape(1_000_000, 400, quirk="parquet"),
    "20k-2000-metros": Shape(20_000, 2_000, releases=2),
    "100k-xlsx": Shape(100_000, 400, quirk="xlsx"),
    "10k-map-3-languages": Shape(10_000, 60, releases=1, quirk="map and languages"),
    "1m-map-3-languages": Shape(1_000_000, 400, releases=1, quirk="map and languages"),
}
SETTLED = 1 / 6  # of the demo's churn, so that about 6% of the people differ each quarter


def world_of(shape: Shape) -> World:
    """Sizes fall off as a power of rank, and the population holds steady."""
    metros = {f"metro-{rank:05}": rank**-1.05 for rank in range(1, shape.metros + 1)}
    organizations = {f"org-{rank:06}": (rank + 20) ** -0.6 for rank in range(max(shape.people // 40, 40))}
    if shape.quirk == "one employer":
        organizations["org-000000"] = 4 * sum(organizations.values())
    if shape.quirk == "busy":  # and a tenth of the people have one employer
        organizations["org-000000"] = sum(organizations.values()) / 9
    churn = {"busy": 2 / 3, "redrawn": 0}.get(shape.quirk, SETTLED)
    return World(metros, organizations, {}, joining=0.053, churn=churn)


def metro_list(world: World, with_map: bool) -> pd.DataFrame:
    metros = pd.DataFrame({"metro_id": list(world.metros), "name": map(str.title, world.metros)})
    if with_map:
        random = np.random.default_rng(7)
        metros["latitude"] = random.uniform(36, 60, len(metros)).round(3)
        metros["longitude"] = random.uniform(-9, 30, len(metros)).round(3)
    return metros


def redrawn(rows: pd.DataFrame, world: World, quarter: int) -> pd.DataFrame:
    """Put 50 people in each metro. Every quarter, each metro hands half of its people to the next."""
    place = (rows.index + 25 * quarter) // 50 % len(world.metros)
    counted = {"metro_consent": "true", "record_status": "active", "consent_expires_on": "2099-12-31"}
    return rows.assign(metro_id=np.array(list(world.metros))[place], **counted)


def chained(rows: pd.DataFrame) -> pd.DataFrame:
    """Join the first fifth of the rows into chains of a thousand, by subject and lineage in turn."""
    rows = rows.reset_index(drop=True)
    step = rows.index[: len(rows) // 5].to_series()
    chain = (step // 1000).astype("str") + "-"
    rows.loc[step.index, "subject_id"] = "chain-" + chain + (step % 1000 // 2).astype("str")
    rows.loc[step.index, "lineage_id"] = "chain-" + chain + ((step % 1000 + 1) // 2).astype("str")
    return rows


def with_timestamps(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each row its own time of consent and of update, as a database would."""
    random = np.random.default_rng(7)

    def stamped(column: str) -> pd.Series:
        later = pd.to_timedelta(random.integers(80 * 86_400, size=len(rows)), unit="s")
        return (pd.to_datetime(rows[column]) + later).astype("str")

    return rows.assign(updated_on=stamped("updated_on"), consent_granted_on=stamped("consent_granted_on"))


def write(rows: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        rows.to_excel(path, index=False)
    elif path.suffix == ".parquet":
        rows.to_parquet(path, index=False)
    else:
        plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
        csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), path, plain)


def start_register(world: World, home: Path, with_map: bool = False) -> Path:
    """A new register, with its vault and the approvers' keys beside it."""
    root = home / "register"
    os.environ["PUBLISH_VAULT"] = str(home / "vault")
    home.mkdir(parents=True)
    write(metro_list(world, with_map), home / "metros.csv")
    write(pd.DataFrame({"organization_id": list(world.organizations)}), home / "organizations.csv")
    for role in ROLES:
        generate_key(home / role, f"{role}@example.org")
    keys = [(role, home / f"{role}.pub") for role in ROLES]
    api.init(root, metros=home / "metros.csv", organizations=home / "organizations.csv", approvers=keys)
    return root


def approve(root: Path, name: str) -> None:
    for role in ROLES:
        api.approve(root, name, root.with_name(role))


def dated(rows: pd.DataFrame, day: date) -> pd.DataFrame:
    """An export as it would have been on an earlier day."""
    expires = rows["consent_expires_on"].cat.rename_categories({"2023-11-30": "2011-01-01"})
    return rows.assign(updated_on=day.isoformat(), consent_granted_on="2010-01-01", consent_expires_on=expires)


def make(shape: Shape, home: Path) -> None:
    world = world_of(shape)
    root = start_register(world, home, with_map=shape.quirk == "map and languages")
    if shape.quirk == "map and languages":
        for language in ("de", "fr"):
            translate(root, language)
        api.revise(root)
    approve(root, "registry")
    export = home / f"export.{shape.quirk if shape.quirk in ('xlsx', 'parquet') else 'csv'}"
    for quarter, rows in enumerate(exports(world, shape.people, seed=7)):
        # The last window is always the first quarter of 2024, since a row dated in the future is refused.
        name, (start, end) = (
            f"r{quarter + 1:02}" if quarter < shape.releases else "next",
            window(quarter - shape.releases),
        )
        rows = dated(rows, start)
        if shape.quirk == "redrawn":
            rows = redrawn(rows, world, quarter)
        elif shape.quirk == "chains":
            rows = chained(rows)
        elif shape.quirk == "timestamps":
            rows = with_timestamps(rows)
        write(rows, export)
        api.propose(root, name, start, end, release_date=end + timedelta(days=21))
        if name == "next":
            (home / "subject").write_text(rows["subject_id"].min())
            break
        api.build(root, name, export)
        approve(root, name)
    api.build_site(root)


if __name__ == "__main__":
    make(SHAPES[sys.argv[1]], Path(sys.argv[2]))
