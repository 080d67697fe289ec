"""The rival for moves: counting from 1 in place of 0, or the other way round."""

from .. import layouts, move_forms
from .evidence import ENOUGH, is_clear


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
    """True if numbers are off the board in the other base, as a 0 is when counting from 1."""
    layout = recipe.layout

    def is_telling(move, is_pair):
        return in_other_base(recipe.game, recipe.base, move, is_pair) is None

    if layout and layout.is_history:
        moves = {move for row in rows for move in row.position.moves}
        if recipe.follows_games:
            moves.update(row.move for row in rows)
        if any(is_telling(move, layout.spell is layouts.paired_moves) for move in moves):
            return True
    if recipe.move_form not in move_forms.NUMBERED:
        return False
    telling = {row.board for row in rows if is_telling(row.move, recipe.move_form in move_forms.PAIRS)}
    # A player who picks taken cells might also miss the board now and then.
    is_careless = any(row.grade == "occupied" for row in rows)
    return len(telling) >= (ENOUGH if is_careless else 1)


def in_other_base(game, base, move, is_pair):
    """The move that a reader with the wrong base would see, or None if that is off the board."""
    shift = 1 if base == 1 else -1
    if not is_pair:
        return move + shift if 0 <= move + shift < game.move_count else None
    row, column = (part + shift for part in divmod(move, game.columns))
    return row * game.columns + column if 0 <= row < game.rows and 0 <= column < game.columns else None


def is_playable_in_other_base(recipe, position, move):
    seen = in_other_base(recipe.game, recipe.base, move, recipe.move_form in move_forms.PAIRS)
    return seen is not None and recipe.game.landing(position.board, seen) is not None
