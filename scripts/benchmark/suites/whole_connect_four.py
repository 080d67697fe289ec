"""Whole games of Connect Four, graded and played, against BitBully with its book. Both use one thread.

`--data DIR` adds the first games of DIR's `mcts-games.csv.gz`, which has the columns of a game in `moves`.
"""

import csv
import gzip
import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import bitbully
import inarow

from ..harness import Bench, command, print_table, require

# How often a good player makes any move that doesn't lose at once, in place of a best one.
CARELESSNESS = 0.1


def good_games(bench: Bench, count: int) -> list[str]:
    rng, solver, games = random.Random(bench.seed), bitbully.BitBully("default"), []
    for _ in range(count):
        board, columns = bitbully.Board(), ""
        while not board.is_game_over():
            if rng.random() < CARELESSNESS:
                column = rng.choice(board.legal_moves(non_losing=True) or board.legal_moves())
            else:
                column = solver.best_move(board, tie_break="random", rng=rng)
            board.play(column)
            columns += str(column + 1)
        games.append(columns)
    return games


def turns(games: Sequence[str]) -> Iterator[tuple[bitbully.Board, int]]:
    """Each board of the games, with the column that is played on it."""
    for game in games:
        board = bitbully.Board()
        for digit in game:
            yield board, int(digit) - 1
            board = board.play_on_copy(int(digit) - 1)


def grade(scores: dict[int, int], column: int) -> str:
    best, score = max(scores.values()), scores[column]
    if score == best:
        return "best"
    return "slow" if score * best > 0 else "blunder"


def row(work: str, ours: float, theirs: float) -> list[str]:
    return [work, f"{ours:.3f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x"]


def grading(bench: Bench, name: str, games: Sequence[str]) -> Iterator[list[str]]:
    """inarow is timed as a whole process. BitBully is slow, so it is timed once, without its set-up."""
    solver, start = bitbully.BitBully("default"), time.perf_counter()
    grades = [grade(solver.score_all_moves(board), column) for board, column in turns(games)]
    theirs = time.perf_counter() - start

    source, rows, summary = (bench.scratch / file for file in ["games.csv", "rows.csv", "summary.json"])
    source.write_text("".join(["id,moves\n", *(f"{number},{game}\n" for number, game in enumerate(games))]))
    flags = [source, "--gravity", "--each-move", "-j1"]
    jobs = {
        "analyze": command(bench.inarow, "analyze", *flags, stdout=rows),
        "stats": command(bench.inarow, "stats", *flags, "--format=json", stdout=summary),
    }
    seconds = bench.time_in_turn(jobs, min(bench.rounds, 3))
    with rows.open() as lines:
        require([line["grade"] for line in csv.DictReader(lines)] == grades, f"{name}: the grades differ")
    counted = Counter(json.loads(summary.read_text())["grades"])
    require(+counted == Counter(grades), f"{name}: the counts of grades differ")
    for job, ours in seconds.items():
        yield row(f"`{job} --each-move`, {len(games):,} {name}", ours, theirs)


def spelled(board: bitbully.Board) -> str:
    columns = board.to_array()
    return "".join(".xo"[column[height]] for height in reversed(range(6)) for column in columns)


def playing(games: Sequence[str]) -> list[str]:
    """Both keep what they have proved from call to call, so each is timed once."""
    boards = [board for board, _ in turns(games)]
    texts = [spelled(board) for board in boards]
    solver, start = bitbully.BitBully("default"), time.perf_counter()
    moves = [solver.best_move(board) for board in boards]
    theirs, start = time.perf_counter() - start, time.perf_counter()
    best_moves = [inarow.solve(text, gravity=True, threads=1).best_moves for text in texts]
    ours = time.perf_counter() - start
    require(all(move in best for move, best in zip(moves, best_moves, strict=True)), "the best moves differ")
    return row(f"`inarow.solve`, a call for each of {len(boards):,} moves of good play", ours, theirs)


def rows(bench: Bench) -> Iterator[list[str]]:
    path = bench.data / "mcts-games.csv.gz" if bench.data else None
    if path and path.exists() and bench.wants("bots"):
        with gzip.open(path, "rt") as lines:
            games = [game["moves"] for game in itertools.islice(csv.DictReader(lines), bench.scaled(200))]
        yield from grading(bench, "games of MCTS bots", games)
    if bench.wants("good play"):
        games = good_games(bench, bench.scaled(100))
        yield from grading(bench, "seeded games of good play", games)
        yield playing(games[: bench.scaled(20)])


def run(bench: Bench) -> None:
    print_table("Whole games of Connect Four", ["Work", "inarow", "BitBully", "Speed-up"], rows(bench))
