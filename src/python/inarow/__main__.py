"""The `inarow` command."""

import signal
import sys

from ._engine import command


def main() -> int:
    # Python's own handler would only take note of Ctrl-C, until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(["inarow", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
