"""Exact, parallel analysis of tic-tac-toe and k-in-a-row positions.

>>> import inarow
>>> inarow.solve("xo./.../...").best_moves
[3, 4, 6]
>>> inarow.analyze(["xxoox.o..", "o.oxxx.o."])["status"].to_pylist()
['in_play', 'illegal']
"""

from ._api import analyze, report, stats
from ._api import enumerate as enumerate
from ._engine import VERSION, Error, Oracle, Verdict, clear_tables, solve
from ._prepared import Prepared, prepare
from ._training import TrainingSet, training_set

__version__ = VERSION
# Only a question has offers of its own.
Error.offers = ()
# `enumerate` is left out, so that `from inarow import *` doesn't hide the built-in one.
__all__ = [
    "Error",
    "Oracle",
    "Prepared",
    "TrainingSet",
    "Verdict",
    "analyze",
    "clear_tables",
    "prepare",
    "report",
    "solve",
    "stats",
    "training_set",
]
