"""The engine's messages, reworded for callers who give keywords instead of flags."""

import re
import shlex

_FLAG = re.compile(r"`[^`]*`|(?<!\S)--([a-z][a-z-]*)")


def with_keywords(message: str) -> str:
    """`message`, where each flag is a keyword and each line of flags is ready to paste into a call."""
    return "\n".join(
        "  " + as_keywords(line) if line.startswith("  --") else _FLAG.sub(_keyword, line)
        for line in message.split("\n")
    )


def as_keywords(flags: str) -> str:
    """`--board b --no-turn` as `board='b', no_turn=True`."""
    keywords = []
    words = iter(shlex.split(flags))
    for flag in words:
        name = "delimiter" if flag == "-d" else flag.removeprefix("--").replace("-", "_")
        switch = {"header": "header=True", "no_header": "header=False", "no_turn": "no_turn=True"}.get(name)
        keywords.append(switch or f"{name}={next(words)!r}")
    return ", ".join(keywords)


def _keyword(match: re.Match[str]) -> str:
    # What stands in backticks is the user's own text.
    return match[1].replace("-", "_") + "=" if match[1] else match[0]
