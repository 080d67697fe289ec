"""The ways to spell a move that is graded. Each gives its fields, by the names of their columns."""

import math


def number(row, recipe):
    return {"move": row.move + recipe.base}


def row_and_column(row, recipe):
    down, right = divmod(row.move, recipe.game.columns)
    return {"row": down + recipe.base, "col": right + recipe.base}


def pair(row, recipe):
    return {"move": "({row}, {col})".format(**row_and_column(row, recipe))}


def letter(row, recipe):
    down, right = divmod(row.move, recipe.game.columns)
    name = "abcdefghi"[right]
    return {"move": name if recipe.game.gravity else f"{name}{down + 1}"}


def flags(row, recipe):
    return {"policy": [int(move == row.move) for move in range(recipe.game.move_count)]}


def probabilities(row, recipe):
    count = recipe.game.move_count
    rest = round(0.4 / (count - 1), 4)
    return {"policy": [0.6 if move == row.move else rest for move in range(count)]}


def masked_logits(row, recipe):
    logits = [-math.inf] * recipe.game.move_count
    for move in row.position.playable():
        logits[move] = round(-0.1 * move - 0.25, 2)
    logits[row.move] = 2.5
    return {"logits": logits}


PAIRS = [row_and_column, pair]
# These count from 0 or from 1.
NUMBERED = [number, *PAIRS]
LISTS = [flags, probabilities, masked_logits]
# A plain number is by far the commonest.
MOVE_FORMS = [number] * 5 + [*PAIRS, letter, *LISTS]
