"""The ways in which the positions of a file are drawn. Each is an endless stream."""

import itertools

from .games import Position

# Without blocks, the side to move could win at once in nearly every late position.
BLOCKING_CHANCE = 0.7


def blocks(position):
    """The playable moves that stop a line which the last move threatens."""
    game, board = position.game, position.board
    if not position.moves:
        return []
    last = position.moves[-1]
    if game.gravity:
        last += game.columns * board[last :: game.columns].count(".")
    moves = []
    for line in game.lines_through[last]:
        marks = board[line]
        if marks.count(board[last]) == game.line - 1 and "." in marks:
            cell = range(game.cells)[line][marks.index(".")]
            if game.landing(board, game.move_to(cell)) == cell:
                moves.append(game.move_to(cell))
    return moves


def step(position, chance):
    """The position after a casual move."""
    urgent = blocks(position) if chance.random() < BLOCKING_CHANCE else []
    if urgent:
        return position.after(urgent[0])
    while True:
        move = chance.randrange(position.game.move_count)
        if position.game.landing(position.board, move) is not None:
            return position.after(move)


def advance(position, marks, chance):
    """Plays on to so many marks. Only the last move may end the game, so one that ends it early is redrawn."""
    start, redrawn = position, 0
    while len(position.moves) < marks:
        following = step(position, chance)
        if not following.is_over or len(following.moves) == marks:
            position = following
        elif redrawn < 20:
            redrawn += 1
        elif position is start:
            return following
        else:
            position, redrawn = start, 0
            marks -= 1
    return position


def in_play(game, marks, chance):
    while True:
        position = advance(Position.start(game), marks, chance)
        if len(position.moves) == marks and not position.is_over:
            return position


def evenly(game, fewest_marks, chance):
    """Unrelated positions. As among all positions of a game, most boards are about two thirds full."""
    commonest = max(fewest_marks, game.cells * 2 / 3)
    while True:
        marks = int(chance.triangular(fewest_marks, game.cells + 1, commonest))
        position = advance(Position.start(game), marks, chance)
        if len(position.moves) >= fewest_marks:
            yield position


def from_games(game, fewest_marks, chance):
    """Each position of one game after another."""
    while True:
        position = in_play(game, fewest_marks, chance)
        yield position
        while not position.is_over:
            position = step(position, chance)
            yield position


def from_one_opening(game, fewest_marks, chance):
    opening = in_play(game, fewest_marks + chance.randint(1, 3), chance)
    while True:
        yield advance(opening, len(opening.moves) + chance.randint(0, 4), chance)


def one_repeated(game, fewest_marks, chance):
    marks = chance.randint(fewest_marks, max(fewest_marks, game.cells * 2 // 3))
    return itertools.repeat(in_play(game, marks, chance))


def final(game, fewest_marks, chance):
    """The last position of each game. These need no search, so any number of marks will do."""
    return (position for position in from_games(game, 0, chance) if position.is_over)


SOURCES = {
    "evenly": evenly,
    "games": from_games,
    "one opening": from_one_opening,
    "one repeated": one_repeated,
    "final": final,
}
