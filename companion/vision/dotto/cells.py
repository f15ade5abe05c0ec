"""Reading the cells of a lattice. Each answer needs evidence of its own, so a hand gives none."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import NamedTuple

import cv2
import numpy as np

from calibration.colour import Floats, tint
from calibration.dotto import CELL, Look
from companion.vision.dotto.ground import floor_colours, shows_ground
from companion.vision.dotto.lattice import Lattice, nodes_of
from hardware.camera import Image

SLACK = 3
"""How far, in template pixels, a die may sit from the middle of its cell."""
FACE_MATCH = 0.45
_FAINT_MATCH, _DOT_MATCH, _FENCE, _AS_SQUARE = 0.3, 0.7, 0.05, 0.88
_EMPTY_MATCH, _FAINTER, _EMPTY_EDGES, _PLAIN_EMPTY = (0.12, 0.35), 0.4, 0.1, 0.3
RADIUS = np.hypot(*(np.indices((CELL, CELL)) - (CELL - 1) / 2)) / CELL
# A ring is taken at its lighter pixels: the darker ones are where the dot or the face's edge has crept in.
_RING_RANK = 0.65
_HALF_EDGE, _PLAIN_SQUARE = 0.12, 0.75
_ROUND_A_DOT = 0.1  # cells
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# These are shares of white, in the camera's own levels.
_CORE_SPREAD = 0.07
_COLOURED = 0.14
# How far a white may be off the others' hue, and how much darker and lighter it may be.
_BLANK, _RING, _ELSEWHERE = (0.1, 0.62, 1.25), (0.18, 0.55, 1.5), (0.3, 0.62, 1.5)
_LIKE_FLOOR, _AS_WHITE, _PALE = 0.08, 0.05, 0.6
_FULLY_LIT, _FLAT = 0.9, 0.99


@dataclass(frozen=True, eq=False)
class Reading:
    """Cell by cell, row by row. A cell that is none of coloured, blank and empty is hidden."""

    lattice: Lattice
    coloured: Floats
    blank: Floats
    empty: Floats
    tints: Floats
    match: Floats
    """How well each cell's edges fit what it was read as."""
    offsets: Floats
    """Of each face from its node, in cells."""
    white: Floats | None

    @property
    def faces(self) -> Floats:
        return np.asarray(self.coloured | self.blank)

    @property
    def seen(self) -> Floats:
        return np.asarray(self.faces | self.empty)

    def hiding(self, cells: Floats) -> "Reading":
        return replace(self, coloured=self.coloured & ~cells, blank=self.blank & ~cells, empty=self.empty & ~cells)

    @property
    def spans(self) -> bool:
        """Whether faces lie in the first and last row and column, which proves where the cells end."""
        faces = self.faces.reshape(isqrt(len(self.match)), -1)
        return all(edge.any() for edge in (faces[0], faces[-1], faces[:, 0], faces[:, -1]))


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


def read_cells(image: Image, lattice: Lattice, size: int, look: Look, white: Floats | None = None) -> Reading:
    """`white` is a guess from elsewhere on the table, for when these cells show none."""
    patch = lattice.rectify(image, size, size, SLACK)
    shapes = _shapes(edge_map(patch), size, look)
    tiles = cut_cells(patch, size, shapes.offsets)
    core, ring, even, ringed = _colours(tiles.reshape(size * size, -1, 3), look, white)
    coloured = even & shapes.coloured & (ringed | (not look.ring.any()))
    blank = even & shapes.blank & ~ringed
    empty, match, offsets = np.zeros(size * size, bool), shapes.match, shapes.offsets / CELL

    white = _white(ring[coloured] if look.white_ring else ring[:0], core[blank], white)
    if white is None:
        return Reading(lattice, empty, empty, empty, core * 0, match, offsets, None)
    # A dark dot must not pass for a dark floor, though a checked cloth may pass for a dot.
    dotted = coloured & ringed & (not look.see_through)
    blank &= _is_white(core, white, _BLANK)
    coloured &= _is_white(ring, white, _RING) if look.white_ring else ~blank
    if len(look.grounds):
        floors = floor_colours(image, lattice, size, look, white)
        coloured &= ringed | (_apart(core, floors, white) > _LIKE_FLOOR)
        blank, may_be_blank = (blank & test for test in _stands_out(core, ring, floors, white, shapes, coloured))
        if (rest := ~(coloured | may_be_blank | dotted)).any():
            fenced = shapes.blank & (shapes.match > _PLAIN_SQUARE)
            empty[rest] = shows_ground(tiles[rest], fenced[rest], floors, look, white)
            empty &= _could_be_empty(shapes, rest, floors, white)
        match = np.where(empty, _PLAIN_EMPTY if shapes.outlined is None else shapes.outlined, match)
    whites = white * (ring.sum(axis=1, keepdims=True) / white.sum() if look.white_ring else 1)
    return Reading(lattice, coloured, blank, empty, tint(core, whites), match, offsets, white)


class _Shapes(NamedTuple):
    coloured: Floats
    blank: Floats
    match: Floats
    offsets: Floats
    busy: Floats
    outlined: Floats | None
    """The match with an empty cell, where the set prints one."""


def _shapes(edges: Floats, size: int, look: Look) -> _Shapes:
    """What each cell could be, going by its edges alone."""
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
    return _Shapes(coloured, blank, match, offsets, tiles.mean(axis=(1, 2)), outlined)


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


def _colours(tiles: Floats, look: Look, white: Floats | None) -> tuple[Floats, Floats, Floats, Floats]:
    """Each cell's colour and its ring's, whether the first is even, and whether the two differ."""
    inside = tiles[:, look.core.ravel() > 0]
    around = tiles[:, look.ring.ravel() > 0] if look.ring.any() else inside
    core, ring = inside.mean(axis=1), np.sort(around, axis=1)[:, round(_RING_RANK * around.shape[1])]
    level = np.maximum(core, ring).max(axis=1) if white is None or look.white_ring else white.max()
    even = np.sqrt(np.square(inside - core[:, None]).mean(axis=1).max(axis=1)) < _CORE_SPREAD * level + 2
    return core, ring, even, abs(core - ring).max(axis=1) > _COLOURED * level


def _white(rings: Floats, blanks: Floats, guess: Floats | None) -> Floats | None:
    if len(rings):
        return np.asarray(np.median(rings, axis=0))
    if not len(blanks):
        return guess
    palest: Floats = blanks[blanks.min(axis=1).argmax()]
    return palest if guess is None or _is_white(palest[None], guess, _ELSEWHERE)[0] else guess


def _is_white(colours: Floats, white: Floats, limits: tuple[float, float, float]) -> Floats:
    cast, darkest, lightest = limits
    shares = colours / np.maximum(white, 1)
    shade = shares.mean(axis=1)
    return np.asarray((np.ptp(shares, axis=1) < cast * shade) & (shade > darkest) & (shade < lightest))


def _apart(colours: Floats, others: Floats, white: Floats) -> Floats:
    """From each colour to the nearest of the others, as a share of white."""
    return np.asarray(np.linalg.norm(colours[:, None] - others, axis=2).min(axis=1) / np.linalg.norm(white))


def _stands_out(
    core: Floats, ring: Floats, floors: Floats, white: Floats, shapes: _Shapes, coloured: Floats
) -> tuple[Floats, Floats]:
    """Whether a pale cell is surely a face and not the floor, and whether it may be one."""
    if _apart(white[None], floors, white)[0] > _AS_WHITE:
        sure = _apart(core, white[None], white) < _apart(core, floors, white)
        return sure, sure
    if shapes.outlined is not None:
        sure = shapes.match > shapes.outlined
        return sure, sure
    # A hole over a white table is as square as a die, but its walls shade it, most of all at its rim.
    square = shapes.match > _AS_SQUARE * (np.median(shapes.match[coloured]) if coloured.any() else 1)
    lit, flat = ring.sum(axis=1) > _FULLY_LIT * white.sum(), ring.sum(axis=1) > _FLAT * core.sum(axis=1)
    return square & lit, square & (lit | flat)


def _could_be_empty(shapes: _Shapes, rest: Floats, floors: Floats, white: Floats) -> Floats:
    if shapes.outlined is not None:
        # Noise and blur wear all the outlines down together.
        least = np.clip(_FAINTER * np.median(shapes.outlined[rest]), *_EMPTY_MATCH)
        return np.asarray(shapes.outlined > least)
    # Skin can be the colour of a pale floor, but has no walls on it.
    return np.asarray((shapes.busy > _EMPTY_EDGES) | (floors.min() < _PALE * white.min()))
