"""What each cell of a straightened lattice could be, going by its edges alone."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import Array, ComplexPoints, Flags
from calibration.dotto import CELL, CellStyle
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Lattice, nodes_of
from hardware.camera import Image

SLACK = 3
"""How far, in template pixels, a die may sit from the middle of its cell."""
RADIUS = np.hypot(*(np.indices((CELL, CELL)) - (CELL - 1) / 2)) / CELL
_ROUND_A_DOT = 0.1  # cells
# Bands from a cell's middle to its neighbours', in template pixels: direction, distance, width.
_BANDS = CELL * np.multiply.outer(
    np.exp(2j * np.pi * np.arange(24) / 24), np.linspace(0.2, 0.95, 19)[:, None] + [-0.12j, 0, 0.12j]
)
_SHIFTS = nodes_of(2 * SLACK + 1, 2 * SLACK + 1) - SLACK * (1 + 1j)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def edge_map(patch: Image) -> Array:
    """Edges of any colour, faint ones counting nearly as much as bold ones."""
    blue, green, red = cv2.split(cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _CROSS))
    steps = cv2.max(cv2.max(blue, green), red).astype(np.float32)
    return np.asarray(steps / (steps + np.float32(thresholds.HALF_EDGE * max(int(patch[::3, ::3, 1].max()), 16))))


def best_fits(edges: Array, template: Array, slack: int) -> tuple[Array, ComplexPoints]:
    """For each cell of an edge map with this margin: the best match nearby, and its offset in pixels."""
    scores, span = cv2.matchTemplate(edges, template, cv2.TM_CCOEFF_NORMED), 2 * slack + 1
    nearby = np.lib.stride_tricks.sliding_window_view(scores, (span, span))[::CELL, ::CELL].reshape(-1, span**2)
    down, across = np.divmod(nearby.argmax(axis=1), span)
    return nearby.max(axis=1), across - slack + 1j * (down - slack)


def cut_cells(patch: Image, size: int, offsets: ComplexPoints) -> Array:
    """From a patch with a margin of SLACK: one tile a cell, moved by its offset in pixels."""
    corners = nodes_of(size, size) * CELL + offsets + SLACK * (1 + 1j)
    places = zip(corners.real.astype(int).tolist(), corners.imag.astype(int).tolist(), strict=True)
    return np.array([patch[y : y + CELL, x : x + CELL] for x, y in places], np.float32)


class Shapes(NamedTuple):
    coloured: Array
    blank: Array
    match: Array
    offsets: Array
    busy: Array
    outlined: Array | None
    """The match with an empty cell, where the set prints one."""


def shapes_of(edges: Array, size: int, style: CellStyle) -> Shapes:
    """`edges` has a margin of SLACK."""
    scores = _templates(style).scores(edges, size)
    best, at = scores.max(axis=2), scores.argmax(axis=2)
    as_coloured, as_blank, as_empty, as_dot = best
    match, chosen = np.maximum(as_coloured, as_blank), np.where(as_coloured > as_blank, at[0], at[1])
    chosen[match < thresholds.FAINT_MATCH] = len(_SHIFTS) // 2
    coloured = as_coloured > thresholds.FACE_MATCH
    if style.dot_width:
        # A white die in a white grid may show little but its dot, and a lit side draws the outline off the top.
        in_face = scores[3, np.arange(len(chosen)), chosen]
        chosen = np.where(as_dot > np.maximum(in_face, thresholds.CLEAR_MATCH), at[3], chosen)
        coloured = (coloured & (in_face > thresholds.FACE_MATCH)) | (as_dot > thresholds.CLEAR_MATCH)
    tiles = cut_cells(edges, size, _SHIFTS[chosen])
    blank = (as_blank > thresholds.FAINT_MATCH) & _is_fenced(tiles, style)
    outlined = as_empty if style.empty.any() else None
    return Shapes(coloured, blank, match, _SHIFTS[chosen], tiles.mean(axis=(1, 2)), outlined)


class _Templates:
    """A coloured cell, a white one, an empty one and a dot alone, each at every shift, as rows of one matrix.

    One product then correlates them all with every cell, several times faster than matching each.
    """

    def __init__(self, style: CellStyle) -> None:
        everywhere, near = np.ones((CELL, CELL), bool), style.dot_width / 2 + _ROUND_A_DOT > RADIUS
        parts = [(style.coloured, everywhere), (style.blank, everywhere), (style.empty, everywhere)]
        centred = [(picture - picture[part].mean()) * part for picture, part in (*parts, (style.coloured, near))]
        self._pictures = self._shifted([picture / (np.linalg.norm(picture) + 1e-6) for picture in centred])
        self._parts = self._shifted([everywhere, near])
        self._areas = np.array([CELL * CELL, near.sum()], np.float32)[:, None, None]

    def scores(self, edges: Array, size: int) -> Array:
        """By template, cell and shift."""
        side, corners = CELL + 2 * SLACK, range(0, size * CELL, CELL)
        tiles = np.array([edges[y : y + side, x : x + side] for y in corners for x in corners]).reshape(
            size**2, -1
        )
        sums = np.concatenate([tiles, tiles * tiles]) @ self._parts
        total, power = sums.reshape(2, size**2, 2, -1).transpose(0, 2, 1, 3)
        spread = np.sqrt(np.maximum(power - total * total / self._areas, 1e-4))
        return np.asarray((tiles @ self._pictures).reshape(size**2, 4, -1).swapaxes(0, 1) / spread[[0, 0, 0, 1]])

    @staticmethod
    def _shifted(pictures: list[Array]) -> Array:
        moved = np.zeros((len(pictures), len(_SHIFTS), CELL + 2 * SLACK, CELL + 2 * SLACK), np.float32)
        for index, corner in enumerate((_SHIFTS + SLACK * (1 + 1j)).tolist()):
            moved[:, index, int(corner.imag) :, int(corner.real) :][:, :CELL, :CELL] = pictures
        return moved.reshape(len(pictures) * len(_SHIFTS), -1).T


_templates = lru_cache(maxsize=2)(_Templates)


def _is_fenced(edges: Array, style: CellStyle) -> Flags:
    """Whether a face has an edge on all four sides. A finger of the same white would hide one."""
    middle, reach = slice(CELL // 4, -CELL // 4), round(CELL * (1 - style.face_width) / 2) + SLACK
    sides = np.stack([edges[:, :, middle].mean(axis=2), edges[:, middle].mean(axis=1)], axis=1)
    faintest = np.minimum(sides[..., :reach].max(axis=2), sides[..., -reach:].max(axis=2)).min(axis=1)
    return np.asarray(faintest > edges[:, RADIUS < 0.2].mean(axis=1) + thresholds.FENCE)


def runs_on(image: Image, lattice: Lattice, size: int, cells: Flags) -> Flags:
    """For each of the chosen cells, whether its middle goes on past the cell with no edge between.

    Under a warm lamp a hand is as white as a die, and knuckles can fence it in, but it always joins a wrist.
    """
    edges = edge_map(lattice.rectify(image, size, size, CELL // 2))
    points = ((nodes_of(size, size)[cells] + 1 + 1j) * CELL)[:, None, None, None] + _BANDS
    crossed = edges[points.imag.astype(int), points.real.astype(int)].mean(axis=3).max(axis=2)
    return np.asarray(crossed.min(axis=1) < thresholds.WAY_OUT)
