"""One position, enumeration, reports, errors, and living in a Python process."""

import doctest
import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import inarow
import keyword_types
import numpy as np
import pandas as pd
import pytest
from support import ADDED, COMMAND, EVERY_BOARD, answers_for, audited, command

# Far more than any test waits for.
ENDLESS = {"size": "8x8", "line": 5, "budget": 10**15, "memory": "16MiB"}


def test_solve_agrees_with_the_command():
    verdicts = [inarow.solve(board) for board in EVERY_BOARD]
    rows = [{name: getattr(verdict, name) for name in ADDED} for verdict in verdicts]
    assert [row | {"best_moves": row["best_moves"] or None} for row in rows] == answers_for(EVERY_BOARD)


def test_solve_takes_the_game():
    assert inarow.solve("..../..../....").plies == inarow.solve("." * 12, size=(3, 4), line=3).plies == 7
    assert inarow.solve("O-- ___ ...", first="o") == inarow.solve("o........", to_move="x")
    assert inarow.solve("o........").reason == "too_many_o"
    assert inarow.solve("." * 9, misere=True).safe_moves == [4]
    assert inarow.solve("." * 25, line=3).outcome == "x"
    won = "xx.../oo.../...../...../....."
    assert inarow.solve(won, line=3).safe_moves is None
    assert inarow.solve(won, line=3, safe_moves=True).safe_moves == [2, 7]
    assert inarow.solve("." * 64, line=5, budget=100).outcome == "unknown"


def test_a_verdict_is_a_value():
    verdict = inarow.solve("xxoox.o..")
    assert {pickle.loads(pickle.dumps(verdict))} == {verdict} != {inarow.solve("." * 9)}
    assert verdict.to_dict()["best_moves"] == [7, 8] and "win_in=1" in repr(verdict)


@pytest.mark.parametrize(
    "keywords",
    [{}, {"all": True, "classes": True}, {"size": "4x4", "line": 3, "stones": 5, "sample": 50, "seed": 3}],
    ids=str,
)
def test_enumerate_agrees_with_the_command(keywords):
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in keywords.items()]
    lines = command("enumerate", *flags, "--format", "jsonl").stdout.splitlines()
    assert inarow.enumerate(**keywords).to_pylist() == [json.loads(line) for line in lines]


@pytest.mark.parametrize("format", ["html", "markdown", "text"])
def test_reports_are_the_command_s(format, tmp_path):
    path = tmp_path / "in.csv"
    audited(200, seed=1).to_csv(path, index=False)
    wanted = command("stats", path, "--group-by", "model", "--format", format, codes=(1,)).stdout.decode()
    assert inarow.report(path, format, group_by="model") == wanted
    assert inarow.report(inarow.stats(path, group_by="model"), format) == wanted


FRAME = pd.DataFrame({"before": ["x........", "xo......."], "after": ["xo.......", "xox......"]})


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (
            lambda: inarow.analyze({"a": [0.5, 0.25]}),
            inarow.Error,
            "no board found. Name its columns with board=",
        ),
        (
            lambda: inarow.analyze(FRAME, board="--size"),
            inarow.Error,
            "no column `--size`; its columns are before",
        ),
        (lambda: inarow.analyze(FRAME, board=3), inarow.Error, "no column has the label 3"),
        (lambda: inarow.analyze(FRAME, board="after", history="before"), inarow.Error, "board= or history="),
        (lambda: inarow.analyze(FRAME, columns=["plys"]), inarow.Error, "choose from status, reason"),
        (lambda: inarow.analyze(FRAME, columns=[]), inarow.Error, "choose from status, reason"),
        (lambda: inarow.analyze(FRAME, size="9x9"), inarow.Error, "size='9x9'"),
        (lambda: inarow.analyze(FRAME, bord="after"), TypeError, "'bord'"),
        (lambda: inarow.stats(FRAME, keep="legal"), TypeError, "'keep'"),
        (lambda: inarow.analyze(FRAME, group_by="after"), TypeError, "'group_by'"),
        (lambda: inarow.analyze(FRAME, format="csv"), TypeError, "'format'"),
        (lambda: inarow.enumerate(unique="class"), TypeError, "'unique'"),
        (lambda: inarow.analyze(FRAME, label_means="mover"), inarow.Error, "label_means= needs label="),
        (lambda: inarow.analyze(FRAME, base=2), inarow.Error, "base= is 0 or 1"),
        (lambda: inarow.analyze(3), TypeError, "not int"),
        (lambda: inarow.analyze("missing.csv"), FileNotFoundError, "missing.csv"),
        (lambda: inarow.solve("xo?......"), inarow.Error, r"'\?' is not x, o or \."),
        (lambda: inarow.solve("." * 9, first="z"), inarow.Error, "choose from x, o, either"),
        (lambda: inarow.enumerate(stones=10), inarow.Error, "at most 9 marks"),
        (lambda: inarow.report(["x........"], "pdf"), inarow.Error, "format='pdf'"),
    ],
)
def test_errors_name_the_cause(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_an_ambiguous_frame_gets_keywords_to_paste():
    with pytest.raises(inarow.Error) as refusal:
        inarow.analyze(FRAME)
    error = pickle.loads(pickle.dumps(refusal.value))
    choices = [eval(f"dict({line}\n)") for line in str(error).splitlines()[1:]]
    assert choices == error.offers
    movers = {choice["board"]: inarow.analyze(FRAME, **choice)["to_move"][0] for choice in choices}
    assert movers == {"before": "o", "after": "x"}


def test_other_threads_run_during_a_search():
    search = threading.Thread(target=lambda: inarow.analyze(["." * 64], **ENDLESS | {"budget": 1_000_000}))
    inarow.analyze(["x........"])
    search.start()
    turns = 0
    while search.is_alive():
        turns += inarow.solve("x........").outcome == "draw"
        time.sleep(0.001)
    assert turns > 20


@pytest.mark.parametrize("call", ["solve(board", "analyze([board]", "stats([board]", "enumerate(stones=1"])
def test_ctrl_c_ends_a_search_and_leaves_the_library_fit_for_use(call):
    script = f"""
import signal, threading, inarow
signal.signal(signal.SIGINT, signal.default_int_handler)
board = inarow.analyze(["x........"]) and "." * 64
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    inarow.{call}, **{ENDLESS})
except KeyboardInterrupt:
    print(inarow.solve("xxxx....oooo" + "." * 52, **{ENDLESS}).best_moves)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"[4]\n"


@pytest.mark.parametrize(
    "call",
    [
        "inarow.analyze(pl.LazyFrame(boards), **endless).collect()",
        "inarow.analyze(pl.LazyFrame(boards), **endless).collect(engine='streaming')",
        "inarow.analyze(dd.from_dict(boards, 2), **endless).compute()",
        "inarow.stats(dd.from_dict(boards, 2), **endless)",
        "ThreadPoolExecutor().submit(inarow.analyze, boards, **endless).result()",
    ],
)
def test_ctrl_c_ends_a_search_on_another_thread(call):
    """A search that went on would keep the process from ending."""
    script = f"""
import os, signal, threading, time, inarow, polars as pl, dask.dataframe as dd
from concurrent.futures import ThreadPoolExecutor
boards, endless = {{"board": ["x" + "." * 63] * 2}}, {ENDLESS} | {{"marks": "x,o,."}}
def press_during_the_search(start):
    while time.process_time() < start + 1.5:
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGINT)
for cell in range(2):
    # As Jupyter does.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_during_the_search, args=[time.process_time()]).start()
    try:
        try:
            {call}
        finally:
            # Polars raises twice, as it does in a query of its own.
            time.sleep(0)
    except KeyboardInterrupt:
        print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120) == b"stopped\n" * 2


def test_ctrl_c_ends_the_drawing_of_a_sample():
    script = """
import signal, threading, inarow
signal.signal(signal.SIGINT, signal.default_int_handler)
inarow.analyze(["x........"])
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    inarow.enumerate(size="8x8", line=3, stones=44, sample=40_000_000)
except KeyboardInterrupt:
    print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"stopped\n"


@pytest.mark.parametrize("output", [[], ["-o", "out.parquet"]], ids=["stdout", "file"])
def test_ctrl_c_ends_the_command_and_leaves_no_file(output, tmp_path):
    flags = [f"--{key}={value}" for key, value in ENDLESS.items()]
    with subprocess.Popen(
        [*COMMAND, "analyze", *flags, *output],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        try:
            process.stdin.write(b"x" + b"." * 63 + b"\n")
            process.stdin.close()
            assert process.stderr.readline().startswith(b"Reading stdin")
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == -signal.SIGINT
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []


def outcome_of(board):
    return inarow.analyze([board] * 200_000)["outcome"][-1].as_py()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_work():
    assert outcome_of("xo.......") == "x"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(outcome_of, ["x" + "." * 15]).get(timeout=60) == "draw"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_searches_keep_their_threads():
    script = """
import os, inarow
def threads_after_a_search():
    assert inarow.solve("xxxx....oooo" + "." * 52, line=5, threads=3).best_moves == [4]
    return sorted(os.listdir("/proc/self/task"))
first = threads_after_a_search()
print(len(first), all(threads_after_a_search() == first for _ in range(100)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"4 True\n"


def test_one_position_needs_no_other_library():
    script = "import sys, inarow; inarow.solve('x........'); print({'pyarrow', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"


def test_the_examples_run(tmp_path, monkeypatch):
    page = Path(__file__).parents[2] / "docs" / "reference" / "python.md"
    monkeypatch.chdir(tmp_path)
    for results in (
        doctest.testmod(inarow),
        doctest.testfile(str(page), False, optionflags=doctest.NORMALIZE_WHITESPACE),
    ):
        assert results.attempted and not results.failed


def test_groups_of_several_columns_may_hold_added_ones() -> None:
    rows = [{"board": "xx.oo....", "move": move, "model": "a"} for move in (2, 8)]
    summary = inarow.stats(rows, grade="move", base=0, group_by=["model", "to_move"])
    assert summary["groups"]["values"]["a,x"]["play"]["win_to_loss"] == 1
    header, line = inarow.report(summary, "csv").splitlines()
    assert header.startswith("model,to_move,rows,moves,chances,blunders,blunder_rate,")
    assert line.startswith("a,x,2,2,2,1,0.500000,")


def test_solve_takes_a_list_or_an_array():
    expected, cells = inarow.solve("xo./.../..."), [1, -1, 0, 0, 0, 0, 0, 0, 0]
    for board in [
        cells,
        tuple(cell % 3 for cell in cells),
        np.array(cells, np.float16),
        np.reshape(cells, (3, 3)),
        [["X", "O", " "], ["", None, "."], ["-", "_", 0]],
    ]:
        assert inarow.solve(board) == expected
    assert inarow.solve([-cell for cell in cells], marks=(-1, 1, 0)) == expected
    assert inarow.solve("AB0/000/000", marks="a,b,0") == expected
    assert inarow.solve(np.zeros((3, 4)), k=3) == inarow.solve("..../..../....", line=3)
    for board in (
        [1, -1, 2, 0],
        [0.5] * 9,
        ["xo.......", "x........"],
        [[0, 0], [0]],
        np.zeros((2, 3, 3)),
    ):
        with pytest.raises(inarow.Error, match="can't read the board"):
            inarow.solve(board)
    with pytest.raises(TypeError):
        inarow.solve(7)


def test_the_types_of_the_keywords_are_those_of_the_options():
    written = keyword_types.PATH.read_text(encoding="utf-8")
    assert written == keyword_types.source(), "run tests/python/keyword_types.py"


def test_k_is_the_length_of_a_line():
    assert inarow.stats(["xo......."], k=2)["rules"]["line"] == 2
    assert inarow.enumerate(k=2) == inarow.enumerate(line=2)
    with pytest.raises(TypeError, match="only one"):
        inarow.solve("x........", k=3, line=3)
