"""The kinds of file. Each writer turns records, which are dicts with the same keys, into bytes."""

import csv
import gzip
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from . import layouts


def delimited(records, delimiter=",", header=True, line_end="\n", encoding="utf-8"):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end)
    if header:
        writer.writerow(records[0])
    writer.writerows(record.values() for record in records)
    return text.getvalue().encode(encoding)


def gzipped_csv(records):
    return gzip.compress(delimited(records), compresslevel=1, mtime=0)


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def zstd_json_lines(records):
    return pa.compress(json_lines(records), "zstd", asbytes=True)


def compact_json(records):
    return json.dumps(records, separators=(",", ":")).encode()


def indented_json(records):
    return json.dumps(records, indent=2).encode()


def json_document(records, indent=None):
    return json.dumps({"name": "run 7", "data": records}, indent=indent).encode()


def columns_of(records):
    return {name: [record[name] for record in records] for name in records[0]}


def pandas_json(records):
    columns = {name: dict(enumerate(values)) for name, values in columns_of(records).items()}
    return json.dumps(columns, separators=(",", ":")).encode()


def arff(records):
    attributes = [f"@attribute {name} string\n" for name in records[0]]
    return "".join(["@relation games\n", *attributes, "@data\n"]).encode() + delimited(records, header=False)


def printed_grids(records):
    return "".join(f"{grid}\n\n" for record in records for grid in record.values()).encode()


def saved(save):
    """The bytes that `save` writes to a file."""
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def workbook(records):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.append(list(records[0]))
    for record in records:
        sheet.append([str(value) if isinstance(value, list) else value for value in record.values()])
    return saved(book.save)


def parquet(records):
    return saved(lambda file: pq.write_table(pa.table(columns_of(records)), file))


def arrays_of(records):
    """An array for each column, but one for all of cell_0, cell_1 and so on."""
    columns = columns_of(records)
    cells = [name for name in columns if re.fullmatch(r"cell_\d+", name)]
    arrays = {}
    if cells:
        arrays["cell"] = np.column_stack([columns.pop(name) for name in cells])
    return arrays | {name: np.array(values) for name, values in columns.items()}


def npy(records):
    [array] = arrays_of(records).values()
    return saved(lambda file: np.save(file, array))


def npz(records):
    return saved(lambda file: np.savez(file, **arrays_of(records)))


@dataclass(frozen=True)
class Format:
    name: str
    extension: str
    write: Callable
    weight: int = 1
    has_names: bool = True
    # It has no room for a label, a move or an id.
    is_boards_alone: bool = False
    # The only layouts that people write in it. None for all.
    spellings: tuple | None = None

    @property
    def is_numpy(self):
        return self.extension in ("npy", "npz")


ARRAYS = (layouts.cell_columns, layouts.nested_list, layouts.planes_first, layouts.planes_last)
WORDS = (layouts.one_field, layouts.slashes, layouts.cell_columns, layouts.row_columns)
GRIDS = (layouts.grid, layouts.ruled_grid)

CSV = Format("csv", "csv", delimited, weight=8)
FORMATS = [
    CSV,
    Format("csv without header", "csv", partial(delimited, header=False), weight=3, has_names=False),
    Format("csv from Excel", "csv", partial(delimited, delimiter=";", line_end="\r\n", encoding="utf-8-sig")),
    Format("tsv", "tsv", partial(delimited, delimiter="\t")),
    Format("tsv in UTF-16", "txt", partial(delimited, delimiter="\t", encoding="utf-16")),
    Format("bars", "txt", partial(delimited, delimiter="|"), spellings=WORDS),
    Format("spaces", "txt", partial(delimited, delimiter=" "), weight=2, spellings=WORDS),
    Format("csv in gzip", "csv.gz", gzipped_csv),
    Format("json lines", "jsonl", json_lines, weight=3),
    Format("json lines in zstd", "jsonl.zst", zstd_json_lines),
    Format("compact json", "json", compact_json, weight=2),
    Format("indented json", "json", indented_json, weight=2),
    Format("compact document", "json", json_document),
    Format("indented document", "json", partial(json_document, indent=2)),
    Format("json from pandas", "json", pandas_json),
    Format("arff", "arff", arff, weight=2, spellings=(layouts.cell_columns,)),
    Format("workbook", "xlsx", workbook),
    Format("parquet", "parquet", parquet, weight=2),
    Format("npy", "npy", npy, weight=4, has_names=False, is_boards_alone=True, spellings=ARRAYS),
    Format("npz", "npz", npz, weight=4, spellings=ARRAYS),
    Format(
        "printed", "txt", printed_grids, weight=12, has_names=False, is_boards_alone=True, spellings=GRIDS
    ),
]
