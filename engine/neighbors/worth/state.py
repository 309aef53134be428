"""The worth in a plain form: a flat dict of JSON values and arrays, every one of which is checked when it is read."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, TypeVar

import numpy as np

from engine.columns import CompoundColumn
from engine.compute import Array, Floats
from engine.errors import InputError
from engine.neighbors.worth.design import BINS, Design, bending
from engine.neighbors.worth.fit import Fit
from engine.neighbors.worth.forest import Forest
from engine.neighbors.worth.lanes import Assignment
from engine.neighbors.worth.linear import LinearFit, compound_columns
from engine.neighbors.worth.link import Link
from engine.neighbors.worth.model import Worth
from engine.neighbors.worth.network import Network
from engine.validation import Holdout

T = TypeVar("T")

_MOST_LANES = 64
_MOST_PARTS = 8
_DEEPEST = 10
_LARGEST = 1e120


class StateReader:
    """The kernels check no bounds, so nothing reaches them from a saved state without passing through here."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping):
            raise InputError("The learned state must be the dict that learned_state gave.")
        self._state = state

    def has(self, key: str) -> bool:
        return key in self._state

    def refuse(self, key: str) -> NoReturn:
        raise InputError(f"The learned state is damaged at {key!r}; learn again.")

    def require(self, key: str, holds: Any) -> None:
        if not np.all(holds):
            self.refuse(key)

    def value(self, key: str, kind: type[T]) -> T:
        value = self._state.get(key)
        if type(value) is not kind:
            self.refuse(key)
        return value

    def number(self, key: str) -> float:
        value = self._state.get(key)
        if not isinstance(value, int | float) or not abs(value) < _LARGEST:
            self.refuse(key)
        return float(value)

    def count(self, key: str, least: int, most: int) -> int:
        self.require(key, least <= self.value(key, int) <= most)
        return self.value(key, int)

    def array(self, key: str, dtype: type, *shape: int | None) -> Array:
        """A copy, with finite values. None in `shape` allows any length."""
        array = self._state.get(key)
        if not isinstance(array, np.ndarray) or array.dtype.newbyteorder("=") != dtype or array.ndim != len(shape):
            self.refuse(key)
        self.require(key, [wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)])
        self.require(key, array.dtype.kind != "f" or np.isfinite(array))
        return np.array(array, dtype, order="C")

    def positions(self, key: str, dtype: type, least: int, end: int, *shape: int | None) -> Array:
        array = self.array(key, dtype, *shape)
        self.require(key, (least <= array) & (array < end))
        return array


def worth_state(worth: Worth) -> dict[str, Any]:
    design = worth.design
    link = worth.link
    state: dict[str, Any] = {
        "holdout": _holdout_digest(worth.holdout) if worth.fits_holdout else "",
        "used": worth.used,
        "columns": design.columns,
        "means": design.means,
        "deviations": design.deviations,
        "knows_blanks": design.knows_blanks,
        "link": link.kind,
        "link.centre": link.centre,
        "link.spread": link.spread,
        "lanes": len(worth.fits),
        "lanes.as_match": worth.lanes.as_match,
        "lanes.only": -1 if worth.only_lane is None else worth.only_lane,
    }
    # Without an order in time the two are equal, and their difference compresses to nothing.
    state["lanes.to_as_case"] = worth.lanes.as_case - worth.lanes.as_match
    for name, lists in (("knots", design.knots), ("bin_centres", design.bin_centres)):
        state[name] = np.concatenate([np.empty(0), *lists])
        state[f"{name}.counts"] = np.array([len(each) for each in lists], np.int64)
    for lane, fit in enumerate(worth.fits):
        state[f"{lane}.coefficients"] = fit.coefficients.astype(np.float32)
        state[f"{lane}.forests"] = len(fit.forests)
        state[f"{lane}.networks"] = len(fit.networks)
        for at, forest in enumerate(fit.forests):
            state[f"{lane}.forests.{at}.columns"] = forest.columns
            state[f"{lane}.forests.{at}.masks"] = forest.masks
            state[f"{lane}.forests.{at}.leaves"] = forest.leaves.astype(np.float16)
        for at, network in enumerate(fit.networks):
            state[f"{lane}.networks.{at}.inner"] = network.inner
            state[f"{lane}.networks.{at}.outer"] = network.outer
    for linear in worth.linear:
        state[f"linear.{linear.at}.kept"] = linear.kept
        state[f"linear.{linear.at}.coefficients"] = linear.coefficients.astype(np.float16)
    return {key: value.copy() if isinstance(value, np.ndarray) else value for key, value in state.items()}


def worth_from_state(reader: StateReader, holdout: Holdout) -> Worth:
    design = _design(reader, holdout)
    classes = len(holdout.target.classes)
    lanes = reader.count("lanes", 1, _MOST_LANES)
    only_lane = reader.count("lanes.only", -1, lanes - 1)
    used = reader.array("used", np.bool_, len(holdout.table.columns))
    reader.require("used", used.any())
    outputs = classes if classes > 2 else 1
    return Worth(
        holdout=holdout,
        used=used,
        design=design,
        link=_link(reader, -math.inf if classes else float(np.nanmin(holdout.target.values))),
        fits=[_fit(reader, lane, design, outputs) for lane in range(lanes)],
        lanes=_assignment(reader, holdout, lanes),
        linear=[_linear(reader, *each, lanes, outputs) for each in compound_columns(holdout.table, used).items()],
        fits_holdout=reader.value("holdout", str) == _holdout_digest(holdout),
        only_lane=None if only_lane < 0 else only_lane,
    )


def _design(reader: StateReader, holdout: Holdout) -> Design:
    table = holdout.table
    columns = reader.positions("columns", np.int64, 0, len(table.columns), None)
    whole = [at for at in np.unique(columns).tolist() for _ in table.columns[at].axes(np.empty(0))]
    reader.require("columns", columns.tolist() == whole)
    deviations = reader.array("deviations", np.float64, len(columns))
    reader.require("deviations", deviations > 0)

    def lists(key: str, longest: int) -> list[Floats]:
        counts = reader.positions(f"{key}.counts", np.int64, 1, longest + 1, len(columns))
        found = np.split(reader.array(key, np.float64, int(counts.sum())), np.cumsum(counts))[:-1]
        reader.require(key, [(np.abs(each) < _LARGEST).all() and (np.diff(each) > 0).all() for each in found])
        return found

    return Design(
        columns=columns,
        bends=bending(table, columns),
        knots=lists("knots", len(table) + 1),
        bin_centres=lists("bin_centres", BINS - 2),
        means=reader.array("means", np.float64, len(columns)),
        deviations=deviations,
        knows_blanks=reader.array("knows_blanks", np.bool_, len(columns)),
    )


def _link(reader: StateReader, lowest: float) -> Link:
    kind = reader.value("link", str)
    spread = reader.number("link.spread")
    reader.require("link", kind in Link.kinds(lowest) and spread > 0)
    return Link(kind, reader.number("link.centre"), spread, lowest >= 0)


def _assignment(reader: StateReader, holdout: Holdout, lanes: int) -> Assignment:
    rows = len(holdout.table)
    as_match = reader.positions("lanes.as_match", np.int8, -1, lanes, rows)
    as_case = as_match + reader.array("lanes.to_as_case", np.int8, rows)
    reader.require("lanes.as_match", as_match[holdout.target.known] >= 0)
    reader.require("lanes.to_as_case", (as_case >= -1) & (as_case < lanes))
    return Assignment(as_match, as_case)


def _fit(reader: StateReader, lane: int, design: Design, outputs: int) -> Fit:
    def forest(key: str) -> Forest:
        columns = reader.positions(f"{key}.columns", np.int64, 0, len(design.columns), None, None)
        trees, depth = columns.shape
        reader.require(f"{key}.columns", 1 <= depth <= _DEEPEST)
        leaves = reader.array(f"{key}.leaves", np.float16, trees, 2**depth, outputs)
        return Forest(columns, reader.array(f"{key}.masks", np.uint64, trees, depth), leaves.astype(np.float32))

    def network(key: str) -> Network:
        inner = reader.array(f"{key}.inner", np.float32, int(design.input_counts.sum()) + 1, None)
        return Network(inner, reader.array(f"{key}.outer", np.float32, outputs, inner.shape[1] + 1))

    def keys(part: str) -> list[str]:
        return [f"{lane}.{part}.{at}" for at in range(reader.count(f"{lane}.{part}", 0, _MOST_PARTS))]

    coefficients = reader.array(f"{lane}.coefficients", np.float32, design.terms, outputs).astype(np.float64)
    return Fit(coefficients, tuple(map(forest, keys("forests"))), tuple(map(network, keys("networks"))))


def _linear(reader: StateReader, at: int, column: CompoundColumn, lanes: int, outputs: int) -> LinearFit:
    kept = reader.positions(f"linear.{at}.kept", np.int64, 0, column.feature_count, None)
    coefficients = reader.array(f"linear.{at}.coefficients", np.float16, lanes, len(kept) + 1, outputs)
    return LinearFit(at, column, kept, coefficients.astype(np.float32))


def table_digest(holdout: Holdout) -> str:
    table = holdout.table
    # A compound column's values say only how its cells sort, so the cells go in too.
    cells = "".join(each.digest for each in table.columns if isinstance(each, CompoundColumn))
    return _digest([*table.values, holdout.target.values], f"{len(holdout.target.classes)} classes{cells}")


def _holdout_digest(holdout: Holdout) -> str:
    return _digest([each for each in (holdout.units, holdout.periods) if each is not None], holdout.check)


def _digest(arrays: Iterable[Array], note: str) -> str:
    digest = hashlib.sha256(note.encode())
    for values in arrays:
        # Blanks and zeros each have several bit patterns.
        digest.update(np.where(np.isnan(values), math.inf, values + 0.0).astype("<f8", copy=False).data)
    return digest.hexdigest()
