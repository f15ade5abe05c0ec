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
_EMPTY_MATCH, _EMPTY_EDGES = 0.25, 0.1
# A ring is taken at its lighter pixels: the darker ones are where the dot or the face's edge has crept in.
_RING_RANK = 0.65
_HALF_EDGE = 0.12
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# These are shares of white, in the camera's own levels.
_CORE_SPREAD = 0.07
_COLOURED = 0.14
_WHITE_CAST = 0.075
_WHITE_SHADE = (0.62, 1.35)
_GLARE = 0.2

_GROUND_SHADE = (0.2, 1.7)
_GROUND_NOISE, _GROUND_CAST = 8.0, 0.05
_GROUND_SHARE, _FLOOR_SHARE, _WALL_SHARE = 0.58, 0.3, 0.1
_PALE, _BRIGHTEST_GROUND = 0.6, 1.15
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
    inside = tiles[:, look.core.ravel() > 0]
    around = tiles[:, look.ring.ravel() > 0] if look.ring.any() else inside
    core, ring = inside.mean(axis=1), np.sort(around, axis=1)[:, round(_RING_RANK * around.shape[1])]
    level = np.maximum(core, ring).max(axis=1) if white is None or look.white_ring else white.max()
    even = np.sqrt(np.square(inside - core[:, None]).mean(axis=1).max(axis=1)) < _CORE_SPREAD * level + 2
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
        if (rest := ~(coloured | blank | (ringed & (as_coloured > as_blank) & (match > FACE_MATCH)))).any():
            empty[rest] = _shows_ground(tiles[rest], floors, look, white)
            if as_empty is not None:
                empty &= as_empty > _EMPTY_MATCH
            elif floors.min() > _PALE * white.min():
                # Skin can be as pale as this floor, but has no walls on it.
                empty &= cut_cells(edges, size, offsets * 0).mean(axis=(1, 2)) > _EMPTY_EDGES
    return Reading(lattice, coloured, blank, empty, tint(core, whites), match, offsets / CELL, white)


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
    like = _shaded(pixels, np.vstack([encode(look.grounds[1], white), floors]), white)
    wall, floor = like[..., 0], like[..., 1:].any(axis=-1)
    inset = round(CELL / 4 * (1 - look.face_width))
    face = (slice(None), *[slice(inset, CELL // 2 - inset)] * 2)
    shows = ((wall | floor)[face].mean(axis=(1, 2)) > _GROUND_SHARE) & (
        floor[face].mean(axis=(1, 2)) > _FLOOR_SHARE
    )
    return np.asarray(shows & (wall.mean(axis=(1, 2)) > _WALL_SHARE) if look.see_through else shows)


def _shaded(pixels: Floats, colours: Floats, white: Floats) -> Floats:
    """For each pixel and colour: whether the pixel could be that colour in shade, or under glare."""
    grounds = np.vstack([colours, np.hypot(colours, _GLARE * white)]).astype(np.float32)
    lengths = np.maximum(np.linalg.norm(grounds, axis=1), 1)
    brightest = np.minimum(
        _GROUND_SHADE[1] * lengths, np.maximum(_BRIGHTEST_GROUND * np.linalg.norm(white), 1.1 * lengths)
    )
    along, power = pixels @ (grounds.T / lengths), np.einsum("...c,...c", pixels, pixels)[..., None]
    like = power - along**2 < np.square(_GROUND_NOISE + _GROUND_CAST * np.sqrt(power))
    like &= (along > _GROUND_SHADE[0] * lengths) & (along < brightest)
    return np.asarray(like[..., : len(colours)] | like[..., len(colours) :])
