"""`Oracle.values`, beside NumPy looking the same boards up in a ready table."""

import timeit
from collections.abc import Iterator

import inarow
import numpy as np

from ..harness import Bench, print_table, require


def run(bench: Bench) -> None:
    header = ["Boards", "inarow, µs", "NumPy, µs", "NumPy / inarow"]
    print_table("`Oracle.values` on 3x3", header, rows(bench))


def rows(bench: Bench) -> Iterator[tuple[str, ...]]:
    legal = inarow.enumerate(columns="cells,value")
    cells, powers = np.array(legal["cells"].to_pylist()), 3 ** np.arange(9)
    # A negative index counts from the end, so NumPy needs no step to make the digits positive.
    table = np.zeros(3**9, np.int8)
    table[cells @ powers] = legal["value"].to_numpy()
    oracle, random = inarow.Oracle(), np.random.default_rng(bench.seed)
    for count, calls in ((1, 100_000), (256, 10_000), (bench.scaled(1_000_000), 10)):
        for kind in ("int8", "float32"):
            if not bench.wants(case := f"{count:,}, {kind}"):
                continue
            boards = random.choice(cells, count if count > 1 else None).astype(kind)
            # The narrowest type that holds an index is the quickest, and BLAS multiplies floats.
            names = {"oracle": oracle, "boards": boards, "table": table, "intp": np.intp}
            names["powers"] = powers.astype(np.int16 if kind == "int8" else kind)
            index = "boards.dot(powers)" if kind == "int8" else "boards.dot(powers).astype(intp)"
            ways = {
                "ours": "oracle.values(boards)",
                "index": f"table[{index}]",
                "take": f"table.take({index})",
            }
            ours, *others = (eval(way, names) for way in ways.values())
            require(all(np.array_equal(ours, other) for other in others), f"the values differ on {case}")
            timers = {name: timeit.Timer(way, globals=names) for name, way in ways.items()}
            seconds = bench.time_in_turn(
                {name: lambda timer=timer, calls=calls: timer.timeit(calls) for name, timer in timers.items()}
            )
            own, other = 1e6 * seconds.pop("ours") / calls, 1e6 * min(seconds.values()) / calls
            yield case, f"{own:.2f}", f"{other:.2f}", f"{other / own:.1f}"
