"""What a second core gains, and what would hold back more, where there is no peer to race."""

import polars as pl

from ..boards import answers, draw
from ..harness import Bench, command, print_table


def run(bench: Bench) -> None:
    source = bench.scratch / "boards.csv"
    answers()[draw(bench.scaled(2_000_000), bench.seed)].select(pl.row_index("id"), "board").write_csv(source)
    jobs: dict[str, list[object]] = {
        "`enumerate`, all of 4x4": ["enumerate", "--size=4x4"],
        "`enumerate`, Connect Four up to 10 discs, unsolved": [
            "enumerate",
            "--gravity",
            "--stones=0-10",
            "--columns=status",
        ],
        "`analyze` to `.gz`": ["analyze", source, "-o", bench.scratch / "out.csv.gz"],
        "`analyze` to `.zst`": ["analyze", source, "-o", bench.scratch / "out.csv.zst"],
    }

    def measure(name: str) -> list[str]:
        # `-j1` would leave the compressor a core of its own.
        runs = {cores: command("taskset", "-c", cores, bench.inarow, *jobs[name]) for cores in ("0", "0,1")}
        one, two = bench.time_in_turn(runs).values()
        serial = bench.serial_share(*jobs[name]) if "enumerate" in name else ""
        return [name, f"{one:.3f} s", f"{two:.3f} s", f"{one / two:.2f}x", serial]

    header = ["Job", "One core", "Two", "Speed-up", "Serial share"]
    print_table("Cores", header, map(measure, filter(bench.wants, jobs)))
