"""Whether a file has only one sensible reading, judged from its truth and never from what inarow does.

Each check holds the truth against the rivals that a person would think of, and finds one of three things.

- The rows rule the rivals out, or those give the same answers. A question would be needless.
- A rival fits about as well. That is a *doubt*: a question is fair, but a wrong answer is still wrong.
- A rival fits better, or is the usual reading and is hardly contradicted. No reader could know the truth, so
  the user has to give a flag.

A small file, wrong labels, a poor player and repeats are no doubts in themselves. A usual reading that is true
needs no evidence. Evidence counts different positions, not rows.
"""

from dataclasses import dataclass, field, replace

from . import labels, move_forms
from .games import ORDERS, listed, unlisted

# So many positions that all point one way do so by chance once in 32 times.
ENOUGH = 5


@dataclass
class Ambiguity:
    doubts: list = field(default_factory=list)
    flags: list = field(default_factory=list)


def assess(recipe, rows):
    found = Ambiguity()
    legal = [row for row in rows if row.is_legal]
    for check in [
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


def is_clear(wins, losses):
    return wins >= ENOUGH + 2 * losses


def boards_of(rows):
    return {row.board for row in rows}


def fits_x_starting(board):
    return board.count("x") - board.count("o") in (0, 1)


def check_starter(recipe, rows, found):
    if recipe.view == "mover is x":
        found.flags += ["--to-move", "x"]
    elif recipe.view == "o starts":
        contradicting = [board for board in boards_of(rows) if not fits_x_starting(board)]
        if len(contradicting) >= ENOUGH:
            found.doubts.append("o starts")
        else:
            found.flags += ["--first", "o"]


def check_marks(recipe, rows, found):
    marks = recipe.marks
    if marks is None or recipe.layout.code:
        return
    boards = boards_of(rows)
    if marks.mistaken_for:
        mistake = str.maketrans("xo.", marks.mistaken_for)
        contradicting = [board for board in boards if not fits_x_starting(board.translate(mistake))]
        if len(contradicting) >= ENOUGH:
            found.doubts.append("unusual symbols")
        else:
            found.flags += ["--marks", marks.name]
    elif not has_both_sides(rows):
        # Zeros, or zeros and ones, could be anything.
        found.flags += ["--marks", marks.name]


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


def check_base(recipe, rows, found):
    game, played = recipe.game, {(row.position, row.move) for row in rows if row.move is not None}
    has_lists = recipe.layout is not None and recipe.layout.is_history
    unplayable = [move for position, move in played if game.landing(position.board, move) is None]
    if played and 2 * len(unplayable) >= len(played):
        found.doubts.append("most moves can't be played")
    if not (has_lists or recipe.move_form in move_forms.NUMBERED) or shows_base(recipe, rows):
        return
    if has_lists or recipe.follows_games:
        # The boards are made of the moves, so they shift along with them.
        found.doubts.append("base")
        return
    wins = losses = 0
    for position, move in played:
        is_playable = game.landing(position.board, move) is not None
        is_rival_playable = is_playable_in_other_base(recipe, position, move)
        wins += is_playable and not is_rival_playable
        losses += is_rival_playable and not is_playable
    if losses > wins:
        found.flags += ["--base", str(recipe.base)]
    elif not is_clear(wins, losses):
        found.doubts.append("base")


def shows_base(recipe, rows):
    """True if some number is off the board in the other base, as a 0 is when counting from 1."""
    game, layout = recipe.game, recipe.layout
    written = set()
    for row in rows:
        if recipe.move_form in move_forms.NUMBERED:
            written.add((row.move, recipe.move_form in move_forms.PAIRS))
        if layout and layout.is_history:
            moves = [*row.position.moves, row.move] if recipe.follows_games else row.position.moves
            written.update((move, layout.name == "paired moves") for move in moves)
    return any(in_other_base(game, recipe.base, move, is_pair) is None for move, is_pair in written)


def in_other_base(game, base, move, is_pair):
    """The move that a reader with the wrong base would see, or None if that is off the board."""
    shift = 1 if base == 1 else -1
    if not is_pair:
        return move + shift if 0 <= move + shift < game.move_count else None
    row, column = (part + shift for part in divmod(move, game.columns))
    return row * game.columns + column if 0 <= row < game.rows and 0 <= column < game.columns else None


def is_playable_in_other_base(recipe, position, move):
    seen = in_other_base(recipe.game, recipe.base, move, recipe.move_form in move_forms.PAIRS)
    return recipe.game.landing(position.board, seen) is not None


def rival_labels(kind):
    """The same words under each meaning, also where a common word stands in for a rare one."""
    vocabularies = [kind.words]
    if len(kind.words) == 4:
        vocabularies.append(kind.words[:3])
    if 0 in kind.words and not kind.is_score:
        vocabularies.append((1, 0, 0))
    meanings = ["outcome", "winner"] if kind.names_sides else ["outcome", "winner", "mover"]
    return [replace(kind, means=means, words=words) for means in meanings for words in vocabularies]


def check_labels(recipe, rows, found):
    kind = recipe.label
    if kind is None:
        return
    right = [labels.is_right(row, kind) for row in rows]
    is_open = False
    for rival in rival_labels(kind):
        rival_right = [labels.is_right(row, rival) for row in rows]
        if rival_right == right:
            continue
        both = list(zip(rows, right, rival_right, strict=True))
        wins = len({row.board for row, own, other in both if own and not other})
        losses = len({row.board for row, own, other in both if other and not own})
        if losses > wins or sum(rival_right) > sum(right):
            found.flags += stated_labels(kind)
            return
        # Nobody means a reading under which most labels are wrong. But on a position or two, that could
        # be the wrong labels, so there it only rules out a rival of the usual meaning.
        is_absurd = 2 * sum(rival_right) < len(rows) and (kind.means == "outcome" or wins >= 3)
        if not (is_absurd or is_clear(wins, losses)):
            is_open = True
    if is_open:
        found.doubts.append("what the labels mean")


def stated_labels(kind):
    if kind.is_score:
        return ["--label-means", "score" if kind.means == "mover" else "x_score"]
    return ["--label-means", kind.means, f"--label-values={kind.stated_values()}"]
