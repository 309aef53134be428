"""The columns and weights that "More like these" and "Odd ones out" go by, and the model that has them."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from engine.columns import Role
from engine.errors import InputError
from engine.neighbors import Neighbors
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Several, Weight
from likewise.analysis.state import Analysis


class Compared:
    def __init__(self, analysis: Analysis, section: str, unwanted: Collection[str] = ()) -> None:
        """`unwanted` columns are left out until they are chosen, as names are, unless there are no others."""
        self._analysis = analysis
        self._section = section
        usable = [name for name, role in analysis.roles().items() if role in (Role.FEATURE, Role.TARGET)]
        naming = set(RowNames(analysis).columns) - set(analysis.version.declared.kinds)
        wanted = [name for name in usable if name not in {*unwanted, *naming}]
        self.columns = Several(analysis.choices, (section, "columns"), wanted or usable, usable)
        # In the table's order, so that the order of picking them changes nothing.
        self.names = [name for name in usable if name in self.columns.value]
        self.declared = analysis.version.declared_for(self.names)
        self.weights = {
            str(name): Weight(analysis.choices, (section, "weights", str(name)), 1.0)
            for name in self.declared.names_in(self.names)
        }

    @property
    def keywords(self) -> dict[str, Any]:
        """The arguments of `Neighbors`."""
        return {"k": 1} | ({"weights": self._moved} if self._moved else {}) | self.declared.keywords

    @cached_property
    def key(self) -> str:
        return repr((self._analysis.version.serial, self.names, self._moved))

    @property
    def model(self) -> Neighbors:
        if not self.names:
            raise InputError(
                "No column is compared; choose one in the sidebar, or make one a feature on the Data page."
            )
        analysis = self._analysis
        fitted = analysis.results.quick(
            f"{self._section} table",
            (analysis.version.serial, tuple(self.names)),
            lambda: Neighbors(1, **self.declared.keywords).fit(analysis.frame[self.names]),
        )
        return fitted.with_settings(weights=self._moved)

    @property
    def _moved(self) -> dict[str, float]:
        return {name: weight.value for name, weight in self.weights.items() if weight.value != 1}
