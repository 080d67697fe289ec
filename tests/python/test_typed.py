"""Typed columns, which are read without text, give what the same values give as CSV."""

import csv
import json
import random
import subprocess
import sys

import inarow
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import COMMAND, EVERY_BOARD, board_after, command, played

COLUMNS = ["board", "status", "reason", "to_move"]
TYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u8", "f2", "f4", "f8"]


def random_case(seed):
    """Arrays with a board in each row, a few of them damaged, and the keywords that read them."""
    chance = random.Random(seed)
    rows, columns = chance.choice([(3, 3), (3, 3), (3, 4), (4, 5), (6, 7), (8, 8)])
    # Some are longer than a tile of the reader, and some than a batch.
    games = played(chance.choice([40, 40, 700, 4200]), seed, rows * columns)
    sides = np.array([["xo.".index(cell) for cell in board_after(game, rows * columns)] for game in games])
    sides, kind = sides.reshape(-1, rows, columns), chance.choice(TYPES)
    keywords = {"size": (rows, columns), "k": 3, "columns": COLUMNS}
    form = chance.choice(["cells", "list", "planes", "one-hot", "sides"])
    if form in ("cells", "list"):
        marks = chance.choice([(1, 2, 0), (2, 0, 1), (20, 10, 0), *[(1, -1, 0)] * 3 * (kind[0] != "u")])
        values = np.array(marks, kind)[sides]
        keywords |= {"marks": marks, "order": chance.choice(["rows", "columns"])}
    else:
        count = 2 if form == "sides" else chance.choice([2, 3])
        values = (sides[..., None] == np.arange(count)).astype(chance.choice([kind, "?"]))
    for _ in range(chance.choice([0, 0, 1, 3])):
        values.flat[chance.randrange(values.size // 2, values.size)] = chance.choice([0, 1, 1, 7])
    if form == "sides":
        return {"mine": values[..., 0], "yours": values[..., 1]}, keywords | {"board": "mine,yours"}
    if form == "planes" and chance.random() < 0.5:
        values = np.moveaxis(values, 3, 1)
    if form in ("cells", "one-hot"):
        values = values.reshape(len(values), -1)
    elif keywords.get("order") == "columns":
        values = values.reshape(-1, columns, rows)
    return {"state": values}, keywords | {"board": "state"}


def columns_of(arrays):
    """As the command takes an array: the second of two axes gives the columns."""
    for name, values in arrays.items():
        yield from (
            ((f"{name}_{at}", it) for at, it in enumerate(values.T)) if values.ndim == 2 else [(name, values)]
        )


def as_arrow(values, chance):
    if values.ndim == 1:
        is_coded = values.dtype.kind in "iu" and chance.random() < 0.3
        return pa.array(values).dictionary_encode() if is_coded else pa.array(values)
    if values.dtype != bool and chance.random() < 0.3:
        return pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(values))
    array = pa.array(values.ravel())
    for length in reversed(values.shape[1:]):
        lists = chance.choice([pa.list_(array.type, length), pa.list_(array.type), pa.large_list(array.type)])
        array = pa.FixedSizeListArray.from_arrays(array, length).cast(lists)
    return array


def answers(data, keywords):
    return inarow.analyze(data, **keywords).select(COLUMNS).to_pydict()


@pytest.mark.parametrize("seed", range(40))
def test_types_are_read_as_their_text_is(seed, tmp_path):
    (arrays, keywords), chance = random_case(seed), random.Random(seed)
    columns = dict(columns_of(arrays))
    with (tmp_path / "text.csv").open("w", newline="") as file:
        rows = zip(*(map(json.dumps, values.tolist()) for values in columns.values()), strict=True)
        csv.writer(file).writerows([columns, *rows])
    expected = answers(tmp_path / "text.csv", keywords)
    assert expected["status"].count("in_play") > len(expected["status"]) / 2

    table = pa.table({name: as_arrow(values, chance) for name, values in columns.items()})
    assert answers(pa.concat_tables([table[:11], table[11:]]), keywords) == expected
    stored = chance.choice(
        [np.ascontiguousarray, np.asfortranarray, lambda it: it.astype(it.dtype.newbyteorder())]
    )
    np.savez(tmp_path / "all.npz", **{name: stored(values) for name, values in arrays.items()})
    assert answers(tmp_path / "all.npz", keywords) == expected
    if "state" in arrays:
        np.save(tmp_path / "one.npy", stored(arrays["state"]))
        assert answers(tmp_path / "one.npy", keywords | {"board": "array"}) == expected


@pytest.mark.parametrize("permutation", [[0, 1], [1, 0]])
def test_the_shape_of_a_tensor_gives_the_grid(permutation, tmp_path):
    boards = [board_after(game, 12) for game in played(50, 1, 12)]
    grids = np.array([[{"x": 1, "o": -1, ".": 0}[cell] for cell in board] for board in boards], np.int8)
    stored = np.ascontiguousarray(grids.reshape(-1, 3, 4).transpose(0, *(1 + axis for axis in permutation)))
    kind = pa.fixed_shape_tensor(pa.int8(), stored.shape[1:], permutation=permutation)
    tensors = pa.ExtensionArray.from_storage(kind, pa.FixedSizeListArray.from_arrays(stored.ravel(), 12))
    pq.write_table(table := pa.table({"state": tensors}), tmp_path / "in.parquet")
    for data in (table, tmp_path / "in.parquet"):
        result = inarow.analyze(data, k=3, columns=["board"])
        assert json.loads(result.schema.metadata[b"inarow"])["size"] == "3x4"
        assert (result["board"].to_pylist(), result["state"].type) == (boards, kind)


def test_a_map_with_keys_of_any_type_goes_to_text(tmp_path):
    policies = pa.array([[(3, 0.5), (4, None)], [], None], pa.map_(pa.int32(), pa.float64()))
    names = pa.array([[('"', [(True, 1)])]] * 3, pa.map_(pa.string(), pa.map_(pa.bool_(), pa.int8())))
    pq.write_table(
        pa.table({"board": ["xo......."] * 3, "policy": policies, "names": names}), tmp_path / "in"
    )
    text = command("analyze", tmp_path / "in", "--format=csv").stdout.decode()
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["policy"] for row in rows] == ['{"3":0.5,"4":null}', "{}", ""]
    assert json.loads(rows[0]["names"]) == {'"': {"true": 1}}


@pytest.mark.skipif(sys.platform != "linux", reason="the unit of memory is Linux's")
@pytest.mark.parametrize("job", [["stats"], ["analyze", "--format=csv"], ["analyze", "--format=jsonl"]])
def test_a_long_text_in_a_dictionary_takes_little_memory(job, tmp_path):
    rows, prompt = 4000, "Your move. " * 10_000
    prompts = pa.DictionaryArray.from_arrays(pa.array([0] * rows), [prompt])
    pq.write_table(
        pa.table({"board": ["xo......."] * rows, "prompt": prompts}), tmp_path / "in", store_schema=False
    )
    # A small parent, since a child's peak starts at what its parent had.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-c", measure, *COMMAND, *job, tmp_path / "in", "-j2"]
    peak = 1024 * int(subprocess.run(arguments, capture_output=True, check=True).stdout)
    assert peak < rows * len(prompt) / 2


def test_the_columns_of_a_large_frame_outlive_each_other():
    """It is large enough for them to share blocks of memory, and to need more than one."""
    columns, copies = ["status", "best_moves", "cells", "board"], 40
    boards = pa.table({"state": EVERY_BOARD})
    expected = inarow.analyze(boards, columns=columns)
    result = inarow.analyze(pa.concat_tables([boards] * copies), columns=columns, threads=1)
    while columns:
        name = columns.pop()
        assert result[name].equals(pa.chunked_array(expected[name].chunks * copies))
        result = result.drop_columns(name)
