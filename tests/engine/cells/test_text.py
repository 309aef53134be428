"""The shortcuts through Arrow's buffers, against plain Python."""

import random

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from engine.cells.days import NEVER_A_DAY, read_day
from engine.cells.text import any_contains, byte_lengths, filled, matches


@pytest.mark.parametrize("held_as", [pa.string(), pa.large_string()])
def test_a_slice_with_blanked_cells_shows_only_its_own(held_as):
    chance = random.Random(0)
    for _ in range(300):
        whole = pa.array(chance.choices(["", "1", "2.5", "’", "é", None], k=20), held_as)
        blanked = pc.if_else([chance.random() < 0.3 for _ in whole], pa.scalar(None, held_as), whole)
        cells = blanked.slice(chance.randrange(20), chance.randrange(12))
        texts = cells.to_pylist()
        assert filled(cells).tolist() == [text is not None for text in texts]
        assert matches(cells, r"\d").tolist() == [text in ("1", "2.5") for text in texts]
        assert byte_lengths(cells)[filled(cells)].tolist() == [len(text.encode()) for text in texts if text is not None]
        for sign in ".’":
            assert any_contains(cells, sign) == any(sign in (text or "") for text in texts)


def test_no_day_is_ruled_out_unread():
    chance = random.Random(0)
    parts = ["1", "03", "12", "24", "2024", "-", ".", "/", " ", "mar", "년", "월"]
    texts = ["".join(chance.choices(parts, k=chance.randint(1, 5))) for _ in range(20_000)]
    days = [text for text in texts if any(read_day(text))]
    assert len(days) > 100
    assert not matches(pa.array(days), NEVER_A_DAY).any()
