"""A split's figures with the numbers put into the formulas, as a textbook prints them."""

from collections.abc import Iterable
from typing import Any

from engine.tree import Candidate
from engine.words import brief
from likewise.analysis import Floats

IMPURITIES = {"entropy": "entropy", "gini": "Gini impurity", "variance": "variance"}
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
            *_ratio_formulas(split, figures),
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


def impurity_formula(whole: Candidate, impurity: str) -> str:
    """Of a node, by one measure alone: entropy, gini or variance."""
    return f"{IMPURITIES[impurity]} = {_impurities(whole, impurity)[0][0]}"


def gain_formulas(whole: Candidate, split: Candidate, impurity: str, with_ratio: bool) -> str:
    """Of a split, by one measure alone."""
    name = IMPURITIES[impurity]
    write = brief if impurity == "variance" else "{:.4f}".format
    figures = split.figures(whole)
    after, gain = (figures[each] for each in (("gini", "gini_gain") if impurity == "gini" else ("remainder", "gain")))
    workings, values = _impurities(split, impurity)
    lines = [f"{label}: {name} = {working}" for label, working in zip(split.labels, workings, strict=False)]
    lines.append(f"{name} after = {_weighted(split, list(map(write, values[: _MOST_TERMS + 1])))} = {write(after)}")
    lines.append(f"gain = {write(_impurities(whole, impurity)[1][0])} − {write(after)} = {write(gain)}")
    return "\n".join(lines + (_ratio_formulas(split, figures) if with_ratio else []))


def _impurities(split: Candidate, impurity: str) -> tuple[list[str], Floats]:
    """Each branch's: written out, and as a number."""
    if impurity == "variance":
        return list(map(brief, split.variances)), split.variances
    if impurity == "entropy":
        values = split.entropies
        sums = [_entropy(counts) for counts in split.counts]
    else:
        values = 1 - split.purities
        sums = [f"1 − ({_purity(counts)})" for counts in split.counts]
    return [f"{each} = {value:.4f}" for each, value in zip(sums, values, strict=True)], values


def _ratio_formulas(split: Candidate, figures: Any) -> list[str]:
    return [
        f"split information = {_entropy(split.weights)} = {figures['split_info']:.4f}",
        f"gain ratio = {figures['gain']:.4f} / {figures['split_info']:.4f} = {figures['gain_ratio']:.4f}",
    ]


def _purity(counts: Floats) -> str:
    return _sum(f"({share})²" for share in _shares(counts))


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
