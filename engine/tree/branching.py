"""Carrying out chosen splits: each row's branch, and the sorted columns parted to match."""

import numpy as np

from engine.compute import Array, Floats, Ints, inlined, kernel
from engine.tree.nodes import BLANK
from engine.tree.presort import RANK_SHIFT, ROW_MASK

THRESHOLD, SUBSET, EVERY_CATEGORY, PRESENT_CATEGORIES = range(4)


@kernel
def send_rows(
    entries: Ints,
    values: Floats,
    nodes: Array,
    splits: Array,
    styles: Ints,
    sides: Array,
    children: Array,
    routes: Array,
    branches: Array,
) -> None:
    """Give each row its branch, each node its threshold and routes, and each child its range of rows.

    The nodes' `first_child` and `first_route` count from the start of `children` and `routes`.
    """
    for at in range(len(nodes)):
        node, split = nodes[at], splits[at]
        column, style = node["column"], styles[node["column"]]
        own = entries[column, node["start"] : node["end"]]
        offspring, own_routes = children[node["first_child"] :], routes[node["first_route"] :]
        node["threshold"] = np.nan
        if style == THRESHOLD:
            cut, blank_branch = split["cut"], 1 - split["blanks_go_left"]
            node["threshold"] = _between(values[column, own[cut] & ROW_MASK], values[column, own[cut + 1] & ROW_MASK])
            right = 0
            for place in range(len(own)):
                branch = blank_branch if own[place] >> RANK_SHIFT == BLANK else int(place > cut)
                branches[own[place] & ROW_MASK] = branch
                right += branch
            offspring[0]["end"], offspring[1]["end"] = len(own) - right, right
            if node["routes"]:
                own_routes[0]["code"], own_routes[0]["branch"] = BLANK, blank_branch
        else:
            for route in range(node["routes"]):
                own_routes[route]["code"], own_routes[route]["branch"] = route, route
            group, previous, branch, subset = -1, -1, 0, sides[column, node["start"] :]
            for entry in own:
                if entry >> RANK_SHIFT != previous:
                    group, previous = group + 1, entry >> RANK_SHIFT
                    route = min(previous, node["routes"] - 1) if style == EVERY_CATEGORY else group
                    branch = int(subset[group] != subset[0]) if style == SUBSET else route
                    own_routes[route]["code"], own_routes[route]["branch"] = previous, branch
                branches[entry & ROW_MASK] = branch
                offspring[branch]["end"] += 1
        start = node["start"]
        for child in offspring[: node["children"]]:
            child["start"], child["end"], child["answer"] = start, start + child["end"], node["answer"]
            start = child["end"]


@inlined
def _between(low: float, high: float) -> float:
    """Halfway, rounded to 15 digits so that the printed threshold is the one in use."""
    if high != high:
        return np.inf
    middle = low + (high - low) / 2
    scale = 10.0 ** (14 - np.floor(np.log10(max(abs(low), abs(high)))))
    rounded = np.rint(middle * scale) / scale
    return float(rounded if low <= rounded < high and scale >= 1 else middle if middle < high else low)


@kernel
def part(
    entries: Ints, columns: Ints, nodes: Array, children: Array, branches: Array, spare: Ints, next_: Ints
) -> None:
    """Gather each child's entries together in these columns, keeping their order."""
    for column in columns:
        for node in nodes:
            own, offspring = entries[column, node["start"] : node["end"]], children[node["first_child"] :]
            if node["children"] == 2:
                # Each entry is written to both sides and one side advances, so nothing is mispredicted.
                left = right = np.uint64(0)
                for entry in own:
                    own[left], spare[right] = entry, entry
                    branch = np.uint64(branches[entry & ROW_MASK])
                    left, right = left + np.uint64(1) - branch, right + branch
                own = own[left:]
            else:
                for branch_number in range(node["children"]):
                    next_[branch_number] = offspring[branch_number]["start"] - node["start"]
                for entry in own:
                    spare[next_[branches[entry & ROW_MASK]]] = entry
                    next_[branches[entry & ROW_MASK]] += 1
            for at in range(len(own)):
                own[at] = spare[at]
