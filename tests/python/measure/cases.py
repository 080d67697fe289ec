"""Turns a seed into a file, the flags for it, and what a right reading gives."""

import random
from collections import Counter
from dataclasses import dataclass, field

from . import labels, no_boards
from .ambiguity import assess
from .flags import needed_flags
from .recipes import draw_recipe, pick_weighted
from .rows import make_rows
from .tables import make_table

SHARE_WITHOUT_BOARDS = 0.07


@dataclass
class Truth:
    # A board for each row, or None where it is illegal.
    boards: list
    # Parts of the JSON summary. A count that is left out is 0.
    rules: dict
    counts: dict


@dataclass
class Case:
    seed: int
    traits: dict
    file_name: str
    content: bytes
    flags: list
    # None if the file holds no boards, and must be refused.
    truth: Truth | None = None
    # Why a question would be fair. Without any, the file has only one sensible reading.
    doubts: list = field(default_factory=list)
    # Text that a refusal must have.
    refusal_says: str = ""
    # A limit on the search, which keeps the run cheap and has no part in the reading.
    budget: int = 100


def make_case(seed, oracle):
    chance = random.Random(seed)
    if chance.random() < SHARE_WITHOUT_BOARDS:
        return case_without_boards(seed, chance)
    recipe = draw_recipe(chance)
    rows = make_rows(recipe, oracle, chance)
    table = make_table(recipe, rows, chance)
    ambiguity = assess(recipe, rows)
    return Case(
        seed,
        recipe.traits(),
        f"{seed}.{recipe.format.extension}",
        recipe.format.write(table.records),
        needed_flags(recipe, rows, table) + ambiguity.flags,
        truth_of(recipe, rows),
        ambiguity.doubts,
        budget=2_000_000 if recipe.is_audited else 100,
    )


def truth_of(recipe, rows):
    game, legal = recipe.game, [row for row in rows if row.is_legal]
    counts = {"status": Counter(row.status for row in rows)}
    if recipe.label:
        counts["labels"] = Counter(
            "right" if labels.is_right(row, recipe.label) else "wrong" for row in legal
        )
    if recipe.player:
        counts["grades"] = Counter(row.grade for row in legal)
    rules = {"size": game.size, "line": game.line, "gravity": game.gravity, "misere": False}
    return Truth([row.board if row.is_legal else None for row in rows], rules, counts)


def case_without_boards(seed, chance):
    maker = chance.choice(no_boards.MAKERS)
    format = pick_weighted(chance, no_boards.NAMED_FORMATS)
    records = [maker(number, chance) for number in range(chance.choice(no_boards.ROW_COUNTS))]
    traits = {
        "game": "no boards",
        "holds": maker.__name__.replace("_", " "),
        "rows": str(len(records)),
        "format": format.name,
    }
    return Case(
        seed,
        traits,
        f"{seed}.{format.extension}",
        format.write(records),
        no_boards.flags_for(maker, chance),
        refusal_says="64" if maker in no_boards.LARGE_GRIDS else "",
    )
