"""Audits and de-duplication beside Polars, which is handed a ready table of answers for free."""

import filecmp
import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from ..harness import Bench, Job, command, peak_mib, print_table, require

AUDITS = ["--label", "label", "--grade", "move", "--base", "0", "--before-move", "--group-by"]
FIGURES = ["status", "outcome", "labels", "grades"]
GROUPS = {"model": 8, "game": 5_000}
SMALL_ROUNDS = 20

Row = tuple[str, str, str, str]
Counts = Counter[tuple[str, str, str]]


def run(bench: Bench) -> None:
    answers, rows = answer_table(bench), bench.scaled(10_000_000)
    large, tenth, small = (write_rows(bench, answers, count) for count in (rows, max(rows // 10, 1), 1_000))
    header = ["Job", "inarow, ms", "Polars, ms", "Polars / inarow"]
    print_table(
        f"Audits: {rows:,} rows", header, [*audits(bench, answers, large), *unique(bench, answers, large)]
    )
    header = ["Format", "inarow, ms", "`cat`, ms", "`cat` / inarow"]
    print_table("Audits: a report on 1,000 rows", header, reports(bench, small))
    if bench.wants("memory"):
        peaks = (
            [f"`--group-by {column}`"]
            + [f"{peak_mib(bench.inarow, 'stats', path, *AUDITS, column):.1f}" for path in (tenth, large)]
            for column in [*GROUPS, "id"]
        )
        print_table("Audits: peak memory", ["Job", "A tenth of the rows, MiB", "All rows, MiB"], peaks)


def answer_table(bench: Bench) -> pl.DataFrame:
    """Every filling of the grid, with its sets of moves as bits."""
    path = bench.scratch / "answers.csv"
    columns = "status,outcome,best_moves,safe_moves,canonical"
    command(bench.inarow, "enumerate", "--all", "--columns", columns, "-o", path)()

    def bits(cells: pl.Expr) -> pl.Expr:
        return pl.sum_horizontal(cells.str.contains(str(cell)).cast(pl.Int32) * 2**cell for cell in range(9))

    is_open = (pl.col("board").str.slice(cell, 1) == "." for cell in range(9))
    return pl.read_csv(path, infer_schema=False).with_columns(
        bits(pl.col("best_moves")).alias("best_moves"),
        bits(pl.col("safe_moves")).alias("safe_moves"),
        open=pl.sum_horizontal(flag.cast(pl.Int32) * 2**cell for cell, flag in enumerate(is_open)),
    )


def write_rows(bench: Bench, answers: pl.DataFrame, count: int) -> Path:
    """Boards in random order, 5% of them illegal; 10% of the labels and all the moves are random."""
    rng = np.random.default_rng(bench.seed)
    weights = np.where(answers["status"] == "illegal", 0.05 / 14_205, 0.95 / 5_478)
    boards = answers.select("board", "outcome")[rng.choice(len(answers), count, p=weights)]
    noise = pl.Series(["x", "o", "draw"])[rng.integers(3, size=count)]
    path = bench.scratch / f"rows-{count}.csv"
    boards.select(
        id=pl.int_range(count),
        board="board",
        label=pl.when(pl.Series(rng.random(count) < 0.9)).then("outcome").fill_null(noise),
        move=pl.Series(rng.integers(10, size=count)),
        **{
            column: pl.Series([f"{column}-{n:02}" for n in range(values)])[rng.integers(values, size=count)]
            for column, values in GROUPS.items()
        },
    ).write_csv(path)
    return path


def race(bench: Bench, case: str, ours: Job, theirs: list[Job], rounds: int = 1) -> Row:
    """Against the fastest of `theirs`."""
    jobs = {"ours": ours} | {str(index): job for index, job in enumerate(theirs)}
    seconds = bench.time_in_turn(jobs, rounds * bench.rounds)
    own, other = 1000 * seconds.pop("ours"), 1000 * min(seconds.values())
    return case, f"{own:,.1f}", f"{other:,.1f}", f"{other / own:.2f}"


def polars_audit(path: Path, answers: pl.DataFrame, group: str, counts_first: bool) -> pl.DataFrame:
    """Rows by group, status, outcome, label and grade. Counting equal rows first may spare the join."""
    rows = pl.scan_csv(path)
    rows = rows.group_by(group, "board", "label", "move").len() if counts_first else rows
    bit, status = pl.lit(2).pow("move"), pl.col("status")
    grade = pl.when(status == "illegal").then(None).when(status != "in_play").then(pl.lit("game_over"))
    grade = grade.when(pl.col("move") > 8).then(pl.lit("off_board"))
    for cells, name in [("best_moves", "best"), ("safe_moves", "slow"), ("open", "blunder")]:
        grade = grade.when((pl.col(cells) & bit) > 0).then(pl.lit(name))
    return (
        rows.join(answers.lazy(), on="board")
        .group_by(
            group,
            "status",
            "outcome",
            labels=pl.col("label") == pl.col("outcome"),
            grades=grade.otherwise(pl.lit("occupied")),
        )
        .agg(pl.col("len").sum() if counts_first else pl.len())
        .collect(engine="streaming")
    )


def polars_counts(table: pl.DataFrame) -> Counts:
    counts: Counts = Counter()
    for group, *kinds, rows in table.iter_rows():
        for figure, kind in zip(FIGURES, kinds, strict=True):
            if kind is not None:
                counts[group, figure, {True: "right", False: "wrong"}.get(kind, kind)] += rows
    return counts


def own_counts(path: Path) -> Counts:
    groups = json.loads(path.read_text())["groups"]["values"]
    return Counter(
        {
            (group, figure, kind): rows
            for group in groups
            for figure in FIGURES
            for kind, rows in groups[group][figure].items()
        }
    )


def audits(bench: Bench, answers: pl.DataFrame, path: Path) -> Iterator[Row]:
    for group, values in GROUPS.items():
        if bench.wants(case := f"Labels, moves and {values:,} groups"):
            summary = bench.scratch / "summary.json"
            ours = command(bench.inarow, "stats", path, *AUDITS, group, "--format", "json", stdout=summary)
            theirs = [partial(polars_audit, path, answers, group, first) for first in (False, True)]
            ours()
            require(
                all(polars_counts(job()) == own_counts(summary) for job in theirs), f"{case}: counts differ"
            )
            yield race(bench, case, ours, list(theirs))


def polars_unique(path: Path, answers: pl.DataFrame, key: str, output: Path, joins_last: bool) -> None:
    """The first legal row of each `key`. Dropping repeated boards first may spare the join."""
    rows = pl.scan_csv(path)
    rows = rows.unique("board", keep="first", maintain_order=True) if joins_last else rows
    legal = answers.lazy().filter(pl.col("status") != "illegal").select("board", "status", "canonical")
    rows = rows.join(legal, on="board", maintain_order="left").unique(key, keep="first", maintain_order=True)
    rows.drop("canonical").sink_csv(output)


def unique(bench: Bench, answers: pl.DataFrame, path: Path) -> Iterator[Row]:
    own, other = bench.scratch / "ours.csv", bench.scratch / "theirs.csv"
    for kind, key in [("position", "board"), ("class", "canonical")]:
        if bench.wants(case := f"`--unique {kind}`"):
            flags = ["--unique", kind, "--keep", "legal", "--columns", "status"]
            ours = command(bench.inarow, "analyze", path, *flags, stdout=own)
            theirs: list[Job] = [
                partial(polars_unique, path, answers, key, other, last) for last in (False, True)
            ]
            ours()
            for job in theirs:
                job()
                require(filecmp.cmp(own, other, shallow=False), f"{case}: rows differ")
            yield race(bench, case, ours, theirs)


def reports(bench: Bench, path: Path) -> Iterator[Row]:
    for form, flags in [("text", []), ("text", [*AUDITS, "model"]), ("html", [*AUDITS, "model"])]:
        if bench.wants(case := f"{form}, {'all audits' if flags else 'no audits'}"):
            ours = command(bench.inarow, "stats", path, "--format", form, *flags)
            yield race(bench, case, ours, [command("cat", path)], SMALL_ROUNDS)
