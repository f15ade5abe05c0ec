"""What each cell of a straightened lattice could be, going by its edges alone."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.colour import Floats
from calibration.dotto import CELL, Look
from companion.vision.dotto.lattice import Lattice, nodes_of
from hardware.camera import Image

SLACK = 3
"""How far, in template pixels, a die may sit from the middle of its cell."""
FACE_MATCH = 0.45
RADIUS = np.hypot(*(np.indices((CELL, CELL)) - (CELL - 1) / 2)) / CELL
_FAINT_MATCH, _DOT_MATCH, _FENCE = 0.3, 0.7, 0.05
_HALF_EDGE = 0.12
_ROUND_A_DOT = 0.1  # cells
_WAY_OUT = 0.25
# Bands from a cell's middle to its neighbours', in template pixels: direction, distance, width.
_BANDS = CELL * np.multiply.outer(
    np.exp(2j * np.pi * np.arange(24) / 24), np.linspace(0.2, 0.95, 19)[:, None] + [-0.12j, 0, 0.12j]
)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def edge_map(patch: Image) -> Floats:
    """Edges of any colour, faint ones counting nearly as much as bold ones."""
    blue, green, red = cv2.split(cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _CROSS))
    steps = cv2.max(cv2.max(blue, green), red).astype(np.float32)
    return np.asarray(steps / (steps + np.float32(_HALF_EDGE * max(int(patch[::3, ::3, 1].max()), 16))))


def best_fits(edges: Floats, template: Floats, slack: int) -> tuple[Floats, Floats]:
    """For each cell of an edge map with this margin: the best match nearby, and its offset in pixels."""
    scores, span = cv2.matchTemplate(edges, template, cv2.TM_CCOEFF_NORMED), 2 * slack + 1
    nearby = np.lib.stride_tricks.sliding_window_view(scores, (span, span))[::CELL, ::CELL].reshape(-1, span**2)
    down, across = np.divmod(nearby.argmax(axis=1), span)
    return nearby.max(axis=1), across - slack + 1j * (down - slack)


def cut_cells(patch: Image, size: int, offsets: Floats) -> Floats:
    """From a patch with a margin of SLACK: one tile a cell, moved by its offset in pixels."""
    corners = nodes_of(size, size) * CELL + offsets + SLACK * (1 + 1j)
    places = zip(corners.real.astype(int).tolist(), corners.imag.astype(int).tolist(), strict=True)
    return np.array([patch[y : y + CELL, x : x + CELL] for x, y in places], np.float32)


class Shapes(NamedTuple):
    coloured: Floats
    blank: Floats
    match: Floats
    offsets: Floats
    busy: Floats
    outlined: Floats | None
    """The match with an empty cell, where the set prints one."""


def shapes_of(edges: Floats, size: int, look: Look) -> Shapes:
    as_coloured, coloured_at = best_fits(edges, look.coloured, SLACK)
    as_blank, blank_at = best_fits(edges, look.blank, SLACK)
    match, offsets = np.maximum(as_coloured, as_blank), np.where(as_coloured > as_blank, coloured_at, blank_at)
    offsets[match < _FAINT_MATCH] = 0
    coloured = as_coloured > FACE_MATCH
    if look.dot_width:
        # A white die in a white grid may show little but its dot, and a lit side draws the outline off the top.
        rim = max(1, round(CELL * (0.5 - look.dot_width / 2 - _ROUND_A_DOT)))
        dot_at = best_fits(edges[rim:-rim, rim:-rim], look.coloured[rim:-rim, rim:-rim], SLACK)[1]
        in_face, alone = (_as_dot(cut_cells(edges, size, at), look) for at in (offsets, dot_at))
        offsets = np.where(alone > np.maximum(in_face, _DOT_MATCH), dot_at, offsets)
        coloured = (coloured & (in_face > FACE_MATCH)) | (np.maximum(in_face, alone) > _DOT_MATCH)
    tiles = cut_cells(edges, size, offsets)
    blank = (as_blank > _FAINT_MATCH) & _is_fenced(tiles, look)
    outlined = best_fits(edges, look.empty, SLACK)[0] if look.empty.any() else None
    return Shapes(coloured, blank, match, offsets, tiles.mean(axis=(1, 2)), outlined)


def _as_dot(tiles: Floats, look: Look) -> Floats:
    near = look.dot_width / 2 + _ROUND_A_DOT > RADIUS
    seen, known = tiles[:, near] - tiles[:, near].mean(axis=1, keepdims=True), look.coloured[near]
    return np.asarray(seen @ (known - known.mean()) / (known.std() * len(known)) / (seen.std(axis=1) + 1e-3))


def _is_fenced(edges: Floats, look: Look) -> Floats:
    """Whether a face has an edge on all four sides. A finger of the same white would hide one."""
    middle, reach = slice(CELL // 4, -CELL // 4), round(CELL * (1 - look.face_width) / 2) + SLACK
    sides = np.stack([edges[:, :, middle].mean(axis=2), edges[:, middle].mean(axis=1)], axis=1)
    faintest = np.minimum(sides[..., :reach].max(axis=2), sides[..., -reach:].max(axis=2)).min(axis=1)
    return np.asarray(faintest > edges[:, RADIUS < 0.2].mean(axis=1) + _FENCE)


def runs_on(image: Image, lattice: Lattice, size: int, cells: Floats) -> Floats:
    """For each of the chosen cells, whether its middle goes on past the cell with no edge between.

    Under a warm lamp a hand is as white as a die, and knuckles can fence it in, but it always joins a wrist.
    """
    edges = edge_map(lattice.rectify(image, size, size, CELL // 2))
    points = ((nodes_of(size, size)[cells] + 1 + 1j) * CELL)[:, None, None, None] + _BANDS
    crossed = edges[points.imag.astype(int), points.real.astype(int)].mean(axis=3).max(axis=2)
    return np.asarray(crossed.min(axis=1) < _WAY_OUT)
