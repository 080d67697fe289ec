"""Runs inarow on a case, as a user would, and judges what comes out."""

import csv
import json
import re
import shlex
import subprocess
from collections import deque
from dataclasses import dataclass

SECONDS = 20
# The most runs that are spent on following the offers of one file's questions.
MOST_ANSWERS = 40
VERDICTS = ["right", "asked", "refused", "wrong"]


@dataclass
class Result:
    """One of VERDICTS.

    right    The truth at once, or a refusal of a file without boards.
    asked    A question, whose offers lead to the truth if the file has boards.
    refused  An error, or a question whose offers don't lead there.
    wrong    Anything but the truth without a question, or a crash.
    """

    verdict: str
    # What went amiss, in words that are the same for failures of one kind.
    kind: str = ""
    detail: str = ""
    is_question: bool = False


@dataclass
class Answer:
    # None if it didn't end in time.
    code: int | None
    message: str = ""
    summary: dict | None = None
    boards: list | None = None

    @property
    def offers(self):
        lines = self.message.splitlines() if self.code == 2 else []
        return [shlex.split(line, comments=True) for line in lines if line.startswith("  -")]

    @property
    def error(self):
        """The line of the error, without the name of the file."""
        found = re.search(r"^error: (?:\d+\.\S+ )?(.*)", self.message, re.MULTILINE)
        return found[1] if found else self.message.strip()[-200:]


def arguments(case, flags):
    return ["analyze", case.file_name, *flags, "--budget", str(case.budget)]


def run(command, case, flags, folder):
    """The file of the case must be in `folder`."""
    summary, rows = folder / "summary.json", folder / "rows.tsv"
    summary.unlink(missing_ok=True)
    output = ["-j", "1", "--columns", "board", "--stats", summary.name, "-o", rows.name]
    try:
        done = subprocess.run(
            [*command, *arguments(case, flags), *output],
            cwd=folder,
            capture_output=True,
            check=False,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        return Answer(None, f"no answer in {SECONDS} s")
    if done.returncode not in (0, 1) or not summary.exists():
        return Answer(done.returncode, done.stderr)
    return Answer(done.returncode, done.stderr, json.loads(summary.read_text()), added_boards(rows))


def added_boards(path):
    with path.open(newline="", encoding="utf-8", errors="replace") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    column = header.index("inarow_board" if "inarow_board" in header else "board")
    return [row[column] if column < len(row) else "" for row in rows]


def first_difference(answer, truth):
    """What differs from the truth and how, or None. Earlier parts would explain differences in later ones."""
    for name, value in truth.rules.items():
        found = answer.summary["rules"].get(name, False)
        if found != value:
            return "rules", f"{name} is {found}, not {value}"
    if len(answer.boards) != len(truth.boards):
        return "rows", f"{len(answer.boards)} rows, not {len(truth.boards)}"
    for found, board in zip(answer.boards, truth.boards, strict=True):
        if board is not None and found != board:
            return "boards", f"{found or 'no board'} in place of {board}"
    for name, counts in truth.counts.items():
        found = {key: count for key, count in answer.summary.get(name, {}).items() if count}
        if found != counts:
            return name, f"{found}, not {dict(counts)}"
    return None


def try_case(command, case, folder):
    answer = run(command, case, case.flags, folder)
    if answer.summary:
        return judge_reading(answer, case)
    if answer.code != 2:
        return Result("wrong", "no answer" if answer.code is None else "crash", answer.error)
    kind = gist(answer.error)
    if not answer.offers:
        if case.truth is None and case.refusal_says in answer.error:
            return Result("right")
        if case.truth is None:
            kind = f"without the limit: {kind}"
        return Result("refused", kind, answer.error)
    if case.truth is None:
        return Result("asked", f"of no boards: {kind}", shlex.join(answer.offers[0]), is_question=True)
    flags = answers_that_work(command, case, answer.offers, folder)
    if flags is None:
        return Result("refused", f"no offer is right: {kind}", answer.error, is_question=True)
    return Result("asked", kind, f"right with {shlex.join(flags)}", is_question=True)


def judge_reading(answer, case):
    if case.truth is None:
        return Result("wrong", "it holds no boards", f"read as {answer.summary['inputs'][0]['reading']}")
    difference = first_difference(answer, case.truth)
    if difference is None:
        return Result("right")
    part, detail = difference
    return Result("wrong", f"the {part} differ", detail)


def gist(error):
    """The first sentence of an error, without the numbers and names that are particular to one file."""
    sentence = re.split(r"\. |; ", error)[0]
    return re.sub(r"`[^`]*`|-?\d+(\.\d+)?", "_", sentence)[:90]


def answers_that_work(command, case, offers, folder):
    """The flags with which the offers, and those of any further questions, reach the truth. Or None."""
    waiting = deque(with_offer(case.flags, offer) for offer in offers)
    for _ in range(MOST_ANSWERS):
        if not waiting:
            break
        flags = waiting.popleft()
        answer = run(command, case, flags, folder)
        if answer.summary and first_difference(answer, case.truth) is None:
            return flags
        waiting.extend(with_offer(flags, offer) for offer in answer.offers)
    return None


def with_offer(flags, offer):
    """The offer after the earlier flags, less those that it gives anew."""
    offered = {word.partition("=")[0] for word in offer}
    kept, is_kept = [], True
    for word in flags:
        if re.match("--?[a-z]", word):
            is_kept = word.partition("=")[0] not in offered
        if is_kept:
            kept.append(word)
    return kept + offer


def reads_parquet(command, folder):
    probe = [*command, "enumerate", "-q", "--stones", "0", "-o", str(folder / "probe.parquet")]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0
