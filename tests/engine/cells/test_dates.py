"""Time stamps and their zones."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.cells.columns import typed


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15T04:05:09Z",
        "2024-03-15T04:05:09.000000000Z",
        "2024-03-15 09:35:09+05:30",
        "2024/03/15 1:05:09 PM GMT+9",
        "2024/03/15 1:05:09 오후 GMT+9",
        "2024/03/15 下午12:05:09 GMT+8",
        "2024/03/14 11:05:09 p.\u00a0m. GMT-5",
        "2024-03-15 04:05:09 UTC",
        "2024-03-15 04:05:09 +0000 UTC",
        "2024-03-15 00:35:09 UTC-03:30",
        "15.03.2024 05:05:09 CET",
        "15.03.2024 07:05:09 (МСК)",
        "March 14, 2024 at 9:05:09 PM PDT",
        "3/15/2024 12:05:09 AM ET",
        "2024-03-15 05:05:09 Europe/Paris",
        "2024-03-15T05:05:09+01:00[Europe/Paris]",
        "Fri, 15 Mar 2024 04:05:09 GMT",
        "Fri Mar 15 2024 13:05:09 GMT+0900 (Korean Standard Time)",
        "Fri Mar 15 13:05:09 KST 2024",
        "Fri Mar 15 04:05:09 +0000 2024",
        "15/Mar/2024:04:05:09 +0000",
        "15 de março de 2024 01:05:09 BRT",
    ],
)
def test_a_stamp_with_a_zone_is_in_utc(text):
    moment = pd.Timestamp("2024-03-15 04:05:09")
    assert typed([text, None])[0] == typed([text, "n/a"])[0] == [moment, None]


def test_the_note_says_what_became_of_the_zone():
    assert "in UTC, with CST as UTC-6" in typed(["2024-03-15 10:00 CST"])[1]
    values, notes = typed(["2024-03-15 10:00 XYZT"])
    assert values == [pd.Timestamp("2024-03-15 10:00")] and "unknown zone XYZT" in notes
    assert typed(["2024-03-15T10:00:00Z"])[1] == ""


@given(
    st.lists(st.datetimes(datetime.datetime(1950, 1, 1), datetime.datetime(2050, 1, 1)), min_size=1),
    st.integers(-48, 56),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f%z", "%d.%m.%Y %H:%M:%S,%f %Z", "%b %d, %Y %I:%M:%S.%f %p %z"]),
)
def test_any_moment_in_any_offset(moments, quarters, style):
    zone = datetime.timezone(datetime.timedelta(minutes=15 * quarters))
    texts = [moment.replace(tzinfo=datetime.UTC).astimezone(zone).strftime(style) for moment in moments]
    assert typed(texts)[0] == moments
