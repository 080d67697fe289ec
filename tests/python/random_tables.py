"""Seeded tables with a board, and a column of every Arrow type."""

import datetime
import decimal
import random
import uuid

import numpy as np
import pyarrow as pa

LEGAL, ILLEGAL = "xo.......", "oo......."


def leaves(chance):
    """Types, each with a way to draw a value."""

    def number():
        return chance.randrange(100)

    def word():
        return chance.choice(["easy", "hard", "", "é" * 20])

    def moment():
        return datetime.datetime(2000 + number(), 1, 2, 3, 4, 5)

    integers = [
        *(pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)),
        pa.duration("s"),
        pa.time32("s"),
        pa.time64("us"),
    ]
    # The oldest PyArrow that is supported has none of these.
    newer = {"json_": lambda: str(number()), "uuid": lambda: uuid.UUID(int=number()).bytes, "bool8": number}
    return [
        *[(getattr(pa, name)(), draw) for name, draw in newer.items() if hasattr(pa, name)],
        *[(kind, number) for kind in integers],
        *[(kind, word) for kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())],
        *[
            (kind, moment)
            for kind in (pa.timestamp("s", "Asia/Tokyo"), pa.timestamp("ns"), pa.timestamp("us", "UTC"))
        ],
        *[(kind, lambda: moment().date()) for kind in (pa.date32(), pa.date64())],
        *[(kind, lambda: chance.choice([0.5, -0.0, float("inf")])) for kind in (pa.float32(), pa.float64())],
        *[
            (kind, lambda: decimal.Decimal(number()) / 4)
            for kind in (pa.decimal128(9, 2), pa.decimal256(50, 2))
        ],
        (pa.bool_(), lambda: number() < 50),
        (pa.null(), lambda: None),
        (pa.int8(), lambda: chance.randrange(-128, 128)),
        (pa.int64(), lambda: 2**63 - 1 - number()),
        (pa.float16(), lambda: np.float16(number() / 4)),
        (pa.float64(), lambda: chance.choice([0.1, float("nan")])),
        (pa.binary(3), lambda: chance.randbytes(3)),
        (pa.dictionary(pa.int16(), pa.string()), lambda: str(chance.randrange(400))),
        (pa.dictionary(pa.int32(), pa.string()), word),
    ]


def only_in_memory(rows):
    """Columns of the types that PyArrow can't write to Parquet, or not in every version."""
    numbers, words = pa.array(range(rows), pa.int32()), pa.array([f"{row:020}" for row in range(rows)])
    codes = pa.array([row % 2 for row in range(rows)], pa.int8())
    return {
        "string view": pa.array(words.to_pylist(), pa.string_view()),
        "binary view": pa.array(words.to_pylist(), pa.binary_view()),
        "list view": pa.array([[row, None] for row in range(rows)], pa.list_view(pa.int64())),
        "fixed list": pa.FixedSizeListArray.from_arrays(numbers, 1),
        "interval": pa.array([(row, 2, 3) for row in range(rows)], pa.month_day_nano_interval()),
        "sparse union": pa.UnionArray.from_sparse(codes, [numbers, words]),
        "dense union": pa.UnionArray.from_dense(codes, numbers, [numbers, words]),
        "runs": pa.RunEndEncodedArray.from_arrays([5, rows], ["a", None]),
        "ordered": pa.DictionaryArray.from_arrays(codes, ["hard", "easy", "unused"], ordered=True),
    }


def random_table(seed, rows):
    chance = random.Random(seed)

    def maybe(draw):
        return lambda: None if chance.random() < 0.2 else draw()

    def nested(kind, draw):
        def several():
            return [maybe(draw)() for _ in range(chance.randrange(3))]

        return chance.choice(
            [
                (pa.list_(kind), several),
                (pa.large_list(pa.list_(kind)), lambda: [several(), None, several()]),
                (pa.struct([("a", kind), ("b", pa.int8())]), lambda: {"a": maybe(draw)(), "b": 1}),
                (pa.map_(pa.int8(), kind), lambda: list(enumerate(several()))),
            ]
        )

    kinds = leaves(chance)
    kinds += [nested(kind, draw) for kind, draw in kinds if not isinstance(kind, pa.BaseExtensionType)]
    columns = [pa.array([maybe(draw)() for _ in range(rows)], kind) for kind, draw in kinds]
    boards = [chance.choice([LEGAL, LEGAL, ILLEGAL]) for _ in range(rows)]
    return pa.table([boards, *columns], ["board", *[f"kind {number}" for number in range(len(columns))]])
