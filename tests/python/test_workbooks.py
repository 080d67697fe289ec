"""Workbooks from the libraries that write them, held against what pandas reads."""

import datetime
import io
import subprocess
import sys
import zipfile

import inarow
import pytest
from support import command, command_rows

openpyxl = pytest.importorskip("openpyxl")
pd = pytest.importorskip("pandas")


def saved(path, rows, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("epoch", [None, datetime.datetime(1904, 1, 1)])
def test_values_pass_through_as_pandas_reads_them(epoch, tmp_path):
    columns = {
        "board": ["XO  X   O", " " * 9, "    X    "],
        "day": [datetime.date(2024, 2, 29), datetime.date(1905, 1, 1), datetime.date(9999, 12, 31)],
        "at": [datetime.datetime(2024, 2, 29, 23, 59, 59, 1000 * part) for part in (750, 1, 999)],
        "mixed": [datetime.datetime(2024, 2, 29, *time) for time in [(), (9, 30), (9, 30, 0, 5000)]],
        "days": [datetime.datetime(2024, 2, day) for day in (1, 2, 3)],
        "midnight": [datetime.datetime(2024, 2, 29, hour) for hour in (0, 1, 2)],
        "clock": [datetime.time(9, 30), datetime.time(0, 0, 1, 500_000), datetime.time()],
        "think": [datetime.timedelta(seconds=seconds) for seconds in (90, 129_600, -60)],
        "exact": [datetime.timedelta(seconds=seconds) for seconds in (0.25, 129_600.5, -0.001)],
        "flag": [True, False, True],
        "count": [0, -7, 999_999_999_999_999],
        "share": [0.1, -2.5, 1 / 3],
        "note": ["a < b & c", "two\nlines", "snake_case é"],
    }
    path = saved(tmp_path / "in.xlsx", [list(columns), *zip(*columns.values(), strict=True)], epoch)
    written = command("analyze", path, "--no-columns").stdout.decode()
    assert written == pd.read_excel(path).to_csv(index=False, lineterminator="\n")
    assert [row["status"] for row in command_rows(path)] == ["in_play"] * 3


def test_the_merged_index_of_pandas_makes_groups(tmp_path):
    frame = pd.DataFrame({"model": [*"aaabbb"], "n": [1, 2, 3] * 2, "board": "x........"})
    frame.set_index(["model", "n"]).to_excel(tmp_path / "in.xlsx", engine="openpyxl")
    written = command("analyze", tmp_path / "in.xlsx", "--no-columns").stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(written)), frame)


def test_the_formulas_of_xlsxwriter_have_no_result(tmp_path):
    with pytest.importorskip("xlsxwriter").Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["board", *["x........"] * 5])
        sheet.write_column("B1", ["n", "=2-1", 0])
        sheet.write_array_formula("B4:B5", "{=LEN(A4:A5)}")
        sheet.write_formula("B6", "=2-1", value=1)
    assert [row["n"] for row in command_rows(tmp_path / "in.xlsx")] == ["#N/A", "0", "#N/A", "#N/A", "1"]


def test_ctrl_c_ends_the_reading(tmp_path):
    small = saved(tmp_path / "small.xlsx", [["board"], ["x........"]])
    long = tmp_path / "long.xlsx"
    with (
        zipfile.ZipFile(small) as old,
        zipfile.ZipFile(long, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            is_sheet = name.endswith("sheet1.xml")
            new.writestr(
                name, b"<worksheet><sheetData>" + b"<c/>" * 50_000_000 if is_sheet else old.read(name)
            )
    script = f"""
import signal, threading, inarow
signal.signal(signal.SIGINT, signal.default_int_handler)
inarow.analyze({str(small)!r})
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
try:
    inarow.analyze({str(long)!r})
except KeyboardInterrupt:
    print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"stopped\n"
    assert inarow.analyze(small)["status"].to_pylist() == ["in_play"]
