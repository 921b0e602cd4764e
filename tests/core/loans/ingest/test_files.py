import bz2
import datetime as dt
import gzip
import io
import lzma
import tarfile
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.documents.tables.table import read_table
from core.errors import InputError
from core.loans.ingest.source.headings import column_for

HEADER = ["Loan Amount", "Rate", "Branch", "Issue Date", "Status"]
ROWS = [
    [1500.5, 0.135, "Zürich", dt.date(2015, 12, 1), "Paid"],
    [2000, 0.072, "Bern", dt.date(2016, 1, 20), "Written off"],
]
CSV = "".join(",".join(map(str, row)) + "\n" for row in (HEADER, *ROWS))
LOANS = {
    "loan_amnt": [1500.5, 2000],
    "int_rate": [13.5, 7.2],
    "branch": ["Zürich", "Bern"],
    "issue_d": [dt.date(2015, 12, 1), dt.date(2016, 1, 20)],
    "status": ["Paid", "Written off"],
}


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(content):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        member = tarfile.TarInfo("book.csv")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def workbook(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    book.save(out := io.BytesIO())
    return out.getvalue()


PARQUET = pd.DataFrame(ROWS, columns=HEADER).assign(tags=[[1], [2]]).to_parquet()
XLSX = workbook(
    summary=[["Status", "Amount"], ["Paid", 1500.5]],
    loans=[[], [None, "Loan book"], [], *([None, *row] for row in (HEADER, *ROWS))],
)
FORMS = {
    "tabs": CSV.replace(",", "\t"),
    "pipes": CSV.replace(",", " | "),
    "decimal commas": "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
    "old Mac": CSV.replace("\n", "\r"),
    "trailing separators": CSV.replace("\n", ",,\r\n"),
    "title": "Branch,All,Product,All\nAs of,2016-02-01\n\n" + CSV,
    **{name: CSV.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zstd": pa.compress(CSV.encode(), "zstd", asbytes=True),
    "zip": zipped(**{"a/book.csv": CSV, "readme.txt": "Hello", "__MACOSX/book.csv": "\0"}),
    "tar.gz": tarred(CSV.encode()),
    "xlsx": XLSX,
    "xlsx.gz": gzip.compress(XLSX),
    "two sheets": workbook(a=[HEADER, ROWS[0]], b=[HEADER, ROWS[1]]),
    "parquet": PARQUET,
    "parquet.gz": gzip.compress(PARQUET),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_loans(read, form):
    assert read(FORMS[form]).loans.to_dict("list") == LOANS


def test_rows_that_are_not_loans_are_skipped_and_reported(read):
    imported = read(
        "Notes offered by prospectus\n"
        "name,amount,grade,status\n"
        "Loans that meet the policy\n"
        "Total Fitness,100,A,Paid\n"
        ",,,\n"
        "name,amount,grade,status\n"
        "Rao, K,0,B,Paid\n"
        "Shah,300,B,\n"
        "Das,400,C,Default\n"
        "North total,1000,,\n"
        "Total,800,3,2\n"
    )
    assert imported.loans["loan_amnt"].tolist() == [100, 300, 400]
    assert imported.lines[:6] == (
        "book0.csv: read 9 rows, kept 3 loans, skipped 6.",
        "  Skipped 1 row: a section heading or note (line 3).",
        "  Skipped 1 row: a repeated header (line 6).",
        "  Skipped 1 row: more cells than the header (line 7).",
        "  Skipped 2 rows: a total (lines 10 and 11).",
        "  Skipped 1 row: blank.",
    )


def test_a_subtotal_of_flags_is_not_a_loan(read):
    assert len(read("grade,amount,default\nA,5,1\nA,5,0\nA Total,10,1").loans) == 2


def test_each_of_several_files_is_read_in_its_own_way(read):
    imported = read("amount,rate,status\n1,13.5,Paid", "Status;ROI;Grade\nNPA;0,2;B")
    assert imported.loans["int_rate"].tolist() == [13.5, 20]
    assert "Only some of the files have “amount” and “Grade”." in imported.lines


def test_a_loan_in_two_files_counts_once(read):
    imported = read(
        "id,amount,status\n1,10,Paid\n2,20,Paid", "id,amount,status\n2,20,Paid\n1,5,NPA"
    )
    assert imported.loans.to_dict("list")["loan_amnt"] == [10, 20, 5]
    assert "Skipped 1 row: in an earlier file." in imported.lines
    assert any("1 row with the id of an earlier one" in line for line in imported.lines)


def test_a_folder_is_searched_and_each_file_read_once(read, tmp_path):
    (folder := tmp_path / "exports" / "2015").mkdir(parents=True)
    for name, text in {"a.csv": CSV, "~$a.csv": CSV, "notes.txt": "Read me", "a.png": ""}.items():
        (folder / name).write_text(text, encoding="utf-8")
    imported = read(folder.parent, folder / "a.csv")
    assert len(imported.loans) == 2
    assert "Left out notes.txt: it has no loan columns." in imported.lines


FAULTS = {
    "is empty": lambda: b"",
    "no loans": lambda: ",".join(HEADER),
    "not CSV": lambda: bytes(range(256)),
    "Save it as .xlsx": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
    "line 4: a quotation mark is never closed": lambda: CSV + '1,"2\n' + CSV,
    "do not line up": lambda: "amount,status\n" + "1,000,Paid\n" * 9,
    "damaged, cut short": lambda: gzip.compress(CSV.encode())[:-20],
    "line over the limit": lambda: "a" * 2_000_000,
    "2,000 columns": lambda: "amount," * 3_000 + "status\n",
    "layers deep": lambda: gzip.compress(gzip.compress(gzip.compress(FORMS["gzip"]))),
    "unpacks to more than 256 MB": lambda: gzip.compress(bytes(1 << 20)) * 300,
    "40,000,000 cells": lambda: workbook("XFD1048576", loans=[HEADER]),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_faulty_file_is_refused_by_cause(read, words):
    with pytest.raises(InputError, match=words):
        read(FAULTS[words]())


def test_a_table_keeps_every_row_for_scoring(tmp_path):
    (tmp_path / "a.csv").write_text("Applications\namount,grade\n1,A\n\n2\n3,B,extra\n4,C\n5,D\n")
    table = read_table(tmp_path / "a.csv", column_for)
    assert table.header[:2] == ["amount", "grade"]
    assert [(line, cells[:2]) for line, cells in table.rows()][:3] == [
        (3, ["1", "A"]),
        (5, ["2", ""]),
        (6, ["3", "B"]),
    ]


@settings(max_examples=80)
@given(st.sampled_from(sorted(FORMS)), st.data())
def test_a_corrupted_file_loads_or_is_refused(read, form, data):
    content = bytearray(FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form])
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content) - 1))
        content[start : start + data.draw(st.integers(0, 2))] = data.draw(st.binary(max_size=3))
    try:
        assert len(read(bytes(content)).loans) in (1, 2, 3)
    except InputError as error:
        assert "book0.csv" in str(error)


CELLS = st.text("0123456789/-.,:% DecJanyrs<+", max_size=11)


@settings(max_examples=80)
@given(
    st.sampled_from(["date", "term", "rate", "amount", "emp_length", "fico", "year", "grade"]),
    st.lists(CELLS, min_size=1, max_size=4),
)
def test_any_cells_load_or_are_refused(read, heading, cells):
    rows = "".join(f'Paid,"{cell}"\n' for cell in cells)
    try:
        assert len(read(f"loan_status,{heading}\n{rows}").loans) == len(cells)
    except InputError as error:
        assert "mapping file" in str(error)
