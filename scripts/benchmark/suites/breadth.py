"""Inputs that nothing was tuned to, each beside Polars on the same join, or beside its codec alone."""

import itertools
import random
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from ..baselines import DISCARD, joined
from ..boards import ADDED, CELLS, answers, draw, has_line
from ..harness import Bench, Job, command, print_table, require

ROWS = 5_000_000
BOARD = pl.col("board")


@dataclass(frozen=True)
class Case:
    """A way to write the boards: `keys` makes the columns that hold them from those of `answers()`."""

    name: str
    keys: list[pl.Expr]
    extra: list[pl.Expr] = field(default_factory=lambda: [pl.row_index("id")])
    options: dict[str, Any] = field(default_factory=dict)
    share: float = 1
    legal_share: float = 0.5


def coded(cell: str, symbols: str) -> pl.Expr:
    return pl.col(cell).replace_strict(list("xo."), symbols.split(","))


def cells(symbols: str) -> list[pl.Expr]:
    return [coded(cell, symbols) for cell in CELLS]


def listed(symbols: str) -> list[pl.Expr]:
    return [pl.format("[{}]", pl.concat_str(cells(symbols), separator=", ")).alias("state")]


def by_rows(between: str) -> list[pl.Expr]:
    return [
        pl.concat_str(
            [BOARD.str.slice(start, 3) for start in (0, 3, 6)], separator=between
        ).str.to_uppercase()
    ]


NOTE = pl.format(
    'Row {}: the model said "take the centre, then a corner",\nand went on.' + " And so on." * 30,
    pl.row_index(),
)
WIDE = [
    pl.row_index("id"),
    NOTE.alias("note"),
    *((pl.row_index() * n % 9973).alias(f"score_{chr(96 + n)}") for n in range(1, 21)),
]
ONE_HOT = [
    (pl.col(cell) == side).cast(pl.Int8).cast(pl.String).alias(f"{cell}_{side}")
    for cell in CELLS
    for side in "xo"
]
CASES = [
    Case("CRLF", [BOARD], options={"line_terminator": "\r\n"}),
    Case("Tabs", cells("x,o,b"), options={"separator": "\t"}),
    Case("Spaces, numeric cells", cells("1,-1,0"), options={"separator": " "}),
    Case("Every field quoted", cells("x,o,b"), options={"quote_style": "always"}),
    Case("Numeric cells", cells("1,-1,0")),
    Case("Float cells", cells("1.0,-1.0,0.0")),
    Case("Blank cells", cells("X,O,"), options={"quote_style": "never"}),
    Case("One-hot", ONE_HOT, share=0.5),
    Case("Slashes", by_rows("/")),
    Case("A grid over three lines", by_rows("\n")),
    Case("A quoted list", listed("1,-1,0")),
    Case("A quoted list of floats", listed("1.0,-1.0,0.0")),
    Case("Wide rows, long quoted text", [BOARD], extra=WIDE, share=0.1),
    Case("All rows illegal", [BOARD], legal_share=0),
]


class Breadth:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.source, self.target = bench.scratch / "boards.csv", bench.scratch / "out"

    def rows(self, share: float = 1, legal_share: float = 0.5) -> pl.DataFrame:
        return answers()[draw(self.bench.scaled(round(ROWS * share)), self.bench.seed, legal_share)]

    def plain(self, share: float = 1) -> pl.DataFrame:
        return self.rows(share).select(pl.row_index("id"), "board")

    def race(
        self,
        name: str,
        arguments: list[object],
        peer: Callable[[], pl.LazyFrame],
        code: int = 0,
        json: bool = False,
    ) -> list[str]:
        """Checks the answers against those of Polars, and times both with their output discarded."""
        command(self.bench.inarow, "analyze", *arguments, "--format=csv", stdout=self.target, code=code)()
        ours = pl.read_csv(self.target, infer_schema=False, columns=ADDED).filter(
            pl.col("status") != "unreadable"
        )
        theirs = peer().select(pl.col(ADDED).cast(pl.String)).drop_nulls("status").collect()
        require(ours.equals(theirs), f"{name}: Polars gives other answers")
        self.target.unlink()
        sink = pl.LazyFrame.sink_ndjson if json else pl.LazyFrame.sink_csv
        arguments = ["analyze", *arguments, *["--format=jsonl"] * json]
        inarow = command(self.bench.inarow, *arguments, code=code)
        serial = self.bench.serial_share(*arguments)
        return self.compare(name, inarow, "Polars", lambda: sink(peer(), DISCARD), serial)

    def compare(self, name: str, inarow: Job, peer_name: str, peer: Job, serial: str = "") -> list[str]:
        ours, theirs = self.bench.time_in_turn({"inarow": inarow, "peer": peer}).values()
        return [name, f"{ours:.3f} s", f"{peer_name} {theirs:.3f} s", f"{theirs / ours:.1f}x", serial]

    def csv(
        self, name: str, rows: pl.DataFrame, table: pl.DataFrame, code: int = 0, **options: object
    ) -> list[str]:
        rows.write_csv(self.source, **options)
        keys = [column for column in table.columns if column not in ADDED]

        def peer() -> pl.LazyFrame:
            scanned = pl.scan_csv(self.source, infer_schema=False, separator=options.get("separator", ","))
            return joined(scanned.with_columns(pl.col(keys).fill_null("")), table, keys)

        return self.race(name, [self.source], peer, code)

    def layout(self, case: Case) -> list[str]:
        rows = self.rows(case.share, case.legal_share).select(*case.extra, *case.keys)
        return self.csv(case.name, rows, answers().select(*case.keys, *ADDED), **case.options)

    def moves(self, name: str) -> list[str]:
        generator, games = random.Random(self.bench.seed), {}
        for _ in range(200_000):
            order, board = generator.sample(range(9), generator.randint(1, 9)), "." * 9
            for ply, cell in enumerate(order):
                board = board[:cell] + "xo"[ply % 2] + board[cell + 1 :]
                if has_line(board, "xo"[ply % 2]):
                    break
            games[" ".join(map(str, order[: ply + 1]))] = board
        table = (
            pl.DataFrame({"moves": games.keys(), "board": games.values()})
            .join(answers(), on="board")
            .select("moves", *ADDED)
        )
        keys = [pl.col("moves")]
        if "column" in name:
            keys = [
                keys[0].str.split(" ").list.get(ply, null_on_oob=True).fill_null("?").alias(f"move{ply}")
                for ply in range(9)
            ]
        rows = table[
            np.random.default_rng(self.bench.seed).integers(len(table), size=self.bench.scaled(ROWS))
        ]
        return self.csv(name, rows.select(keys), table.select(*keys, *ADDED))

    def unreadable(self, name: str) -> list[str]:
        damaged = (
            pl.when(pl.col("id").hash(1) % 2 == 0)
            .then(BOARD)
            .otherwise(BOARD.str.replace(r"^(.{4}).", "${1}?"))
        )
        return self.csv(name, self.plain().with_columns(damaged), answers().select("board", *ADDED), code=1)

    def json(self, name: str) -> list[str]:
        table, rows, keys = answers(), self.plain(), ["board"]
        if "cell" in name:
            numbers = [cell.cast(pl.Int64) for cell in cells("1,-1,0")]
            table, rows, keys = table.select(*numbers, *ADDED), self.rows(0.5).select(numbers), CELLS
        (rows.write_json if "array" in name else rows.write_ndjson)(self.source)
        scan = (lambda path: pl.read_json(path).lazy()) if "array" in name else pl.scan_ndjson
        return self.race(
            name, [self.source], lambda: joined(scan(self.source), table, keys), json="to CSV" not in name
        )

    def nested(self, name: str) -> list[str]:
        """JSON Lines with the board under a key, or with a list of ten steps on each line."""
        rows = self.plain(0.4)
        if "key" in name:
            rows.select("id", state=pl.struct("board", ply=pl.col("id") % 9)).write_ndjson(self.source)
            flags = ["--board=state.board"]
        else:
            steps = rows.group_by(game=pl.col("id") // 10, maintain_order=True)
            steps.agg(steps=pl.struct("id", "board")).write_ndjson(self.source)
            flags = ["--rows=steps.*"]

        def peer() -> pl.LazyFrame:
            scanned = pl.scan_ndjson(self.source)
            if "key" in name:
                scanned = scanned.with_columns(pl.col("state").struct.field("board"))
                return joined(scanned, answers(), ["board"]).drop("board")
            return joined(scanned.explode("steps").unnest("steps"), answers(), ["board"])

        return self.race(name, [self.source, *flags], peer, json=True)

    def extracted(self, name: str) -> list[str]:
        """Prompts that all differ, with the board as one word or as a token for each cell."""
        is_word = "word" in name
        pattern = r"Board: (\S+)" if is_word else r"<\|([xo.])\|>"
        board = BOARD if is_word else pl.format(" ".join(["<|{}|>"] * 9), *CELLS)
        prompt = pl.format("Game {}. You play tic-tac-toe. Board: {} Name your move.", pl.row_index(), board)
        self.rows(0.2).select(prompt=prompt).write_ndjson(self.source)
        text = pl.col("prompt").str
        found = text.extract(pattern) if is_word else text.extract_all(pattern).list.join(" ")

        def peer() -> pl.LazyFrame:
            scanned = pl.scan_ndjson(self.source).with_columns(board=found)
            return joined(scanned, answers().with_columns(board=board), ["board"]).drop("board")

        return self.race(name, [self.source, f"--extract=prompt={pattern}"], peer, json=True)

    def from_csv(self, paths: object) -> Callable[[], pl.LazyFrame]:
        return lambda: joined(pl.scan_csv(paths), answers(), ["board"])

    def csv_to_json(self, name: str) -> list[str]:
        self.plain().write_csv(self.source)
        return self.race(name, [self.source], self.from_csv(self.source), json=True)

    def numpy(self, name: str) -> list[str]:
        """Beside inarow itself on the same values as CSV, which must give the same bytes."""
        # Planes are recognised by the legal boards that they make.
        rows = self.rows(0.2, legal_share=1) if "planes" in name else self.rows()
        values = rows.select(cells("1,-1,0")).cast(pl.Int8).to_numpy(order="c")
        if "planes" in name:
            values = (values[:, :, None] == [1, -1]).reshape(-1, 3, 3, 2).astype(np.float32)
        np.save(array := self.source.with_suffix(".npy"), values)
        command(self.bench.inarow, "analyze", array, "--no-columns", stdout=self.source)()
        outputs = []
        for source in (array, self.source):
            command(self.bench.inarow, "analyze", source, stdout=self.target)()
            outputs.append(self.target.read_bytes())
        require(outputs[0] == outputs[1], f"{name}: the CSV file gives other bytes")
        ours, theirs = (command(self.bench.inarow, "analyze", source) for source in (array, self.source))
        return self.compare(name, ours, "inarow on CSV", theirs)

    def small_files(self, name: str) -> list[str]:
        paths = [self.bench.scratch / f"{number:05}.csv" for number in range(self.bench.scaled(10_000))]
        for path, rows in zip(paths, self.plain(0.2).iter_slices(100), strict=False):
            rows.write_csv(path)
        return self.race(name, [*paths], self.from_csv(paths))

    def pipes(self, name: str) -> list[str]:
        self.plain().write_csv(self.source)
        command(self.bench.inarow, "analyze", self.source, stdout=self.target)()
        inarow = command("sh", "-c", 'cat "$1" | "$0" analyze | cat', self.bench.inarow, self.source)
        return self.compare(
            name,
            inarow,
            "the pipes alone",
            command("sh", "-c", 'cat "$0" "$1" | cat', self.source, self.target),
        )

    def compressed(self, name: str) -> list[str]:
        """Beside the codec's own command on the same bytes, at the same level."""
        tool, suffix = ("gzip", ".gz") if "gzip" in name else ("zstd", ".zst")
        self.plain(0.4).write_csv(self.source)
        archive = self.source.with_suffix(".csv" + suffix)
        if "input" in name:
            command(tool, stdin=self.source, stdout=archive)()
            self.race(name, [archive], self.from_csv(self.source))
            return self.compare(
                name,
                command(self.bench.inarow, "analyze", archive),
                f"`{tool} -d`",
                command(tool, "-d", stdin=archive),
            )
        command(self.bench.inarow, "analyze", self.source, stdout=self.target)()
        inarow = command(self.bench.inarow, "analyze", self.source, "-o", archive)
        inarow()
        unpacked = subprocess.run([tool, "-dc", archive], capture_output=True, check=True).stdout
        require(unpacked == self.target.read_bytes(), f"{name}: the archive holds other bytes")
        return self.compare(name, inarow, f"`{tool}`", command(tool, stdin=self.target, stdout=archive))


def run(bench: Bench) -> None:
    breadth = Breadth(bench)
    others = {
        breadth.moves: ["Moves in one field", "Moves, a column each"],
        breadth.unreadable: ["Half the rows unreadable"],
        breadth.json: ["JSON Lines", "JSON Lines, a key a cell", "JSON Lines to CSV", "A JSON array"],
        breadth.nested: ["Nested JSON, a key", "Nested JSON, `--rows`"],
        breadth.extracted: ["`--extract`, one word", "`--extract`, nine tokens"],
        breadth.csv_to_json: ["CSV to JSON Lines"],
        breadth.numpy: ["`.npy`, nine int8 cells", "`.npy`, planes of floats"],
        breadth.small_files: ["10,000 files of 100 rows"],
        breadth.pipes: ["Pipes in and out"],
        breadth.compressed: [
            f"{codec} {side}" for codec, side in itertools.product(["gzip", "zstd"], ["input", "output"])
        ],
    }

    def measure() -> Iterator[list[str]]:
        yield from (breadth.layout(case) for case in CASES if bench.wants(case.name))
        yield from (method(name) for method, names in others.items() for name in names if bench.wants(name))

    print_table("Breadth: `analyze`", ["Input", "inarow", "Peer", "Speed-up", "Serial share"], measure())
