"""The tree as nested CASEs, as shallow as they can be, since every database limits nesting.

At each split the branch that would nest deepest carries on in the same CASE, after the others have
been dealt with. So a chain of any length is one CASE, and nesting grows at most as the logarithm of
the leaves. Where even that is too deep, a branch's test is repeated on each of its lines.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, cast

import numpy as np

from engine.columns import TagsColumn, TextColumn
from engine.errors import InputError, one_of
from engine.tree.conditions import Condition, Conditions, branch_condition, narrowed
from engine.tree.nodes import Tree
from engine.tree.sql.categories import CategoryReading
from engine.tree.sql.dates import DateReading
from engine.tree.sql.dialects import BY_IDENTIFIER, Dialect
from engine.tree.sql.numbers import NumberReading
from engine.tree.sql.quantities import QuantityReading
from engine.tree.sql.spellings import WrittenTable, check_written, spellings_of
from engine.tree.sql.terms import TagReading, TermReading, WordReading
from engine.words import exact, listing, quoted

_LONGEST = 50_000_000  # Characters.
_INDENT = "  "

Reading = CategoryReading | QuantityReading | TermReading


def to_sql(tree: Tree, dialect: str, table: WrittenTable | None = None) -> str:
    one_of("dialect", dialect, BY_IDENTIFIER)
    if table is not None:
        check_written(table)
    lines = []
    length = 0
    for line in _Writer(tree, BY_IDENTIFIER[dialect], table).lines():
        lines.append(line)
        length += len(line)
        if length > _LONGEST:
            raise InputError(f"As SQL, a tree of {len(tree.leaves):,} leaves is too long for a database; prune it.")
    return "\n".join(lines)


class _Writer:
    def __init__(self, tree: Tree, dialect: Dialect, table: WrittenTable | None) -> None:
        self._tree = tree
        self._dialect = dialect
        used = np.unique(tree.nodes["column"][tree.nodes["children"] > 0]).tolist()
        _check_names([tree.table.names[at] for at in used], tree.table.names, dialect)
        self._readings = {at: _reading(tree, at, dialect, table) for at in used}
        self._answers = _answer_literals(tree, dialect)
        self._nesting = _nesting_needed(tree)

    def lines(self) -> Iterator[str]:
        yield "CASE"
        yield from self._comments()
        yield from self._subtree(0, {}, depth=1, guards=[])
        yield "END"

    def _comments(self) -> Iterator[str]:
        names_by_caveat: dict[str, list[str]] = {}
        for at, reading in self._readings.items():
            for caveat in reading.caveats:
                name = "".join(filter(str.isprintable, quoted(self._tree.table.names[at])))
                names_by_caveat.setdefault(caveat, []).append(name)
        for caveat, names in names_by_caveat.items():
            yield f"{_INDENT}-- {listing(names, most=len(names))}: {caveat}."

    def _subtree(self, node: int, above: Conditions, depth: int, guards: list[str]) -> Iterator[str]:
        """The lines of a CASE that answer whatever reaches this node and passes the guards."""
        tree = self._tree
        answers = self._answers
        indent = _INDENT * depth
        has_lines = False

        def when(*tests: str) -> str:
            return f"{indent}WHEN {' AND '.join([*guards, *tests]) or '1 = 1'} THEN"

        while children := tree.children(node):
            at = int(tree.nodes["column"][node])
            reading: Any = self._readings[at]  # It takes the class of condition that its column gives.
            conditions = {child: branch_condition(tree, child)[1] for child in children}
            # Every cell holds a term or lacks it, so only other splits can leave a case with no branch.
            branches = {child: each for child, each in conditions.items() if isinstance(each, Condition)}
            takes_blanks = {child for child, each in branches.items() if each.blank}
            last = max(children, key=lambda child: (self._nesting[child], child in takes_blanks, child))
            for child in children:
                if child == last:
                    continue
                test = reading.test(conditions[child])
                if not tree.children(child):
                    yield f"{when(test)} {answers[child]}"
                elif depth < self._dialect.most_nested:
                    yield f"{when(test)} CASE"
                    yield from self._subtree(child, narrowed(tree, above, child), depth + 1, [])
                    yield f"{indent}END"
                else:
                    yield from self._subtree(child, narrowed(tree, above, child), depth, [*guards, test])
            stopping_matters = tree.children(last) or answers[last] != answers[node]
            arriving = above.get(at, Condition())
            if stopping_matters and branches and _may_stop(cast(Condition, arriving), list(branches.values())):
                yield f"{when(reading.stop_test(branches[last]))} {answers[node]}"
            above = narrowed(tree, above, last)
            node = last
            has_lines = True
        yield f"{indent}ELSE {answers[node]}" if has_lines and not guards else f"{when()} {answers[node]}"


def _reading(tree: Tree, at: int, dialect: Dialect, table: WrittenTable | None) -> Reading:
    column = tree.table.columns[at]
    spellings = spellings_of(column, table)
    if isinstance(column, TextColumn):
        return WordReading(column, dialect, spellings)
    if isinstance(column, TagsColumn):
        return TagReading(column, dialect, spellings)
    if column.has_levels:
        return CategoryReading(column, dialect, spellings)
    return (NumberReading if column.is_amount else DateReading)(column, tree.table.values[at], dialect, spellings)


def _may_stop(arriving: Condition, branches: Sequence[Condition]) -> bool:
    """Whether a value can reach a split and find no branch there."""
    if arriving.blank and not any(branch.blank for branch in branches):
        return True
    if branches[0].codes is None:
        return False
    return arriving.codes is None or bool(arriving.codes.difference(*(branch.codes or () for branch in branches)))


def _nesting_needed(tree: Tree) -> list[int]:
    """Each node's Strahler number, counting from 0 at a leaf."""
    needed = [0] * len(tree.nodes)
    for node in np.flatnonzero(tree.nodes["children"])[::-1].tolist():
        *_, second, deepest = sorted(needed[child] for child in tree.children(node))
        needed[node] = max(deepest, second + 1)
    return needed


def _answer_literals(tree: Tree, dialect: Dialect) -> list[str]:
    """For each node."""
    answers = tree.nodes["answer"]
    if not tree.target.classifies:
        return [dialect.double(answer) for answer in answers]
    literals = _class_literals(list(tree.target.classes), dialect)
    return [literals[int(code)] for code in answers]


def _class_literals(classes: list[Any], dialect: Dialect) -> list[str]:
    """All of one type, as the results of a CASE have to be."""
    truths = [isinstance(each, bool | np.bool_) for each in classes]
    if all(truths):
        return [dialect.truth(bool(each)) for each in classes]
    if not any(truths) and all(isinstance(each, int | float | np.number) and np.isfinite(each) for each in classes):
        is_whole = all(each == int(each) for each in classes)
        return [exact(each) if is_whole else dialect.double(each) for each in classes]
    texts = [exact(each) for each in classes]
    if unwritable := [text for text in texts if "\0" in text]:
        raise InputError(f"The class {unwritable[0]!r} holds a null character, which SQL cannot; rename it.")
    return dialect.literals(texts)


def _check_names(used: Sequence[Hashable], names: Sequence[Hashable], dialect: Dialect) -> None:
    alike: dict[str | bytes, list[Hashable]] = {}
    for name in names:
        alike.setdefault(dialect.identity(str(name)), []).append(name)
    for name in used:
        if not str(name) or "\0" in str(name):
            raise InputError(f"SQL cannot name the column {name!r}; rename it.")
        if len(same := alike[dialect.identity(str(name))]) > 1:
            raise InputError(f"To {dialect.label}, {listing(map(quoted, same))} are the same name; rename one.")
