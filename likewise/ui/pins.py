"""Pinning a result, to see what a change does to it."""

import pandas as pd

from likewise.analysis import Fact, Facts
from likewise.ui.blocks import Blocks, Table, Text
from likewise.ui.story import Story

_NOTHING = Fact("", "")


def snapshot(story: Story) -> Facts:
    lead = " ".join(block.words for block in story.lead() if isinstance(block, Text) and block.style == "body")
    return {
        "answer": Fact("Answer", story.answer()),
        "detail": Fact("In detail", lead),
        "sureness": Fact("How sure", story.sureness()),
        "rows": Fact("Rows", f"{len(story.analysis.frame):,}"),
        **story.facts(),
    }


def toggle(story: Story) -> None:
    if story.analysis.pins.pop(story.page, None) is None:
        # Afresh, because a setting may have changed in the same moment as the press.
        story.analysis.pins[story.page] = snapshot(type(story)(story.analysis))


def differences(story: Story) -> Blocks:
    if (pinned := story.analysis.pins.get(story.page)) is None:
        return
    now = snapshot(story)
    rows = {}
    for name, fact in (now | pinned | now).items():
        before, after = pinned.get(name, _NOTHING).text, now.get(name, _NOTHING).text
        if before != after:
            rows[name] = (fact.label, before, after)
    if not rows:
        yield Text("Pinned. Change a setting or the new case to see what differs.", "note")
        return
    yield Text(
        "Against the pinned result:" if "answer" in rows else "The answer is the same as the pinned one.", "note"
    )
    yield Table("pinned and now", pd.DataFrame(rows.values(), columns=["what differs", "pinned", "now"]), wraps=True)
