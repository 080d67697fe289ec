"""Whether a file has only one sensible reading, judged from its truth and never from what inarow does.

Each check holds the truth against the rivals that a person would think of, and finds one of three things.

- The rows rule the rivals out, or those give the same answers. A question would be needless.
- A rival fits about as well. That is a *doubt*: a question is fair, but a wrong answer is still wrong.
- A rival fits better, or is the usual reading and is hardly contradicted. No reader could know the truth, so
  the user has to give a flag.

A small file, wrong labels, a poor player and repeats are no doubts in themselves. A usual reading that is true
needs no evidence. Evidence counts different positions, not rows.
"""

from dataclasses import dataclass, field

from .base import check_base
from .boards import check_gravity, check_line, check_marks, check_order, check_place, check_starter
from .meaning import check_labels


@dataclass
class Ambiguity:
    doubts: list = field(default_factory=list)
    flags: list = field(default_factory=list)


def assess(recipe, rows):
    found = Ambiguity()
    legal = [row for row in rows if row.is_legal]
    for check in [
        check_place,
        check_starter,
        check_marks,
        check_order,
        check_gravity,
        check_line,
        check_base,
        check_labels,
    ]:
        check(recipe, legal, found)
    return found
