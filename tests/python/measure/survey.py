"""Tries the cases of many seeds on one or more builds of inarow."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .cases import make_case
from .oracle import Oracle
from .trial import Result, reads_parquet, try_case


@dataclass
class Entry:
    """How one build did on one file."""

    seed: int
    traits: dict
    doubts: list
    result: Result

    @property
    def is_needless_question(self):
        return self.result.is_question and not self.doubts

    @property
    def is_failure(self):
        return self.result.verdict in ("refused", "wrong") or self.is_needless_question


def survey(commands, seeds):
    """A list of entries for each command. A build without Parquet has none for those files."""
    oracle = Oracle(commands[0])
    entries = [[] for _ in commands]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        has_parquet = [reads_parquet(command, folder) for command in commands]
        for seed in seeds:
            case = make_case(seed, oracle)
            path = folder / case.file_name
            path.write_bytes(case.content)
            for number, command in enumerate(commands):
                if path.suffix != ".parquet" or has_parquet[number]:
                    result = try_case(command, case, folder)
                    entries[number].append(Entry(seed, case.traits, case.doubts, result))
            path.unlink()
    return entries


@dataclass
class Totals:
    verdicts: Counter
    # The files with only one sensible reading, and the questions on those.
    unambiguous: int
    needless_questions: int

    @classmethod
    def of(cls, entries):
        return cls(
            Counter(entry.result.verdict for entry in entries),
            sum(not entry.doubts for entry in entries),
            sum(entry.is_needless_question for entry in entries),
        )

    @property
    def needless_share(self):
        return self.needless_questions / max(self.unambiguous, 1)

    @property
    def is_within_bounds(self):
        """Nothing is wrong, and under 2% of the files with only one sensible reading get a question."""
        return self.verdicts["wrong"] == 0 and self.needless_share < 0.02
