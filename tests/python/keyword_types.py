"""Makes `inarow/_keywords.py` from the table of options. Run it after adding an option."""

import json
from pathlib import Path

from inarow import _engine

PATH = Path(__file__).parents[2] / "src" / "python" / "inarow" / "_keywords.py"

START = '''"""The keywords, for type checkers. Each is the flag of the same name, and `None` is its default.

`tests/python/keyword_types.py` writes this file from the table of options.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict


class Array(Protocol):
    """The values themselves, beside a NumPy array of boards."""

    def __array__(self) -> Any: ...  # noqa: ANN401


Columns = Hashable | Sequence[Hashable] | Array
#: What the flag takes. A list or a dict stands for a value with commas.
Text = str | float | Sequence[object] | Mapping[Any, str]
'''

TYPES = {
    "switch": "bool",
    "integer": "int",
    "zero_or_one": "Literal[0, 1]",
    "choices": "str | Sequence[str]",
    "columns": "Columns",
    "text": "Text",
    "repeated": "Text",
}


def typed_dict(head, keywords, *others):
    lines = [f"class {head}, total=False):"]
    for name, kind, choices in keywords:
        hint = f"Literal{json.dumps(choices)}" if kind == "choice" else TYPES[kind]
        lines.append(f"    {name}: {hint} | None")
    return "\n".join(lines + [f"    {other}" for other in others]) + "\n"


def source():
    game, limits, reading, audits, writing, _ = _engine.keywords_of("analyze")
    only_stats = [it for it in _engine.keywords_of("stats")[3] if it not in audits]
    *_, listed_writing, listing = _engine.keywords_of("enumerate")
    only_enumerate = [it for it in listed_writing + listing if it[0] in ("number_from", "all")]
    of_oracle = [it for it in reading if it[0] in ("preset", "marks", "planes", "order")]
    classes = [
        typed_dict("Game(TypedDict", game + limits, "k: int | None", "threads: int | None"),
        typed_dict("Layout(Game", of_oracle),
        typed_dict("Reading(Layout", [it for it in reading + audits if it not in of_oracle]),
        typed_dict("Analyze(Reading", writing),
        typed_dict("Stats(Reading", only_stats, "against: object"),
        typed_dict("Listing(Game", [it for it in listing + listed_writing if it not in only_enumerate]),
        typed_dict("Enumerate(Listing", only_enumerate),
    ]
    return "\n\n".join([START, *classes])


if __name__ == "__main__":
    PATH.write_text(source(), encoding="utf-8")
