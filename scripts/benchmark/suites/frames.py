"""The Python package and Parquet, beside Polars joining the same rows to a ready table of answers."""

import sys
import timeit
from collections.abc import Iterator

import inarow
import polars as pl

from ..boards import ADDED, CELLS, answers, draw
from ..harness import Bench, Job, command, print_table, require

ROWS = 10_000_000
HEADER = ["Case", "inarow, s", "Polars, s", "Polars / inarow"]

Row = tuple[str, ...]


def run(bench: Bench) -> None:
    rows = bench.scaled(ROWS)
    drawn = table()[draw(rows, bench.seed)].with_row_index("id")
    print_table(f"Frames in memory: {rows:,} rows", HEADER, in_memory(bench, drawn))
    header = [*HEADER, "inarow, MB", "Polars, MB"]
    print_table(f"Parquet to Parquet, zstd: {rows:,} rows", header, parquet(bench, drawn))
    header = ["Case", "inarow.solve, ns", "dict, ns", "inarow / dict"]
    print_table("One position", header, one_position(bench))


def table() -> pl.DataFrame:
    """The answers in the types that inarow gives, and the cells as 1, -1 and 0."""
    types = inarow.analyze(pl.DataFrame({"board": ["x........"]})).schema
    return (
        answers()
        .with_columns(
            pl.col(CELLS).replace_strict({"x": 1, "o": -1, ".": 0}, return_dtype=pl.Int8),
            pl.col("best_moves").str.split(" "),
        )
        .cast({name: types[name] for name in ADDED})
    )


def layouts(drawn: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame, list[str]]]:
    """Each layout's name, rows, table of answers and keys."""
    for name, keys in {"board strings": ["board"], "nine int8 columns": CELLS}.items():
        yield name, drawn.select("id", *keys), table().select(*keys, *ADDED), keys


def race(bench: Bench, case: str, ours: Job, theirs: dict[str, Job]) -> Row:
    """Against the quickest of Polars' ways."""
    seconds = bench.time_in_turn({"ours": ours, **theirs})
    own, other = seconds.pop("ours"), min(seconds.values())
    return case, f"{own:.3f}", f"{other:.3f}", f"{other / own:.2f}"


def in_memory(bench: Bench, drawn: pl.DataFrame) -> Iterator[Row]:
    for layout, rows, ready, keys in layouts(drawn):
        join = rows.lazy().join(ready.lazy(), on=keys, how="left", maintain_order="left")
        theirs = {
            "in-memory": lambda join=join: join.collect(engine="in-memory"),
            "streaming": lambda join=join: join.collect(engine="streaming"),
        }
        require(inarow.analyze(rows).equals(join.collect()), f"the answers differ on {layout}")
        for kind, convert in {
            "Polars": pl.DataFrame.clone,
            "PyArrow": pl.DataFrame.to_arrow,
            "pandas": pl.DataFrame.to_pandas,
        }.items():
            if bench.wants(case := f"{kind}, {layout}"):
                frame = convert(rows)
                yield race(bench, case, lambda frame=frame: inarow.analyze(frame), theirs)


def parquet(bench: Bench, drawn: pl.DataFrame) -> Iterator[Row]:
    source, own, other = (bench.scratch / f"{name}.parquet" for name in ("in", "inarow", "polars"))
    for layout, rows, ready, keys in layouts(drawn):
        if not bench.wants(case := f"Parquet, {layout}"):
            continue
        rows.write_parquet(source)
        join = pl.scan_parquet(source).join(ready.lazy(), on=keys, how="left", maintain_order="left")
        # Level 1, as inarow has, is quicker than Polars' default.
        theirs = {"sink": lambda join=join: join.sink_parquet(other, compression_level=1)}
        ours = command(sys.executable, "-m", "inarow", "analyze", source, "-o", own)
        row = race(bench, case, ours, theirs)
        expected = pl.read_parquet(other)
        require(pl.read_parquet(own).cast(expected.schema).equals(expected), f"the files differ on {layout}")
        yield *row, *(f"{file.stat().st_size / 1e6:.0f}" for file in (own, other))


def one_position(bench: Bench) -> Iterator[Row]:
    for case, share in {"legal boards": 1.0, "half of them illegal": 0.5}.items():
        if not bench.wants(case):
            continue
        boards = answers()["board"][draw(bench.scaled(200_000), bench.seed, share)].to_list()
        names = {
            "boards": boards,
            "solve": inarow.solve,
            "known": {row[0]: row[1:] for row in answers().select("board", *ADDED).rows()},
        }
        jobs = {
            name: timeit.Timer(f"for board in boards: {call}", globals=names)
            for name, call in (("ours", "solve(board)"), ("dict", "known[board]"))
        }
        seconds = bench.time_in_turn(
            {name: lambda timer=timer: timer.timeit(1) for name, timer in jobs.items()}
        )
        own, other = (1e9 * seconds[name] / len(boards) for name in jobs)
        yield case, f"{own:.0f}", f"{other:.0f}", f"{own / other:.1f}"
