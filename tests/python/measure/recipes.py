"""Draws the traits of a file, in the combinations that people write."""

from collections.abc import Callable
from dataclasses import dataclass

from . import layouts, move_forms
from .formats import FORMATS, Format
from .games import GAMES, ORDERS, Game
from .labels import LABEL_KINDS, LabelKind
from .layouts import LAYOUTS, Layout, Marks
from .players import PLAYERS
from .positions import SOURCES

# Each choice with its weight. Most files are small: they are cheap, and their evidence is thin.
ROW_COUNTS = {1: 12, 2: 8, 5: 20, 12: 36, 30: 50, 100: 44, 400: 22, 1000: 7, 10_000: 1}
JOBS = {"boards": 25, "labels": 35, "moves": 22, "labels and moves": 10, "each move": 4, "move log": 4}
VIEWS = {"x starts": 18, "o starts": 1, "mover is x": 1}
WRONG_SHARES = {0.0: 3, 0.01: 1, 0.05: 2, 0.1: 2, 0.2: 2}
ILLEGAL_SHARES = {0.0: 7, 0.01: 1, 0.05: 2}
BOARD_NAMES = {"board": 6, "state": 2, "position": 1, "obs": 1}
EXTRAS = {(): 3, ("id",): 3, ("id", "model"): 1, ("id", "seconds", "visits"): 1, ("turn",): 1}


@dataclass
class Recipe:
    game: Game
    job: str
    rows: int
    base: int
    board_name: str
    source: str = "whole games"
    layout: Layout | None = None
    format: Format | None = None
    marks: Marks | None = None
    order: str = "rows"
    view: str = "x starts"
    illegal_share: float = 0.0
    label: LabelKind | None = None
    wrong_share: float = 0.0
    player: str | None = None
    move_form: Callable | None = None
    # Columns that have nothing to do with the job.
    extras: tuple = ()

    @property
    def follows_games(self):
        return self.job in ("each move", "move log")

    @property
    def is_audited(self):
        return self.job != "boards"

    def traits(self):
        """What failures are grouped by. Traits that don't apply are left out."""
        traits = {
            "game": self.game.name,
            "job": self.job,
            "rows": self.rows,
            "source": self.source,
            "layout": self.layout and self.layout.name,
            "format": self.format.name,
            "marks": self.marks and self.marks.name,
            "order": self.order,
            "view": self.view,
            "illegal": f"{self.illegal_share:.0%}",
            "label": self.label and self.label.name,
            "wrong labels": self.label and f"{self.wrong_share:.0%}",
            "player": self.player,
            "move": self.move_form and self.move_form.__name__.replace("_", " "),
            "extras": "+".join(self.extras),
        }
        return {name: str(value) for name, value in traits.items() if value}


def pick(chance, weights):
    return chance.choices(list(weights), list(weights.values()))[0]


def pick_weighted(chance, choices):
    return chance.choices(choices, [choice.weight for choice in choices])[0]


def draw_recipe(chance):
    recipe = Recipe(
        game=chance.choices(GAMES, [4, 2, 1, 3])[0],
        job=pick(chance, JOBS),
        rows=pick(chance, ROW_COUNTS),
        base=chance.randint(0, 1),
        board_name=pick(chance, BOARD_NAMES),
    )
    if recipe.follows_games:
        # Whole games have their openings solved, which is quick only on the small grids.
        recipe.game = chance.choices(GAMES[:2], [5, 1])[0]
    draw_layout(recipe, chance)
    draw_format(recipe, chance)
    draw_marks(recipe, chance)
    if not recipe.follows_games:
        draw_boards(recipe, chance)
    draw_audits(recipe, chance)
    draw_extras(recipe, chance)
    return recipe


def draw_layout(recipe, chance):
    if recipe.job == "move log":
        return
    suited = [it for it in LAYOUTS if it.games is None or recipe.game.name in it.games]
    if recipe.job == "each move":
        suited = [it for it in suited if it.is_history]
    recipe.layout = pick_weighted(chance, suited)


def draw_format(recipe, chance):
    recipe.format = pick_weighted(chance, [it for it in FORMATS if can_hold(it, recipe)])


def can_hold(format, recipe):
    layout = recipe.layout
    if format.is_boards_alone and recipe.is_audited:
        return False
    if not format.has_names and (layout is None or layout.needs_names):
        return False
    # Printed grids are documented up to a width of 8.
    if format.name == "printed" and recipe.game.columns > 8:
        return False
    return format.spellings is None or (layout is not None and layout.spell in format.spellings)


def draw_marks(recipe, chance):
    if recipe.layout is None or recipe.layout.marks == (None,):
        return
    suited = recipe.layout.marks
    if not recipe.game.gravity:
        suited = [marks for marks in suited if marks != layouts.COLOURS]
    if recipe.format.is_numpy:
        suited = [marks for marks in suited if marks in layouts.NUMBERS]
    if recipe.format.name in ("spaces", "arff", "csv without header"):
        suited = [marks for marks in suited if marks not in (layouts.BLANK, layouts.SPACED)]
    recipe.marks = chance.choice(suited)


def draw_boards(recipe, chance):
    sources = list(SOURCES)
    if "moves" in recipe.job:
        sources.remove("final")
    recipe.source = chance.choice(["evenly", "games", *sources])
    if recipe.layout.is_history:
        return
    recipe.illegal_share = pick(chance, ILLEGAL_SHARES)
    if recipe.marks is None or not recipe.marks.mistaken_for:
        recipe.view = pick(chance, VIEWS)
    if recipe.view == "mover is x" and recipe.source == "final":
        recipe.source = "games"
    if recipe.layout.is_flat and chance.random() < (0.3 if recipe.game.gravity else 0.03):
        recipe.order = chance.choice(ORDERS[1:])


def draw_audits(recipe, chance):
    if "labels" in recipe.job:
        recipe.label = chance.choice([kind for kind in LABEL_KINDS if suits_label(kind, recipe)])
        recipe.wrong_share = pick(chance, WRONG_SHARES)
    if recipe.follows_games:
        recipe.player = chance.choice([player for player in PLAYERS if player != "blind"])
    elif "moves" in recipe.job:
        recipe.player = chance.choice(list(PLAYERS))
    if recipe.player and recipe.job != "each move":
        recipe.move_form = chance.choice([it for it in move_forms.MOVE_FORMS if suits_move(it, recipe)])


def suits_label(kind, recipe):
    if recipe.view == "mover is x" and kind.means != "mover":
        return False
    # These would be the same on every row.
    if recipe.source == "final" and (kind.means == "mover" or kind.is_score):
        return False
    if "moves" in recipe.job and kind.means == "winner":
        return False
    # Beside boards with 0 for x, nobody writes 1 for a win of x.
    if recipe.marks and recipe.marks.x == 0 and kind.means != "mover":
        return isinstance(kind.words[0], str)
    return True


def suits_move(form, recipe):
    if form in move_forms.PAIRS and recipe.game.gravity:
        return False
    if recipe.format.spellings:
        return form in (move_forms.number, move_forms.row_and_column)
    return not (recipe.follows_games and form in move_forms.LISTS)


def draw_extras(recipe, chance):
    if not recipe.format.has_names or recipe.format.is_numpy:
        return
    recipe.extras = pick(chance, EXTRAS)
    if recipe.follows_games:
        recipe.extras = ()
    elif recipe.format.name == "workbook" and not recipe.extras:
        # A workbook doesn't store a row that is all blank, as an empty board may be.
        recipe.extras = ("id",)
