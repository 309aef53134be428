"""The errors a user can cause, and the checks on settings that raise them."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import TypeVar

from engine.words import listing

T = TypeVar("T")


class InputError(ValueError):
    """A file, table or setting that cannot be used. The message says what to do about it."""


class AbsentError(InputError, AttributeError):
    """Something that a model lacks, such as classes before it is fitted, so that `hasattr` can ask for it."""


class AmbiguousError(InputError):
    """A file with two honest readings. `choices` maps each value of `option` to what it means."""

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        hints = " or ".join(f'{option}="{value}"' for value in choices)
        super().__init__(f"{question} Say which with {hints}.")
        self.question = question
        self.option = option
        self.choices = choices


def one_of(setting: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{setting} is {value!r}; choose {listing(allowed, 'or', most=10)}.")


def whole_number(setting: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{setting} is {value!r}; give a whole number of at least {least}.")


def by_name(setting: str, value: object, example: str) -> None:
    if not hasattr(value, "items"):
        raise InputError(f"{setting} takes a dict, as in {example}.")


def column_list(setting: str, value: object) -> None:
    if isinstance(value, str) or not isinstance(value, Collection):
        raise InputError(f'{setting} takes a list of columns, as in ["age"].')


def between(value: object, least: float, most: float) -> bool:
    return isinstance(value, Real) and least <= float(value) <= most


def fitted(state: T | None) -> T:
    if state is None:
        raise AbsentError("This model has no table yet; call fit first.")
    return state
