"""Tables and searches beyond 3x3, against the recorded times of other solvers."""

import csv
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..harness import Bench, command, peak_mib, print_table, require


@dataclass(frozen=True)
class Game:
    rows: int
    columns: int
    line: int
    misere: bool = False

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}, {self.line} in a row{', misère' if self.misere else ''}"

    def flags(self) -> list[str]:
        return [f"--size={self.rows}x{self.columns}", f"-k{self.line}", *["--misere"] * self.misere]

    def empty(self) -> str:
        return "." * (self.rows * self.columns)

    def has_line_through(self, board: Sequence[str], cell: int) -> bool:
        def run(down: int, right: int) -> int:
            row, column = divmod(cell, self.columns)
            length = 0
            while 0 <= row < self.rows and 0 <= column < self.columns:
                if board[row * self.columns + column] != board[cell]:
                    break
                row, column, length = row + down, column + right, length + 1
            return length

        directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
        return any(run(down, right) + run(-down, -right) > self.line for down, right in directions)

    def random_play(self, marks: int, rng: random.Random) -> str:
        """The board after so many random moves, of a game that they don't end."""
        while True:
            board = list(self.empty())
            cells = rng.sample(range(len(board)), marks)
            for ply, cell in enumerate(cells):
                board[cell] = "xo"[ply % 2]
            if not any(self.has_line_through(board, cell) for cell in cells):
                return "".join(board)


@dataclass(frozen=True)
class Run:
    seconds: float
    nodes: str
    mib: float
    outcomes: Counter[str]

    def cells(self) -> list[str]:
        return [f"{self.seconds:.3f} s", self.nodes, f"{self.mib:.0f} MiB"]


def sample(bench: Bench, game: Game, count: int, *flags: str) -> list[str]:
    """Distinct legal positions, each as likely as any other."""
    words = [
        "enumerate",
        "-q",
        *game.flags(),
        f"--sample={count}",
        f"--seed={bench.seed}",
        "--columns=status",
        *flags,
    ]
    rows = subprocess.run([bench.inarow, *words], capture_output=True, text=True, check=True).stdout
    return [row.split(",")[0] for row in rows.splitlines()[1:]]


def write_boards(path: Path, boards: Sequence[str]) -> Path:
    path.write_text("\n".join(["board", *boards, ""]))
    return path


def analyze(bench: Bench, game: Game, boards: Sequence[str], columns: str, rounds: int | None = None) -> Run:
    """Times the whole process with its output discarded, after a run whose output is checked."""
    source, answers = write_boards(bench.scratch / "boards.csv", boards), bench.scratch / "answers.csv"
    argv = [bench.inarow, "analyze", source, *game.flags(), *([f"--columns={columns}"] if columns else [])]
    summary = subprocess.run([*argv, "-o", answers], capture_output=True, text=True, check=True).stderr
    with answers.open() as rows:
        outcomes = Counter(row["outcome"] for row in csv.DictReader(rows))
    require(outcomes.total() == len(boards) and "" not in outcomes, f"{game}: rows lack an outcome")
    nodes = re.search(r"([\d,]+) nodes?\b", summary)
    seconds = bench.time_in_turn({"inarow": command(*argv)}, rounds)["inarow"]
    return Run(seconds, nodes[1] if nodes else "-", peak_mib(*argv), outcomes)


def against_peers(bench: Bench) -> Iterator[list[str]]:
    """The peers are not run: their seconds were measured on 2 cores of an AMD EPYC."""
    rng, (small, medium, large) = random.Random(bench.seed), (Game(4, 4, 4), Game(4, 5, 4), Game(5, 5, 4))

    def played() -> list[str]:
        return [large.random_play(marks, rng) for marks in [*range(4, 11), 12] for _ in range(50)]

    cases = [
        ("4x4 table and 100,000 boards", small, lambda: sample(bench, small, 100_000), "", 1.73),
        ("4x5 table and 1,000,000 boards", medium, lambda: sample(bench, medium, 1_000_000), "", 360),
        ("Empty 5x5, `outcome`", large, lambda: [large.empty()], "outcome", 69),
        ("400 5x5 positions, `outcome,safe_moves`", large, played, "outcome,safe_moves", 271),
    ]
    for name, game, boards, columns, peer_seconds in cases:
        if bench.wants(name):
            result = analyze(bench, game, boards(), columns)
            require("unknown" not in result.outcomes, f"{name}: an outcome is unknown")
            yield [name, *result.cells(), f"{peer_seconds} s", f"{peer_seconds / result.seconds:,.0f}x"]


def batch_rates(bench: Bench) -> Iterator[list[str]]:
    """Rows a second on 3x3 and on 4x4, with the time that the same game takes for one row deducted."""
    rng, count, jobs = random.Random(bench.seed), bench.scaled(10_000_000), {}
    games = {Game(3, 3, 3): 5478, Game(4, 4, 4): 1_000_000}
    for game, distinct in games.items():
        boards = rng.choices(sample(bench, game, distinct), k=count)
        for name, rows in [("all", boards), ("one", boards[:1])]:
            source = write_boards(bench.scratch / f"{game.rows}-{name}.csv", rows)
            jobs[f"{game} {name}"] = command(bench.inarow, "analyze", source, *game.flags())
    seconds = bench.time_in_turn(jobs)
    rates = [count / (seconds[f"{game} all"] - seconds[f"{game} one"]) for game in games]
    for game, rate in zip(games, rates, strict=True):
        yield [str(game), f"{rate / 1e6:.0f} million", f"{rate / rates[0]:.2f}"]


def bytes_per_position(bench: Bench) -> Iterator[list[str]]:
    """Peak memory beyond that of the same job on as many rows of one board. Each position comes twice."""
    rng, game, count = random.Random(bench.seed), Game(6, 6, 6), bench.scaled(3_000_000)
    # With so many marks the search takes no time or memory.
    boards = sample(bench, game, count, "--stones=34")
    many = write_boards(bench.scratch / "many.csv", rng.sample(boards * 2, 2 * count))
    one = write_boards(bench.scratch / "one.csv", boards[:1] * 2 * count)
    rows = ["analyze", *game.flags(), "--columns=status"]
    jobs = {
        "`stats`": ["stats", *game.flags()],
        "`--unique position`": [*rows, "--unique=position"],
        "`--against`": [*rows, one, "--against"],
    }
    for name, words in jobs.items():
        mib = peak_mib(bench.inarow, *words, many) - peak_mib(bench.inarow, *words, one)
        yield [name, f"{count:,}", f"{mib * 2**20 / count:.0f}"]


def reach(bench: Bench) -> Iterator[list[str]]:
    """How far the search goes under the default budget, with the default columns."""
    rng = random.Random(bench.seed)
    openings = [Game(5, 5, 4), Game(5, 6, 4), Game(8, 8, 4), Game(6, 6, 5), Game(7, 7, 5), Game(8, 8, 6)]
    cases = [(game, 0, 1) for game in [*openings, Game(8, 8, 5)]]
    cases += [(Game(5, 5, 4), 8, 1000), (Game(6, 6, 4), 8, 100), (Game(7, 7, 5), 12, 100)]
    cases += [(Game(8, 8, 5), 30, 100), (Game(5, 5, 4, misere=True), 10, 100)]
    for game, marks, count in cases:
        name = f"{count:,} with {marks} marks" if marks else "empty"
        if bench.wants(f"reach {game} {name}"):
            result = analyze(bench, game, [game.random_play(marks, rng) for _ in range(count)], "", rounds=1)
            outcomes = ", ".join(f"{rows} {outcome}" for outcome, rows in sorted(result.outcomes.items()))
            yield [str(game), name, *result.cells(), outcomes]


def misere_opening(bench: Bench) -> Iterator[list[str]]:
    game, name = Game(5, 5, 4, misere=True), "Empty 5x5 misère, `outcome`"
    if bench.wants(name):
        result = analyze(bench, game, [game.empty()], "outcome")
        require(set(result.outcomes) == {"draw"}, f"{name}: not a draw")
        yield [name, *result.cells()]


def run(bench: Bench) -> None:
    measured = ["Time", "Nodes", "Memory"]
    print_table("Four in a row", ["Work", *measured, "Best peer", "Speed-up"], against_peers(bench))
    print_table("Misère", ["Work", *measured], misere_opening(bench))
    if bench.wants("rate"):
        print_table("Rate once the table stands", ["Game", "Rows a second", "Of 3x3"], batch_rates(bench))
    if bench.wants("memory"):
        header = ["Job", "Distinct positions", "Bytes a position"]
        print_table("Telling 6x6 positions apart", header, bytes_per_position(bench))
    print_table("Reach of the search", ["Game", "Positions", *measured, "Outcomes"], reach(bench))
