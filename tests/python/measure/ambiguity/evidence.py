"""How much evidence rules out a rival."""

# So many positions that all point one way do so by chance once in 32 times.
ENOUGH = 5


def is_clear(wins, losses):
    return wins >= ENOUGH + 2 * losses


def boards_of(rows):
    return {row.board for row in rows}
