"""Whatever the bytes, only `InputError` escapes, and its message repeats nothing from the file."""

import csv
import gzip
import io
import zipfile
from unittest.mock import patch

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from publisher.documents.columns import COLUMNS
from publisher.errors import InputError
from publisher.protected.people.lists import read_mapping, read_metros, read_organizations
from publisher.protected.tables import delimited
from publisher.protected.tables.header import TableSpec
from publisher.protected.tables.table import read_table
from tests.protected.people.exports import CONTENT, EMPTY, census, grid, row, saved, text
from tests.protected.tables.test_forms import parquet, workbook

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

ROWS = [row(f"canary{at}", lineage_id="canary", metro_id="canary", note='a "canary",\n') for at in range(3)]
LISTS = "metro_id,organization_id,old_id,new_id,name,parent_id,test,kind\n"
LISTS += "canary,canary,canary,canary2,Canary,,no,\ncanary2,canary2,canary3,canary4,Canary,canary,yes,lineage\n"
NOISE = st.sampled_from([b'"', b",", b";", b"\n", b"\r", b"\0", b"\xff", b"canary", b"\xef\xbb\xbf", b""]) | st.binary(
    max_size=4
)
EDITS = st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from([0, 0, 1, 1, 9, 10**6]), NOISE), max_size=4)
VALUES = st.text(max_size=12) | st.text("0123456789/-.:, te+", max_size=20) | st.just("canary")


def edited(data, edits):
    for place, removed, added in edits:
        at = place * 7919 % (len(data) + 1)
        data = data[:at] + added + data[at + removed :]
    return data


def assert_contained(folder, read):
    message = ""
    try:
        read()
    except InputError as error:
        message = str(error).replace(str(folder), "")
    assert "canary" not in message.lower()


FILES = [text(grid(ROWS)).encode(encoding) for encoding in ("utf-8", "utf-16")]
FILES += [gzip.compress(FILES[0]), workbook(Data=grid(ROWS)), parquet(pa.Table.from_pylist(ROWS))]


@seeded
@given(data=st.sampled_from(range(len(FILES))), edits=EDITS)
def test_damaged_exports(tmp_path_factory, data, edits):
    folder = tmp_path_factory.getbasetemp()
    assert_contained(folder, lambda: census(folder, edited(FILES[data], edits)).packed)


@seeded
@given(part=st.sampled_from(["sheet2.xml", "workbook.xml", "workbook.xml.rels"]), edits=EDITS)
def test_damaged_parts_of_a_workbook(tmp_path_factory, part, edits):
    folder, out = tmp_path_factory.getbasetemp(), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(FILES[3])) as whole, zipfile.ZipFile(out, "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, edited(whole.read(name), edits if name.endswith(part) else []))
    assert_contained(folder, lambda: census(folder, out.getvalue()))


@seeded
@given(changes=st.dictionaries(st.sampled_from(COLUMNS), VALUES, max_size=4))
def test_odd_values(tmp_path_factory, changes):
    folder = tmp_path_factory.getbasetemp()
    assert_contained(folder, lambda: census(folder, [ROWS[0] | changes, *ROWS[1:]]).packed)


@seeded
@given(edits=EDITS)
def test_damaged_lists(tmp_path_factory, edits):
    folder = tmp_path_factory.getbasetemp()
    path = saved(folder, edited(LISTS.encode(), edits))
    assert_contained(folder, lambda: read_metros(path, CONTENT.columns))
    assert_contained(folder, lambda: read_organizations(path, CONTENT.columns))
    assert_contained(folder, lambda: read_mapping(path, CONTENT.columns, EMPTY))


@seeded
@given(
    rows=st.lists(st.lists(st.text('ab",;\r\n é', max_size=5), min_size=2, max_size=2) | st.just([]), max_size=15),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    block=st.integers(8, 60),
)
def test_rows_come_back_as_written_and_numbered_wherever_blocks_end(tmp_path_factory, rows, ending, block):
    data = text([["x", "y"], *rows], lineterminator=ending, quoting=csv.QUOTE_ALL)
    layout = TableSpec({"x": "x", "y": "y"}, required="x")
    with patch.object(delimited, "BLOCK_BYTES", block):
        table = read_table(saved(tmp_path_factory.getbasetemp(), data), layout)
    table.problems.raise_any()
    found = zip(table.rows.tolist(), table.column("x").each_row(), table.column("y").each_row(), strict=True)
    expected = [(at, *map(str.strip, cells)) for at, cells in enumerate(rows, 2) if "".join(cells).strip()]
    assert list(found) == expected
