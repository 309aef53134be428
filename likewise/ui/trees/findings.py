"""What the tree found, for the top of the page while there is no case to answer."""

from engine.tree import Node
from engine.words import counted, listing, percent, quoted
from likewise.analysis import TreeResult

_LONGEST_IN_HEADLINE = 110
_MOST_BRANCHES_TOLD = 4
_MOST_TERMS_TOLD = 5


def headline(result: TreeResult) -> str:
    target = result.problem.target
    root = result.model.node(0)
    if root.is_leaf:
        return f"No rule explains {target} better than always answering {root.answer_text}"
    if () in result.settings.forced:
        return f"The rules for {target} start with {root.split_column}, as you chose"
    asked = f"Whether {root.question.removesuffix('?')}" if root.asks_about_a_term else root.split_column
    finding = f"{asked} tells most about {target}"
    return f"{finding}: {branches}" if len(branches := _branches(result)) <= _LONGEST_IN_HEADLINE else finding


def detail(result: TreeResult) -> str:
    if result.model.node(0).is_leaf:
        return ""
    branches = _branches(result)
    sentences = [] if branches in headline(result) else [f"{branches[0].upper()}{branches[1:]}."]
    if others := [name for name in result.used_features if name != result.model.node(0).split_column]:
        sentences.append(f"The tree also goes by {listing(others, most=4)}.")
    if len(terms := result.term_importance(_MOST_TERMS_TOLD)) > 1:
        sentences.append(f"It leans most on {listing(quoted(term) for _, term in terms.index)}.")
    return " ".join([*sentences, f"It has {counted(result.model.n_leaves_, 'rule')}."])


def _branches(result: TreeResult) -> str:
    branches = result.first_branches()
    told = [f"{_answer(result, node)} where {node.branch_sentence()}" for node in branches[:_MOST_BRANCHES_TOLD]]
    return ", ".join([*told[:-1], f"and {told[-1]}"] if len(told) > 1 else told)


def _answer(result: TreeResult, node: Node) -> str:
    if not result.classifies:
        return f"{node.answer_text} on average"
    label, share = result.telling_class(node)
    return f"{percent(share)} {quoted(label)}"
