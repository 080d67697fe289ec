"""Connect Four, against BitBully and the solvers named by `--peer NAME=PATH`.

A peer is run as `PATH exact` or `PATH outcome`. It reads a position a line, as columns from 1, and prints
a score a line. The first word on its standard error is its seconds, without set-up.

`--data DIR` adds the sets that DIR holds: Pascal Pons's `*Test_L*_R*.txt`, and UCI's `*connect-4.data.gz`.
"""

import csv
import gzip
import math
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import bitbully

from ..harness import Bench, command, peak_mib, print_table, require

# Scores or outcomes, and the seconds that they took.
Answers = tuple[list[int], float]
# How many positions are taken from the sets that cost the peers many minutes.
HARD_SETS = {"L1_R2": 100, "L1_R3": 10}


def played(rng: random.Random, plies: int | None) -> str:
    """The columns of a game so far, in which nobody wins and each blocks. `None` plays any game out."""
    while True:
        board, columns = bitbully.Board(), ""
        while len(columns) != plies and not board.is_game_over() and not (plies and board.can_win_next()):
            column = rng.choice(plies and board.legal_moves(non_losing=True) or board.legal_moves())
            board.play(column)
            columns += str(column + 1)
        if plies is None or len(columns) == plies and not board.can_win_next():
            return columns


def position_sets(bench: Bench) -> Iterator[tuple[str, list[str]]]:
    for path in sorted(bench.data.glob("*Test_L*_R*.txt") if bench.data else []):
        name = path.stem[-5:]
        lines = path.read_text().splitlines()[: bench.scaled(HARD_SETS.get(name, 1000))]
        yield f"Pons's {name}", [line.split()[0] for line in lines]
    for plies, count in [(12, 100), (18, 2000)]:
        rng = random.Random(bench.seed)
        yield f"Seeded, {plies} plies", [played(rng, plies) for _ in range(bench.scaled(count))]


def write_games(bench: Bench, games: Sequence[str]) -> list[object]:
    """The start of a command that analyzes `games`."""
    source = bench.scratch / "games.csv"
    source.write_text("".join(["id,moves\n", *(f"{number},{game}\n" for number, game in enumerate(games))]))
    return [bench.inarow, "analyze", source, "--gravity", "--history=moves", "--base=1"]


def inarow(bench: Bench, flags: Sequence[str], games: Sequence[str], exact: bool) -> Answers:
    """Times the whole command, less its set-up: the time that it takes to check one game."""
    column, answers = "score" if exact else "value", bench.scratch / "answers.csv"
    set_up = bench.time_in_turn({"": command(*write_games(bench, games[:1]), "--columns=status", *flags)})[""]
    job = command(*write_games(bench, games), f"--columns={column}", *flags, stdout=answers)
    seconds = bench.time_in_turn({"": job}, rounds=1)[""] - set_up
    with answers.open() as rows:
        return [int(row[column]) for row in csv.DictReader(rows)], seconds


def peer(path: Path, games: Sequence[str], exact: bool) -> Answers:
    argv, lines = [str(path), "exact" if exact else "outcome"], "".join(f"{game}\n" for game in games)
    done = subprocess.run(argv, input=lines, capture_output=True, text=True, check=True)
    return [int(score) for score in done.stdout.split()], float(done.stderr.split()[0])


def bitbully_on(boards: Sequence[bitbully.Board], exact: bool, book: bool) -> Answers:
    solver = bitbully.BitBully("default" if book else None)
    solve = solver.mtdf if exact else partial(solver.negamax, alpha=-1, beta=1)
    start = time.perf_counter()
    return [solve(board) for board in boards], time.perf_counter() - start


def bitbully_peer(book: bool, games: Sequence[str], exact: bool) -> Answers:
    return bitbully_on([bitbully.Board([int(column) - 1 for column in game]) for game in games], exact, book)


def signs(scores: Sequence[int]) -> list[int]:
    return [(score > 0) - (score < 0) for score in scores]


def race(bench: Bench, solvers: dict[str, Callable[[Sequence[str], bool], Answers]]) -> Iterator[list[str]]:
    """The first solver against the fastest of the rest. Work of over a second is timed only once."""
    for exact, goal in [(True, "score"), (False, "outcome")]:
        ratios = []
        for name, games in position_sets(bench):
            if not bench.wants(f"{name} {goal}"):
                continue
            runs = {solver: [solve(games, exact)] for solver, solve in solvers.items()}
            for solver, solve in solvers.items():
                if runs[solver][0][1] < 1:
                    runs[solver] += [solve(games, exact) for _ in range(bench.rounds - 1)]
            answers = {tuple(first if exact else signs(first)) for (first, _), *_ in runs.values()}
            require(len(answers) == 1, f"{name}: the solvers disagree")
            ours, *theirs = (statistics.median(seconds for _, seconds in times) for times in runs.values())
            ratios.append(min(theirs) / ours)
            times = [f"{seconds:.3f} s" for seconds in [ours, *theirs]]
            yield [f"{name}, {len(games):,}", goal, *times, f"{ratios[-1]:.2g}x"]
        if ratios:
            yield ["Geometric mean", goal, *[""] * len(solvers), f"{statistics.geometric_mean(ratios):.2g}x"]


def two_threads(bench: Bench, name: str, games: Sequence[str], column: str) -> list[str]:
    argv = [*write_games(bench, games), "--no-book", f"--columns={column}"]
    one, two = bench.time_in_turn(
        {j: command(*argv, j) for j in ["-j1", "-j2"]}, min(bench.rounds, 3)
    ).values()
    return [f"Two threads against one: {name}", f"{one / two:.2f}x: {two:.2f} s against {one:.2f} s"]


def uci_labels(bench: Bench, path: Path) -> list[str]:
    with gzip.open(path, "rt") as lines:
        rows = list(csv.reader(lines))
    cells = [["bxo".index(cell) for cell in row[:42]] for row in rows]
    boards = [bitbully.Board([row[start : start + 6] for start in range(0, 42, 6)]) for row in cells]
    scores, theirs = bitbully_on(boards, exact=True, book=True)
    labels = [["loss", "draw", "win"].index(row[42]) - 1 for row in rows]
    require(signs(scores) == labels, "BitBully disagrees with a label")
    # With --strict, a wrong label fails the command.
    job = command(bench.inarow, "stats", path, "--gravity", "--label=43", "--strict", "-j1")
    ours = bench.time_in_turn({"": job})[""]
    return [
        f"{len(rows):,} UCI labels",
        f"{theirs / ours:.0f}x: {ours:.3f} s, BitBully's book {theirs:.2f} s",
    ]


def legality(bench: Bench, rng: random.Random) -> list[str]:
    boards, source = bench.scratch / "boards.csv", bench.scratch / "finished.csv"
    games = [played(rng, None) for _ in range(bench.scaled(50_000))]
    command(*write_games(bench, games), "--columns=board", stdout=boards)()
    with boards.open() as rows:
        finished = [f"{row['board']}\n" for row in csv.DictReader(rows)] * 40
    source.write_text("".join(["board\n", *finished]))
    job = command(bench.inarow, "analyze", source, "--gravity", "--columns=status", "--strict", "-j1")
    rate = len(finished) / bench.time_in_turn({"": job})[""]
    return ["Legality of finished games, one thread", f"{rate / 1e6:.1f} million boards a second"]


def other_figures(bench: Bench) -> Iterator[list[str]]:
    rng = random.Random(bench.seed)
    if bench.wants("threads"):
        yield two_threads(bench, "a batch", [played(rng, 12) for _ in range(bench.scaled(300))], "score")
        yield two_threads(bench, "the empty board", [""], "score")
    if bench.wants("labels") and bench.data:
        yield from (uci_labels(bench, path) for path in bench.data.glob("*connect-4.data.gz"))
    if bench.wants("legality"):
        yield legality(bench, rng)
    if bench.wants("memory"):
        endgames = [played(rng, 26) for _ in range(bench.scaled(20_000))]
        mib = math.ceil(peak_mib(*write_games(bench, endgames)))
        yield [f"Peak memory on {len(endgames):,} positions of 26 plies", f"{mib} MiB"]


def run(bench: Bench) -> None:
    for book in [False, True]:
        solvers: dict[str, Callable[[Sequence[str], bool], Answers]] = {
            "inarow": partial(inarow, bench, ["-j1"] if book else ["-j1", "--no-book"]),
            **{name: partial(peer, path) for name, path in bench.peers.items() if not book},
            "BitBully": partial(bitbully_peer, book),
        }
        title = "One thread, each with its book" if book else "One thread, without books"
        print_table(title, ["Positions", "For", *solvers, "Speed-up"], race(bench, solvers))
    print_table("Other figures", ["Work", "Result"], other_figures(bench))
