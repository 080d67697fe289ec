"""The Rust library, timed from Rust by `library.rs`."""

import subprocess

from ..harness import Bench


def run(bench: Bench) -> None:
    print("### The Rust library\n", flush=True)
    subprocess.run(["cargo", "bench", "--quiet", "--locked", "--bench", "library"], check=True)
    print()
