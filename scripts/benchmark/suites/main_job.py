"""The main job: ten million 3x3 boards from CSV, beside Polars, DuckDB and a plain copy."""

import filecmp
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import duckdb
import polars as pl

from ..baselines import DISCARD, copy, joined
from ..boards import ADDED, CELLS, answers, draw
from ..harness import Bench, Job, command, peak_mib, print_table, require

ROWS = 10_000_000


class Layout:
    """One input file, and each program's way to work on it."""

    def __init__(self, bench: Bench, keys: list[str]) -> None:
        self.bench, self.keys = bench, keys
        self.source, self.target = bench.scratch / "boards.csv", bench.scratch / "out.csv"
        rows = answers()[draw(bench.scaled(ROWS), bench.seed)]
        if keys == CELLS:
            rows = rows.select(
                *CELLS, label=pl.col("status").replace_strict({"x_won": "positive"}, default="negative")
            )
        else:
            rows = rows.select(pl.row_index("id"), "board")
        rows.write_csv(self.source)
        self.database = duckdb.connect()
        self.database.from_arrow(answers().select(*keys, *ADDED).to_arrow()).create("answers")
        self.scan = f"read_csv('{self.source}', header = true, all_varchar = true)"

    def inarow(self, *flags: object) -> Job:
        return command(self.bench.inarow, "analyze", self.source, *flags)

    def polars(self, target: Path) -> Job:
        return lambda: joined(pl.scan_csv(self.source), answers(), self.keys).sink_csv(target)

    def duckdb(self, target: Path) -> Job:
        query = f"SELECT rows.*, {', '.join(ADDED)} FROM {self.scan} rows LEFT JOIN answers USING ({', '.join(self.keys)})"
        return lambda: self.database.execute(f"COPY ({query}) TO '{target}' (HEADER, USE_TMP_FILE false)")

    def polars_counts(self) -> dict[str, int]:
        boards = pl.scan_csv(self.source).group_by(self.keys).len().join(answers().lazy(), on=self.keys)
        counts = boards.group_by("status", "reason", "outcome").agg(pl.sum("len")).collect(engine="streaming")
        return dict(counts.group_by("status").agg(pl.sum("len")).rows())

    def duckdb_counts(self) -> dict[str, int]:
        keys = ", ".join(self.keys)
        boards = f"(SELECT {keys}, count(*) n FROM {self.scan} GROUP BY ALL)"
        query = f"SELECT status, sum(n) FROM {boards} JOIN answers USING ({keys}) GROUP BY status"
        return dict(self.database.execute(query).fetchall())

    def check(self) -> int:
        """Makes sure that all give the same answers, and returns the size of the output."""
        theirs = self.bench.scratch / "theirs.csv"
        self.inarow("-o", self.target)()
        self.polars(theirs)()
        require(filecmp.cmp(self.target, theirs, shallow=False), "Polars writes other bytes")
        # DuckDB is let off keeping the order through its join.
        self.duckdb(theirs)()
        digests = [pl.read_csv(path, infer_schema=False).hash_rows().sort() for path in (self.target, theirs)]
        require(digests[0].equals(digests[1]), "DuckDB writes other rows")
        command(self.bench.inarow, "stats", self.source, "--format=json", stdout=theirs)()
        counts = {status: rows for status, rows in json.loads(theirs.read_text())["status"].items() if rows}
        require(counts == self.polars_counts() == self.duckdb_counts(), "the counts differ")
        theirs.unlink()
        return self.target.stat().st_size


def beside_peers(seconds: dict[str, float]) -> str:
    ratio = min(seconds["Polars"], seconds["DuckDB"]) / seconds["inarow"]
    return f"**{ratio:.1f}x**: " + ", ".join(f"{name} {time:.3f} s" for name, time in seconds.items())


def measure(bench: Bench, keys: list[str]) -> Iterator[str]:
    layout = Layout(bench, keys)
    source, target, written = layout.source, layout.target, layout.check()
    jobs = {"inarow": layout.inarow(), "Polars": layout.polars(DISCARD), "DuckDB": layout.duckdb(DISCARD)}
    yield beside_peers(bench.time_in_turn(jobs))

    jobs = {
        "inarow": layout.inarow("-o", target),
        "Polars": layout.polars(target),
        "DuckDB": layout.duckdb(target),
    }
    jobs["copy"] = copy(source, target, written)
    seconds = bench.time_in_turn(jobs, before=lambda: target.unlink(missing_ok=True))
    yield beside_peers(seconds)
    yield f"**{seconds['inarow'] / seconds['copy']:.2f}x**"

    stats = command(bench.inarow, "stats", source)
    yield beside_peers(
        bench.time_in_turn({"inarow": stats, "Polars": layout.polars_counts, "DuckDB": layout.duckdb_counts})
    )
    seconds = bench.time_in_turn({"stats": stats, "cat": command("cat", source)}, rounds=3 * bench.rounds)
    yield f"**{seconds['stats'] / seconds['cat']:.2f}x**"
    yield ", ".join(bench.serial_share(job, source) for job in ("analyze", "stats"))

    seconds = bench.time_in_turn(
        {"one": layout.inarow("-j1"), "two": layout.inarow("-j2")}, rounds=3 * bench.rounds
    )
    yield f"**{seconds['one'] / seconds['two']:.2f}x**"

    with open(source, "rb") as rows, open(target, "wb") as tenfold:
        tenfold.write(header := rows.readline())
        for _ in range(10):
            rows.seek(len(header))
            shutil.copyfileobj(rows, tenfold)
    peaks = [peak_mib(bench.inarow, "analyze", path) for path in (source, target)]
    yield f"**{peaks[0]:.0f} MiB**, and {peaks[1]:.0f} MiB"
    seconds = bench.time_in_turn(
        {"usual": layout.inarow(), "tenfold": command(bench.inarow, "analyze", target)}
    )
    yield f"**{seconds['tenfold'] / seconds['usual']:.1f}x**"

    pl.read_csv(source, n_rows=1000).write_csv(target)
    seconds = bench.time_in_turn(
        {"inarow": command(bench.inarow, "analyze", target), "cat": command("cat", target)}, rounds=200
    )
    yield f"**{seconds['inarow'] / seconds['cat']:.1f}x**: {seconds['inarow'] * 1e3:.1f} ms, cat {seconds['cat'] * 1e3:.1f} ms"


def run(bench: Bench) -> None:
    measures = [
        "`analyze`, output discarded, against the faster peer",
        "`analyze`, to a file on tmpfs, against the faster peer",
        "The same, as a multiple of the copy's time",
        "`stats`, against the faster peer's group-by",
        "The same, as a multiple of the time that `cat` takes to read the file",
        "Serial share of `analyze`, and of `stats`",
        "Two threads against one",
        "Peak memory, and at ten times the rows",
        "Time at ten times the rows",
        "A 1,000-row file, as a multiple of `cat`'s time",
    ]
    layouts = {"`id,board`": ["board"], "Nine cells and a label": CELLS}
    columns = {name: list(measure(bench, keys)) for name, keys in layouts.items() if bench.wants(name)}
    print_table(
        f"The main job, {bench.scaled(ROWS):,} rows",
        ["", *columns],
        zip(measures, *columns.values(), strict=True),
    )
