"""Which nodes a picture of a tree shows, and what each box says."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.ranking import top_in_order
from engine.tree import Node, Tree
from engine.words import counted, exact, percent
from likewise.drawing.palette import ACCENT, colour, tint

FONT_SIZE = 13
MOST_ENDS_ACROSS = 7  # With more ends than this, the tree is drawn from left to right.
_MOST_ENDS = 18
_MOST_LEVELS_SIDEWAYS = 3
_MOST_LEVELS_DOWN = 6
_MOST_CLASSES = 4
_LINE_WIDTH = 20
_WIDE_WORD = 25
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Box:
    node: int
    parent: int | None
    depth: int
    branch: list[str]  # The lines on the edge from its parent.
    lines: list[str]
    fill: str
    border: str
    is_split: bool
    is_folded: bool
    is_lit: bool


def legible_splits(tree: Tree, root: int) -> list[int]:
    """The splits to open under `root` so that text stays readable in a page's width."""
    opened, is_whole = _breadth_first(tree, root, MOST_ENDS_ACROSS, _MOST_LEVELS_DOWN)
    has_wide_boxes = any(len(word) > _WIDE_WORD for name in tree.target.classes for word in exact(name).split())
    return opened if is_whole else _breadth_first(tree, root, _MOST_ENDS, _MOST_LEVELS_SIDEWAYS - has_wide_boxes)[0]


def boxes(tree: Tree, root: int = 0, opened: Collection[int] | None = None, lit: Collection[int] = ()) -> list[Box]:
    """In depth-first order. A split that is not opened is folded; None opens them all."""
    opened = None if opened is None else set(opened)
    found = []
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        children = list(tree.children(node)) if opened is None or node in opened else []
        drawn = children if opened is None else _largest(tree, children, lit)
        found.append(_box(Node(tree, node), depth, bool(drawn), len(children) - len(drawn), node in lit))
        waiting += [(child, depth + 1) for child in reversed(drawn)]
    return found


def _breadth_first(tree: Tree, root: int, most_ends: int, most_levels: int) -> tuple[list[int], bool]:
    """The splits that fit within these limits, and whether that is all of them. The first always fits."""
    opened: list[int] = []
    ends = 1
    is_whole = True
    waiting = [(root, 0)]
    for node, depth in waiting:
        if not (children := tree.children(node)):
            continue
        if opened and (depth == most_levels or ends + len(children) - 1 > most_ends):
            is_whole = False
            continue
        opened.append(node)
        ends += len(children) - 1
        waiting += [(child, depth + 1) for child in children]
    return opened, is_whole


def _largest(tree: Tree, children: list[int], lit: Collection[int]) -> list[int]:
    """As many as a picture has room for, with the lit one always among them."""
    claims = [np.inf if child in lit else tree.sizes[child] for child in children]
    return [children[at] for at in top_in_order(claims, _MOST_ENDS)]


def _box(node: Node, depth: int, is_split: bool, left_out: int, is_lit: bool) -> Box:
    is_folded = not node.is_leaf and not is_split
    title = node.question if is_split else node.answer_text
    lines = [*_wrapped(title), f"#{node.number} · {counted(node.size, 'row') if node.size else 'no rows'}"]
    if node.tree.target.classifies:
        counts = node.class_counts()
        hue = node.encoded_answer
        strength = counts.get(node.answer, 0) / max(node.size, 1)
        lines += _class_lines(counts, node.size)
    else:
        hue = 0
        strength = float(np.clip(0.5 + node.z_score / 4, 0, 1))
        if is_split:
            lines.append(f"mean {node.answer_text}")
    if is_folded:
        lines.append("more below …")
    if left_out:
        lines.append(f"{counted(left_out, 'small branch', 'small branches')} not drawn")
    return Box(
        node=node.number,
        parent=node.parent.number if depth else None,
        depth=depth,
        branch=_wrapped(node.reply) if depth else [],
        lines=lines,
        fill=tint(hue, 0.08 + 0.42 * strength),
        border=ACCENT if is_lit else colour(hue),
        is_split=is_split,
        is_folded=is_folded,
        is_lit=is_lit,
    )


def _class_lines(counts: dict[Any, int], rows: int) -> list[str]:
    """A line for each of the commonest classes, unless there is only one."""
    if len(counts) < 2:
        return []
    named = [(_class_name(each), count) for each, count in list(counts.items())[:_MOST_CLASSES]]
    if others := rows - sum(count for _, count in named):
        named.append(("others", others))
    return [f"{name}: {count:,} ({percent(count / rows)})" for name, count in named]


def _class_name(value: Any) -> str:
    """In quotation marks if it could run into the count that follows."""
    [name] = _wrapped(exact(value), most=1)
    return f"“{name}”" if name[-1:].isdigit() else name


def _wrapped(text: str, most: int = 4) -> list[str]:
    lines = textwrap.wrap(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False) or [""]
    lines = [line if len(line) <= _LONGEST_WORD else line[: _LONGEST_WORD - 1] + "…" for line in lines]
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + " …"]
