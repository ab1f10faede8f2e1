"""Measuring a mesh: its volume, its borders and pieces, and how far points are from it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wgym_desktop.sdk import Facts

Array = np.ndarray[Any, Any]

_PAIRS_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array
    faces: Array
    """Triangles, which run anticlockwise when seen from outside."""

    @classmethod
    def of(cls, facts: Facts) -> "Mesh":
        faces = facts.get("faces", [])
        fans = [(face[0], *face[at : at + 2]) for face in faces for at in range(1, len(face) - 1)]
        return cls(np.reshape(facts.get("vertices", []), (-1, 3)), np.array(fans, int).reshape(-1, 3))

    def part(self, chosen: Any = slice(None)) -> "Mesh":
        """These faces, with only the vertices that they use."""
        used, faces = np.unique(self.faces[chosen], return_inverse=True)
        return Mesh(self.vertices[used], faces.reshape(-1, 3))

    def welded(self) -> "Mesh":
        vertices, numbers = np.unique(self.vertices, axis=0, return_inverse=True)
        return Mesh(vertices, numbers.ravel()[self.faces])

    @cached_property
    def corners(self) -> Array:
        return np.asarray(self.vertices[self.faces])

    @cached_property
    def centres(self) -> Array:
        return np.asarray(self.corners.mean(axis=1))

    @property
    def points(self) -> Array:
        """The vertices, and the centres of the faces."""
        return np.vstack([self.vertices, self.centres])

    @cached_property
    def normals(self) -> Array:
        """Each as long as its face's area."""
        first, second, third = self.corners.swapaxes(0, 1)
        return np.asarray(np.cross(second - first, third - first) / 2)

    @property
    def area(self) -> float:
        return float(np.linalg.norm(self.normals, axis=1).sum())

    @property
    def volume(self) -> float:
        """Of a closed mesh. It is negative if the mesh is inside out."""
        return float((self.centres * self.normals).sum() / 3)

    @cached_property
    def edges(self) -> Counter[tuple[int, int]]:
        """How many faces run along each, in that direction."""
        return Counter(edge for a, b, c in self.faces.tolist() for edge in ((a, b), (b, c), (c, a)))

    @property
    def border(self) -> list[tuple[int, int]]:
        return [(a, b) for (a, b), count in self.edges.items() if count + self.edges[b, a] == 1]

    @property
    def rim(self) -> Array:
        """The vertices on the border."""
        return np.asarray(self.vertices[[start for start, _ in self.border]])

    @property
    def around_holes(self) -> Array:
        """Of a sheet that faces up Z: the part of its rim in loops that run clockwise."""
        starts, ends = np.array(self.border, int).reshape(-1, 2).T
        loops = _groups(len(self.vertices), self.border)[starts]
        areas = np.bincount(loops, np.cross(self.vertices[starts], self.vertices[ends])[:, 2] / 2)
        return np.asarray(self.rim[areas[loops] < -1e-6])

    @property
    def clashes(self) -> int:
        """Edges at which a face is doubled, or is turned against its neighbour."""
        return sum(count > 1 for count in self.edges.values())

    @property
    def pieces(self) -> int:
        """A vertex that no face uses is a piece."""
        return len(set(_groups(len(self.vertices), self.edges)))

    def distances(self, points: Array) -> Array:
        """From each point to the surface, and negative behind it."""
        found = np.full(len(points), np.inf)
        reach = np.linalg.norm(self.corners - self.centres[:, None], axis=2).max(axis=1, initial=0)
        for first, squares in _squared_gaps(points, self.centres):
            # A face's centre is on the surface, so the nearest centre rules out most faces.
            rows, faces = np.nonzero(squares <= (np.sqrt(squares.min(axis=1))[:, None] + reach + 1e-6) ** 2)
            exact = _to_triangles(points[first + rows], self.corners[faces], self.normals[faces])
            order = np.lexsort((abs(exact), rows))
            hit, best = np.unique(rows[order], return_index=True)
            found[first + hit] = exact[order[best]]
        return found


def gaps(points: Array, others: Array) -> Array:
    """From each point to the nearest of the others."""
    found = np.full(len(points), np.inf)
    for first, squares in _squared_gaps(points, others):
        found[first : first + len(squares)] = np.sqrt(squares.min(axis=1))
    return found


def _groups(count: int, edges: Iterable[tuple[int, int]]) -> Array:
    """A number for each vertex, which those that the edges join have in common."""
    parents = list(range(count))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    for start, end in edges:
        parents[root(start)] = root(end)
    return np.array([root(at) for at in range(count)], int)


def _squared_gaps(points: Array, others: Array) -> Iterator[tuple[int, Array]]:
    """For a few points at a time, each time with the number of the first."""
    if len(others):
        step, points, others = 1 + _PAIRS_AT_ONCE // len(others), points - others[0], others - others[0]
        lengths = (others**2).sum(axis=1)
        for first in range(0, len(points), step):
            some = points[first : first + step]
            yield first, abs(-2 * some @ others.T + lengths + (some**2).sum(axis=1)[:, None])


def _to_triangles(points: Array, corners: Array, normals: Array) -> Array:
    sides, offsets = np.roll(corners, -1, axis=1) - corners, points[:, None] - corners
    along = ((offsets * sides).sum(axis=2) / (sides**2).sum(axis=2).clip(1e-30)).clip(0, 1)
    to_rim = np.linalg.norm(offsets - along[..., None] * sides, axis=2).min(axis=1)
    height = (offsets[:, 0] * normals).sum(axis=1) / np.linalg.norm(normals, axis=1).clip(1e-30)
    is_over = ((np.cross(sides, offsets) * normals[:, None]).sum(axis=2) > 0).all(axis=1)
    return np.asarray(np.where(is_over, height, np.copysign(to_rim, height)))
