"""One export, protected by a peer: `peer.py tau|acro EXPORT`. It runs in an environment that has peers.txt.

The table is metro by evidence status, with totals, under the default floors. The export is read and reduced in
pyarrow, so that neither peer is charged for a slow reader.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyarrow import compute, csv

DIMENSIONS = ["metro", "evidence"]


def one_row_a_person(export: str) -> pa.Table:
    needed = ["lineage_id", "organization_id", "metro_id", "metro_consent"]
    needed += ["consent_expires_on", "record_status", "evidence_status"]
    types = {name: pa.string() for name in needed}
    rows = csv.read_csv(export, convert_options=csv.ConvertOptions(include_columns=needed, column_types=types))
    field = compute.field
    rows = rows.filter((field("record_status") == "active") & (field("consent_expires_on") >= "2024-04-21"))
    merged = rows.filter(field("lineage_id") != "").group_by(needed).aggregate([])  # a person's accounts agree
    rows = pa.concat_tables([rows.filter(field("lineage_id") == ""), merged])
    placed = compute.and_(compute.equal(rows["metro_consent"], "true"), compute.not_equal(rows["metro_id"], ""))
    organization = rows["organization_id"].combine_chunks().dictionary_encode().indices
    return pa.table(
        {
            "metro": compute.if_else(placed, rows["metro_id"], "nowhere"),
            "evidence": rows["evidence_status"],
            "organization": compute.add(organization, 1),
        }
    )


def with_tau_argus(people: pa.Table) -> int:
    """Primary and secondary suppression. Organizations are holdings, which it needs sorted."""
    import pytauargus

    ordered = people.sort_by("organization").to_pandas()
    microdata = {name: ordered[name].tolist() for name in ordered} | {"person": [1] * len(ordered)}
    floors = ["FREQ(30,10)", "FREQ(5,10)", "NK(0,0)", "NK(0,0)", "NK(1,20)"]
    result = pytauargus.protect(
        microdata, DIMENSIONS, "person", "|".join(floors), "OPT(1,3)", holding_var="organization", workdir="."
    )
    return int(result.tables[0].dataframe()["status"].isin({"U", "M"}).sum())


def with_acro(people: pa.Table) -> int:
    """Flags only. Each organization's head count in a cell is one contribution."""
    import acro
    import yaml

    defaults = Path(acro.__file__).with_name("default.yaml")  # it looks for settings nowhere else
    settings = yaml.safe_load(defaults.read_text())
    settings.update(safe_threshold=5, safe_nk_n=1, safe_nk_k=0.2 + 1e-8, safe_pratio_p=0.0)
    defaults.with_name("floors.yaml").write_text(yaml.safe_dump(settings))
    heads = people.group_by([*DIMENSIONS, "organization"]).aggregate([([], "count_all")]).to_pandas()
    session = acro.ACRO("floors")
    totals = session.crosstab(heads["metro"], heads["evidence"], heads["count_all"], aggfunc="sum", margins=True)
    flagged = session.results.get_index(0).outcome.reindex_like(totals).ne("ok")
    return int((flagged | totals.lt(30)).to_numpy().sum())


if __name__ == "__main__":
    table = one_row_a_person(sys.argv[2])
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print({"tau": with_tau_argus, "acro": with_acro}[sys.argv[1]](table), "cells hidden")
