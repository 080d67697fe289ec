"""Counts how often a build of inarow reads generated files rightly, asks, refuses or is wrong.

Exits with 1 if any file is read wrongly, or if 2% or more of those with one sensible reading get a question.
"""

import argparse
import shlex
import shutil
from pathlib import Path

from . import report
from .cases import make_case
from .oracle import Oracle
from .survey import Totals, survey
from .trial import arguments


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def command(text):
    path = shutil.which(text)
    if path is None:
        raise argparse.ArgumentTypeError(f"{text} is no program")
    # It will be run from another folder.
    return [str(Path(path).absolute())]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=command, help="the inarow to measure")
    parser.add_argument(
        "--seeds", type=seed_range, nargs="+", default=[range(500)], help="such as 0-1999 2417"
    )
    parser.add_argument(
        "--baseline", type=command, help="another inarow; lists the files whose results differ"
    )
    parser.add_argument("--by", nargs="+", default=["game"], metavar="TRAIT", help="count by these traits")
    parser.add_argument("--list", action="store_true", help="list each failure with its traits")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save each failing file with its command")
    parser.add_argument("--keep-all", action="store_true", help="with --keep, save the other files too")
    return parser.parse_args()


def keep(entries, binary, folder):
    """Writes each file, and beside it a script with its command and what should come out."""
    folder.mkdir(parents=True, exist_ok=True)
    oracle = Oracle(binary)
    for entry in entries:
        case = make_case(entry.seed, oracle)
        counts = case.truth and {name: dict(counts) for name, counts in case.truth.counts.items()}
        script = [
            f"# {report.describe_traits(case.traits)}",
            f"# Truth: {counts or 'no boards'}",
            f"# Doubts: {', '.join(case.doubts) or 'none'}",
            f"# Result: {report.describe(entry.result)}".replace("\n", " "),
            'cd "$(dirname "$0")"',
            shlex.join([*binary, *arguments(case, case.flags)]) + ' "$@"',
        ]
        (folder / case.file_name).write_bytes(case.content)
        (folder / f"{case.seed}.sh").write_text("\n".join(script) + "\n")


def main():
    options = parse_arguments()
    seeds = [seed for seeds in options.seeds for seed in seeds]
    commands = [options.binary, options.baseline] if options.baseline else [options.binary]
    entries, *others = survey(commands, seeds)
    if len(entries) < len(seeds):
        print(f"{len(seeds) - len(entries)} Parquet files are left out, as this build can't read them\n")
    for trait in options.by:
        report.print_counts(entries, trait)
        print()
    report.print_failures(entries)
    if options.list:
        report.print_each_failure(entries)
    for baseline in others:
        print("\nThe baseline:")
        report.print_counts(baseline, "game")
        report.print_differences(entries, baseline)
    if options.keep:
        keep([it for it in entries if it.is_failure or options.keep_all], options.binary, options.keep)
    return 0 if Totals.of(entries).is_within_bounds else 1
