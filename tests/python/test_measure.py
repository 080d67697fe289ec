"""The measure of detection is only as good as its truth and its judge."""

import random
from dataclasses import replace
from functools import cache

import pytest
from measure.ambiguity import assess
from measure.cases import Case, make_case, truth_of
from measure.formats import CSV, FORMATS
from measure.games import GAMES, Position
from measure.labels import LABEL_KINDS
from measure.layouts import LAYOUTS, PLAIN
from measure.oracle import Oracle
from measure.positions import evenly
from measure.recipes import Recipe, draw_recipe
from measure.rows import make_rows
from measure.survey import Totals, survey
from measure.trial import try_case
from support import COMMAND

CLASSIC = GAMES[0]
PLAIN_FILE = Recipe(CLASSIC, "boards", 100, 0, "board", "evenly", LAYOUTS[0], CSV, PLAIN)


@pytest.fixture(scope="module")
def oracle():
    return Oracle(COMMAND)


def test_a_thousand_seeds_reach_every_layout_format_and_label():
    recipes = [draw_recipe(random.Random(seed)) for seed in range(1000)]
    assert {it.layout for it in recipes} >= set(LAYOUTS)
    assert {it.format for it in recipes} == set(FORMATS)
    assert {it.label for it in recipes} >= set(LABEL_KINDS)


def test_a_seed_always_gives_the_same_case(oracle):
    for seed in range(8):
        first, second = make_case(seed, oracle), make_case(seed, oracle)
        assert (first.flags, first.truth, first.doubts) == (second.flags, second.truth, second.doubts)


@cache
def minimax(position):
    """The score for the side to move: a win counts one more than the moves that the winner has to spare."""
    if position.winner:
        return -((CLASSIC.cells - len(position.moves)) // 2 + 1)
    return max((-minimax(position.after(move)) for move in position.playable()), default=0)


def test_the_oracle_agrees_with_minimax(oracle):
    stream = evenly(CLASSIC, 3, random.Random(1))
    positions = [it for it in (next(stream) for _ in range(100)) if not it.is_over]
    oracle.solve(positions)
    for position in positions:
        scores = {move: -minimax(position.after(move)) for move in position.playable()}
        assert oracle.move_scores(position) == scores


def test_noise_is_no_doubt_but_thin_evidence_is(oracle):
    noisy = replace(PLAIN_FILE, job="labels", label=LABEL_KINDS[0], wrong_share=0.2)
    found = assess(noisy, make_rows(noisy, oracle, random.Random(1)))
    assert (found.doubts, found.flags) == ([], [])

    listed = replace(PLAIN_FILE, layout=next(it for it in LAYOUTS if it.is_history), marks=None, rows=1)
    [row] = make_rows(listed, oracle, random.Random(1))
    assert assess(listed, [replace(row, position=Position.start(CLASSIC).after(4))]).doubts == ["base"]
    assert assess(listed, [replace(row, position=Position.start(CLASSIC).after(0))]).doubts == []


def test_the_judge_tells_the_four_verdicts_apart(oracle, tmp_path):
    rows = make_rows(PLAIN_FILE, oracle, random.Random(1))
    boards, truth = [row.board for row in rows], truth_of(PLAIN_FILE, rows)

    def verdict(lines, truth):
        (tmp_path / "1.csv").write_text("\n".join(lines))
        return try_case(COMMAND, Case(1, {}, "1.csv", b"", [], truth), tmp_path).verdict

    assert verdict(["board", *boards], truth) == "right"
    assert verdict(["board", *reversed(boards)], truth) == "wrong"
    assert verdict(["board", *boards], replace(truth, counts={"status": {"drawn": 100}})) == "wrong"
    assert verdict(["board", *boards], None) == "wrong"
    two_places = [f"{other},{board}" for other, board in zip(reversed(boards), boards, strict=True)]
    assert verdict(["left,right", *two_places], truth) == "asked"
    assert verdict(["name", "Ada", "Bob"], truth) == "refused"
    assert verdict(["name", "Ada", "Bob"], None) == "right"


def test_no_generated_file_is_misread_and_few_get_a_needless_question():
    [entries] = survey([COMMAND], list(range(300)))
    assert Totals.of(entries).is_within_bounds, [(it.seed, it.result) for it in entries if it.is_failure]
