"""Carrying out chosen splits: each row's branch, and the sorted columns partitioned to match."""

import numpy as np

from engine.compute import Array, Bools, Floats, Ints, inlined, kernel
from engine.tree.nodes import BLANK, Record
from engine.tree.plan import EVERY_CATEGORY, SUBSET, TERM, THRESHOLD
from engine.tree.presort import RANK_SHIFT, ROW_MASK


@kernel
def send_rows(
    entries: Ints,
    values: Floats,
    nodes: Array,
    splits: Array,
    styles: Ints,
    subsets: Bools,
    children: Array,
    routes: Array,
    branch_of_row: Array,
) -> None:
    """Give each row its branch, each node its threshold and routes, and each child its range of rows.

    `splits` has one for each node, and `styles` one for each column. The nodes' `first_child` and
    `first_route` count from the start of `children` and `routes`, which arrive as zeros.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        column = node["column"]
        own = entries[column, node["start"] : node["end"]]
        own_children = children[node["first_child"] : node["first_child"] + node["children"]]
        own_routes = routes[node["first_route"] : node["first_route"] + node["routes"]]
        if styles[column] == THRESHOLD:
            last_left = splits[at]["last_left"]
            low = values[column, own[last_left] & ROW_MASK]
            high = values[column, own[last_left + 1] & ROW_MASK]
            node["threshold"] = _halfway(low, high)
            _send_by_threshold(own, splits[at], own_children, own_routes, branch_of_row)
        elif styles[column] == TERM:  # `send_by_terms` has sent its rows.
            node["threshold"] = np.nan
        else:
            node["threshold"] = np.nan
            subset = subsets[column, node["start"] :]
            _send_by_category(own, styles[column], subset, own_children, own_routes, branch_of_row)
        # So far, a child's `end` is its number of rows.
        start = node["start"]
        for child in own_children:
            child["start"] = start
            child["end"] += start
            child["answer"] = node["answer"]
            start = child["end"]


@inlined
def _send_by_threshold(own: Ints, split: Record, children: Array, routes: Array, branch_of_row: Array) -> None:
    last_left = split["last_left"]
    blank_branch = 1 - split["blanks_go_left"]
    right_rows = 0
    for place in range(len(own)):
        branch = blank_branch if own[place] >> RANK_SHIFT == BLANK else int(place > last_left)
        branch_of_row[own[place] & ROW_MASK] = branch
        right_rows += branch
    children[0]["end"] = len(own) - right_rows
    children[1]["end"] = right_rows
    if len(routes):
        routes[0]["code"] = BLANK
        routes[0]["branch"] = blank_branch


@inlined
def _send_by_category(
    own: Ints, style: int, subset: Bools, children: Array, routes: Array, branch_of_row: Array
) -> None:
    for route in range(len(routes)):  # This stays only for a category that has a branch but no rows.
        routes[route]["code"] = routes[route]["branch"] = route
    category = code = -1
    branch = 0
    for entry in own:
        if entry >> RANK_SHIFT != code:
            code = entry >> RANK_SHIFT
            category += 1
            route = min(code, len(routes) - 1) if style == EVERY_CATEGORY else category
            branch = int(subset[category] != subset[0]) if style == SUBSET else route
            routes[route]["code"] = code
            routes[route]["branch"] = branch
        branch_of_row[entry & ROW_MASK] = branch
        children[branch]["end"] += 1


@inlined
def _halfway(low: float, high: float) -> float:
    """Rounded to 15 digits if that still parts the two, so that the printed threshold is the one in use."""
    if np.isnan(high):  # Only blanks lie beyond.
        return np.inf
    middle = low + (high - low) / 2
    scale = 10.0 ** (14 - np.floor(np.log10(max(abs(low), abs(high)))))
    rounded = np.rint(middle * scale) / scale
    if scale >= 1 and low <= rounded < high:
        return float(rounded)
    return middle if middle < high else low


@kernel
def partition(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    children: Array,
    branch_of_row: Array,
    right_bits: Array,
    spare: Ints,
    next_places: Ints,
) -> None:
    """Gather each child's entries together in these columns, keeping their order.

    `right_bits` has a bit for each row, set if it takes the second branch; unlike `branch_of_row`, it fits the cache.
    `spare` is room for a column and one entry more, and `next_places` for a place for each branch.
    """
    for column in columns:
        for node in nodes:
            own = entries[column, node["start"] : node["end"]]
            if node["children"] == 2:
                # Each entry is written to both sides and one side advances, so nothing is mispredicted.
                left = right = np.uint64(0)
                for entry in own:
                    own[left] = spare[right] = entry
                    row = entry & ROW_MASK
                    goes_right = np.uint64((right_bits[row >> 3] >> (row & 7)) & 1)
                    left += np.uint64(1) - goes_right
                    right += goes_right
                own = own[left:]
            else:
                for branch in range(node["children"]):
                    next_places[branch] = children[node["first_child"] + branch]["start"] - node["start"]
                for entry in own:
                    own_branch = branch_of_row[entry & ROW_MASK]
                    spare[next_places[own_branch]] = entry
                    next_places[own_branch] += 1
            for place in range(len(own)):
                own[place] = spare[place]
