"""Keeping scenarios, and showing them beside the present case."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.words import counted, unused_name
from likewise.analysis import Analysis, Fact, Facts
from likewise.analysis.scenarios import Scenario, Scenarios
from likewise.ui import binding, session
from likewise.ui.blocks import Blocks, Fold, Interactive, Table, Text
from likewise.ui.case_form import facts_of_case, is_field
from likewise.ui.controls import button
from likewise.ui.story import Story, headline_facts
from likewise.ui.text import markdown

_MOST_DIFFERENCES = 16


def keep_button(story: Story) -> None:
    analysis = story.analysis
    # A new key shuts the popover and empties its form.
    key = f"scenario:{analysis.serial}:{len(Scenarios(analysis).all)}"
    with (
        st.popover("Keep scenario", type="tertiary", icon=":material/keep:", key=key),
        st.form(f"{key}:form", border=False),
    ):
        st.caption("Keep this to see it beside whatever you try next.")
        st.text_input("Scenario's name", max_chars=60, key=f"{key}:name")
        if story.case:
            st.checkbox("Pin its answer, so that a change of settings leaves it as it is", key=f"{key}:pin")

        def keep() -> None:
            state = st.session_state
            Scenarios(analysis).keep(_present(story, state[f"{key}:name"], state.get(f"{key}:pin", True)))

        st.form_submit_button("Keep", type="primary", on_click=session.callback("keep scenario", keep))
    if reason := session.refusal("keep scenario"):
        st.toast(markdown(reason), icon=":material/error:", duration="long")


def side_by_side(story: Story) -> Blocks:
    scenarios = Scenarios(story.analysis).on_page(story.page, story.case is not None)
    if not scenarios:
        return
    settings = _settings(story)
    outcome = _outcome(story)
    columns: dict[str, Facts] = {}
    for scenario in scenarios:
        title = unused_name(scenario.name + " (pinned)" * bool(scenario.pinned_on), ["now", "scenario", *columns])
        columns[title] = scenario.facts if scenario.pinned_on else settings | _answered(story, scenario)
    if any("answer" in facts for facts in columns.values()):
        outcome |= headline_facts(story)
    columns = {"now": outcome | (facts_of_case(story.case) if story.case else {}) | settings} | columns
    labels = {name: fact.label for facts in reversed(columns.values()) for name, fact in facts.items()}
    in_order = dict.fromkeys(name for facts in columns.values() for name in facts)
    texts = {name: [_text(facts, name) for facts in columns.values()] for name in in_order}
    differing = [name for name, own in texts.items() if name not in outcome and len(set(own)) > 1]
    shown = [*outcome, *differing[:_MOST_DIFFERENCES]]
    table = pd.DataFrame([[labels[name], *texts[name]] for name in shown], columns=["scenario", *columns])
    yield Table("scenarios", table, wraps=True)
    if len(differing) > _MOST_DIFFERENCES:
        yield Text(f"They differ in {counted(len(differing) - _MOST_DIFFERENCES, 'more way')} too.", "note")
    elif not differing:
        yield Text("They are the same as now, until a field or a setting is changed.", "note")
    yield Fold("Open, rename, pin or remove a scenario", partial(_editors, story, scenarios), reported=False)


def _text(facts: Facts, name: str) -> str:
    return facts[name].text if name in facts else "unknown" if is_field(name) else ""


def _settings(story: Story) -> Facts:
    settings = {name: fact for name, fact in story.facts().items() if not is_field(name)}
    return {"rows": Fact("Rows", f"{len(story.analysis.frame):,}")} | settings


def _outcome(story: Story) -> Facts:
    try:
        return story.outcome()
    except InputError as error:
        return {"refusal": Fact("No answer", str(error))}


def _answered(story: Story, scenario: Scenario) -> Facts:
    """Its answer and its fields."""

    def answer(trial: Analysis) -> Facts:
        told = type(story)(trial)
        assert told.case is not None
        return _outcome(told) | facts_of_case(told.case)

    assert story.case is not None
    return Scenarios(story.analysis).answered(scenario, story.case, story.page, answer)


def _present(drawn: Story, name: str, is_pinned: bool) -> Scenario:
    # Afresh, because a field may have changed in the same moment as the press.
    story = type(drawn)(drawn.analysis)
    case = story.case
    scenario = Scenario(name, case.known_values, case.stored_row) if case else Scenario(name)
    if not is_pinned:
        return scenario
    facts = story.outcome() | (facts_of_case(case) if case else {}) | _settings(story)
    return replace(scenario, pinned_on=story.page, facts=facts)


def _editors(story: Story, scenarios: list[Scenario]) -> Blocks:
    for scenario in scenarios:
        yield Interactive(partial(_editor, story, scenario))


def _editor(story: Story, scenario: Scenario) -> None:
    kept = Scenarios(story.analysis)
    name = scenario.name

    def offer(label: str, action: Callable[[], None]) -> None:
        button(label, action, key=f"{label}:{name}", type="tertiary")

    def pin() -> None:
        facts = _answered(story, scenario) | _settings(story)
        kept.update(name, replace(scenario, pinned_on=story.page, facts=facts))

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        bound = binding.bind(f"scenario:{name}", name, lambda new: kept.update(name, replace(scenario, name=new)))
        st.text_input(markdown(f"Name of {name}"), name, 60, label_visibility="collapsed", width=240, **bound)
        if story.case and scenario.values is not None:
            offer("Open in the form", partial(kept.open, scenario, story.case))
            if scenario.pinned_on:
                offer("Unpin", partial(kept.update, name, replace(scenario, pinned_on="", facts={})))
            else:
                offer("Pin", pin)
        offer("Remove", partial(kept.remove, name))
