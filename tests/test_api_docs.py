"""docs/api.md names all that is public, and nothing that the code lacks."""

import inspect
import re
from functools import cache

import pytest

import likewise
from engine.prepare import Step
from tests.conftest import ROOT, frame

# Without the samples, which test_docs.py runs.
PAGE = re.sub(r"```.*?```", "", (ROOT / "docs/api.md").read_text("utf-8"), flags=re.DOTALL)
INTRODUCTION, *_PARTS = re.split(r"^## (.+)\n", PAGE, flags=re.MULTILINE)
SECTIONS = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))
APP_ONLY = "For the app only"
# An exception needs no section: the introduction says when it is raised.
ERRORS = [name for name in likewise.__all__ if name.endswith("Error")]
# The steps share the section of `apply_steps`, where a table gives each one's call.
STEPS = [name for name in likewise.__all__ if Step in getattr(getattr(likewise, name), "__mro__", ())]
DESCRIBED = [name for name in likewise.__all__ if name not in ERRORS + STEPS]
WITH_MEMBERS = [name for name in DESCRIBED if name not in ("apply_steps", "link")]  # Those give a plain DataFrame.

X = frame(a=range(30), b=[1, 2, 3] * 10)
Y = ["low"] * 15 + ["high"] * 15
CASE = {"a": 1, "b": 2}


@cache
def sample(name):
    """A fitted model of a class, or what a function returns."""
    return {
        "read_table": lambda: likewise.read_table(b"a,b\n1,x\n"),
        "Neighbors": lambda: likewise.Neighbors.tuned(X, Y),
        "KMeans": lambda: likewise.KMeans(2).fit(X),
        "DecisionTree": lambda: likewise.DecisionTree().fit(X, Y),
        "open_analysis": lambda: likewise.open_analysis(ROOT / "tests/saved/version_2.likewise"),
        "find_duplicates": lambda: likewise.find_duplicates(X),
        "match_lists": lambda: likewise.match_lists(X, X),
        "compare": lambda: likewise.compare({"tree": likewise.DecisionTree()}, X, Y),
    }[name]()


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def rows(section, *headers):
    """The cells of each row, in the section's tables whose first column has one of these headers."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", SECTIONS[section], re.MULTILINE):
        header, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        if header[0] in headers:
            found += body
    return found


def listed(section, *headers):
    return [span for row in rows(section, *headers) for span in spans(row[0])]


def for_the_app(name):
    return {each for owner, names in rows(APP_ONLY, "Of") if owner == f"`{name}`" for each in spans(names)}


def parameters(function):
    """Each one's default, without `progress`, which the introduction covers."""
    found = inspect.signature(function).parameters
    return {name: parameter.default for name, parameter in found.items() if name != "progress"}


def positional(function):
    """The names of the parameters that can be given by position, in order."""
    found = inspect.signature(function).parameters
    return [name for name, parameter in found.items() if parameter.kind == parameter.POSITIONAL_OR_KEYWORD]


def as_written(call):
    """A function with the signature that the page gives."""
    defined = {}
    exec(f"def {call}: pass", {}, defined)
    [function] = defined.values()
    return function


def parsed(call):
    """A call as the page writes it: its name, and each parameter's default."""
    function = as_written(call)
    return function.__name__, parameters(function)


def test_each_export_is_described_and_nothing_else():
    assert set(SECTIONS) == {*DESCRIBED, APP_ONLY}
    assert {*ERRORS, "progress"} <= set(spans(INTRODUCTION))


@pytest.mark.parametrize("name", DESCRIBED)
def test_the_keywords_are_the_codes(name):
    documented = set(listed(name, "Setting", "Keyword"))
    for call in spans(SECTIONS[name]):
        if call.startswith(f"{name}("):
            documented |= set(parsed(call)[1])
    actual = set(parameters(getattr(likewise, name)))
    assert documented == actual - for_the_app(name)


def test_each_step_is_written_with_its_own_parameters_and_defaults():
    documented = dict(map(parsed, listed("apply_steps", "Step")))
    assert documented == {name: parameters(getattr(likewise, name)) for name in STEPS}


@pytest.mark.parametrize("name", WITH_MEMBERS)
def test_the_methods_and_attributes_are_the_codes(name):
    documented = {span.partition("(")[0] for span in listed(name, "Call", "Attribute")}
    actual = {member for member in dir(sample(name)) if not member.startswith("_")}
    settings = set(listed(name, "Setting"))  # A model may keep each under its own name.
    assert documented - actual == set()
    assert actual - documented - settings - for_the_app(name) == set()


@pytest.mark.parametrize("name", WITH_MEMBERS)
def test_what_is_kept_for_the_app_exists_and_is_not_also_offered(name):
    offered = {span.partition("(")[0] for span in listed(name, "Setting", "Keyword", "Call", "Attribute")}
    assert for_the_app(name) <= {*dir(sample(name)), *parameters(getattr(likewise, name))} - offered


@pytest.mark.parametrize(("name", "call"), [(name, call) for name in DESCRIBED for call in listed(name, "Call")])
def test_a_call_is_written_with_its_own_parameters_and_defaults(name, call):
    method, documented = parsed(call)
    actual = getattr(sample(name), method)
    assert list(documented.items()) == list(parameters(actual).items())
    by_position = positional(as_written(call))
    assert by_position == positional(actual)[: len(by_position)]


@pytest.mark.parametrize(
    ("name", "member", "arguments"),
    [
        ("Neighbors", "search", [CASE]),
        ("Neighbors", "explain", [CASE]),
        ("Neighbors", "validate", []),
        ("Neighbors", "error_by_k", []),
        ("Neighbors", "weight_ranges", [CASE]),
        ("Neighbors", "sweep", [CASE, "a"]),
        ("Neighbors", "tuning_", None),
        ("KMeans", "sweep", []),
        ("DecisionTree", "score", [X, Y]),
        ("DecisionTree", "node", []),
        ("DecisionTree", "smallest_change", [CASE]),
        ("DecisionTree", "pruning_curve", []),
        ("compare", "scores", None),
    ],
)
def test_a_result_has_the_parts_that_are_named(name, member, arguments):
    found = getattr(sample(name), member)
    result = found if arguments is None else found(*arguments)
    [(first, description)] = [row for row in rows(name, "Call", "Attribute") if re.match(rf"`{member}\b", row[0])]
    own_parameters = set(re.findall(r"\w+", first))
    parts = {span.removesuffix("()") for span in spans(description)} - own_parameters - {"None"}
    assert parts and parts <= set(getattr(result, "columns", dir(result)))
