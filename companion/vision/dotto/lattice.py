"""Square lattices of cells: finding them among spots, and looking at them squarely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, ComplexPoints, Flags, Matrix
from calibration.dotto import CELL
from companion.vision.core.plane import similarity, straighten
from companion.vision.dotto import thresholds
from companion.vision.dotto.outlines import Spot
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
# The cells that may lie between two spots. Quarter turns of these give the rest.
_STEPS = np.array([1, 1 + 1j, 2, 2 + 1j, 2 - 1j, 2 + 2j, 3, 3 + 1j, 3 - 1j, 3 + 2j, 3 - 2j])
_NEAREST_PARTNERS = 8
_OFF_ANGLE = np.radians(14)
# How firmly a fit is held to a plain turn and scale: little against stretch, much against perspective.
_STIFFNESS = np.diag([0.1, 0.1, 0, 0.1, 0.1, 0, 4, 4])


@dataclass(frozen=True, eq=False)
class Lattice:
    """Maps a node, column + i row, to the pixel at its cell's centre."""

    matrix: Matrix

    @classmethod
    def fit(cls, nodes: ComplexPoints, points: ComplexPoints) -> "Lattice":
        """From two nodes or more. A view is taken to be as square-on as the points allow."""
        middle, centre = nodes.mean(), points.mean()
        given = nodes - middle
        step = np.vdot(given, points - centre) / np.vdot(given, given)
        seen = (points - centre) / step
        plain, none = np.stack([given.real, given.imag, np.ones(len(given))], axis=1), np.zeros((len(given), 3))
        across = np.concatenate([plain, none, -plain[:, :2] * seen.real[:, None]], axis=1)
        down = np.concatenate([none, plain, -plain[:, :2] * seen.imag[:, None]], axis=1)
        terms = np.concatenate([across, down])
        misfit = np.concatenate([(seen - given).real, (seen - given).imag])
        bend = np.append(np.linalg.solve(terms.T @ terms + _STIFFNESS, terms.T @ misfit), 0).reshape(3, 3)
        return cls(similarity(step, centre) @ (np.eye(3) + bend) @ similarity(1, -middle))

    def at(self, nodes: ArrayLike) -> ComplexPoints:
        return _project(self.matrix, np.asarray(nodes))

    def nodes_at(self, points: ArrayLike) -> ComplexPoints:
        return _project(np.linalg.inv(self.matrix), np.asarray(points))

    @cached_property
    def pitch(self) -> float:
        return float(np.abs(self.at([2 + 1j, 1 + 2j]) - self.at([1j, 1])).mean() / 2)

    def moved(self, origin: complex, turn: complex = 1) -> "Lattice":
        """The same lattice, counted from another node."""
        return Lattice(self.matrix @ similarity(turn, origin))

    def carried(self, motion: Matrix) -> "Lattice":
        return Lattice(motion @ self.matrix)

    def turned(self, turns: int, size: int) -> "Lattice":
        """The same cells, listed as they would be after so many clockwise quarter turns."""
        middle, turn = middle_of(size), (-1j) ** turns
        return self.moved(middle - turn * middle, turn)

    def upright(self, size: int) -> "Lattice":
        """The same cells, listed as nearly as can be from the picture's top left."""
        return self.turned(round(2 * np.angle(complex(self.at(1) - self.at(0))) / np.pi) % 4, size)

    def centre(self, size: int) -> complex:
        return complex(self.at(middle_of(size)))

    def corners(self, size: int, margin: int = 0) -> Corners:
        points = self.at(middle_of(size) + SQUARE * (size / 2 + margin))
        return tuple((float(point.real), float(point.imag)) for point in points)

    def rectify(self, image: Image, columns: int, rows: int, margin: int = 0) -> Image:
        """The cells from node 0 on, each CELL pixels across, inside a margin in those pixels."""
        size = (columns * CELL + 2 * margin, rows * CELL + 2 * margin)
        placing = self.matrix @ similarity(1 / CELL, (0.5 - margin - CELL / 2) / CELL * (1 + 1j))
        return straighten(image, placing, size, self.pitch / CELL)


def middle_of(size: int) -> complex:
    return (size - 1) / 2 * (1 + 1j)


@lru_cache
def nodes_of(columns: int, rows: int) -> ComplexPoints:
    """Row by row."""
    nodes = np.asarray((np.arange(columns) + 1j * np.arange(rows)[:, None]).ravel())
    nodes.flags.writeable = False
    return nodes


def _project(matrix: Matrix, points: ComplexPoints) -> ComplexPoints:
    x, y, w = (row[0] * points.real + row[1] * points.imag + row[2] for row in matrix)
    return np.asarray((x + 1j * y) / w)


@dataclass(frozen=True, eq=False)
class Cluster:
    """Spots that sit on one lattice."""

    lattice: Lattice
    nodes: ComplexPoints
    spots: tuple[Spot, ...]


@dataclass(frozen=True)
class Widths:
    """How wide dots and square faces may be, in cells: the least and the most."""

    dot: tuple[float, float] = (0.28, 0.85)
    face: tuple[float, float] = (0.55, 0.97)
    dotted: bool = False
    """Whether a lattice must have a dot on it."""


def find_clusters(spots: Sequence[Spot], size: int, widths: Widths) -> Iterator[Cluster]:
    """Lattices through two spots or more, the fullest first."""
    finder = _Finder(spots, size, widths)
    seeds = [index for index, spot in enumerate(spots) if spot.round or not widths.dotted]
    guesses = sorted(filter(None, map(finder.guess, seeds)), key=lambda guess: -guess[0])
    taken = np.zeros(len(spots), bool)
    for _, seed, steps in guesses:
        for step in [] if taken[seed] else steps:
            members, cluster = finder.grow(seed, step)
            taken[members] = True
            if len(cluster.nodes):
                yield cluster


class _Finder:
    def __init__(self, spots: Sequence[Spot], size: int, widths: Widths) -> None:
        self._spots, self._size = spots, size
        self._centres = np.array([spot.centre for spot in spots])
        self._round = np.array([spot.round for spot in spots])
        self._angles = np.array([spot.angle for spot in spots])
        self._widths = np.array([spot.width for spot in spots])
        limits = np.array([widths.dot if spot.round else widths.face for spot in spots]).reshape(-1, 2)
        self._most, self._least = (self._widths[:, None] / limits).T

    def guess(self, seed: int) -> tuple[float, int, list[complex]] | None:
        """The step from cell to cell that puts most spots on a lattice through this one.

        Two spots alone cannot tell how many cells lie between them, so then each likely step is given.
        """
        near = self._peers(seed)
        offsets = self._centres[near] - self._centres[seed]
        partners = offsets[np.argsort(abs(offsets))[1 : 1 + _NEAREST_PARTNERS]]
        steps = (partners[:, None] / _STEPS[_STEPS.real < self._size]).ravel()
        steps = steps[self._suits(np.array([seed]), steps)[:, 0]]
        if not len(steps):
            return None
        nodes = offsets / steps[:, None]
        off = abs(nodes - nodes.round())
        fits = self._suits(near, steps) & (off < thresholds.OFF_NODE) & self._within_reach(nodes)
        # A finer lattice through the same spots must not win a tie.
        scores = (fits * (1 - off)).sum(axis=1) + 0.8 * np.log(abs(steps) / self._widths[seed])
        best = int(scores.argmax())
        if fits[best].sum() < 2:
            return None
        same_pair = (fits == fits[best]).all(axis=1) & (fits[best].sum() == 2) & self._round[seed]
        same_pair[best] = True
        return float(scores[best]), seed, steps[same_pair].tolist()

    def grow(self, seed: int, step: complex) -> tuple[Array, Cluster]:
        near = self._peers(seed)
        near = members = near[self._suits(near, np.array([step]))[0]]
        lattice, placed = Lattice(similarity(step, self._centres[seed])), np.array([])
        for _ in range(3):
            nodes = lattice.nodes_at(self._centres[near])
            fits = (abs(nodes - nodes.round()) < thresholds.OFF_NODE) & self._within_reach(nodes)
            if fits.sum() == len(placed) or len(set(nodes[fits].round())) < 2:
                break
            members, placed = near[fits], nodes[fits].round()
            lattice = Lattice.fit(placed, self._centres[members])
        return members, Cluster(lattice, placed, tuple(self._spots[index] for index in members))

    def _peers(self, seed: int) -> Array:
        near = abs(self._centres - self._centres[seed]) < 1.5 * (self._size - 1) * self._most[seed]
        alike = abs(np.log(self._widths / self._widths[seed])) < 0.2
        overlap = (self._least < self._most[seed]) & (self._most > self._least[seed])
        return np.flatnonzero(near & np.where(self._round == self._round[seed], alike, overlap))

    def _suits(self, which: Array, steps: ComplexPoints) -> Flags:
        """For each step and spot: whether the spot has the width of such a cell and, if square, its angle."""
        pitches, angles = abs(steps)[:, None], np.angle(steps)[:, None]
        square_on = np.cos(4 * (self._angles[which] - angles)) > np.cos(4 * _OFF_ANGLE)
        wide = (pitches > self._least[which]) & (pitches < self._most[which])
        return np.asarray(wide & (self._round[which] | square_on))

    def _within_reach(self, nodes: ComplexPoints) -> Flags:
        return np.asarray(np.maximum(abs(nodes.real), abs(nodes.imag)) < self._size - 0.5)
