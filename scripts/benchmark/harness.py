"""What every suite needs: running programs, timing them in turn, and printing tables."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Job = Callable[[], object]


@dataclass(frozen=True)
class Bench:
    """The settings of one run."""

    inarow: Path
    scratch: Path
    seed: int
    rounds: int
    scale: float
    only: str
    peers: Mapping[str, Path]
    data: Path | None

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def wants(self, case: str) -> bool:
        return self.only in case

    def serial_share(self, *arguments: object) -> str:
        """The median share of a run on one thread that more threads would have to take in turn."""
        shares = []
        for _ in range(self.rounds):
            words = [str(word) for word in (self.inarow, *arguments, "-j1", "--timings")]
            told = subprocess.run(
                words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
            ).stderr
            ((whole, serial),) = re.findall(rb"Took (\S+) ms. For (\S+) ms", told)
            shares.append(float(serial) / float(whole))
        return f"{statistics.median(shares):.1%}"

    def time_in_turn(
        self, jobs: Mapping[str, Job], rounds: int | None = None, before: Job = lambda: None
    ) -> dict[str, float]:
        """Median seconds of each job. They alternate, so that a slow spell hits all alike."""
        seconds: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(rounds or self.rounds):
            for name, job in jobs.items():
                before()
                start = time.perf_counter()
                job()
                seconds[name].append(time.perf_counter() - start)
        return {name: statistics.median(times) for name, times in seconds.items()}


def command(*argv: object, stdin: Path | None = None, stdout: Path | None = None, code: int = 0) -> Job:
    """A job that runs a whole process and checks its exit code. Output is discarded by default."""
    words = [str(word) for word in argv]

    def run() -> None:
        with open(stdin or os.devnull, "rb") as source, open(stdout or os.devnull, "wb") as sink:
            done = subprocess.run(words, stdin=source, stdout=sink, stderr=subprocess.PIPE, check=False)
        require(done.returncode == code, f"{words} ended with {done.returncode}: {done.stderr.decode()}")

    return run


def peak_mib(*argv: object) -> float:
    """Peak resident memory of a command. A child of this large process would inherit its peak."""
    timed = ["time", "--format=%M", *map(str, argv)]
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / 1024


def require(holds: bool, message: str) -> None:
    if not holds:
        raise SystemExit(f"benchmark failed: {message}")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
