"""The ways to spell a board. Each gives the fields of one row, by the names of their columns."""

from collections.abc import Callable
from dataclasses import dataclass

from .games import listed


@dataclass(frozen=True)
class Marks:
    x: object
    o: object
    empty: object
    # Of symbols that are not the usual ones: what each likely misreading takes x, o and empty for.
    mistaken_for: tuple = ()

    @property
    def name(self):
        return f"{self.x},{self.o},{str(self.empty).strip()}"


PLAIN = Marks("x", "o", ".")
DIGITS = Marks(1, 2, 0)
SIGNS = Marks(1, -1, 0)
COLOURS = Marks("R", "Y", ".", mistaken_for=("ox.",))
CHARACTERS = (PLAIN, Marks("X", "O", "-"), Marks("X", "O", "_"), Marks("x", "o", "b"), DIGITS, COLOURS)
NUMBERS = (SIGNS, DIGITS, Marks(1.0, -1.0, 0.0), Marks(0, 1, -1, mistaken_for=(".xo", "ox.")))
SPACED = Marks("X", "O", " ")
BLANK = Marks("X", "O", "")


def symbols(row, recipe):
    marks = recipe.marks
    symbol = {"x": marks.x, "o": marks.o, ".": marks.empty}
    return [symbol[mark] for mark in listed(recipe.game, row.board, recipe.order)]


def lines(row, recipe, between=""):
    return [between.join(map(str, line)) for line in recipe.game.split(symbols(row, recipe))]


def flags_of(row, side):
    return [int(mark == side) for mark in row.board]


def played(row, recipe):
    return [move + recipe.base for move in row.position.moves]


def one_field(row, recipe):
    return {recipe.board_name: "".join(lines(row, recipe))}


def spaced_field(row, recipe):
    return {recipe.board_name: " ".join(lines(row, recipe, " "))}


def slashes(row, recipe):
    return {recipe.board_name: "/".join(lines(row, recipe))}


def flat_list(row, recipe):
    return {recipe.board_name: symbols(row, recipe)}


def nested_list(row, recipe):
    return {recipe.board_name: recipe.game.split(symbols(row, recipe))}


def grid(row, recipe):
    return {recipe.board_name: "\n".join(lines(row, recipe, " "))}


def ruled_grid(row, recipe):
    rule = "+".join(["---"] * recipe.game.columns)
    return {recipe.board_name: f"\n{rule}\n".join(f" {line} " for line in lines(row, recipe, " | "))}


def numbered_cells(row, recipe):
    cells = [str(cell + 1) if mark == "." else mark.upper() for cell, mark in enumerate(row.board)]
    return {recipe.board_name: "".join(cells)}


def row_columns(row, recipe):
    return {f"row{number + 1}": line for number, line in enumerate(lines(row, recipe))}


def cell_columns(row, recipe):
    return {f"cell_{cell}": symbol for cell, symbol in enumerate(symbols(row, recipe))}


def named_cells(row, recipe):
    places = (divmod(cell, recipe.game.columns) for cell in range(recipe.game.cells))
    return dict(zip((f"r{r + 1}c{c + 1}" for r, c in places), symbols(row, recipe), strict=True))


def one_hot(row, recipe):
    return {f"c{cell}_{side}": int(mark == side) for cell, mark in enumerate(row.board) for side in "xo"}


def side_columns(row, recipe):
    return {side: "".join(map(str, flags_of(row, side))) for side in "xo"}


def planes_first(row, recipe):
    return {recipe.board_name: [recipe.game.split(flags_of(row, side)) for side in "xo"]}


def planes_last(row, recipe):
    return {
        recipe.board_name: recipe.game.split([[int(mark == "x"), int(mark == "o")] for mark in row.board])
    }


def stacks(row, recipe):
    game, cells = recipe.game, symbols(row, recipe)
    columns = [reversed(cells[column :: game.columns]) for column in range(game.columns)]
    return {
        recipe.board_name: [[cell for cell in column if cell != recipe.marks.empty] for column in columns]
    }


def base3(row, recipe):
    return {recipe.board_name: sum(".xo".index(mark) * 3**cell for cell, mark in enumerate(row.board))}


def lost_zeros(row, recipe):
    return {recipe.board_name: int("".join(lines(row, recipe)))}


def bits(row, recipe):
    return {side: sum(flag << cell for cell, flag in enumerate(flags_of(row, side))) for side in "xo"}


def bitboards(row, recipe):
    """Column by column from the bottom, with a spare bit above each column."""
    game, numbers = recipe.game, {"x": 0, "o": 0}
    for place, mark in enumerate(listed(game, row.board, "columns-up")):
        if mark != ".":
            numbers[mark] |= 1 << (place + place // game.rows)
    return numbers


def prompt(row, recipe):
    return {"prompt": f"The board is <{''.join(lines(row, recipe))}>. What do you play?"}


def move_list(row, recipe):
    return {"moves": played(row, recipe)}


def spaced_moves(row, recipe):
    return {"moves": " ".join(map(str, played(row, recipe)))}


def digit_moves(row, recipe):
    return {"moves": "".join(map(str, played(row, recipe)))}


def paired_moves(row, recipe):
    pairs = (divmod(move, recipe.game.columns) for move in row.position.moves)
    return {"moves": str([(r + recipe.base, c + recipe.base) for r, c in pairs])}


def move_columns(row, recipe):
    moves = [str(move) for move in played(row, recipe)]
    padding = ["?"] * (recipe.game.cells - len(moves))
    return {f"move{number + 1}": move for number, move in enumerate(moves + padding)}


@dataclass(frozen=True)
class Layout:
    spell: Callable
    # The symbols that it may have. None if it has no choice of them.
    marks: tuple = (None,)
    # The names of the games that it suits. None for all.
    games: tuple | None = None
    weight: int = 1
    shows_grid: bool = False
    is_history: bool = False
    # It is a plain run of cells, which a file may list in another order.
    is_flat: bool = False
    # It can't be understood without the names of its columns.
    needs_names: bool = False
    # The value of --code, which is never guessed.
    code: str | None = None

    @property
    def name(self):
        return self.spell.__name__.replace("_", " ")


SMALL = ("3x3", "4x4")
WITHOUT_GRAVITY = ("3x3", "4x4", "4x9")

LAYOUTS = [
    Layout(one_field, (*CHARACTERS, SPACED), weight=6, is_flat=True),
    Layout(spaced_field, (PLAIN, *NUMBERS), is_flat=True),
    Layout(slashes, CHARACTERS, weight=2, shows_grid=True),
    Layout(flat_list, (*NUMBERS, SPACED, BLANK), weight=4, is_flat=True),
    Layout(nested_list, (*NUMBERS, SPACED, BLANK), weight=4, shows_grid=True),
    Layout(grid, CHARACTERS, weight=2, shows_grid=True),
    Layout(ruled_grid, (PLAIN, SPACED), shows_grid=True),
    Layout(numbered_cells, games=("3x3",)),
    Layout(row_columns, CHARACTERS, shows_grid=True),
    Layout(cell_columns, (*CHARACTERS, *NUMBERS, BLANK), weight=6, is_flat=True),
    Layout(named_cells, (PLAIN, *NUMBERS), shows_grid=True, needs_names=True),
    Layout(one_hot, needs_names=True),
    Layout(side_columns, needs_names=True),
    Layout(planes_first, shows_grid=True),
    Layout(planes_last, shows_grid=True),
    Layout(stacks, (DIGITS,), games=("connect four",)),
    Layout(base3, games=SMALL, code="base3"),
    Layout(lost_zeros, (DIGITS,), games=("3x3",), code="digits"),
    Layout(bits, games=WITHOUT_GRAVITY, code="bits"),
    Layout(bitboards, games=("connect four",), code="bitboard"),
    Layout(prompt, (PLAIN,), needs_names=True),
    Layout(move_list, is_history=True),
    Layout(spaced_moves, weight=2, is_history=True),
    Layout(digit_moves, games=("3x3", "connect four"), weight=2, is_history=True),
    Layout(paired_moves, games=WITHOUT_GRAVITY, is_history=True),
    Layout(move_columns, is_history=True, needs_names=True),
]
