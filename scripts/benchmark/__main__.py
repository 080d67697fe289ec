"""Runs the chosen suites and prints their tables as Markdown."""

import argparse
import importlib
import os
import pkgutil
import platform
import tempfile
from pathlib import Path

from . import suites
from .harness import Bench


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each program")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the inputs")
    parser.add_argument("--only", default="", help="run only the cases whose name contains this")
    parser.add_argument("--scratch", default="/dev/shm" if os.path.isdir("/dev/shm") else None)
    parser.add_argument("--inarow", type=Path, default=Path("target/release/inarow"))
    parser.add_argument(
        "--peer", action="append", default=[], metavar="NAME=PATH", help="another solver, for connect_four"
    )
    parser.add_argument("--data", type=Path, help="a folder of public test sets of Connect Four")
    parser.add_argument("--list", action="store_true", help="only name the suites that would run")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if options.list:
        print(*options.suites or names, sep="\n")
        return

    peers = {name: Path(path) for name, _, path in (peer.partition("=") for peer in options.peer)}
    print(f"{platform.machine()}, {os.cpu_count()} cores; median of {options.rounds}; seed {options.seed}\n")
    for name in options.suites or names:
        with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
            settings = (options.seed, options.rounds, options.scale, options.only)
            bench = Bench(options.inarow.resolve(), Path(scratch), *settings, peers, options.data)
            importlib.import_module(f"{suites.__name__}.{name}").run(bench)


main()
