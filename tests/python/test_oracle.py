"""The oracle, held to a plain minimax and to training sets; and `solve` on lists of moves."""

import functools
import itertools
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import inarow
import numpy as np
import pytest

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
METHODS = ["values", "scores", "move_scores", "best_moves", "safe_moves", "choose"]
HARD = {"size": "8x8", "line": 5, "memory": "16MiB"}


@functools.cache
def minimax(board):
    """The score of a board, and of each move."""
    none = [np.nan] * 9
    if any(abs(sum(board[cell] for cell in line)) == 3 for line in LINES):
        return -1 - board.count(0) // 2, none
    if 0 not in board:
        return 0, none
    mover = -1 if sum(board) else 1
    moves = [np.nan if board[at] else -minimax((*board[:at], mover, *board[at + 1 :]))[0] for at in range(9)]
    return int(np.nanmax(moves)), moves


LEGAL = np.array(inarow.enumerate(columns="cells")["cells"].to_pylist(), np.int8)


def test_every_board_agrees_with_minimax():
    scores, moves = map(np.array, zip(*(minimax(tuple(board)) for board in LEGAL.tolist()), strict=True))
    oracle = inarow.Oracle()
    for method, wanted in {
        oracle.values: np.sign(scores),
        oracle.scores: scores,
        oracle.move_scores: moves,
        oracle.best_moves: moves == scores[:, None],
        oracle.safe_moves: np.sign(moves) == np.sign(scores)[:, None],
    }.items():
        np.testing.assert_array_equal(method(LEGAL), wanted)
        np.testing.assert_array_equal(method(LEGAL[:100].reshape(-1, 3, 3)), wanted[:100])
        np.testing.assert_array_equal(method(LEGAL[77].tolist()), wanted[77])
        assert method(LEGAL[:0]).shape == (0, *wanted.shape[1:])


@pytest.mark.parametrize(
    ("game", "stones"),
    [
        ({"misere": True}, 4),
        ({"size": "2x3", "k": 3}, 3),
        ({"size": "4x4", "k": 3}, 5),
        ({"size": "8x8", "k": 7}, 59),
        ({"gravity": True}, 30),
        ({"size": "5x6", "k": 4}, 22),
    ],
    ids=str,
)
def test_the_answers_are_those_of_a_training_set(game, stones):
    data = inarow.training_set(stones=stones, sample=30, **game)
    oracle = inarow.Oracle(to_move="x", **game)
    for name in METHODS[:4]:
        np.testing.assert_array_equal(getattr(oracle, name)(data.boards), getattr(data, name), strict=True)
    assert (oracle.safe_moves(data.boards) == (np.sign(data.move_scores) == data.values[:, None])).all()
    assert data.best_moves[range(30), oracle.choose(data.boards)].all()


def test_any_type_and_order_in_memory_will_do():
    oracle, boards = inarow.Oracle(marks=(1, 2, 0)), LEGAL[::50] % 3
    wanted = inarow.Oracle().scores(LEGAL[::50]).tolist()
    kinds = ["i1", "i2", "i4", "i8", "u1", "u8", "f2", "f4", "f8", ">i4"]
    unaligned = np.frombuffer(b"\0" + boards.astype("i4").tobytes(), "i4", offset=1).reshape(-1, 9)
    others = [np.asfortranarray(boards), boards.repeat(2, 1)[:, ::2], unaligned, list(boards)]
    for array in [*map(boards.astype, kinds), *others]:
        assert oracle.scores(array).tolist() == wanted


def test_choose_plays_each_best_move_and_makes_mistakes_at_the_stated_rate():
    oracle, boards = inarow.Oracle(seed=1), np.tile([1, -1, 0, 0, 0, 0, 0, 0, 0], (7000, 1))
    for mistakes in (0, 0.3, 1):
        shares = np.bincount(oracle.choose(boards, mistakes=mistakes), minlength=9) / len(boards)
        wanted = (1 - mistakes) * np.isin(range(9), [3, 4, 6]) / 3 + mistakes * (boards[0] == 0) / 7
        assert np.allclose(shares, wanted, atol=0.02) and (shares[wanted == 0] == 0).all()
        assert oracle.choose([1, 1, 1, -1, -1, 0, 0, 0, 0], mistakes) == -1


def test_a_seed_fixes_the_choices_on_any_threads_and_in_a_pickle():
    one, many = (inarow.Oracle(seed=5, threads=threads, marks=(1, 2, 0)) for threads in (1, 3))
    first = one.choose(LEGAL % 3).tolist()
    assert many.choose(LEGAL % 3).tolist() == first
    copy = pickle.loads(pickle.dumps(one))
    assert copy.choose(LEGAL % 3).tolist() == one.choose(LEGAL % 3).tolist() != first
    unseeded = pickle.loads(pickle.dumps(inarow.Oracle()))
    assert unseeded.choose(LEGAL).tolist() != unseeded.choose(LEGAL).tolist()


def test_threads_share_an_oracle():
    oracle = inarow.Oracle()
    with ThreadPoolExecutor(4) as pool:
        assert all((it == oracle.scores(LEGAL)).all() for it in pool.map(oracle.scores, [LEGAL] * 12))


@pytest.mark.parametrize("method", METHODS)
def test_the_first_bad_board_is_named(method):
    call, boards = getattr(inarow.Oracle(), method), LEGAL.astype(float)
    for index, cell, message in [
        (5000, 2, "has a cell"),
        (1500, np.nan, "has a cell"),
        (1499, 1, "is illegal"),
    ]:
        boards[index] = cell
        with pytest.raises(inarow.Error, match=f"index {index} {message}"):
            call(boards)
    with pytest.raises(inarow.Error, match=r"index 0 .* budget="):
        getattr(inarow.Oracle(**HARD, budget=100), method)(np.zeros(64))


@pytest.mark.parametrize("kind", ["i1", "i2", "i4", "i8", "f4", "f8"])
def test_a_strange_number_is_found_wherever_it_stands(kind):
    for oracle, width in [
        (inarow.Oracle(size="2x3", k=3), 6),
        (inarow.Oracle(), 9),
        (inarow.Oracle(preset="pgx"), 18),
    ]:
        for place in range(17 * width):
            boards = np.zeros((17, width), kind)
            boards.flat[place] = 3
            with pytest.raises(inarow.Error, match=f"index {place // width} has a"):
                oracle.values(boards)


@pytest.mark.parametrize(
    ("keywords", "boards", "kind", "message"),
    [
        ({}, np.zeros((6, 7)), inarow.Error, r"\[3, 3\] or \[9\].*\[6, 7\]"),
        ({}, np.zeros((2, 2, 9)), inarow.Error, "shape"),
        ({}, 4, inarow.Error, "shape"),
        ({}, [[0, 0, 0], [0]], inarow.Error, "no array"),
        ({}, "xo.......", TypeError, "not a str"),
        ({}, {"observation": [0] * 9}, TypeError, "not a dict"),
        ({}, [257] + [0] * 8, inarow.Error, "has a cell"),
        ({}, [-1] + [0] * 8, inarow.Error, "too_many_o"),
        ({}, np.ma.masked_equal([1] + [0] * 8, 1), inarow.Error, "masked"),
        ({"gravity": True}, [1] + [0] * 41, inarow.Error, "floating"),
        ({"preset": "pgx"}, np.ones((3, 3, 2)), inarow.Error, "contradict"),
        ({"preset": "pgx"}, np.full((3, 3, 2), 0.5), inarow.Error, "not 0 or 1"),
        ({"preset": "openspiel"}, np.zeros((3, 3, 3)), inarow.Error, "flag"),
        ({"preset": "gym"}, None, inarow.Error, "choose from openspiel"),
        ({"marks": "x,o,."}, None, inarow.Error, "whole numbers"),
        ({"preset": "pgx", "marks": (1, -1, 0)}, None, inarow.Error, "numbers the planes"),
        ({"label": "y"}, None, TypeError, "'label'"),
    ],
)
def test_errors_name_the_cause(keywords, boards, kind, message):
    with pytest.raises(kind, match=message):
        inarow.Oracle(**keywords).values(boards)


def test_only_what_is_returned_is_solved():
    oracle, board = inarow.Oracle(**HARD, budget=1000), np.zeros((8, 8))
    assert 0 <= oracle.choose(board, mistakes=1) < 64
    board[0, :4], board[7, [0, 2, 4, 6]] = 1, -1
    assert (oracle.values(board), oracle.choose(board)) == (1, 4)
    with pytest.raises(inarow.Error, match="budget="):
        oracle.move_scores(board)
    with pytest.raises(inarow.Error, match="mistakes=2"):
        oracle.choose(board, mistakes=2)


def test_other_threads_run_during_a_search():
    oracle, turns = inarow.Oracle(**HARD, budget=300_000), 0
    search = threading.Thread(target=lambda: pytest.raises(inarow.Error, oracle.values, np.zeros(64)))
    search.start()
    while search.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 5


def test_ctrl_c_ends_a_search_and_leaves_the_oracle_fit_for_use():
    script = f"""
import signal, threading, inarow
signal.signal(signal.SIGINT, signal.default_int_handler)
oracle = inarow.Oracle(budget=10**15, **{HARD})
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    oracle.move_scores([[0] * 64] * 3)
except KeyboardInterrupt:
    print(oracle.choose([1] * 4 + [0] * 4 + [-1] * 4 + [0] * 52))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"4\n"


def test_solve_has_the_scores_of_minimax():
    for moves in itertools.permutations(range(9), 3):
        cells = tuple((1, -1, 1)[moves.index(cell)] if cell in moves else 0 for cell in range(9))
        verdict, (score, by_move) = inarow.solve(moves), minimax(cells)
        assert verdict == inarow.solve(cells)
        assert (verdict.value, verdict.score) == (np.sign(score), score)
        assert verdict.move_scores == [None if np.isnan(it) else it for it in by_move]
    won, illegal = inarow.solve([0, 3, 1, 4, 2]), inarow.solve("xx.......")
    assert (won.value, won.score, won.move_scores) == (-1, -3, None)
    assert (illegal.value, illegal.score, illegal.move_scores) == (None, None, None)


def test_solve_takes_moves():
    wanted = inarow.solve("." * 28 + "...o..." + "..oxx..", gravity=True)
    assert (wanted.score, max(wanted.move_scores)) == (-2, -2)
    assert pickle.loads(pickle.dumps(wanted)).move_scores == wanted.move_scores
    for moves in ("4453", "ddec", [3, 3, 4, 2], np.array([3, 3, 4, 2])):
        assert inarow.solve(moves, gravity=True) == wanted
    assert inarow.solve([4, 4, 5, 3], gravity=True, base=1) == inarow.solve("3342", gravity=True, base=0)
    assert inarow.solve([]) == inarow.solve("." * 9)
    assert inarow.solve([4], first="o") == inarow.solve("....o....", first="o")
    assert inarow.solve([10, 11], size="4x4") == inarow.solve("..../..../..xo/....")
    assert inarow.solve([0, 1, 2, 1], gravity=True) == inarow.solve("1232", gravity=True)


@pytest.mark.parametrize(
    ("moves", "keywords", "message"),
    [
        ([4, 4], {}, "move 2 is on a taken cell"),
        ([9], {}, "move 1 is no cell from 0 to 8 .see size= and base="),
        ([0, 3, 1, 4, 2, 5], {}, "move 6 comes after x has won"),
        ([3] * 7, {"gravity": True}, "move 7 is in a full column"),
        ([0], {"base": 1}, "no cell from 1 to 9"),
        ([0, 0, 0, 0, 0, 0, 1, 2, 1], {"gravity": True}, "may be moves or the cells of 3x3"),
        ("x........", {"base": 0}, "base= is for a list of moves"),
        ([4], {"first": "x", "to_move": "x"}, "other side's turn"),
        ([(1, 1), (0, 2)], {}, "pairs may be moves"),
        ([4], {"base": 2}, "0 or 1"),
    ],
)
def test_solve_refuses_moves_that_make_no_game(moves, keywords, message):
    with pytest.raises(inarow.Error, match=message):
        inarow.solve(moves, **keywords)
