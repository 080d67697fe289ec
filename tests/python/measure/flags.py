"""The flags that a user has to give: the job, and what the file's layout doesn't show."""

from . import layouts
from .ambiguity.boards import has_both_sides


def needed_flags(recipe, rows, table):
    return [*game_flags(recipe), *board_flags(recipe, rows, table), *job_flags(recipe, table)]


def game_flags(recipe):
    game, layout = recipe.game, recipe.layout
    if game.gravity:
        return ["--gravity"]
    if game.name == "3x3":
        return []
    has_cells = layout is not None and not layout.is_history and not layout.code
    if has_cells and (layout.shows_grid or game.rows == game.columns):
        return []
    return ["--size", game.size]


def board_flags(recipe, rows, table):
    layout = recipe.layout
    if layout is None:
        return []
    columns = reference(recipe, table, table.board)
    if layout.is_history:
        return [] if are_plainly_games(recipe, rows) else ["--history", columns]
    if layout.code:
        marks = ["--marks", "1,2,0"] if layout.code in ("base3", "digits") else []
        return ["--board", columns, "--code", layout.code, *marks]
    if layout.spell is layouts.prompt:
        return ["--extract", "prompt=<(.*)>"]
    if has_both_sides(rows):
        return []
    # Printed grids become a column of this name.
    return ["--board", "board" if recipe.format.name == "printed" else columns]


def are_plainly_games(recipe, rows):
    """Under the name `moves`, a single number may be a count. Without a name, any few numbers may be playable."""
    games = {row.position.moves for row in rows}
    if recipe.format.has_names:
        return any(len(moves) >= 2 for moves in games)
    return sum(len(moves) >= 5 for moves in games) >= 20


def job_flags(recipe, table):
    flags = []
    if table.label:
        flags += ["--label", reference(recipe, table, table.label)]
    if table.move:
        flags += ["--grade", reference(recipe, table, table.move)]
    if recipe.job == "each move":
        flags += ["--each-move"]
    if recipe.job == "move log":
        flags += ["--game", "game"]
    return flags


def reference(recipe, table, names):
    """Neighbouring columns as a flag takes them: by name, or by number where the file has no names."""
    if not recipe.format.has_names:
        names = [str(list(table.records[0]).index(name) + 1) for name in names]
    return ",".join(names) if len(names) <= 2 else f"{names[0]}:{names[-1]}"
