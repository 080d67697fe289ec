"""Records that hold no board within inarow's reach. Each maker gives the record with some number."""

import uuid

from .formats import FORMATS


def counters(number, chance):
    return {"epoch": number // 8, "step": number % 8, "errors": chance.randrange(9), "loss": chance.random()}


def counter_named_like_moves(number, chance):
    return {"sequence": number % 25, "width": chance.randrange(8), "height": chance.randrange(8)}


def ratings(number, chance):
    return {"person": number} | {f"q{question}": chance.randint(1, 5) for question in range(1, 10)}


def nine_digit_ids(number, chance):
    return {"id": chance.randrange(10**8, 10**9), "amount": round(chance.uniform(1, 500), 2)}


def serial_ids(number, chance):
    return {"order": 100_000_000 + number, "items": chance.randint(1, 6)}


def uuids(number, chance):
    return {"id": str(uuid.UUID(int=chance.getrandbits(128))), "state": chance.choice(["open", "closed"])}


def large_integers(number, chance):
    return {"key": chance.getrandbits(48), "hash": chance.getrandbits(40)}


def timestamps(number, chance):
    return {"time": 1_700_000_000 + 37 * number, "count": chance.randrange(100)}


def large_board(side, symbols, chance):
    x, o, empty = symbols
    cells = [empty] * side**2
    for ply, cell in enumerate(chance.sample(range(side**2), chance.randint(6, 40))):
        cells[cell] = o if ply % 2 else x
    return cells


def text_of_15x15(number, chance):
    return {"id": number, "board": "".join(large_board(15, "xo.", chance))}


def nested_10x10(number, chance):
    cells = large_board(10, (1, 2, 0), chance)
    return {"board": [cells[start : start + 10] for start in range(0, 100, 10)]}


def columns_of_9x9(number, chance):
    return {f"cell_{cell}": mark for cell, mark in enumerate(large_board(9, (1, -1, 0), chance))}


def moves_on_15x15(number, chance):
    return {"game": number // 10, "row": chance.randint(3, 12), "col": chance.randint(3, 12)}


NUMBERS = [
    counters,
    counter_named_like_moves,
    ratings,
    nine_digit_ids,
    serial_ids,
    large_integers,
    timestamps,
]
LARGE_GRIDS = [text_of_15x15, nested_10x10, columns_of_9x9, moves_on_15x15]
MAKERS = [*NUMBERS, uuids, *LARGE_GRIDS]
# Fewer rows of numbers might make games by chance.
ROW_COUNTS = [12, 30, 100, 400]
# Without a header, nothing would tell a count from a move.
NAMED_FORMATS = [format for format in FORMATS if format.has_names and format.spellings is None]


def flags_for(maker, chance):
    if maker is moves_on_15x15:
        return ["--grade", "row,col", "--game", "game"]
    # Someone with a folder of Connect Four files gives --gravity for each of them.
    return ["--gravity"] if maker in NUMBERS and chance.random() < 0.3 else []
