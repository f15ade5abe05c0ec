"""From a few spots to a whole grid or card: snap to its faces, then choose where its edges lie."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from calibration.arrays import Array, ComplexPoints, Flags
from calibration.dotto import CELL, CellStyle
from companion.vision.core.illumination import log_levels
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import Cluster, Lattice, Widths, nodes_of
from companion.vision.dotto.shapes import best_fits, edge_map
from hardware.camera import Image

_SNAP_SLACK = 5
_FEWEST_FACES = 2
# A window may leave out one face, in case that is a stray, and at most so many are read in full.
_MOST_WINDOWS = 4


@dataclass(frozen=True, eq=False)
class Placed:
    reading: Reading
    fit: float
    """How like this look its faces are, from 0 to 1."""


def widths_of(style: CellStyle) -> Widths:
    dot, face = (
        (width / thresholds.WIDTH_TOLERANCE, width * thresholds.WIDTH_TOLERANCE)
        for width in (style.dot_width, style.face_width)
    )
    return Widths(dot if style.dot_width else face, (face[0], min(face[1], 1.02)), bool(style.dot_width))


def place(
    image: Image, cluster: Cluster, size: int, style: CellStyle, slack: int, white: Array | None
) -> Placed | None:
    """`slack` is how far the frame may appear from the faces."""
    lattice, columns, rows = _surroundings(cluster, size)
    snapped = _snap(image, lattice, columns, rows, style)
    if snapped is None:
        return None
    lattice, match = snapped
    worth = cv2.boxFilter(match, -1, (size, size), anchor=(0, 0), normalize=False)[
        : rows - size + 1, : columns - size + 1
    ]
    windows = [
        (y, x) for y, x in product(*map(range, worth.shape)) if worth[y, x] > worth.max() - thresholds.STRAY
    ]
    framed = np.zeros_like(worth)
    if len(windows) > 1:
        framed = thresholds.FRAME_WEIGHT * _frame_scores(image, lattice, match, size, style, slack)
    windows.sort(key=lambda window: -(worth + framed)[window])
    best, best_score = None, -np.inf
    for y, x in windows[:_MOST_WINDOWS]:
        reading = read_cells(image, lattice.moved(complex(x, y)), size, style, white)
        score = reading.match[reading.seen].sum() + framed[y, x]
        if score > best_score and reading.faces.sum() >= _FEWEST_FACES:
            best, best_score = reading, score
    if best is None:
        return None
    best = read_cells(image, centred(best, size).upright(size), size, style, white)
    return Placed(best, float(best.match[best.faces].mean())) if best.faces.sum() >= _FEWEST_FACES else None


def centred(reading: Reading, size: int) -> Lattice:
    """The lattice through the faces as they were found."""
    nodes = nodes_of(size, size)[reading.faces]
    return Lattice.fit(nodes, reading.lattice.at(nodes + reading.offsets[reading.faces]))


def _surroundings(cluster: Cluster, size: int) -> tuple[Lattice, int, int]:
    """The cells of every window that holds about as many of the cluster's spots as any does."""
    ends = []
    for axis in (cluster.nodes.real, cluster.nodes.imag):
        starts = np.arange(axis.min() - size + 1, axis.max() + 1)
        held = ((axis >= starts[:, None]) & (axis < starts[:, None] + size)).sum(axis=1)
        starts = starts[held >= max(held.max() - 1, min(held.max(), 3))]
        ends.append((int(starts[0]), int(starts[-1] - starts[0]) + size))
    (left, columns), (top, rows) = ends
    return cluster.lattice.moved(complex(left, top)), columns, rows


def _snap(
    image: Image, lattice: Lattice, columns: int, rows: int, style: CellStyle
) -> tuple[Lattice, Array] | None:
    """The lattice through every face nearby, and each node's match, which is 0 where there is no face."""
    nodes = nodes_of(columns, rows)
    for _ in range(2):
        patch = lattice.rectify(image, columns, rows, _SNAP_SLACK)
        edges = edge_map(patch)
        (one, one_at), (other, other_at) = (
            best_fits(edges, face, _SNAP_SLACK) for face in (style.coloured, style.blank)
        )
        match, offsets = np.maximum(one, other), np.where(one > other, one_at, other_at) / CELL
        faces = found = match > max(thresholds.FACE_MATCH, 0.6 * match.max())
        if style.white_ring:
            faces = found & _pale(patch, nodes + offsets, style, match)
            # Printed outlines lie in the faces' plane, but an empty grid's walls do not.
            found = found if style.empty.any() else faces
        if found.sum() < _FEWEST_FACES:
            return None
        lattice = Lattice.fit(nodes[found], lattice.at((nodes + offsets)[found]))
        if abs(offsets[found]).max() < 0.1:
            break
    return lattice, (match * faces).reshape(rows, columns)


def _pale(patch: Image, places: ComplexPoints, style: CellStyle, match: Array) -> Flags:
    """Whether each place's ring is about as white as those of the best matches."""
    down, across = np.nonzero(style.ring)
    corners = (places * CELL).round()[:, None] + _SNAP_SLACK * (1 + 1j)
    levels = patch[corners.imag.astype(int) + down, corners.real.astype(int) + across].mean(axis=1).min(axis=1)
    return np.asarray(levels > 0.6 * levels[match > 0.85 * match.max()].max())


def straight_edges(patch: Image) -> Array:
    """Edges that run along the lattice, however faint. Grain and weave at other angles blur away."""
    levels = log_levels(patch).astype(np.float32)
    steps = [
        abs(cv2.Sobel(cv2.blur(levels, along), -1, *across, ksize=1)).max(axis=2)
        for along, across in (((1, CELL // 2 + 1), (1, 0)), ((CELL // 2 + 1, 1), (0, 1)))
    ]
    strongest = np.maximum(*steps)
    return np.asarray(strongest / (strongest + np.float32(thresholds.FRAME_HALF_EDGE)))


def covered_by(faces: Array, margin: int) -> Flags:
    """The pixels of these cells, in a patch with this margin."""
    return np.pad(np.kron(faces, np.ones((CELL, CELL))) > 0, margin)


def _frame_scores(image: Image, lattice: Lattice, match: Array, size: int, style: CellStyle, slack: int) -> Array:
    """For each window, how well what lies round the faces fits the empty grid or card."""
    rows, columns = match.shape
    margin = (len(style.frame) - size * CELL) // 2 + slack
    edges = straight_edges(lattice.rectify(image, columns, rows, margin))
    covered = covered_by(match > 0, margin)
    edges = np.where(covered, 0, edges - edges[~covered].mean()).astype(np.float32)
    return best_fits(edges, style.frame, slack)[0].reshape(rows - size + 1, -1)
