"""Whole games beside Polars, which is handed a ready table of every move in every position for free."""

import filecmp
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from ..harness import Bench, command, peak_mib, print_table, require
from .audit import race

ANSWERS = ["status", "reason", "to_move", "outcome", "plies", "win_in", "best_moves", "grade"]
LINES = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
AGENTS = 8
BY_AGENT = ["--grade", "move", "--base", "0", "--agents", "x,o", "--format", "json"]

Row = tuple[str, ...]


def run(bench: Bench) -> None:
    table = move_table(bench)
    header = ["Job", "inarow, ms", "Polars, ms", "Polars / inarow", "inarow's peak, MiB"]
    print_table("Whole games", header, [*each_move(bench, table), *by_agent(bench, table)])


def move_table(bench: Bench) -> pl.DataFrame:
    """The answers for each position and move, under the board's code in base 3."""
    listed, graded = bench.scratch / "positions.csv", bench.scratch / "graded.csv"
    command(bench.inarow, "enumerate", "--no-columns", "-o", listed)()
    pl.read_csv(listed).join(pl.DataFrame({"move": range(9)}), how="cross").write_csv(listed)
    flags = ["--grade", "move", "--base", "0", "--before-move", "--columns", ",".join([*ANSWERS, "mistake"])]
    command(bench.inarow, "analyze", listed, *flags, "-o", graded)()
    digits = pl.col("board").str.replace_many([".", "x", "o"], ["0", "1", "2"]).str.reverse()
    return pl.read_csv(graded, infer_schema=False).with_columns(
        pl.col("move").cast(pl.Int32), code=digits.str.to_integer(base=3).cast(pl.Int32)
    )


def random_games(bench: Bench, count: int) -> pl.DataFrame:
    """Random moves until a line is made or the board is full."""
    rng = np.random.default_rng(bench.seed)
    cells = rng.permuted(np.tile(np.arange(9, dtype=np.int8), (count, 1)), axis=1)
    has_line = np.array([any(marks & line == line for line in LINES) for marks in range(512)])
    bits, lengths = 1 << cells.astype(np.int16), np.full(count, 9)
    for ply in range(8, 3, -1):
        lengths[has_line[bits[:, ply % 2 : ply + 1 : 2].sum(axis=1)]] = ply + 1
    names = pl.Series([f"model-{number}" for number in range(AGENTS)])
    return pl.DataFrame({"cells": cells, "length": lengths}).select(
        id=pl.int_range(count),
        x=names[rng.integers(AGENTS, size=count)],
        o=names[rng.integers(AGENTS, size=count)],
        moves=pl.col("cells").arr.to_list().list.head("length"),
    )


def with_boards(moves: pl.LazyFrame, table: pl.DataFrame) -> pl.LazyFrame:
    """Adds to rows of `game` and `move` their ply and answers. Running sums are far quicker than windows."""
    starts = (pl.col("game") != pl.col("game").shift()).fill_null(True)

    def within_game(values: pl.Expr) -> pl.Expr:
        earlier = values.cum_sum() - values
        return (earlier - pl.when(starts).then(earlier).forward_fill()).cast(pl.Int32)

    return (
        moves.with_columns(ply=within_game(pl.col("move").is_not_null().cast(pl.Int64)) + 1)
        .with_columns(code=within_game(mark()))
        .join(table.lazy(), on=["code", "move"], maintain_order="left")
    )


def polars_each_move(path: Path, table: pl.DataFrame, output: Path, engine: str) -> None:
    games = pl.scan_csv(path).with_row_index("game", 1)
    moves = games.with_columns(move=pl.col("moves").str.split(" ").cast(pl.List(pl.Int32))).explode("move")
    rows = with_boards(moves, table).select("id", "moves", "game", "ply", "board", "move", *ANSWERS)
    rows.sink_csv(output, engine=engine)


def each_move(bench: Bench, table: pl.DataFrame) -> Iterator[Row]:
    count = bench.scaled(2_000_000)
    if not bench.wants(case := f"`analyze --each-move`, {count:,} games"):
        return
    path, own, other = (bench.scratch / name for name in ("games.csv", "ours.csv", "theirs.csv"))
    spelled = pl.col("moves").cast(pl.List(pl.String)).list.join(" ")
    random_games(bench, count).select("id", spelled).write_csv(path)
    words = [bench.inarow, "analyze", path, "--each-move"]
    ours = command(*words, stdout=own)
    theirs = [partial(polars_each_move, path, table, other, engine) for engine in ("streaming", "in-memory")]
    ours()
    for job in theirs:
        job()
        require(filecmp.cmp(own, other, shallow=False), f"{case}: rows differ")
    yield *race(bench, case, ours, list(theirs)), f"{peak_mib(*words):.0f}"


def mark() -> pl.Expr:
    """What a row's move adds to the code of its board."""
    return (2 - pl.col("ply") % 2) * pl.lit(pl.Series([3**cell for cell in range(9)])).gather("move")


def follows() -> pl.Expr:
    """Whether a row starts a game, or has the ply and the board that the row before it leads to."""
    game, ply, code = pl.col("id"), pl.col("ply"), pl.col("code")
    is_next = (ply == ply.shift() + 1) & (code == (code + mark()).shift())
    return pl.when(game == game.shift()).then(is_next).otherwise(ply == 1)


def polars_by_agent(path: Path, table: pl.DataFrame, engine: str) -> pl.DataFrame:
    """Moves by agent, grade and kind of blunder, which is less than inarow counts."""
    rows = pl.scan_csv(path, schema_overrides={"move": pl.Int32})
    if "board" in rows.collect_schema():
        has_plies = "ply" in rows.collect_schema()
        rows = rows.join(table.lazy(), on=["board", "move"], maintain_order="left" if has_plies else "none")
        if has_plies:
            rows = rows.filter(follows())
    else:
        rows = with_boards(rows.rename({"id": "game"}), table)
    agent = pl.when(pl.col("to_move") == "x").then("x").otherwise("o")
    return rows.group_by("grade", "mistake", agent=agent).len().collect(engine=engine)


def by_agent(bench: Bench, table: pl.DataFrame) -> Iterator[Row]:
    count = bench.scaled(10_000_000)
    path, summary = bench.scratch / "moves.csv", bench.scratch / "summary.json"
    for kind, columns, flags in [
        ("of games", [], ["--game", "id"]),
        ("with boards", ["board"], []),
        ("with plies and boards, all checked", ["ply", "board"], ["--game", "id", "--ply", "ply"]),
    ]:
        if not bench.wants(case := f"`stats --agents`, {count:,} moves {kind}"):
            continue
        moves = random_games(bench, count // 7 + 1).lazy().explode("moves").head(count)
        moves = moves.with_columns(game="id", move=pl.col("moves").cast(pl.Int32))
        with_boards(moves, table).select("id", "x", "o", *columns, "move").sink_csv(path)
        words = [bench.inarow, "stats", path, *flags, *BY_AGENT]
        ours = command(*words, stdout=summary)
        theirs = [partial(polars_by_agent, path, table, engine) for engine in ("streaming", "in-memory")]
        ours()
        groups = json.loads(summary.read_text())["groups"]["values"]
        for grade, mistake, agent, rows in theirs[0]().iter_rows():
            own = groups[agent]["play"][mistake] if mistake else groups[agent]["grades"][grade]
            require(own == rows, f"{case}: counts differ")
        yield *race(bench, case, ours, list(theirs)), f"{peak_mib(*words):.0f}"
