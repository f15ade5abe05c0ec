"""Reading the cells of a lattice. Each answer needs evidence of its own, so a hand gives none."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colour import Floats, encode, tint
from calibration.dotto import CELL, Look
from companion.vision.dotto.lattice import Lattice, nodes_of
from hardware.camera import Image

SLACK = 3
"""How far, in template pixels, a die may sit from the middle of its cell."""
FACE_MATCH = 0.45
_EMPTY_MATCH = 0.25
_HALF_EDGE = 0.12
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# These are shares of white, in the camera's own levels.
_CORE_SPREAD, _RING_SPREAD = 0.07, 0.14
_COLOURED = 0.14
_WHITE_CAST = 0.075
_WHITE_SHADE = (0.62, 1.35)
_GLARE = 0.2

_GROUND_SHADE = (0.2, 1.7)
_GROUND_NOISE, _GROUND_CAST = 8.0, 0.05
_GROUND_SHARE, _WALL_SHARE = 0.58, 0.1
_TABLE_MARGIN = 0.85


@dataclass(frozen=True, eq=False)
class Reading:
    """Cell by cell, row by row. A cell that is none of coloured, blank and empty is hidden."""

    lattice: Lattice
    coloured: Floats
    blank: Floats
    empty: Floats
    tints: Floats
    match: Floats
    """How well each cell's edges fit a face."""
    offsets: Floats
    """Of each face from its node, in cells."""
    white: Floats | None

    @property
    def faces(self) -> Floats:
        return np.asarray(self.coloured | self.blank)

    @property
    def seen(self) -> Floats:
        return np.asarray(self.faces | self.empty)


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
    edges = edge_map(patch)
    as_coloured, coloured_at = best_fits(edges, look.coloured, SLACK)
    as_blank, blank_at = best_fits(edges, look.blank, SLACK)
    match, offsets = np.maximum(as_coloured, as_blank), np.where(as_coloured > as_blank, coloured_at, blank_at)
    offsets[match < FACE_MATCH] = 0
    tiles = cut_cells(patch, size, offsets).reshape(size * size, -1, 3)
    core, core_spread = _mean_and_spread(tiles, look.core)
    ring, ring_spread = _mean_and_spread(tiles, look.ring if look.ring.any() else look.core)
    level = np.maximum(core, ring).max(axis=1) if white is None or look.white_ring else white.max()
    even = (core_spread < _CORE_SPREAD * level + 2) & (ring_spread < _RING_SPREAD * level + 2)
    ringed = abs(core - ring).max(axis=1) > _COLOURED * level
    coloured = even & (as_coloured > FACE_MATCH) & (ringed | (not look.ring.any()))
    blank = even & (as_blank > FACE_MATCH) & ~ringed

    white = _white(ring[coloured] if look.white_ring else ring[:0], core[blank], white)
    if white is None:
        nothing = np.zeros(size * size, bool)
        return Reading(lattice, nothing, nothing, nothing, core * 0, match, offsets / CELL, None)
    blank &= _is_white(core, white)
    coloured &= _is_white(ring, white) if look.white_ring else ~blank
    whites = white * (ring.sum(axis=1, keepdims=True) / white.sum() if look.white_ring else 1)

    empty = np.zeros(size * size, bool)
    if len(look.grounds):
        floors = _table_colours(image, lattice, size) if look.see_through else encode(look.grounds[:1], white)
        as_empty = best_fits(edges, look.empty, SLACK)[0] if look.empty.any() else None
        bare = _bare(core, floors, white, None if as_empty is None else as_empty > match)
        blank &= ~bare
        coloured &= ~bare | ringed
        if (rest := ~(coloured | blank)).any():
            empty[rest] = _shows_ground(tiles[rest], floors, look, white)
            empty &= True if as_empty is None else as_empty > _EMPTY_MATCH
    return Reading(lattice, coloured, blank, empty, tint(core, whites), match, offsets / CELL, white)


def _mean_and_spread(tiles: Floats, weights: Floats) -> tuple[Floats, Floats]:
    pixels = tiles[:, weights.ravel() > 0]
    mean = pixels.mean(axis=1)
    return mean, np.sqrt(np.square(pixels - mean[:, None]).mean(axis=1).max(axis=1))


def _white(rings: Floats, blanks: Floats, guess: Floats | None) -> Floats | None:
    if len(rings):
        return np.asarray(np.median(rings, axis=0))
    if not len(blanks):
        return guess
    palest: Floats = blanks[blanks.min(axis=1).argmax()]
    return palest if guess is None or _is_white(palest[None], guess, 2 * _WHITE_CAST)[0] else guess


def _is_white(colours: Floats, white: Floats, cast: float = _WHITE_CAST) -> Floats:
    shares = colours / np.maximum(white, 1)
    shade = shares.mean(axis=1)
    pure = np.ptp(shares, axis=1) < 2 * cast * shade
    return np.asarray(pure & (shade > _WHITE_SHADE[0]) & (shade < _WHITE_SHADE[1]))


def _bare(core: Floats, floors: Floats, white: Floats, shaped_empty: Floats | None) -> Floats:
    """Cells that are more like the floor than like a face: by colour, or by shape where both are white."""
    to_floor = np.linalg.norm(core[:, None] - floors, axis=2).min(axis=1)
    to_white, scale = np.linalg.norm(core - white, axis=1), float(np.linalg.norm(white))
    near = to_floor < 0.1 * scale
    if np.linalg.norm(floors - white, axis=1).min() > 0.05 * scale:
        return np.asarray(near & (to_floor < to_white))
    return near & (False if shaped_empty is None else shaped_empty)


def _table_colours(image: Image, lattice: Lattice, size: int) -> Floats:
    """A dark, a middling and a light sample of the table round a grid."""
    side = np.linspace(-0.5 - _TABLE_MARGIN, size - 0.5 + _TABLE_MARGIN, 16)
    points = lattice.at(
        np.concatenate([side + 1j * end for end in side[[0, -1]]] + [end + 1j * side for end in side[[0, -1]]])
    )
    rows = np.clip(points.imag.astype(int), 0, image.shape[0] - 1)
    samples = image[rows, np.clip(points.real.astype(int), 0, image.shape[1] - 1)].astype(np.float32)
    return np.array(
        [np.median(part, axis=0) for part in np.array_split(samples[samples.sum(axis=1).argsort()], 3)]
    )


def _shows_ground(tiles: Floats, floors: Floats, look: Look, white: Floats) -> Floats:
    """Whether floor and walls fill most of where a face would be. A neighbour's side may fill the rest."""
    pixels = tiles.reshape(-1, CELL, CELL, 3)[:, 1::2, 1::2]
    wall = _shaded(pixels, encode(look.grounds[1], white), white)
    ground = np.logical_or.reduce([wall, *(_shaded(pixels, floor, white) for floor in floors)])
    inset = round(CELL / 4 * (1 - look.face_width))
    inner = slice(inset, CELL // 2 - inset)
    return np.asarray(
        (ground[:, inner, inner].mean(axis=(1, 2)) > _GROUND_SHARE)
        & (wall.mean(axis=(1, 2)) > _WALL_SHARE * look.see_through - 1e-9)
    )


def _shaded(pixels: Floats, colour: Floats, white: Floats) -> Floats:
    """Pixels that could be this colour in shade, or under glare."""
    found = np.zeros(pixels.shape[:-1], bool)
    power = np.square(pixels).sum(axis=-1)
    tolerance = np.square(_GROUND_NOISE + _GROUND_CAST * np.sqrt(power))
    for ground in (colour, np.hypot(colour, _GLARE * white)):
        length = max(float(np.linalg.norm(ground)), 1.0)
        along = pixels @ (ground / length).astype(np.float32)
        shade = along / length
        found |= (power - along**2 < tolerance) & (shade > _GROUND_SHADE[0]) & (shade < _GROUND_SHADE[1])
    return found
