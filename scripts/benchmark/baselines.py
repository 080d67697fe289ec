"""The programs that annotate a file as inarow does, and the cost of its bytes alone."""

import os
from pathlib import Path

import polars as pl

from .boards import ADDED
from .harness import Job

DISCARD = Path(os.devnull)


def joined(rows: pl.LazyFrame, table: pl.DataFrame, keys: list[str]) -> pl.LazyFrame:
    """`rows` with the answers of `table`, in their own order."""
    return rows.join(table.select(*keys, *ADDED).lazy(), on=keys, how="left", maintain_order="left")


def copy(source: Path, target: Path, written: int) -> Job:
    """Reads all of `source` and writes so many bytes, a cache-sized block at a time."""

    def run() -> None:
        block = bytearray(128 << 10)
        ratio = written / source.stat().st_size
        filler = memoryview(b"x" * (int(len(block) * ratio) + 1))
        with open(source, "rb", buffering=0) as reader, open(target, "wb", buffering=0) as writer:
            while count := reader.readinto(block):
                writer.write(filler[: round(count * ratio)])

    return run
