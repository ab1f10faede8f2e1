"""A yard with a sloping floor and a pile in each of two bays, in metres, and a drone's survey of it."""

from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.meshlab.shapes import bump, grid, sheet, write_ply
from wgym_desktop.checkers.mesh.geometry import Array, Mesh

BAY, DEPTH = 30, 32
_PRODUCTS = {"sharp sand": 1.6, "pea gravel": 1.5, "road base": 1.9, "crushed concrete": 1.35}
"""Loose, in tonnes to the cubic metre."""
_SOLID = 2.6


class Yard:
    def __init__(self, chance: Random, *, cut_short: bool) -> None:
        products, self.bay = chance.sample(list(_PRODUCTS), 2), chance.randrange(2)
        self.product = products[self.bay]
        self.density = _PRODUCTS[self.product]
        bays = (
            f"Bay {at + 1}, from X = {at * BAY} to {(at + 1) * BAY} m: {each}."
            for at, each in enumerate(products)
        )
        densities = (
            f"{each.capitalize()}: {_PRODUCTS[each]} t/m³ loose, {_SOLID} t/m³ solid." for each in products
        )
        self.memo = Memo(
            "yard-plan.pdf",
            "Yard plan",
            {
                "Bays": "\n".join(bays),
                "Floor": f"One flat slab with no walls, from Y = 0 to {DEPTH} m. It slopes for drainage. "
                "Stock is measured down to it.",
                "Densities": "\n".join(densities),
            },
        )
        x, y = (each + size / 2 for each, size in zip(grid(2 * BAY, DEPTH, 1), (2 * BAY, DEPTH), strict=True))
        x, y = (
            each + np.reshape([chance.uniform(-0.15, 0.15) for _ in each.flat], each.shape) for each in (x, y)
        )
        # Each pile has two peaks, so its convex hull is too large.
        piles = [
            chance.uniform(3.6, 4.6) * bump(x, y, (middle - 2, 12), 10)
            + chance.uniform(2.4, 3.4) * bump(x, y, (middle + 4, 22), 8)
            for middle in (BAY / 2, BAY * 1.5)
        ]
        datum = chance.uniform(3, 6)
        self.ground = sheet(x, y, datum + x / 40 + y / 25 + sum(piles))
        x[[0, -1]], y[:, [0, -1]] = [[0], [2 * BAY]], [0, DEPTH]
        self.slab = sheet(x, y, datum + x / 40 + y / 25 + sum(piles))
        """The ground out to the plan's edges, which are a little beyond the last points."""
        self.heights = piles[self.bay].ravel()
        self.volume = float(self.heights[self.ground.faces].mean(axis=1) @ self.ground.normals[:, 2])
        self.other_pile = self.ground.vertices[piles[1 - self.bay].ravel() > 0.1]
        normals = np.zeros_like(self.ground.vertices)
        np.add.at(normals, self.ground.faces, self.ground.normals[:, None])
        seen = self.ground.vertices[:, 1] < (13 if cut_short else DEPTH)
        self.points: Array = self.ground.vertices[seen]
        self._normals = (normals / np.linalg.norm(normals, axis=1)[:, None])[seen]
        # Some are lower than a peak, so no cut by height removes them all.
        spots = [
            (2, 27, 3.4),
            (30, 4, 3.4),
            (29, 15, 3.6),
            (57, 8, 3.4),
            (13, 10, 6),
            (44, 11, 7),
            (49, 24, 6),
        ]
        self.noise = np.array(
            [self.ground.vertices[a * DEPTH + b] + (0, 0, up) for a, b, up in spots if seen[a * DEPTH + b]]
        )

    def write(self, path: Path) -> None:
        cloud = Mesh(np.vstack([self.points, self.noise]), np.empty((0, 3), int))
        nx, ny, nz = np.vstack([self._normals, [(0, 0, 1)] * len(self.noise)]).T
        write_ply(path, cloud, nx=nx, ny=ny, nz=nz)
