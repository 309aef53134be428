"""What learning left, in a plain form that needs no pickle, and back again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from engine.columns import Encoded
from engine.errors import InputError
from engine.neighbors.case_base import CaseBase
from engine.neighbors.rare_classes import OFF
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import Tuning
from engine.neighbors.worth import StateReader, Worth, table_digest, worth_from_state, worth_state

FORMAT = 1
_WORDS = ("metric", "scale", "missing", "vote", "average", "adjust")


def learned_state(retrieval: Retrieval, tuning: Tuning | None) -> dict[str, Any]:
    """Filters, directions and similarities are never learned, and stay with the model that restores the state."""
    worth = retrieval.worth
    if worth is None and tuning is None:
        raise InputError("This model has learned nothing; call learn first.")
    state: dict[str, Any] = {"format": FORMAT, "table": table_digest(retrieval.base.holdout)}
    state |= {"has_worth": worth is not None, "has_tuning": tuning is not None}
    state |= _settings_state("settings", retrieval.settings, retrieval.table)
    if worth:
        state |= worth_state(worth)
    if tuning:
        state |= _settings_state("start", tuning.start, retrieval.table)
        state |= {name: getattr(tuning, name) for name in ("improved", "error_before", "error_learned", "rows_tested")}
        impartial = np.empty(0) if tuning.impartial is None else tuning.impartial
        state |= {"impartial": np.nan_to_num(impartial), "impartial.blank": np.isnan(impartial)}
    return state


def restored(
    state: Mapping[str, Any], base: CaseBase, settings: Settings
) -> tuple[Settings, Worth | None, Tuning | None]:
    reader = StateReader(state)
    if reader.value("format", int) > FORMAT:
        raise InputError("The learned state was saved by a later release of Likewise; update, or learn again.")
    if reader.value("table", str) != table_digest(base.holdout):
        raise InputError("The learned state is of another table or target; learn again.")
    worth = worth_from_state(reader, base.holdout) if reader.value("has_worth", bool) else None
    learned = _settings(reader, "settings", settings, base.table)
    if not reader.value("has_tuning", bool):
        return learned, worth, None
    impartial = reader.array("impartial", np.float64, None)
    impartial[reader.array("impartial.blank", np.bool_, len(impartial))] = np.nan
    classes = len(base.target.classes)
    reader.require("impartial", not classes or np.isin(np.nan_to_num(impartial), np.arange(classes)))
    tuning = Tuning(
        start=_settings(reader, "start", settings, base.table),
        settings=learned,
        improved=reader.value("improved", bool),
        error_before=reader.number("error_before"),
        error_learned=reader.number("error_learned"),
        rows_tested=reader.count("rows_tested", 0, len(base.table) + 1),
        worth=worth,
        impartial=impartial if len(impartial) == len(base.holdout.scored) else None,
    )
    return learned, worth, tuning


def _settings_state(key: str, settings: Settings, table: Encoded) -> dict[str, Any]:
    weights = {table.position(name, "weights"): weight for name, weight in settings.weights.items()}
    state = {f"{key}.{name}": getattr(settings, name) for name in _WORDS}
    if settings.rare_from != OFF:
        state[f"{key}.rare_from"] = float(settings.rare_from)
    return state | {
        f"{key}.k": int(settings.k),
        f"{key}.credibility": float(settings.credibility),
        f"{key}.weighted": np.array(list(weights), np.int64),
        f"{key}.weights": np.array(list(weights.values()), np.float64),
    }


def _settings(reader: StateReader, key: str, others: Settings, table: Encoded) -> Settings:
    columns = reader.positions(f"{key}.weighted", np.int64, 0, len(table.columns), None)
    weights = reader.array(f"{key}.weights", np.float64, len(columns))
    words: dict[str, Any] = {name: reader.value(f"{key}.{name}", str) for name in _WORDS}
    return replace(
        others,
        k=reader.value(f"{key}.k", int),
        credibility=reader.number(f"{key}.credibility"),
        rare_from=reader.number(f"{key}.rare_from") if reader.has(f"{key}.rare_from") else OFF,
        weights={table.names[at]: weight for at, weight in zip(columns.tolist(), weights.tolist(), strict=True)},
        **words,
    )
