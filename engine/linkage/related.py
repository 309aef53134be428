"""Fields that say the same thing twice, as a city does after its postcode, or a name inside an email address.

Fellegi and Sunter take the fields to be independent. Here a field's u is raised wherever a field that says more
already agrees, so that nothing is counted twice.
"""

from collections import Counter
from functools import reduce

import numpy as np

from engine.compute import Array, Floats, sample_rows
from engine.linkage.arrays import unpacked
from engine.linkage.levels import Level, counts_by_level
from engine.linkage.model import Model, Quoting, chance_of
from engine.linkage.records import Records
from engine.linkage.sampling import pairs_sharing
from engine.linkage.words import WordsField

_MOST_FIELDS = 12
_PAIRS_SHARING = 500
_ROWS_READ = 200
_PLAINLY = 6  # Bits below an even chance.
_RELATED = 3  # How many times likelier a level has to be after another field agrees.
_OFTEN_INSIDE = 0.4
_SHORTEST_INSIDE = 3
_BELIEF_IN_INDEPENDENCE = 10  # In pairs.

After = dict[tuple[int, int], Floats]  # u at each level, by the field that agrees and the field that follows it.


class RelatedFields:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._agreement = [field.agreement for field in records.fields]
        self._order: list[int] = np.argsort(self._agreement, kind="stable").tolist()
        leading = self._order[:_MOST_FIELDS]
        sharing = [pairs_sharing(records, at, _PAIRS_SHARING) for at in leading]
        self._pairs = records.compare(*unpacked(np.concatenate(sharing)))
        self._shared_field = np.repeat(leading, [len(keys) for keys in sharing])
        self.quoted = _quoted(records, leading)

    def u_after(self, model: Model) -> After:
        """From the pairs that share a field and are still plainly two things."""
        strangers = chance_of(model.even - _PLAINLY - model.evidence(self._pairs).sum(axis=0))
        by_chance = model.u.copy()
        by_chance[:, Level.SAME] += self._agreement
        beyond_chance = np.minimum(_RELATED * by_chance, (1 + by_chance) / 2).clip(min=_RELATED / _PAIRS_SHARING)
        found = {}
        for place, earlier in enumerate(self._order[:_MOST_FIELDS]):
            shares_it = self._shared_field == earlier
            u = u_among(self._pairs.levels[:, shares_it], strangers[shares_it])
            u[u <= beyond_chance] = 0
            for later in self._order[place + 1 :]:
                if u[later].any() and not self._quotes(earlier, later) and not self._quotes(later, earlier):
                    found[earlier, later] = u[later]
        return found

    def _quotes(self, whole: int, part: int) -> bool:
        return whole in self.quoted and part in self.quoted[whole].parts


def _quoted(records: Records, leading: list[int]) -> dict[int, Quoting]:
    """For a field such as an email address, the fields whose words tend to be written inside it."""
    rows = sample_rows(records.size, _ROWS_READ)
    cells = {at: [cell or "" for cell in records.fields[at].cells(rows)] for at in leading}
    worded = [at for at in leading if isinstance(records.fields[at], WordsField)]
    found: dict[int, Quoting] = {}
    for whole in leading:
        free = [at for at in worded if at != whole and not (at in found and whole in found[at].parts)]
        if parts := [at for at in free if _are_often_inside(cells[at], cells[whole])]:
            words = [" ".join(row).split() for row in zip(*(cells[at] for at in parts), strict=True)]
            found[whole] = Quoting(parts, _bits_besides(words, cells[whole]))
    return found


def _are_often_inside(parts: list[str], wholes: list[str]) -> bool:
    both = [(part, whole) for part, whole in zip(parts, wholes, strict=True) if len(part) >= _SHORTEST_INSIDE and whole]
    inside = sum(all(word in whole for word in part.split()) for part, whole in both)
    return inside > _OFTEN_INSIDE * len(both)


def _bits_besides(words: list[list[str]], wholes: list[str]) -> float:
    """How unlikely two cells are to agree in what is left of them without the words that they quote."""
    rests: Counter[str] = Counter()
    for own, whole in zip(words, wholes, strict=True):
        if whole and own:
            rests[reduce(lambda rest, word: rest.replace(word, ""), own, whole)] += 1
    shares = np.array(list(rests.values())) / rests.total()
    return float(-np.log2(np.square(shares).sum()))


def u_among(levels: Array, strangers: Floats) -> Floats:
    """[field, level]: the share of the strangers among these pairs at each level of some agreement.

    Where nearly all the pairs are one thing, the few that seem not to be are mostly mistakes, and count for little.
    """
    counts = counts_by_level(levels, strangers)
    compared = counts[:, : Level.BLANK].sum(axis=1, keepdims=True)
    shares = counts / (compared + _BELIEF_IN_INDEPENDENCE + 0.1 * (1 - strangers).sum())
    shares[:, Level.DIFFERENT :] = 0
    return np.asarray(shares)
