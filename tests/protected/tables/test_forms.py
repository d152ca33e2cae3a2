"""A file as people save it gives the same people as the clean file, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import lzma
import re
import subprocess
import sys
import uuid
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from publisher.errors import InputError
from publisher.protected.people.census import take_census
from publisher.protected.tables import delimited
from tests.protected.people.exports import (
    CONTENT,
    EMPTY,
    ORGANIZATIONS,
    PROPOSAL,
    census,
    grid,
    left_out,
    refusal,
    row,
    saved,
    text,
)

ROWS = [
    row("00123", metro_id="São Paulo", note='said "hi",\nthen; left'),
    row("josé", lineage_id="77", consent_expires_on="2024-12-31", evidence_status="refresh_required", note=""),
    row("b", lineage_id="77", updated_on="2023-12-31", note=""),
    row("c", consent_expires_on="2024-04-14", note=""),
    row("123", metro_consent="false", note="last"),
]
GRID = grid(ROWS)
HEADER, *BODY = GRID
CLEAN = text(GRID)
TITLED = [["Export of subject_id"], [], ["Printed", "today"], HEADER, [], *BODY]


def typed(name, value):
    if value and name.endswith("_on"):
        return date.fromisoformat(value)
    if value and name.startswith(("scope", "lineage")):
        return int(value)
    return value == "true" if name == "metro_consent" else value or None


TYPED = [{name: typed(name, value) for name, value in each.items()} for each in ROWS]


def workbook(corner=(0, 0), **sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for each in [[]] * corner[0] + cells:
            sheet.append([None] * corner[1] + each)
    book.save(out)
    return out.getvalue()


def parquet(table, **options):
    out = io.BytesIO()
    pq.write_table(table, out, row_group_size=2, **options)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


FORMS = {
    "semicolons": text(GRID, delimiter=";"),
    "tabs": text(GRID, delimiter="\t"),
    "crlf": text(GRID, lineterminator="\r\n"),
    "cr": text(GRID, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no final line break": CLEAN.rstrip(),
    "utf-8 with a mark": text(GRID, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf-16": text(GRID, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "sep line": "sep=|\r\n" + text(GRID, delimiter="|"),
    "title rows": text(TITLED, delimiter=";"),
    "empty rows": text([HEADER, [], BODY[0], [""] * len(HEADER), ["  "], *BODY[1:], ["", ""], []]),
    "delimiter after each row": text([HEADER, *([*each, ""] for each in BODY)]),
    "delimiter after the header": text([[*HEADER, ""], *BODY]),
    "columns reversed": text(each[::-1] for each in GRID),
    "titles and capitals": text([cell.replace("_", " ").upper() + " " for cell in each] for each in GRID),
    "yes and no": CLEAN.replace("true", "Yes").replace("false", "NO"),
    "1 and 0": CLEAN.replace("true", "1").replace("false", "0"),
    "NULL for blank": text([cell or "NULL" for cell in each] for each in GRID),
    "whole numbers with a point": CLEAN.replace(",5,3,", ",5.0,3.00,"),
    "a quote inside an unquoted value": CLEAN.replace("last", '5" disk'),
    "gzip": gzip.compress(CLEAN.encode("cp1252")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip from macOS": zipped({"out/": "", "out/members.csv": CLEAN, "__MACOSX/out/._members.csv": "\0"}),
    "zipped workbook": zipped({"members.xlsx": workbook(Data=GRID)}),
    "bars": text(GRID, delimiter="|"),
    "a rule below the header": text([HEADER, ["-----"] * len(HEADER), *BODY]),
    "as psql prints it": text([HEADER, ["----+----"], *BODY, ["(5 rows)"]], delimiter="|"),
    "two files joined": text([HEADER, *BODY[:2], HEADER, *BODY[2:]]),
    "parquet with delta encoding": parquet(
        pa.Table.from_pylist(ROWS), use_dictionary=False, column_encoding="DELTA_LENGTH_BYTE_ARRAY"
    ),
    "xlsx of text": workbook(Data=TITLED),
    "xlsx of typed cells": workbook((2, 1), Notes=[["See the next sheet"]], Data=grid(TYPED)),
    "parquet of text": parquet(pa.Table.from_pylist(ROWS)),
    "parquet of typed values": parquet(pa.Table.from_pylist(TYPED)),
    "parquet from pandas": pd.DataFrame(TYPED)
    .astype({"updated_on": "datetime64[s]", "metro_id": "category"})
    .to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_people_of_the_clean_file(tmp_path, form):
    clean, taken = census(tmp_path, CLEAN), census(tmp_path, FORMS[form])
    assert (len(clean.people), left_out(clean), clean.undeclared.subjects) == (3, {"consent expired": 1}, 0)
    assert (taken.fingerprint, taken.packed, left_out(taken)) == (clean.fingerprint, clean.packed, left_out(clean))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_blocks_change_nothing_even_where_the_first_accent_comes_late(tmp_path, monkeypatch, encoding):
    rows = [row(f"p{at}", note='one\r\n"two"\r\n' * (at % 3)) for at in range(60)] + ROWS
    expected = census(tmp_path, rows).packed
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 700)
    assert census(tmp_path, text(grid(rows), lineterminator="\r\n").encode(encoding)).packed == expected
    rows[50]["record_status"] = "gone"
    assert "row 52:" in refusal(tmp_path, text(grid(rows), lineterminator="\r\n").encode(encoding))


@pytest.mark.parametrize(
    ("last_day", "day_before", "order"),
    [
        ("2024-04-29T00:00:00Z", "2024-04-28T23:59:59.999-05:00", None),
        ("2024-04-29 08:30", "2024-04-28 08:30:00 UTC", None),
        ("2024/4/29", "2024.04.28", None),
        ("20240429", "20240428T235959Z", None),
        ("29/04/2024", "28.4.2024", None),
        ("4/29/2024 1:05 PM", "4/28/2024, 12:00:00\u202fAM", None),
        ("29-Apr-24", "Sunday, April 28, 2024", None),
        ("29apr2024", "28APR2024:23:00:00", None),
        ("infinity", "28-APR-24 11.59.00.000000 PM", None),
        ("NaT", "Sun Apr 28 2024 23:00:00 GMT+0200 (Central Europe)", None),
        ("2024-04-29T01:00+02:00[Europe/Paris]", "2024-04-28T23:00-04:00[America/New_York]", None),
        ("45411", "45410.75", None),
        ("01/05/2024", "05/01/2024", "dmy"),
        ("5/1/24", "1/5/24", "mdy"),
    ],
)
def test_dates_are_read_as_they_are_written(tmp_path, last_day, day_before, order):
    rows = [row("a", consent_expires_on=last_day), row("b", consent_expires_on=day_before, scope_supported="1")]
    assert census(tmp_path, rows, date_order=order).people.supported.tolist() == [3]


@pytest.mark.parametrize(
    ("written", "order", "cause"),
    [
        (["03/04/2024", "05/06/2024"], None, "set date_order"),
        (["24-01-15"], None, "set date_order"),
        (["13/04/2024"], "mdy", "the other way round"),
        (["31-Dec-99"], None, "either century"),
        *(
            ([bad], None, "not a date")
            for bad in ["2024-02-30", "2024-01-1", "2024", "never", "N/A", "t10:00", "0", "23500"]
        ),
        *(([f"2024-02-12 23:00 {zone}"], None, "not a date") for zone in ["JST", "(JST)", "(Eastern Standard Time)"]),
    ],
)
def test_a_doubtful_date_is_never_guessed(tmp_path, written, order, cause):
    message = refusal(
        tmp_path, [row(f"p{at}", consent_expires_on=day) for at, day in enumerate(written)], date_order=order
    )
    assert message.startswith("column consent_expires_on, row")
    assert cause in message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no header row"),
        (text(BODY), "no header row"),
        (text([HEADER]), "has no rows"),
        (text([*each, each[8]] for each in GRID), "columns 9 and 16 are both named record_status"),
        (CLEAN[:-40], "the last row has not as many fields as the header, so the file may be cut off"),
        (CLEAN[: CLEAN.index("then")], "row 2: a quote is not closed"),
        (text([HEADER, BODY[1], [*BODY[2], "more"], BODY[3][:5], BODY[4]]), "rows 3, 4: not as many fields"),
        (text([HEADER, [*BODY[1], ""], [*BODY[2], "more"], [*BODY[3], ""]]), "row 3: not as many fields"),
        (text([HEADER, *BODY[1:]]).replace(",\n", ',"stray\n', 2), "row 2: a quote is not closed"),
        (CLEAN.encode("utf-16")[:-1], "save it as UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "cannot be unpacked"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "an archive of one file"),
        (zipped({"a.csv": CLEAN})[:-30], "cannot be unpacked"),
        (FORMS["parquet of text"][:-9], "damaged Parquet"),
        (FORMS["xlsx of text"][:-99], "is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as plain xlsx"),
        (text(grid([row("1.23E+15")])), "column subject_id, row 2: a spreadsheet rounded"),
        (workbook(Data=grid([row(1234567890123456789)])), "column subject_id, row 2: a spreadsheet rounded"),
        (parquet(pa.Table.from_pylist([row(1.2345678e17)])), "column subject_id, row 2: a spreadsheet rounded"),
        (parquet(pa.Table.from_pylist([row(["a"])])), "column subject_id is nested"),
        (workbook(Q1=GRID, Q2=GRID), "name one with sheet in"),
        (workbook(First=GRID, Rest=BODY), "name one with sheet in"),
        (workbook((1, 2), Data=grid([row("a", consent_expires_on="#N/A")])), "consent_expires_on, row 3: a formula"),
        (workbook(Data=grid([row("a", consent_expires_on="=A1+1")])), "consent_expires_on, row 2: a formula"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_an_ambiguous_or_broken_file_is_refused_with_its_cause(tmp_path, data, cause):
    assert cause in refusal(tmp_path, data)


def test_one_column_settles_the_order_of_day_and_month_for_the_whole_file(tmp_path):
    rows = [row("a", consent_granted_on="21/06/2023", consent_expires_on="01/05/2024")]
    assert len(census(tmp_path, rows).people) == 1
    assert left_out(census(tmp_path, [rows[0] | {"consent_granted_on": "06/21/2023"}])) == {"consent expired": 1}
    assert "both orders" in refusal(tmp_path, [*rows, row("b", updated_on="01/15/2024")])


FOOTERS = [
    [["(5 rows)"]],
    [["(5 Zeilen)"]],
    [[], ["(5 rows affected)"], [], ["Completion time: 2024-04-02T10:00"]],
    [[], [], ["Active members"], ["Copyright (c) 2024 Example", " Inc."], ["Generated By: Ann 4/2/2024"], ["Acme"]],
    [[""] * 15, ["Report of members", *[""] * 14]],
    [["Total", *[""] * 10, "25", "15", "", ""]],
    [[*[""] * 11, "25", "15", "", "Sum"]],
]


@pytest.mark.parametrize("footer", FOOTERS, ids=range(len(FOOTERS)))
@pytest.mark.parametrize("form", [text, lambda cells: workbook(Data=cells)], ids=["csv", "xlsx"])
def test_a_footer_is_passed_over_with_a_note(tmp_path, footer, form):
    clean, taken = census(tmp_path, CLEAN), census(tmp_path, form(GRID + footer))
    assert (taken.packed, clean.notes) == (clean.packed, [])
    assert taken.notes == [f"{tmp_path / 'export'}: a footer below the last row was passed over."]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_file_cut_anywhere_in_a_row_is_not_taken_to_have_a_footer(tmp_path, between):
    data = text(grid([row("Ann Lee"), row("Bo Lund"), row("Cy Roe")]), lineterminator=between).rstrip()
    for end in range(data.index("Cy Roe") + 1, len(data), 3):
        assert refusal(tmp_path, data[:end])


def test_a_withdrawal_added_by_hand_below_a_note_is_no_footer(tmp_path):
    added = [{"subject_id": "123", "record_status": "withdrawn"}.get(name, "") for name in HEADER]
    assert left_out(census(tmp_path, text([*GRID, [], added])))["withdrawn"] == 1
    assert "as many fields" in refusal(tmp_path, text([*GRID, [], ["Added by hand"], added]))


def test_a_footer_does_not_excuse_a_short_row_above_it(tmp_path):
    assert "cut off" in refusal(tmp_path, text([*GRID, BODY[1][:6], [], ["Generated on Monday"]]))


def with_expiry(values, **options):
    table = pa.Table.from_pylist([row("a")])
    return parquet(
        table.set_column(table.column_names.index("consent_expires_on"), "consent_expires_on", values), **options
    )


def test_sparks_timestamps_do_not_wrap_around(tmp_path):
    never = pa.array([datetime(9999, 12, 31)], pa.timestamp("us"))
    data = with_expiry(never, use_deprecated_int96_timestamps=True, store_schema=False)
    assert len(census(tmp_path, data).people) == len(census(tmp_path, data, time_zone="Asia/Tokyo").people) == 1


def test_parquet_uuids_and_decimals_read_as_their_text(tmp_path):
    name = uuid.UUID(int=2**100 + 7)
    typed = pa.Table.from_pylist([row(name.bytes, scope_total=Decimal(5), scope_supported=Decimal("0E-10"))])
    typed = typed.set_column(0, "subject_id", pa.array([name.bytes], pa.uuid()))
    expected = census(tmp_path, [row(str(name), scope_supported="0")]).fingerprint
    assert census(tmp_path, parquet(typed)).fingerprint == expected


def with_cell(cell, calculated=True, prefix=""):
    """A workbook whose one expiry is this XML."""
    with zipfile.ZipFile(io.BytesIO(workbook(Data=grid([row("a", consent_expires_on=1)])))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = re.sub(r'<c r="H2".*?</c>', cell, parts["xl/worksheets/sheet2.xml"])
    if prefix:
        sheet = re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}:", sheet).replace("xmlns=", f"xmlns:{prefix}=")
    if calculated:
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('fullCalcOnLoad="1"', "")
    return zipped(parts | {"xl/worksheets/sheet2.xml": sheet})


@pytest.mark.parametrize("prefix", ["", "x"])
@pytest.mark.parametrize(
    ("cell", "calculated"),
    [
        ('<c r="H2"><f t="shared" si="0"/></c>', True),
        ('<c r="H2"><f>G2+1</f>\n<v/></c>', True),
        ('<c r="H2" t="str"><f>G2</f></c>', True),
        ('<c r="H2" t="str"><f>G2</f><v></v></c>', False),
        ('<c r="H2"><f>G2</f><v>0</v></c>', False),
        ('<c t="e"><v>#N/A</v></c>', True),
        ("<c t = 'e'><v>#N/A</v></c>", True),
    ],
)
def test_a_cell_without_a_result_never_reads_as_no_expiry(tmp_path, cell, calculated, prefix):
    assert "consent_expires_on, row 2: a formula" in refusal(tmp_path, with_cell(cell, calculated, prefix))


@pytest.mark.parametrize(("result", "people"), [('t="str"><f>""</f><v></v>', 1), ("><f>G2</f><v>45000</v>", 0)])
def test_a_calculated_formula_reads_as_its_result(tmp_path, result, people):
    assert len(census(tmp_path, with_cell(f'<c r="H2" {result}</c>')).people) == people


def test_a_workbook_that_counts_from_1904_gives_the_right_day_or_is_refused(tmp_path):
    def saved_on_a_mac(expiry):
        book, out = openpyxl.load_workbook(io.BytesIO(workbook(Data=grid([row("a")])))), io.BytesIO()
        book.epoch, book["Data"]["H2"] = datetime(1904, 1, 1), expiry
        book.save(out)
        return out.getvalue()

    assert [len(census(tmp_path, saved_on_a_mac(date(2024, 4, day))).people) for day in (28, 29)] == [0, 1]
    assert "counts days from 1904" in refusal(tmp_path, saved_on_a_mac(43_949))


FRAMES = {
    "text": pd.DataFrame(ROWS),
    "typed": pd.DataFrame(TYPED),
    "objects": pd.DataFrame(TYPED, dtype=object),
    "nullable": pd.DataFrame(TYPED).convert_dtypes().astype({"metro_id": "category"}),
    "arrow": pa.Table.from_pylist(TYPED).to_pandas(types_mapper=pd.ArrowDtype),
    "bytes": pd.DataFrame(ROWS).assign(subject_id=lambda rows: rows.subject_id.str.encode("utf-8")),
    "indexed": pd.DataFrame(TYPED).set_index("subject_id"),
    "zoned": pd.DataFrame(TYPED).assign(
        updated_on=lambda rows: pd.to_datetime(rows.updated_on).dt.tz_localize("Asia/Tokyo")
    ),
    "in pieces": pd.concat([pd.DataFrame(ROWS[:2]), pd.DataFrame(TYPED[2:])]),
}


@pytest.mark.parametrize("form", FRAMES)
def test_a_dataframe_gives_the_people_of_the_clean_file(tmp_path, form):
    taken = take_census(FRAMES[form], CONTENT, PROPOSAL, ORGANIZATIONS, EMPTY)
    assert taken.packed == census(tmp_path, CLEAN).packed


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (pd.DataFrame([row(["a"])]), "subject_id holds more than"),
        (pd.DataFrame(ROWS)[:0], "no rows"),
        (ROWS, "DataFrame"),
    ],
)
def test_what_is_no_table_of_values_is_refused(records, cause):
    with pytest.raises(InputError, match=cause):
        take_census(records, CONTENT, PROPOSAL, ORGANIZATIONS, EMPTY)


def test_merged_cells_are_not_read_as_blanks(tmp_path):
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(Data=GRID))), io.BytesIO()
    book["Data"].merge_cells("H3:H4")
    book.save(out)
    assert refusal(tmp_path, out.getvalue()).startswith("column consent_expires_on, row 3: merged cells")


def test_the_sheet_can_be_named(tmp_path):
    data = workbook(Q1=GRID, Q2=grid([row("a", updated_on=datetime(2024, 1, 2, 3, 4))]))
    assert len(census(tmp_path, data, sheet="q2").people) == 1
    assert "no sheet of that name" in refusal(tmp_path, data, sheet="Q3")


BAD = [["Title"], HEADER, BODY[0], [], ["  "], grid([row("z", record_status="gone", note="")])[1]]


@pytest.mark.parametrize(
    "data", [text(BAD), "sep=,\n" + text(BAD), workbook((1, 1), Data=BAD[1:])], ids=["csv", "sep", "xlsx"]
)
def test_row_numbers_are_those_that_a_spreadsheet_shows(tmp_path, data):
    assert refusal(tmp_path, data).startswith("column record_status, row 6:")


def test_reading_csv_does_not_import_pandas(tmp_path):
    program = """
import pathlib, sys
from tests.protected.people.exports import EMPTY, after, census
export = pathlib.Path(sys.argv[1])
taken = census(export.parent, export.read_bytes())
taken.fingerprint, census(export.parent, export.read_bytes(), after(EMPTY, taken))
print(sorted({"pandas"} & sys.modules.keys()))
"""
    command = [sys.executable, "-c", program, saved(tmp_path, CLEAN)]
    root = __file__.rpartition("tests")[0]
    assert subprocess.run(command, capture_output=True, text=True, check=True, cwd=root).stdout == "[]\n"
