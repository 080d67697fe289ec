"""Spells rows out as the records of a file."""

from dataclasses import dataclass, replace

from .games import swapped


@dataclass
class Table:
    records: list
    # The names of the columns that hold each.
    board: list
    label: list
    move: list


def make_table(recipe, rows, chance):
    if recipe.job == "each move":
        rows = final_rows(rows)
    label_name = chance.choice(["label", "result", "value", "target"])
    records, game = [], 0
    for number, row in enumerate(rows):
        board = recipe.layout.spell(row, recipe) if recipe.layout else {}
        label = {label_name: row.label} if recipe.label else {}
        move = recipe.move_form(row, recipe) if recipe.move_form else {}
        others = {name: extra_value(name, number, row, chance) for name in recipe.extras}
        if recipe.job == "move log":
            if not row.position.moves:
                game += 1
            others = {"game": game, "ply": len(row.position.moves) + 1}
        records.append(others | board | label | move)
    return Table(records, list(board), list(label), list(move))


def final_rows(rows):
    """Of the rows of whole games, one for each game, with all its moves."""
    after = [replace(row, position=row.position.after(row.move)) for row in rows]
    return [row for row in after if row.position.is_over]


def extra_value(name, number, row, chance):
    match name:
        case "id":
            return number
        case "model":
            return chance.choice(["small", "large"])
        case "seconds":
            return round(chance.uniform(0, 3), 3)
        case "visits":
            return chance.randrange(800)
        case "turn":
            return swapped(row.position.mover) if row.is_swapped else row.position.mover
