"""The scale on which a number is fitted and adjusted: by amount, by its square root, or by percent."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.compute import Floats

_KINDS = ("amount", "root", "percent")
_LARGEST_LOG = 300.0


@dataclass(frozen=True)
class Link:
    kind: str = "amount"
    centre: float = 0.0
    spread: float = 1.0
    is_never_negative: bool = False

    @staticmethod
    def kinds(lowest: float) -> tuple[str, ...]:
        """Those that suit a target whose least value is `lowest`."""
        return _KINDS[: 1 + int(lowest >= 0) + int(lowest > 0)]

    @classmethod
    def possible(cls, numbers: Floats, lowest: float) -> list[Self]:
        """One of each kind that suits, centred and scaled on these numbers."""
        links = []
        for kind in cls.kinds(lowest):
            values = cls(kind).scores(numbers)
            centre = float(np.median(values))
            links.append(cls(kind, centre, 1.25 * float(np.abs(values - centre).mean()) or 1.0, bool(lowest >= 0)))
        return links

    def scores(self, numbers: Floats) -> Floats:
        values = numbers
        if self.kind != "amount":
            values = np.sqrt(numbers) if self.kind == "root" else np.log(numbers)
        return np.asarray((values - self.centre) / self.spread)

    def moved(self, numbers: Floats, steps: Floats) -> Floats:
        """Each number after a step in its score. A step of 0 leaves it exactly as it was."""
        steps = steps * self.spread
        if self.kind == "percent":
            return np.asarray(numbers * np.exp(np.clip(steps, -_LARGEST_LOG, _LARGEST_LOG)))
        if self.kind == "root":
            return np.where(steps == 0, numbers, np.maximum(np.sqrt(numbers) + steps, 0) ** 2)
        return np.maximum(numbers + steps, 0 if self.is_never_negative else -np.inf)
