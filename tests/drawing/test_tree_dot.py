"""A tree as Graphviz source."""

import re

from likewise.drawing import boxes, to_dot
from tests.conftest import MARKUP, example, frame
from tests.engine.tree.trees import grown


def test_text_stays_as_typed():
    dot = grown(frame(**{"<b>R&D</b>": MARKUP, "y": range(8)}), "id3").to_dot()
    assert all(f'" {text} "' in dot for text in ["R&amp;D", "<none>", "C:\\\\new", "end\\\\", "10:30"])


def test_a_name_never_changes_its_shape():
    styles = {}
    for algorithm in ("id3", "c45", "cart"):
        model = grown(example("vegetation"), algorithm)
        for opened in (None, [0], []):
            dot = to_dot(boxes(model.tree, 0, opened))
            for name, style in re.findall(r'^\t(\w+) \[.*style="?([a-z,]+)', dot, re.MULTILINE):
                styles.setdefault(name, set()).add(style)
    assert len(set.union(*styles.values())) == 3
    assert all(len(each) == 1 for each in styles.values())
