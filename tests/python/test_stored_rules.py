"""Parquet output and PyArrow tables record their rules, and are read under them."""

import gzip
import json

import inarow
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import ADDED, board_after, command, command_rows, only, played

LABELS = {"label": "outcome", "label_means": "outcome"}


def stats(*arguments, stdin=None):
    return json.loads(command("stats", *arguments, "--format", "json", stdin=stdin, codes=(0, 1)).stdout)


def assert_read_as_written(path):
    rows = command_rows(path)
    assert only(rows, ADDED) == [{name: row[f"inarow_{name}"] for name in ADDED} for row in rows]
    assert any(row["status"] == "in_play" for row in rows)


@pytest.mark.parametrize(
    "rules",
    [
        "--size 5x5 -k 3 --stones 6 --sample 200",
        "--size 3x4 --misere --first o --sample 200",
        "--size 4x4 -k 3 --gravity --sample 200",
        "--to-move x",
        "--first either",
        "--size 3x4 -k 4 --games 20 --first o",
    ],
)
def test_an_enumeration_is_read_under_its_rules(rules, tmp_path):
    command("enumerate", *rules.split(), "-o", path := tmp_path / "all.parquet")
    assert_read_as_written(path)
    command("analyze", path, "--keep", "legal", "--columns", "value", "-o", path)
    assert_read_as_written(path)
    rules = stats(path)["rules"]
    assert (
        stats(stdin=gzip.compress(path.read_bytes()))["rules"]
        == rules
        == inarow.stats(pq.read_table(path))["rules"]
    )


def test_a_table_is_read_under_its_rules():
    table = inarow.enumerate(size="3x4", k=3, misere=True, stones=7, sample=200)
    assert inarow.stats(table, **LABELS)["labels"] == {"right": 200, "wrong": 0, "unreadable": 0}
    assert inarow.stats(table, **LABELS, misere=False)["labels"]["wrong"] > 0
    result = inarow.analyze(table.select(["board"]).replace_schema_metadata({"by": "me"}), size="3x4", k=4)
    assert result.schema.metadata[b"by"] == b"me" and inarow.stats(result)["rules"]["line"] == 4


def test_what_the_user_says_goes_first(tmp_path):
    flags = ["--size", "3x4", "-k", "3", "--misere", "--first", "o", "--stones", "4", "--sample", "50"]
    command("enumerate", *flags, "-o", path := tmp_path / "all.parquet")
    stored = stats(path)["rules"]
    assert stats(path, "-k", 4)["rules"] == stored | {"line": 4}
    assert stats(path, "--no-misere")["rules"] == stored | {"misere": False}
    assert stats(path, "--turn", "to_move")["rules"] == stored | {"first": "either", "turn": "to_move"}
    assert stats(path, "--size", "2x6", "--first", "o")["rules"] == stored | {
        "size": "2x6",
        "line": 2,
        "misere": False,
    }


def test_the_answer_to_a_question_is_recorded(tmp_path):
    boards = [board_after(moves).translate(str.maketrans("xo.", "210")) for moves in played(300, seed=1)]
    (tmp_path / "in.csv").write_text("\n".join(["board", *boards]))
    command("analyze", tmp_path / "in.csv", "--marks", "2,1,0", "-o", path := tmp_path / "out.parquet")
    assert_read_as_written(path)
    # They are the marks of that column alone.
    command("analyze", path, "--columns", "canonical", "-o", path)
    assert stats(path, "--board", "canonical")["status"] == stats(path)["status"]


def test_a_column_of_sides_is_recorded(tmp_path):
    pq.write_table(pa.table({"who": ["o", "x"], "board": ["xo......."] * 2}), path := tmp_path / "in.parquet")
    command("analyze", path, "--turn", "1", "-o", path)
    assert_read_as_written(path)
    assert inarow.stats(pq.read_table(path).select(["board"]))["rules"]["turn"] is None


def test_rows_of_moves_are_read_by_their_boards(tmp_path):
    pq.write_table(pa.table({"moves": [[5, 1, 9], [1, 2]]}), path := tmp_path / "games.parquet")
    command("analyze", path, "--history", "moves", "--base", 1, "-o", path)
    assert_read_as_written(path)
    command("analyze", path, "--each-move", "--columns", "board,move", "-o", path)
    assert [row["inarow_to_move"] for row in command_rows(path)] == ["x", "o", "x", "x", "o"]


def test_a_starter_that_lists_may_override_is_not_recorded(tmp_path):
    pq.write_table(pa.table({"moves": ["O4 X0 O8", "O1 X2 O3 X5"] * 10}), path := tmp_path / "games.parquet")
    command(
        "analyze", path, "--history", "moves", "--base", 0, "--each-move", "--columns", "board", "-o", path
    )
    with pytest.raises(inarow.Error, match="first='o'"):
        inarow.stats(path)


def test_the_base_of_a_graded_column_is_not_recorded():
    table = inarow.analyze(pa.table({"board": ["xo......."], "move": [9]}), grade="move", base=1)
    assert "base" not in json.loads(table.schema.metadata[b"inarow"])


def test_files_must_agree(tmp_path):
    for line in (3, 4):
        command("enumerate", "--size", "3x4", "-k", line, "--stones", 2, "-o", tmp_path / f"{line}.parquet")
    assert b"records 4 for `line`, and an earlier file 3" in command("stats", tmp_path, codes=(2,)).stderr
    assert stats(tmp_path, "-k", 3)["rows"] == 2 * 12 * 11
    (tmp_path / "4.gz").write_bytes(packed := gzip.compress((tmp_path / "4.parquet").read_bytes()))
    for later in (tmp_path / "4.gz", "-"):
        done = command("stats", tmp_path / "3.parquet", later, stdin=packed, codes=(2,))
        assert b"records 4 for `line`" in done.stderr


def test_a_table_without_rows_keeps_its_rules():
    table = inarow.enumerate(size="4x4", k=3, misere=True, stones=2)
    empty, full = (json.loads(inarow.analyze(it).schema.metadata[b"inarow"]) for it in (table[:0], table))
    assert empty == full


@pytest.mark.parametrize("rules", ["[", '{"torus": true}', '{"line": "long"}'])
def test_unknown_rules_stop_the_job(rules):
    with pytest.raises(inarow.Error, match="records rules"):
        inarow.stats(pa.table({"board": ["xo......."]}, metadata={"inarow": rules}))
