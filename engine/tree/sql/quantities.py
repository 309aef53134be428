"""What reading numbers and reading dates in SQL share: tests against thresholds, and cells listed one by one."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping

import numpy as np

from engine.errors import InputError
from engine.tree.conditions import Condition
from engine.tree.sql.dialects import Dialect
from engine.words import quoted

SPACES = " \t\n\r\u00a0"
_MOST_EXCEPTIONS = 1500


class QuantityReading(ABC):
    def __init__(self, subject: str, caveats: list[str]) -> None:
        """`subject` is SQL for the column's value, which is NULL for a blank."""
        self._subject = subject
        self.caveats = caveats

    @abstractmethod
    def _limit(self, threshold: float) -> str: ...

    def test(self, condition: Condition) -> str:
        """For one branch of one split, which has a single limit."""
        is_blank = f"{self._subject} IS NULL"
        if condition.only_blank:
            return is_blank
        if np.isfinite(condition.high):
            test = f"{self._subject} <= {self._limit(condition.high)}"
        elif np.isfinite(condition.low):
            test = f"{self._subject} > {self._limit(condition.low)}"
        else:
            test = f"{self._subject} IS NOT NULL"
        return f"({test} OR {is_blank})" if condition.blank else test

    def stop_test(self, last_branch: Condition) -> str:
        """Whether a case that took no other branch has none."""
        return f"{self._subject} IS NULL"


def exception_lines(name: Hashable, dialect: Dialect, exceptions: Mapping[str, str]) -> str:
    """The WHENs that give the texts which follow no rule their own SQL values."""
    if len(exceptions) > _MOST_EXCEPTIONS:
        raise InputError(
            f"{quoted(name)} has {len(exceptions):,} cells, such as {quoted(next(iter(exceptions)))}, that SQL cannot "
            "read by a rule; load the table as Likewise read it, from its CSV download, and export a tree of that."
        )
    listed = {text: value for text, value in exceptions.items() if "\0" not in text}
    return " ".join(f"WHEN {dialect.literal(text)} THEN {value}" for text, value in listed.items())
