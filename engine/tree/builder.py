"""Growing a tree breadth first: all the nodes of one depth, a layer, are split together."""

import numpy as np

from engine.columns import Target
from engine.compute import Array, Ints, Progress, kept_threads, quiet
from engine.tree.nodes import NODE, ROUTE, Tree
from engine.tree.plan import Plan
from engine.tree.presort import ROW_MASK
from engine.tree.selection import Selection
from engine.tree.splitter import Splitter
from engine.tree.terms import Splittable

_USUAL_DEPTH = 20  # For progress, while few rows have reached a leaf.


def grow(table: Splittable, target: Target, entries: Ints, plan: Plan, progress: Progress = quiet) -> Tree:
    """The unpruned tree of these entries, which it reorders."""
    with kept_threads() as team:
        builder = _Builder(Splitter(table, target, entries, plan, team), plan)
        while builder.add_layer(progress):
            pass
    nodes = np.concatenate(builder.layers, dtype=NODE)
    routes = np.concatenate(builder.routes, dtype=ROUTE)
    return Tree(table, target, nodes, routes, rows=(entries[0] & ROW_MASK).astype(np.int32))


class _Builder:
    """A node's place is its position in its layer, and its number is that in the whole tree."""

    def __init__(self, splitter: Splitter, plan: Plan) -> None:
        self.layers = [splitter.root()]
        self.routes = [np.zeros(0, ROUTE)]
        self._splitter = splitter
        self._plan = plan
        self._first_number = 0  # Of the last layer.
        self._route_count = 0
        # The last layer's nodes at or above a forced split: each one's place, by the branches that lead to it.
        self._watched: dict[tuple[int, ...], int] = {(): 0}

    def add_layer(self, progress: Progress) -> bool:
        """Split all that can be split in the last layer, and say whether there was any."""
        plan = self._plan
        depth = len(self.layers)
        if plan.max_depth is not None and depth > plan.max_depth:
            return False
        layer = self.layers[-1]
        sizes = layer["end"] - layer["start"]
        places = np.flatnonzero((layer["impurity"] > 0) & (sizes >= 2 * plan.min_leaf))
        share_in_leaves = 1 - sizes[places].sum() / self._splitter.entries.shape[1]
        progress(max(share_in_leaves, depth / (depth + _USUAL_DEPTH)))

        nodes = layer.take(places)
        splits = self._choose_splits(nodes, places)
        splitting = np.flatnonzero(splits["gain"] >= 0)
        if len(splitting):
            self._split(nodes.take(splitting), places[splitting], splits.take(splitting))
        return bool(len(splitting))

    def _choose_splits(self, nodes: Array, places: Ints) -> Array:
        """Set each node's column, and return that column's split of it."""
        splits = self._splitter.best_splits(nodes, contenders_only=not (self._plan.by_ratio or self._plan.forced))
        selection = Selection(nodes, splits, self._plan)
        nodes["column"] = selection.best().argmax(axis=0)
        for branches, place in self._watched.items():
            if (forced := self._plan.forced.get(branches)) is not None:
                nodes["column"][(places == place) & selection.possible[forced]] = forced
        return np.asarray(splits[nodes["column"], np.arange(len(nodes))])

    def _split(self, nodes: Array, places: Ints, splits: Array) -> None:
        layer = self.layers[-1]
        children, routes = self._splitter.branch(nodes, splits)
        self._splitter.partition(nodes, children)
        self._splitter.summarise(children)

        children["parent"] = np.repeat(self._first_number + places, nodes["children"])
        self._first_number += len(layer)
        nodes["first_child"] += self._first_number
        nodes["first_route"] += self._route_count
        self._route_count += len(routes)
        layer.put(places, nodes)

        self._watched = self._watched_below(layer)
        self.layers.append(children)
        self.routes.append(routes)

    def _watched_below(self, layer: Array) -> dict[tuple[int, ...], int]:
        depth = len(self.layers)
        watched = {}
        for branches in self._plan.forced:
            if len(branches) >= depth and (place := self._watched.get(branches[: depth - 1])) is not None:
                parent = layer[place]
                branch = branches[depth - 1]
                if branch < parent["children"]:
                    watched[branches[:depth]] = parent["first_child"] - self._first_number + branch
        return watched
