"""The conventions in use, in sentences: the points on which one textbook or program differs from the next."""

from collections.abc import Iterator

from engine.columns import column_class
from engine.tree import ALGORITHMS
from engine.words import counted, listing
from likewise.analysis import Analysis, NeighborResult, SegmentSettings, TreeSettings
from likewise.analysis.learning import TEXTBOOK
from likewise.analysis.problem import problem_of
from likewise.analysis.tables import Version

Sentences = Iterator[str]

_DIVISORS = {"range": "range", "max": "largest value", "standard": "standard deviation (over n)"}
_DISTANCES = {
    "manhattan": "Distance is Manhattan: the sum of weight × difference.",
    "euclidean": "Distance is Euclidean: the square root of the sum of weight × difference².",
}
_BLANKS = {
    "worst": "A blank in a stored row counts as the largest difference in its column.",
    "skip": "A blank in a stored row is left out, and the rest are scaled up to the full weight.",
}
_SAYS = {"equal": "each equally", "similarity": "each by its similarity", "inverse": "each by 1 / distance"}
_STARTS = {
    "best": "The centres start from k-means++, and are then moved out of local minima.",
    "k-means++": "The centres start from k-means++.",
    "partition": "The centres start as the means of a random partition.",
    "random": "The centres start on random rows.",
    "first": "The centres start on the first rows that differ.",
    "spread": "The centres start evenly spread.",
    "labels": "The centres start as the means of a label's classes.",
    "given": "The centres start where they are given.",
}
_SPLITS = {
    "id3": "gives each category a branch, and takes the split with the highest {}",
    "c45": "gives each category a branch, and takes the highest gain ratio among splits with at least the mean gain",
    "cart": "splits two ways, and takes the split with the highest {}",
}
_GAINS = {"entropy": "information gain", "gini": "Gini gain", "variance": "fall in variance"}
_MEASURES = {
    "entropy": "Entropy is −Σ p log₂ p, and after a split each branch counts by its share of the rows.",
    "gini": "Gini impurity is 1 − Σ p², and after a split each branch counts by its share of the rows.",
    "variance": "Variance is over n, and after a split each branch counts by its share of the rows.",
}


def conventions(analysis: Analysis, page: str) -> list[str]:
    if page == "segments":
        return list(of_kmeans(SegmentSettings(analysis)))
    if page == "tree":
        return list(of_tree(TreeSettings(problem_of(analysis))))
    if page == "compare":
        nearest = of_neighbours(NeighborResult(analysis, "classify", TEXTBOOK))
        trees = _limits(TreeSettings(problem_of(analysis)))
        return ["Every method is scored on the same held-out rows.", *nearest, *trees]
    return list(of_neighbours(NeighborResult(analysis, page)))


def of_neighbours(result: NeighborResult) -> Sentences:
    settings = result.settings
    problem = result.problem
    if result.is_learned:
        yield "The weights and k are learned from the table."
    yield from _differences(problem.version, problem.features, settings.scale.value)
    yield _DISTANCES[settings.metric.value]
    if result.page == "similar_cases" or settings.vote.value == "similarity":
        yield "Similarity is 1 / (1 + distance)."
    yield "Equal distances share a rank."
    if problem.frame[problem.features].isna().any(axis=None):
        yield _BLANKS[settings.missing.value]
    if not problem.target:
        return
    nearest = f"the {counted(settings.k.value, 'nearest row')} and any tied with the last, {_SAYS[settings.vote.value]}"
    if settings.adjust.value != "none":
        yield f"The answer comes from {nearest}, once adjusted for how it differs from the case."
    elif problem.estimates:
        yield f"The estimate is the {settings.average.value} of {nearest}."
    else:
        yield f"The vote is among {nearest}. A tie goes to the smaller sum of distances."


def of_kmeans(settings: SegmentSettings) -> Sentences:
    analysis = settings.analysis
    columns = settings.columns.value
    if settings.shares.value:
        yield "Each number is taken as a share of its row's total."
    if settings.log.value:
        yield f"{listing(settings.log.value)} {'is' if len(settings.log.value) == 1 else 'are'} taken as log(1 + x)."
    yield from _differences(analysis.version, columns, settings.scale.value)
    if own := [name for name, scale in settings.scales.items() if scale.value]:
        yield f"Scaled another way: {listing(own)}."
    yield "Distance is Euclidean." if settings.metric.value == "euclidean" else "Distance is 1 − the cosine."
    if analysis.frame[columns].isna().any(axis=None):
        yield "A blank number counts as its column's mean."
    yield _STARTS[settings.start.value]
    yield "A row joins its nearest centre, or of tied centres the earlier."
    yield "Each centre then moves to its rows' mean; one with no rows takes the row that is farthest from its centre."
    yield f"It stops when no row changes group, or after {counted(settings.max_iter.value, 'round')}."


def of_tree(settings: TreeSettings) -> Sentences:
    problem = settings.problem
    algorithm = settings.algorithm.value
    yield f"{ALGORITHMS[algorithm]} {_SPLITS[algorithm].format(_GAINS[impurity_of(settings)])}."
    yield _MEASURES[impurity_of(settings)]
    if any(problem.traits(name).is_measured for name in problem.features):
        yield "A number is split halfway between neighbouring values, and of equal gains the lowest threshold wins."
    if algorithm == "cart" and set(problem.version.orders) & set(problem.features):
        yield "An ordered category is split into its lower and higher values."
    yield "Of columns with equal gains, the first wins."
    if problem.frame[problem.features].isna().any(axis=None):
        yield "No row is dropped for a blank: a blank number goes to the better side, and a blank category is one more."
    if not problem.estimates:
        yield "An empty branch or a tied leaf takes its parent's commonest class."
    yield from _limits(settings)


def orders(version: Version, names: list[str]) -> Sentences:
    """For a sheet, whose reader cannot look them up on the Data page."""
    for name, order in version.orders.items():
        if name in names:
            yield f"From lowest to highest, {name} is {listing(order, 'then', most=len(order))}."


def _limits(settings: TreeSettings) -> Sentences:
    limits = []
    if settings.depth.value != settings.depth.default:
        limits.append(f"a depth of at most {settings.depth.value}")
    if settings.leaf.value > 1:
        limits.append(f"at least {settings.leaf.value} rows in a leaf")
    grown = "A node is split while its rows differ in their answer and some column parts them"
    yield grown + (f", with {listing(limits)}." if limits else ".")
    if settings.chosen_leaves:
        yield f"The tree is then cut back to {counted(settings.chosen_leaves, 'leaf', 'leaves')}."
    else:
        yield "Cross-validation then prunes the tree." if settings.prune.value else "Nothing is pruned."
    if settings.balance.value:
        yield "Every class has the same total weight."


def impurity_of(settings: TreeSettings) -> str:
    if settings.problem.estimates:
        return "variance"
    return settings.criterion.value if settings.algorithm.value == "cart" else "entropy"


def _differences(version: Version, names: list[str], scale: str) -> Sentences:
    kinds = {column_class(version.kinds[name]) for name in names}
    if any(kind.has_direction for kind in kinds):
        divided = f"divided by its column's {_DIVISORS[scale]}" if scale in _DIVISORS else "not scaled"
        yield f"A difference between numbers is {divided}."
    if any(kind.is_time for kind in kinds):
        yield "Dates are counted in days."
    if any(kind.has_levels and kind.has_direction for kind in kinds):
        yield "An ordered category counts as its rank."
    if any(kind.has_levels and not kind.has_direction for kind in kinds):
        yield "Two categories differ by 1, or by 0 if they are the same."
    if any(kind.has_terms for kind in kinds):
        yield "Texts and tags are compared by what they share."
    if version.declared_for(names).places:
        yield "Places are compared by the distance between them on the globe."
