"""Finding and making the splits of many nodes at once, with the columns shared among threads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.columns import Target
from engine.compute import THREADS, Array, Floats, Ints, Team, in_threads
from engine.tree.category_splits import make_contingency, search_categories
from engine.tree.criterion import make_criterion, summarise
from engine.tree.nodes import BLANK, NO_SPLIT, NODE, ROUTE, SPLIT
from engine.tree.partition import partition, send_rows
from engine.tree.plan import EVERY_CATEGORY, SUBSET, THRESHOLD, Plan
from engine.tree.presort import RANK_SHIFT
from engine.tree.term_splits import TALLY, search_terms, send_by_terms
from engine.tree.terms import Splittable
from engine.tree.threshold_splits import search_thresholds

_ENTRIES_WORTH_THREADS = 100_000
_NO_GAINS = np.empty(0)


class _Share(NamedTuple):
    """One thread's columns, the same by how they are searched, and its scratch space."""

    columns: Ints
    by_threshold: Ints
    by_category: Ints
    by_terms: list[int]
    spare: Ints  # Room to partition one column in.


class Splitter:
    """The working arrays of one tree. It reorders the entries that it is given."""

    def __init__(self, table: Splittable, target: Target, entries: Ints, plan: Plan, team: Team = in_threads) -> None:
        self.entries = entries
        self.branch_of_row = np.empty(len(table), np.int32)  # At the split last made of the row's node.
        self._table = table
        self._plan = plan
        self._team = team
        self._rows = entries.shape[1]
        self._criterion = make_criterion(plan.criterion, target, plan.class_weights(target), self._rows)
        self._classes = len(self._criterion.class_weights)
        self._styles = np.array([plan.style(column) for column in table.columns])
        self._level_counts = np.array([len(column.levels) for column in table.columns])
        self._subsets = np.empty(entries.shape, bool)
        self._tallies = {at: np.zeros(len(lengths), TALLY) for at, lengths in table.term_lengths.items()}
        # Dealt round in order of style, so that each thread gets a like amount of work.
        dealt = np.argsort(self._styles == THRESHOLD, kind="stable")
        threads = min(THREADS, len(dealt)) if entries.size > _ENTRIES_WORTH_THREADS else 1
        self._shares = [self._share_of(dealt[thread::threads].copy()) for thread in range(threads)]

    def root(self) -> Array:
        root = np.zeros(1, NODE)
        root["parent"] = -1
        root["end"] = self._rows
        self.summarise(root)
        return root

    def summarise(self, nodes: Array) -> None:
        summarise(self.entries[0], nodes, self._criterion, np.empty(self._classes))

    def best_splits(self, nodes: Array, contenders_only: bool = False) -> Array:
        """[column, node]. With `contenders_only`, a column that clearly gains less than another may get NO_SPLIT."""
        splits = np.zeros((len(self._styles), len(nodes)), SPLIT)

        def search(share: _Share) -> None:
            if len(share.by_threshold):
                self._search_thresholds(share.by_threshold, nodes, splits, _NO_GAINS, contenders_only)
            if len(share.by_category):
                self._search_categories(share.by_category, nodes, splits)
            for column in share.by_terms:
                self._search_terms(column, nodes, splits[column], _NO_GAINS)

        self._on_all_columns(search, nodes)
        return splits

    def threshold_gains(self, column: int) -> Floats:
        """At the root, the gain of a threshold after each of the column's entries, or else NO_SPLIT."""
        gains = np.full(self._rows, NO_SPLIT)
        self._search_thresholds(np.array([column]), self.root(), np.zeros((len(self._styles), 1), SPLIT), gains)
        return gains

    def term_gains(self, column: int) -> Floats:
        """At the root, the gain of each of the column's terms, or else NO_SPLIT."""
        gains = np.full(len(self._tallies[column]), NO_SPLIT)
        self._search_terms(column, self.root(), np.zeros(1, SPLIT), gains)
        return gains

    def branch(self, nodes: Array, splits: Array) -> tuple[Array, Array]:
        """Give each node its split, on its `column`. Returns the children, not yet summarised, and the routes."""
        columns = nodes["column"]
        styles = self._styles[columns]
        has_blanks = self.entries[columns, nodes["end"] - 1] >> RANK_SHIFT == BLANK
        categories = np.where(styles == EVERY_CATEGORY, self._level_counts[columns] + has_blanks, splits["categories"])
        nodes["routes"] = np.where(styles == THRESHOLD, has_blanks, categories)
        nodes["children"] = np.where(styles <= SUBSET, 2, categories)
        nodes["first_child"] = nodes["children"].cumsum() - nodes["children"]
        nodes["first_route"] = nodes["routes"].cumsum() - nodes["routes"]
        children = np.zeros(nodes["children"].sum(), NODE)
        routes = np.zeros(nodes["routes"].sum(), ROUTE)
        values = self._table.values
        if self._tallies:
            send_by_terms(self.entries, self._table.held, nodes, splits, children, self.branch_of_row)
        send_rows(
            self.entries, values, nodes, splits, self._styles, self._subsets, children, routes, self.branch_of_row
        )
        return children, routes

    def partition(self, nodes: Array, children: Array) -> None:
        """After `branch`, bring each child's entries together in every column."""
        right_bits = np.packbits(self.branch_of_row == 1, bitorder="little")

        def partition_columns(share: _Share) -> None:
            next_places = np.empty(nodes["children"].max(), np.int64)
            room = (share.spare, next_places)
            partition(self.entries, share.columns, nodes, children, self.branch_of_row, right_bits, *room)

        self._on_all_columns(partition_columns, nodes)

    def _search_thresholds(
        self, columns: Ints, nodes: Array, splits: Array, gains: Floats, contenders_only: bool = False
    ) -> None:
        plan = self._plan
        is_short = not (plan.balance or len(gains))
        total_sums, left_sums = np.empty((2, self._classes))
        room = (total_sums, left_sums, np.empty(self._classes if is_short else 0, np.int64))
        search_thresholds(
            self.entries, columns, nodes, self._criterion, plan.min_leaf, contenders_only, *room, splits, gains
        )

    def _search_terms(self, column: int, nodes: Array, splits: Array, gains: Floats) -> None:
        held = self._table.held
        tallies = self._tallies[column]
        search_terms(
            self.entries[column],
            held.starts[held.slots[column]],
            held.terms,
            self._table.term_lengths[column],
            nodes,
            self._criterion,
            self._plan.min_leaf,
            np.empty(self._classes),
            tallies,
            np.empty(len(tallies), np.int64),
            splits,
            gains,
        )

    def _search_categories(self, columns: Ints, nodes: Array, splits: Array) -> None:
        plan = self._plan
        table = make_contingency(int(self._level_counts.max()), self._classes, self._rows)
        search_categories(
            self.entries, columns, nodes, self._criterion, plan.min_leaf, plan.multiway, table, splits, self._subsets
        )

    def _share_of(self, columns: Ints) -> _Share:
        styles = self._styles[columns]
        by_terms = [column for column in columns.tolist() if column in self._tallies]
        spare = np.empty(self._rows + 1, np.int64)
        return _Share(columns, columns[styles == THRESHOLD], columns[styles >= SUBSET], by_terms, spare)

    def _on_all_columns(self, work: Callable[[_Share], None], nodes: Array) -> None:
        if len(self._shares) > 1 and (nodes["end"] - nodes["start"]).sum() * len(self._styles) > _ENTRIES_WORTH_THREADS:
            self._team(work, self._shares)
        else:
            for share in self._shares:
                work(share)
