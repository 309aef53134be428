"""Geometry on the Earth, taken as a sphere. A point is a unit vector, and arrays of them are [axis, point]."""

import numpy as np

from engine.compute import Floats, Ints, kernel

EARTH_KM = 6371.0088  # The mean radius.
_MOST_PAIRS = 1_000_000
_GRIDS = 48
_FINEST = 0.004
_CUBES = 1 << 16  # Along an axis, before the keys repeat.


def unit_vectors(latitudes: Floats, longitudes: Floats) -> Floats:
    north = np.radians(latitudes)
    east = np.radians(longitudes)
    return np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def kilometres(origins: Floats, points: Floats, out: Floats | None = None) -> Floats:
    """[origin, point]: the great-circle distances."""
    out = np.empty((origins.shape[1], points.shape[1])) if out is None else out
    _half_chords(np.ascontiguousarray(origins), np.ascontiguousarray(points), out)
    np.arcsin(out, out=out)
    out *= 2 * EARTH_KM
    return out


def kilometres_between(origins: Floats, points: Floats) -> Floats:
    """From each origin to the point in the same position."""
    return np.asarray(2 * EARTH_KM * np.arcsin(np.minimum(np.linalg.norm(origins - points, axis=0) / 2, 1)))


def farthest_pair(points: Floats) -> tuple[float, Ints]:
    """The largest distance between two of the points, and which they are."""
    if points.shape[1] < 2:
        return 0.0, np.empty(0, np.int64)
    first = int(kilometres(points[:, :1], points).argmax())
    second = int(kilometres(points[:, [first]], points).argmax())
    third = int(kilometres(points[:, [second]], points).argmax())
    # By the triangle inequality, only points far from the middle can be farther apart than those two.
    middle = (points.min(axis=1) + points.max(axis=1)) / 2
    radii = np.linalg.norm(points - middle[:, None], axis=0)
    chord = np.linalg.norm(points[:, second] - points[:, third])
    outer = np.flatnonzero(radii + radii.max() >= chord * (1 - 1e-9) - 1e-15)
    partners = outer[_farthest_from_each(points[:, outer])]
    best = np.linalg.norm(points[:, outer] - points[:, partners], axis=0).argmax()
    pair = np.array([outer[best], partners[best]])
    return float(kilometres(points[:, pair[:1]], points[:, pair[1:]])[0, 0]), pair


def flattened(points: Floats, latitude: float, longitude: float) -> Floats:
    """[east and north, point] in km. The distance and bearing of each from the centre are true."""
    centre = unit_vectors(np.array([latitude]), np.array([longitude]))
    east = unit_vectors(np.zeros(1), np.array([longitude + 90]))[:, 0]
    north = np.cross(centre[:, 0], east)
    bearings = np.arctan2(np.einsum("a,ap->p", east, points), np.einsum("a,ap->p", north, points))
    return np.asarray(kilometres(centre, points) * [np.sin(bearings), np.cos(bearings)])


def district_keys(points: Floats, extent: float) -> Ints:
    """[grid, point]: the cube that each point lies in, in grids from half of `extent` km down to a small part of it.

    Each grid is turned and shifted its own way, so that nearer points share more cubes and no border is special.
    """
    random = np.random.default_rng(0)
    keys = np.empty((_GRIDS, points.shape[1]), np.int64)
    for grid, share in enumerate(np.geomspace(0.5, _FINEST, _GRIDS)):
        side = max(share * extent, 1e-3) / EARTH_KM
        turned = np.einsum("ab,bp->ap", _mirror(random.normal(size=3)), points)
        cubes = np.floor(turned / side + random.random((3, 1))).astype(np.int64) % _CUBES
        keys[grid] = ((grid * _CUBES + cubes[0]) * _CUBES + cubes[1]) * _CUBES + cubes[2]
    return keys


def _mirror(normal: Floats) -> Floats:
    return np.asarray(np.eye(3) - 2 * np.outer(normal, normal) / (normal**2).sum())


def _farthest_from_each(points: Floats) -> Ints:
    if points.shape[1] ** 2 <= _MOST_PAIRS:
        return np.asarray(kilometres(points, points).argmax(axis=1))
    from scipy.spatial import KDTree  # Slow to import, and seldom needed.

    return np.asarray(KDTree(points.T).query(-points.T)[1])  # The farthest is the nearest to the antipode.


@kernel
def _half_chords(origins: Floats, points: Floats, out: Floats) -> None:
    for origin in range(len(out)):
        x, y, z = origins[0, origin], origins[1, origin], origins[2, origin]
        for at in range(out.shape[1]):
            squared = (points[0, at] - x) ** 2 + (points[1, at] - y) ** 2 + (points[2, at] - z) ** 2
            half = np.sqrt(squared) / 2
            out[origin, at] = 1.0 if half > 1 else half
