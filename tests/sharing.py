"""Doing once the slow calculations that many tests of pages and analyses ask for on the same few tables.

Each is a function of its arguments alone, and is looked up by every byte of them. So if a test reaches it with other
rows, in another order or under other settings, it runs again, and whatever comes before or after it always runs.
"""

import hashlib
import pickle
from types import FunctionType

from engine.kmeans import choosing_k
from engine.neighbors.worth import fitting
from engine.tree import cross_validation

_SHARED = [
    (fitting, "_parts"),
    (cross_validation, "_held_out_losses"),
    (choosing_k, "sweep"),
    (choosing_k, "opening_k"),
    (choosing_k, "regroup"),
]
_results = {}


def share_calculations(monkeypatch):
    for module, name in _SHARED:
        monkeypatch.setattr(module, name, _done_once(getattr(module, name)))


def _done_once(calculation):
    def looked_up(*given, **named):
        # The only function that any of them takes is the one that shows progress.
        inputs = [each for each in given if not isinstance(each, FunctionType)]
        key = hashlib.sha256(pickle.dumps((calculation.__name__, inputs, named))).digest()
        if key not in _results:
            _results[key] = pickle.dumps(calculation(*given, **named))
        return pickle.loads(_results[key])  # A copy, so that no test can change another's.

    return looked_up
