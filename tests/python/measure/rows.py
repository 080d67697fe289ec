"""What a file's rows hold, before any of it is spelt out."""

import itertools
from dataclasses import dataclass

from . import labels, players
from .games import Position, swapped, with_mark
from .positions import SOURCES


@dataclass
class Row:
    position: Position
    # The board in the file. It differs from the position's if it is swapped or was made illegal.
    board: str
    # The file writes the side that started as o.
    is_swapped: bool = False
    is_legal: bool = True
    # For the side to move, in files that are audited.
    score: int | None = None
    label: object = None
    move: int | None = None
    grade: str | None = None

    @property
    def status(self):
        winner = self.position.winner
        if not self.is_legal:
            return "illegal"
        if winner:
            return f"{swapped(winner) if self.is_swapped else winner}_won"
        return "drawn" if self.position.is_over else "in_play"


def make_rows(recipe, oracle, chance):
    if recipe.follows_games:
        return play_games(recipe, oracle, chance)
    positions = draw_positions(recipe, chance)
    rows = [row_of(position, recipe.view) for position in positions]
    if recipe.is_audited:
        oracle.solve(positions)
        for row in rows:
            add_score(row, oracle)
    if recipe.label:
        labels.add_labels(rows, recipe.label, recipe.wrong_share, chance)
    if recipe.player:
        for row in rows:
            add_move(row, recipe.player, oracle, chance)
    for row in chance.sample(rows, int(recipe.illegal_share * len(rows))):
        make_illegal(row, chance)
    return rows


def draw_positions(recipe, chance):
    fewest_marks = recipe.game.quick_marks if recipe.is_audited else 0
    stream = SOURCES[recipe.source](recipe.game, fewest_marks, chance)
    # A finished game has no move to grade, and files don't agree on its exact score.
    if recipe.player or (recipe.label and recipe.label.is_score):
        stream = (position for position in stream if not position.is_over)
    return list(itertools.islice(stream, recipe.rows))


def row_of(position, view):
    is_swapped = view == "o starts" or (view == "mover is x" and position.mover == "o")
    return Row(position, swapped(position.board) if is_swapped else position.board, is_swapped)


def add_score(row, oracle):
    if not row.position.is_over:
        row.score = oracle.score(row.position)
    else:
        row.score = -1 if row.position.winner else 0


def add_move(row, player, oracle, chance):
    scores = oracle.move_scores(row.position)
    row.move = players.choose(player, row.position, scores, chance)
    row.grade = players.grade(row.move, scores)


def make_illegal(row, chance):
    """Turns marks of o into x until x is two ahead, which neither starter explains."""
    board = row.board
    while board.count("x") < board.count("o") + 2:
        if "o" not in board:
            return
        cell = chance.choice([cell for cell, mark in enumerate(board) if mark == "o"])
        board = with_mark(board, cell, "x")
    row.board, row.is_legal = board, False


def play_games(recipe, oracle, chance):
    """A row for each move of some whole games. They advance together, so each ply is one run of the oracle."""
    games = [[] for _ in range(max(1, recipe.rows // recipe.game.cells))]
    open_games = [(rows, Position.start(recipe.game)) for rows in games]
    while open_games:
        oracle.solve([position for _, position in open_games])
        still_open = []
        for rows, position in open_games:
            row = Row(position, position.board)
            add_move(row, recipe.player, oracle, chance)
            rows.append(row)
            following = position.after(row.move)
            if not following.is_over:
                still_open.append((rows, following))
        open_games = still_open
    return [row for rows in games for row in rows]
