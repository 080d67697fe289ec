"""Presets, on observations that `scripts/check-presets --record` took from the real libraries."""

import json
import random
from pathlib import Path

import inarow
import numpy as np
import pyarrow as pa
import pytest
from support import command, command_rows

FOLDER = Path(__file__).parents[2] / "fixtures" / "presets"
LIBRARIES = ["openspiel", "pettingzoo", "pgx", "kaggle"]


class Recording:
    def __init__(self, preset, gravity=False):
        path = FOLDER / f"{preset}-{'connect-four' if gravity else 'tic-tac-toe'}.jsonl"
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        # The middle game of Connect Four is slow to solve.
        self.rows = rows = [row for row in rows if not 10 < len(row["before"]) < 28]
        self.keywords = {"preset": preset, "gravity": gravity}
        self.boards = np.array([row["observation"] for row in rows])
        self.actions = np.array([row["action"] for row in rows])
        self.before = [row["before"] for row in rows]

    def truth(self):
        """The scores and the best moves, from the actions alone."""
        solved = [inarow.solve(moves, gravity=self.keywords["gravity"], base=0) for moves in self.before]
        return [(it.score, it.best_moves) for it in solved]

    def batches(self):
        chance, rows = random.Random(1), range(len(self.boards))
        return [[0], [1], [2], *(chance.sample(rows, size) for size in (1, 1, 2, 3, 8)), list(rows)]


@pytest.fixture(params=[(it, gravity) for it in LIBRARIES for gravity in (False, True)], ids=str)
def recorded(request):
    return Recording(*request.param)


def pairs(scores, best_moves):
    return [(score, np.flatnonzero(best).tolist()) for score, best in zip(scores, best_moves, strict=True)]


def analyzed(boards, **keywords):
    return pairs(*inarow.analyze(boards, columns="score,best_moves", **keywords).values())


def test_the_oracle_and_analyze_read_any_batch_rightly(recorded):
    oracle, truth = inarow.Oracle(**recorded.keywords), recorded.truth()
    for rows in recorded.batches():
        wanted = [truth[row] for row in rows]
        for boards in (recorded.boards[rows], recorded.boards[rows].reshape(len(rows), -1)):
            assert pairs(oracle.scores(boards), oracle.best_moves(boards)) == wanted
            assert analyzed(boards, **recorded.keywords) == wanted
    assert analyzed(recorded.boards[:0], **recorded.keywords) == []


def test_files_and_their_actions_are_read_rightly(recorded, tmp_path):
    flags = ["--preset", recorded.keywords["preset"], *["--gravity"] * recorded.keywords["gravity"]]
    path = tmp_path / "log.jsonl"
    path.write_text("\n".join(map(json.dumps, recorded.rows)))
    truth, columns = recorded.truth(), ["--columns", "score,best_moves"]
    rows = command_rows(path, *flags, "--grade", "action", *columns)
    assert [(row["score"], row["best_moves"]) for row in rows] == truth
    assert [row["grade"] == "best" for row in rows] == [row["action"] in row["best_moves"] for row in rows]

    np.save(tmp_path / "boards.npy", recorded.boards.astype(np.float32))
    rows = command_rows(tmp_path / "boards.npy", *flags, *columns)
    assert [(row["score"], row["best_moves"]) for row in rows] == truth

    # The reading is stored, so the file needs no flags.
    command("analyze", path, *flags, "--columns", "status", "-o", tmp_path / "out.parquet")
    rows = command_rows(tmp_path / "out.parquet", *columns)
    assert [(row["score"], row["best_moves"]) for row in rows] == truth


def test_without_a_preset_it_is_read_rightly_or_offered_first(recorded):
    gravity = recorded.keywords["gravity"]
    for boards in (recorded.boards, pa.table({"observation": recorded.boards.tolist()})):
        try:
            read = inarow.analyze(boards, gravity=gravity, columns="score")
        except inarow.Error as question:
            assert {"preset": recorded.keywords["preset"]} in question.offers
            read = inarow.analyze(boards, gravity=gravity, columns="score", **question.offers[0])
        assert np.array(read["score"]).tolist() == [score for score, _ in recorded.truth()]


def test_small_batches_of_openspiel_never_have_their_sides_swapped():
    recorded = Recording("openspiel")
    truth = recorded.truth()
    for rows in recorded.batches():
        boards, wanted = recorded.boards[rows], [truth[row] for row in rows]
        for shaped in (boards, boards.reshape(-1, 27), np.moveaxis(boards, 1, 3)):
            assert analyzed(shaped, marks=(3, 2, 1)) == wanted
        try:
            assert analyzed(boards) == wanted
        except inarow.Error as question:
            assert question.offers[0] == {"preset": "openspiel"}


def test_a_keyword_overrules_its_part_of_a_preset():
    recorded = Recording("pettingzoo")
    for boards, keywords in [
        (recorded.boards[..., ::-1], {"marks": (2, 1, 0)}),
        (recorded.boards[:, ::-1], {"order": "rows-up"}),
        (np.moveaxis(recorded.boards, 3, 1), {"planes": "first"}),
    ]:
        oracle = inarow.Oracle(preset="pettingzoo", **keywords)
        assert pairs(oracle.scores(boards), oracle.best_moves(boards)) == recorded.truth()
        assert analyzed(boards, preset="pettingzoo", **keywords) == recorded.truth()
    # The shape says where the planes are.
    assert analyzed(np.moveaxis(recorded.boards, 3, 1), preset="pettingzoo") == recorded.truth()


def test_a_prepared_batch_keeps_the_axis_of_its_planes():
    recorded = Recording("openspiel")
    for keywords in ({"preset": "openspiel"}, {"marks": (3, 2, 1)}):
        prepared = inarow.prepare(recorded.boards, columns="score,best_moves", **keywords)
        for board, wanted in zip(recorded.boards, recorded.truth(), strict=True):
            assert pairs(*prepared.analyze(board[None]).values()) == [wanted]


def test_alphazero_is_the_view_of_a_training_set():
    data = inarow.training_set(sample=50)
    assert inarow.Oracle(preset="alphazero").scores(data.boards).tolist() == data.scores.tolist()
    for rows in (slice(1), slice(1, 3), slice(None)):
        assert analyzed(data.boards[rows], preset="alphazero") == pairs(data.scores, data.best_moves)[rows]


def test_a_preset_that_does_not_fit_is_refused():
    with pytest.raises(inarow.Error, match="no board"):
        inarow.analyze(Recording("kaggle").boards, preset="pettingzoo")
    with pytest.raises(inarow.Error) as question:
        inarow.analyze(Recording("openspiel", gravity=True).boards, preset="openspiel")
    assert question.value.offers[0] == {"gravity": True}


@pytest.mark.parametrize(
    ("kind", "mask"),
    [(np.float16, -np.inf), (np.float32, -np.inf), (np.float64, -1e30), (np.float32, np.finfo("f4").min)],
)
def test_masked_logits_are_graded_as_their_greatest(kind, mask, tmp_path):
    data = inarow.training_set(sample=200)
    logits = np.random.default_rng(1).normal(size=(200, 9)).astype(kind)
    logits[np.isnan(data.move_scores)] = mask
    wanted = inarow.analyze(data.boards, preset="alphazero", grade=logits.argmax(1))["grade"].tolist()
    assert wanted.count("blunder") > 20
    assert inarow.analyze(data.boards, preset="alphazero", grade=logits)["grade"].tolist() == wanted

    table = pa.table({"board": data.boards.tolist(), "logits": logits.tolist()})
    assert inarow.analyze(table, preset="alphazero", grade="logits")["grade"].to_pylist() == wanted
    np.savez(tmp_path / "log.npz", board=data.boards, logits=logits)
    rows = command_rows(tmp_path / "log.npz", "--preset", "alphazero", "--grade", "logits_0:logits_8")
    assert [row["grade"] for row in rows] == wanted


def test_logits_that_are_all_zero_tie_where_others_are_masked():
    boards = np.array([[0] * 9, [-1] + [0] * 8])
    grades = inarow.analyze(boards, preset="alphazero", grade=np.where(boards == 0, 0, -np.inf))["grade"]
    assert grades.tolist() == ["best", "blunder"]


def test_an_array_by_columns_is_read_on_its_own_grid():
    boards = inarow.training_set(size="3x4", sample=20).boards
    by_rows = inarow.analyze(boards, preset="alphazero")["best_moves"]
    by_columns = inarow.analyze(boards.swapaxes(1, 2), preset="alphazero", order="columns")["best_moves"]
    assert np.array_equal(by_rows, by_columns)
