"""A split's figures with the numbers put into the formulas, as a textbook prints them."""

from collections.abc import Iterable
from typing import Any

from engine.tree import Candidate
from engine.words import brief
from likewise.analysis import Floats

_MOST_TERMS = 12


def class_formulas(whole: Candidate, split: Candidate, figures: Any) -> str:
    entropies = split.entropies
    purities = split.purities
    lines = [f"entropy before = {_entropy(whole.counts[0])} = {figures['entropy']:.4f} bits", ""]
    for label, counts, bits, pure in list(zip(split.labels, split.counts, entropies, purities, strict=False))[
        :_MOST_TERMS
    ]:
        lines += [
            f"{label}:",
            f"  entropy = {_entropy(counts)} = {bits:.4f}",
            f"  purity = {_sum(f'({share})²' for share in _shares(counts))} = {pure:.4f}",
        ]
    return "\n".join(
        [
            *lines,
            "",
            f"remainder = {_weighted(split, [f'{bits:.4f}' for bits in entropies[: _MOST_TERMS + 1]])} = "
            f"{figures['remainder']:.4f}",
            f"information gain = {figures['entropy']:.4f} − {figures['remainder']:.4f} = {figures['gain']:.4f}",
            f"split information = {_entropy(split.weights)} = {figures['split_info']:.4f}",
            f"gain ratio = {figures['gain']:.4f} / {figures['split_info']:.4f} = {figures['gain_ratio']:.4f}",
            f"purity after = {_weighted(split, [f'{pure:.4f}' for pure in purities[: _MOST_TERMS + 1]])} = "
            f"{figures['purity']:.4f}",
            f"Gini impurity after = 1 − {figures['purity']:.4f} = {figures['gini']:.4f}",
        ]
    )


def number_formulas(split: Candidate, figures: Any) -> str:
    variances = [brief(each) for each in split.variances[: _MOST_TERMS + 1]]
    before, after = brief(figures["variance"]), brief(figures["remainder"])
    return "\n".join(
        [
            f"variance before = {before}",
            *(f"{label}: variance = {each}" for label, each in zip(split.labels, variances, strict=False)),
            f"remainder = {_weighted(split, variances)} = {after}",
            f"gain = {before} − {after} = {brief(figures['gain'])}",
        ]
    )


def _shares(counts: Floats) -> list[str]:
    return [f"{_amount(count)}/{_amount(counts.sum())}" for count in counts[counts > 0][: _MOST_TERMS + 1]]


def _amount(weight: float) -> str:
    return f"{weight:.2f}".rstrip("0").rstrip(".")


def _sum(terms: Iterable[str]) -> str:
    listed = list(terms)
    return " + ".join(listed[:_MOST_TERMS] + (["…"] if len(listed) > _MOST_TERMS else []))


def _entropy(counts: Floats) -> str:
    return f"−({_sum(f'{share} × log₂({share})' for share in _shares(counts))})"


def _weighted(split: Candidate, values: list[str]) -> str:
    return _sum(f"{share} × {value}" for share, value in zip(_shares(split.weights), values, strict=True))
