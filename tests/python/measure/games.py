"""The rules, written apart from inarow's. A board is a string of x, o and dots, row by row from the top."""

from dataclasses import dataclass
from functools import cache, cached_property

ORDERS = ["rows", "rows-up", "columns", "columns-up"]


@dataclass(frozen=True)
class Game:
    name: str
    rows: int
    columns: int
    line: int
    gravity: bool = False
    # Positions that must be solved have at least so many marks, which keeps their search short.
    quick_marks: int = 0

    @property
    def cells(self):
        return self.rows * self.columns

    @property
    def size(self):
        return f"{self.rows}x{self.columns}"

    @property
    def move_count(self):
        """A move is a column under gravity, and otherwise a cell."""
        return self.columns if self.gravity else self.cells

    @cached_property
    def lines(self):
        """Each line as the slice of a board that holds it."""
        lines = []
        for cell in range(self.cells):
            row, column = divmod(cell, self.columns)
            for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                last_row = row + down * (self.line - 1)
                last_column = column + right * (self.line - 1)
                if last_row < self.rows and 0 <= last_column < self.columns:
                    last = last_row * self.columns + last_column
                    lines.append(slice(cell, last + 1, down * self.columns + right))
        return lines

    @cached_property
    def lines_through(self):
        cells = range(self.cells)
        return [[line for line in self.lines if cell in cells[line]] for cell in cells]

    def landing(self, board, move):
        """The cell that a move would fill, or None if it can't be played."""
        if not 0 <= move < self.move_count:
            return None
        if not self.gravity:
            return move if board[move] == "." else None
        row = board[move :: self.columns].rfind(".")
        return row * self.columns + move if row >= 0 else None

    def move_to(self, cell):
        return cell % self.columns if self.gravity else cell

    def split(self, cells):
        """The rows of a flat board."""
        return [cells[start : start + self.columns] for start in range(0, self.cells, self.columns)]

    def all_rest(self, board):
        """True if no mark is above an empty cell."""
        return all("." not in board[column :: self.columns].lstrip(".") for column in range(self.columns))


GAMES = [
    Game("3x3", 3, 3, 3),
    Game("4x4", 4, 4, 4),
    Game("4x9", 4, 9, 4, quick_marks=25),
    Game("connect four", 6, 7, 4, gravity=True, quick_marks=26),
]


@dataclass(frozen=True)
class Position:
    """A legal board of a game that x started, with the moves that made it."""

    game: Game
    board: str
    moves: tuple = ()
    winner: str | None = None

    @classmethod
    def start(cls, game):
        return cls(game, "." * game.cells)

    @property
    def mover(self):
        return "xo"[len(self.moves) % 2]

    @property
    def is_over(self):
        return self.winner is not None or len(self.moves) == self.game.cells

    def playable(self):
        moves = range(self.game.move_count)
        return [move for move in moves if self.game.landing(self.board, move) is not None]

    def after(self, move):
        game, mover = self.game, self.mover
        cell = game.landing(self.board, move)
        board = with_mark(self.board, cell, mover)
        has_won = mover * game.line in [board[line] for line in game.lines_through[cell]]
        return Position(game, board, (*self.moves, move), mover if has_won else None)


def with_mark(board, cell, mark):
    return board[:cell] + mark + board[cell + 1 :]


def swapped(board):
    return board.translate(str.maketrans("xo", "ox"))


@cache
def cells_in_order(game, order):
    """The cells in the order in which a file lists them."""
    rows = game.split(range(game.cells))
    if order.endswith("-up"):
        rows.reverse()
    groups = zip(*rows, strict=True) if order.startswith("columns") else rows
    return [cell for group in groups for cell in group]


def listed(game, board, order):
    """A board as a file in that order has it."""
    return "".join(board[cell] for cell in cells_in_order(game, order))


def unlisted(game, cells, order):
    """The board that a file's cells make if they are taken to be in that order."""
    return "".join(mark for _, mark in sorted(zip(cells_in_order(game, order), cells, strict=True)))
