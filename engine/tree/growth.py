"""Growing a tree a level at a time, with the columns shared among threads."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.columns import Column, Encoded, Kind, Target
from engine.compute import THREADS, TIE, Array, Bools, Floats, Ints, Progress, in_threads, quiet
from engine.tree import splits
from engine.tree.branching import EVERY_CATEGORY, PRESENT_CATEGORIES, SUBSET, THRESHOLD, part, send_rows
from engine.tree.nodes import BLANK, NODE, ROUTE, Tree
from engine.tree.presort import RANK_SHIFT, ROW_MASK

# Past this many categories, a node has no branches for those that it lacks; they stop at it instead.
_MOST_WITH_EMPTY_BRANCHES = 12
_NO_CURVE = np.empty(0)


@dataclass(frozen=True)
class Plan:
    multiway: bool
    by_ratio: bool
    criterion: int
    max_depth: int | None
    min_leaf: int
    balance: bool
    discounts_chance: bool
    forced: Mapping[tuple[int, ...], int]  # The column to split, by the branches that lead to a node.

    def style(self, column: Column) -> int:
        if not column.has_levels or (column.kind == Kind.ORDERED and not self.multiway):
            return THRESHOLD
        if not self.multiway:
            return SUBSET
        return EVERY_CATEGORY if len(column.levels) <= _MOST_WITH_EMPTY_BRANCHES else PRESENT_CATEGORIES

    def class_weights(self, target: Target) -> Floats:
        if not (self.balance and target.classifies):
            return np.ones(max(len(target.classes), 1))
        counts = target.class_counts
        return np.asarray(counts.sum() / np.count_nonzero(counts) / np.maximum(counts, 1))


class Grower:
    """The working state of one tree. It reorders the entries that it is given."""

    def __init__(self, table: Encoded, target: Target, entries: Ints, plan: Plan) -> None:
        self._table, self._target, self._plan, self.entries = table, target, plan, entries
        whole = np.arange(entries.shape[1] + 1 if plan.criterion == splits.ENTROPY else 1, dtype=np.float64)
        self._goal = splits.Goal(
            plan.criterion,
            int(plan.min_leaf),
            np.array(target.values),
            plan.class_weights(target),
            whole * np.log2(np.maximum(whole, 1)),
        )
        self._styles = np.array([plan.style(column) for column in table.columns])
        self._level_counts = np.array([len(column.levels) for column in table.columns])
        self._sides = np.empty(entries.shape, bool)
        self.branches = np.empty(len(table), np.int32)
        shared = np.argsort(self._styles == THRESHOLD, kind="stable")
        self._shares = [shared[thread::THREADS].copy() for thread in range(min(THREADS, len(shared)))]

    def root(self) -> Array:
        root = np.zeros(1, NODE)
        root["parent"], root["end"] = -1, self.entries.shape[1]
        return self._summarised(root)

    def score(self, nodes: Array, columns: Ints | None = None, curve: Floats = _NO_CURVE) -> Array:
        """[column, node]: the best split."""
        found = np.zeros((len(self._styles), len(nodes)), splits.SPLIT)

        def score_share(share: Ints) -> None:
            sums, by_threshold = self._sums(), self._styles[share] == THRESHOLD
            if by_threshold.any():
                splits.score_thresholds(self.entries, share[by_threshold], nodes, self._goal, sums, found, curve)
            if not by_threshold.all():
                splits.score_categories(
                    self.entries,
                    share[~by_threshold],
                    nodes,
                    self._goal,
                    self._plan.multiway,
                    self._groups(),
                    sums,
                    found,
                    self._sides,
                )

        in_threads(score_share, self._shares if columns is None else [columns], worthwhile=self._is_large(nodes))
        return found

    def chance_gains(self, nodes: Array, found: Array) -> Floats:
        """[column, node]: about what a split gains from luck alone by having more than three categories."""
        by_category = (self._styles != THRESHOLD)[:, None] & self._plan.discounts_chance
        extra = np.maximum(found["cut"] - 3, 0) * by_category
        return np.asarray(2 / 3 * extra * nodes["impurity"] / (nodes["end"] - nodes["start"]))

    def best_columns(self, nodes: Array, found: Array) -> Bools:
        """[column, node]: the splits that are tied for the highest gain, or gain ratio."""
        slack, possible = TIE * nodes["impurity"], found["gain"] >= 0
        merits = np.where(found["gain"] > slack, found["gain"], 0)
        if self._plan.discounts_chance:
            merits -= self.chance_gains(nodes, found)
        if self._plan.by_ratio:
            merits /= np.where(possible, found["information"], 1)
        best = merits.max(axis=0, initial=-np.inf, where=possible)
        return np.asarray(possible & (merits >= best - (TIE * np.abs(best) if self._plan.by_ratio else slack)))

    def branch(self, nodes: Array, chosen: Array) -> tuple[Array, Array]:
        """Split each node on its `column`. Returns the children, not yet summarised, and the routes."""
        columns = nodes["column"]
        styles = self._styles[columns]
        has_blanks = self.entries[columns, nodes["end"] - 1] >> RANK_SHIFT == BLANK
        every = self._level_counts[columns] + has_blanks
        nodes["routes"] = np.where(
            styles == THRESHOLD, has_blanks, np.where(styles == EVERY_CATEGORY, every, chosen["cut"])
        )
        nodes["children"] = np.where(styles <= SUBSET, 2, nodes["routes"])
        nodes["first_child"] = nodes["children"].cumsum() - nodes["children"]
        nodes["first_route"] = nodes["routes"].cumsum() - nodes["routes"]
        children, routes = np.zeros(nodes["children"].sum(), NODE), np.zeros(nodes["routes"].sum(), ROUTE)
        send_rows(
            self.entries, self._table.values, nodes, chosen, self._styles, self._sides, children, routes, self.branches
        )
        return children, routes

    def grow(self, progress: Progress = quiet) -> Tree:
        plan, levels, all_routes = self._plan, [self.root()], [np.zeros(0, ROUTE)]
        numbered = routed = 0
        on_forced_paths: dict[tuple[int, ...], int] = {(): 0}
        while plan.max_depth is None or len(levels) <= plan.max_depth:
            level = levels[-1]
            sizes = level["end"] - level["start"]
            places = np.flatnonzero((level["impurity"] > 0) & (sizes >= 2 * plan.min_leaf))
            progress(max(1 - sizes[places].sum() / self.entries.shape[1], len(levels) / (len(levels) + 20)))
            nodes = level.take(places)
            found = self.score(nodes)
            nodes["column"] = self.best_columns(nodes, found).argmax(axis=0)
            for path, place in on_forced_paths.items():
                if path in plan.forced:
                    nodes["column"][(places == place) & (found["gain"][plan.forced[path]] >= 0)] = plan.forced[path]
            chosen = found[nodes["column"], np.arange(len(nodes))]
            splitting = np.flatnonzero(chosen["gain"] >= 0)
            if not len(splitting):
                break
            places, nodes = places[splitting], nodes.take(splitting)
            children, routes = self.branch(nodes, chosen.take(splitting))
            self._part(nodes, children)
            children["parent"] = np.repeat(numbered + places, nodes["children"])
            numbered += len(level)
            nodes["first_child"] += numbered
            nodes["first_route"] += routed
            routed += len(routes)
            level.put(places, nodes)
            on_forced_paths = {
                (*path, branch): level["first_child"][place] - numbered + branch
                for path, place in on_forced_paths.items()
                for branch in {
                    forced[len(path)] for forced in plan.forced if forced[:-1][: len(path)] == path != forced
                }
                if branch < level["children"][place]
            }
            levels.append(self._summarised(children))
            all_routes.append(routes)
        rows = (self.entries[0] & ROW_MASK).astype(np.int32)
        return Tree(
            self._table, self._target, np.concatenate(levels, dtype=NODE), np.concatenate(all_routes, dtype=ROUTE), rows
        )

    def _part(self, nodes: Array, children: Array) -> None:
        def part_share(share: Ints) -> None:
            spare, next_places = (
                np.empty(self.entries.shape[1] + 1, np.int64),
                np.empty(nodes["children"].max(), np.int64),
            )
            part(self.entries, share, nodes, children, self.branches, spare, next_places)

        in_threads(part_share, self._shares, worthwhile=self._is_large(nodes))

    def _summarised(self, nodes: Array) -> Array:
        splits.summarise(self.entries[0], nodes, self._goal, self._sums()[0])
        return nodes

    def _is_large(self, nodes: Array) -> bool:
        return int((nodes["end"] - nodes["start"]).sum()) * len(self._styles) > 200_000

    def _sums(self) -> Floats:
        return np.empty((3, len(self._goal.class_weights)))

    def _groups(self) -> splits.Groups:
        most, classes = int(self._level_counts.max()) + 2, len(self._goal.class_weights)
        pairs = min(self.entries.shape[1], most * classes)
        firsts, rows, order = np.empty((3, most), np.int64)
        weights, keys = np.empty((2, most))
        return splits.Groups(
            firsts,
            rows,
            order,
            np.empty(pairs, np.int64),
            np.zeros(classes, np.int64),
            weights,
            keys,
            np.empty(pairs),
            np.empty(most, bool),
        )
