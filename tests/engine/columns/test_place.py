import numpy as np
import pytest
from sklearn.metrics.pairwise import haversine_distances

from engine.columns import EARTH_KM, Declared, encode, flattened
from likewise import InputError, Neighbors
from tests.conftest import frame

AT = {"at": ("lat", "lon")}


def place_of(degrees):
    table = encode(frame(lat=degrees[:, 0], lon=degrees[:, 1]), Declared.of(None, AT))
    return table.columns[0], table.values[0]


def test_distances_cross_the_date_line():
    model = Neighbors(2, scale="none", places=AT).fit(frame(lat=[0, 0], lon=[-179.5, 177]))
    assert model.search({"lat": 0, "lon": 179.5})["distance"].round(1).tolist() == [111.2, 278.0]
    by_extent = model.with_settings(scale="range").search({"lat": 0, "lon": 179.5})
    assert by_extent["distance"].tolist() == pytest.approx([1 / 3.5, 2.5 / 3.5])


def test_one_place_written_in_two_ways_is_one_place():
    _, codes = place_of(np.array([[10, 180], [10, -180], [90, 5], [90, 77], [1, 359.9], [1, -0.1]]))
    assert list(codes[::2]) == list(codes[1::2])


@pytest.mark.parametrize("spread", [0.001, 1, 90])
@pytest.mark.parametrize("is_ring", [False, True])
def test_the_extent_is_the_largest_distance(spread, is_ring):
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 1200)
    degrees = np.column_stack([np.sin(angles), np.cos(angles)]) if is_ring else random.uniform(-1, 1, (1200, 2))
    degrees = degrees * [spread, spread if is_ring else 2 * spread]
    column, _ = place_of(degrees)
    assert column.extent == pytest.approx(EARTH_KM * haversine_distances(np.radians(degrees)).max(), rel=1e-5)


def test_a_flat_picture_keeps_true_proportions_far_north_and_across_the_date_line():
    column, codes = place_of(np.array([[60, -179.9], [60.1, 179.9]]))
    east, north = flattened(column.vectors(codes), 60, 179.9).T
    assert [*east, *north] == pytest.approx([11.12, 0, 0, 11.12], abs=0.02)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"places": {"at": ("lon", "lat")}}, "“lon” is 127 in row 0, but a latitude lies between -90 and 90"),
        ({"places": {"at": ("lat", "name")}}, "should hold numbers"),
        ({"places": {"at": ("lat", "lng")}}, "“lng”, which is not a column"),
        ({"places": {"at": ("lat", "lat")}}, "named twice"),
        ({"places": {"at": "lat"}}, "takes the columns of its latitude and longitude"),
        ({"places": {"name": ("lat", "lon")}}, "already has a column"),
        ({"places": ("lat", "lon")}, "takes a dict"),
        ({"kinds": {"lat": "place"}}, "two columns"),
        ({"kinds": {"name": "prose"}}, "choose text, tags"),
        ({"kinds": {"nom": "text"}}, "not a column"),
    ],
)
def test_a_wrong_declaration_is_refused(declared, message):
    with pytest.raises(InputError, match=message):
        Neighbors(1, **declared).fit(frame(lat=[37.5, 37.6], lon=[127, 126.9], name=["a", "b"]))
