"""A tree as SVG."""

from xml.etree import ElementTree

from tests.conftest import MARKUP, frame
from tests.engine.tree.trees import grown


def test_text_stays_as_typed():
    model = grown(frame(**{"<b>R&D</b>": MARKUP, "y": range(8)}), "id3")
    texts = " ".join(node.text for node in ElementTree.fromstring(model.to_svg()).findall("{*}text"))
    assert all(text in texts for text in [*MARKUP, "<b>R&D</b>"])
