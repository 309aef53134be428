"""Pinning a result, to see what a change does to it."""

import pandas as pd

from likewise.ui.blocks import Blocks, Table, Text
from likewise.ui.story import Story


def snapshot(story: Story) -> dict[str, str]:
    lead = " ".join(block.words for block in story.lead() if isinstance(block, Text) and block.style == "body")
    facts = {"Answer": story.answer(), "In detail": lead, "How sure": story.sureness()}
    return facts | {"Rows": f"{len(story.analysis.frame):,}"} | story.described()


def differences(story: Story) -> Blocks:
    if (pinned := story.analysis.pins.get(story.page)) is None:
        return
    now = snapshot(story)
    changed = [label for label in now | pinned if now.get(label) != pinned.get(label)]
    if not changed:
        yield Text("Pinned. Change a setting or the new case to see what differs.", "note")
        return
    yield Text(
        "The answer is the same as the pinned one." if "Answer" not in changed else "Against the pinned result:", "note"
    )
    rows = [(label, pinned.get(label, ""), now.get(label, "")) for label in changed]
    yield Table("pinned and now", pd.DataFrame(rows, columns=["what differs", "pinned", "now"]), wraps=True)
