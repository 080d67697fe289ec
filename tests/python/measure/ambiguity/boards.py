"""Rivals for the boards and the game: another starter, symbols, order or line, and gravity."""

from dataclasses import replace

from .. import layouts
from ..games import ORDERS, listed, unlisted
from .evidence import ENOUGH, boards_of


def fits_x_starting(board):
    return board.count("x") - board.count("o") in (0, 1)


def check_starter(recipe, rows, found):
    if recipe.view == "mover is x":
        found.flags += ["--to-move", "x"]
    elif recipe.view == "o starts":
        if sum(not fits_x_starting(board) for board in boards_of(rows)) >= ENOUGH:
            found.doubts.append("o starts")
        else:
            found.flags += ["--first", "o"]


def check_marks(recipe, rows, found):
    marks, boards = recipe.marks, boards_of(rows)
    is_numbered = recipe.layout and recipe.layout.spell is layouts.numbered_cells
    if is_numbered and sum("." in board for board in boards) < ENOUGH:
        # A digit on a board or two looks like damage.
        found.flags += ["--marks", "x,o,1-9"]
    if marks is None or recipe.layout.code:
        return
    if marks.mistaken_for:
        if all(contradicting(boards, mistake) >= ENOUGH for mistake in marks.mistaken_for):
            found.doubts.append("unusual symbols")
        else:
            found.flags += ["--marks", marks.name]
    elif not has_both_sides(rows):
        # Zeros, or zeros and ones, could be anything.
        found.flags += ["--marks", marks.name]


def contradicting(boards, mistake):
    """How many boards have impossible counts, if x, o and empty are taken for the marks of `mistake`."""
    return sum(not fits_x_starting(board.translate(str.maketrans("xo.", mistake))) for board in boards)


def check_place(recipe, rows, found):
    if recipe.layout and recipe.layout.spell is layouts.row_columns and recipe.game.columns == 9:
        found.doubts.append("each row of the grid could be a board of 3x3")


def has_both_sides(rows):
    return any("x" in row.board and "o" in row.board for row in rows)


def floating(game, boards, written, read):
    """How many boards have a mark in the air, if they are written in one order and read in another."""
    return sum(not game.all_rest(unlisted(game, listed(game, board, written), read)) for board in boards)


def check_order(recipe, rows, found):
    if recipe.order == "rows":
        return
    game, boards = recipe.game, boards_of(rows)
    rivals = [order for order in ORDERS if order != recipe.order]
    # Without gravity, nothing shows the order.
    if not game.gravity or any(floating(game, boards, recipe.order, rival) < ENOUGH for rival in rivals):
        found.flags += ["--order", recipe.order]


def check_gravity(recipe, rows, found):
    game, boards = recipe.game, boards_of(rows)
    if game.gravity or game.cells <= 16:
        return
    if any(floating(game, boards, "rows", order) == 0 for order in ORDERS):
        found.doubts.append("marks rest as under gravity")


def check_line(recipe, rows, found):
    """Three in a row is played on the larger grids too. Only boards that go on after one rule it out."""
    game = recipe.game
    if game.gravity or game.line == 3:
        return
    shorter = replace(game, line=3)
    with_three = {row.position.board for row in rows if has_line(shorter, row.position.board, "xo")}
    going_on = [board for board in with_three if not may_have_just_ended(shorter, board)]
    if not with_three and game.rows == game.columns:
        return
    if len(going_on) < ENOUGH and 2 * len(going_on) <= len(with_three):
        found.doubts.append("three in a row fits too")


def has_line(game, board, sides):
    return any(board[line] == side * game.line for line in game.lines for side in sides)


def may_have_just_ended(game, board):
    """True if one mark is in all the lines. It may be of either side, since either may have started."""
    lines = [line for line in game.lines if board[line] in ("x" * game.line, "o" * game.line)]
    return bool(set.intersection(*(set(range(game.cells)[line]) for line in lines)))
