"""Reading the cells of a lattice. Each answer needs evidence of its own, so a hand gives none."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from calibration.colour import Floats, encode, tint
from calibration.dotto import CELL, Look
from companion.vision.dotto.lattice import Lattice, nodes_of
from hardware.camera import Image

SLACK = 3
"""How far, in template pixels, a die may sit from the middle of its cell."""
FACE_MATCH = 0.45
_FAINT_MATCH, _DOT_MATCH, _FENCE = 0.3, 0.7, 0.05
_EMPTY_MATCH, _EMPTY_EDGES, _PLAIN_EMPTY = 0.35, 0.1, 0.3
RADIUS = np.hypot(*(np.indices((CELL, CELL)) - (CELL - 1) / 2)) / CELL
# A ring is taken at its lighter pixels: the darker ones are where the dot or the face's edge has crept in.
_RING_RANK = 0.65
_HALF_EDGE = 0.12
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

# These are shares of white, in the camera's own levels.
_CORE_SPREAD = 0.07
_COLOURED = 0.14
# How far a white may be off the others' hue, and how much darker and lighter it may be.
_BLANK, _RING, _ELSEWHERE = (0.1, 0.62, 1.25), (0.18, 0.55, 1.5), (0.3, 0.62, 1.5)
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
    shapes = _shapes(edges, size, look)
    tiles = cut_cells(patch, size, shapes.offsets).reshape(size * size, -1, 3)
    core, ring, even, ringed = _colours(tiles, look, white)
    coloured = even & shapes.coloured & (ringed | (not look.ring.any()))
    blank = even & shapes.blank & ~ringed
    empty, match, offsets = np.zeros(size * size, bool), shapes.match, shapes.offsets / CELL

    white = _white(ring[coloured] if look.white_ring else ring[:0], core[blank], white)
    if white is None:
        return Reading(lattice, empty, empty, empty, core * 0, match, offsets, None)
    blank &= _is_white(core, white, _BLANK)
    coloured &= _is_white(ring, white, _RING) if look.white_ring else ~blank
    if len(look.grounds):
        floors = _table_colours(image, lattice, size) if look.see_through else encode(look.grounds[:1], white)
        outlined = best_fits(edges, look.empty, SLACK)[0] if look.empty.any() else None
        bare = _bare(core, floors, white, None if outlined is None else outlined > match)
        blank &= ~bare
        coloured &= ~bare | ringed
        rest = ~(coloured | blank | (ringed & shapes.coloured))
        if outlined is not None:
            rest &= outlined > _EMPTY_MATCH
        elif floors.min() > _PALE * white.min():
            # Skin can be as pale as this floor, but has no walls on it.
            rest &= shapes.busy > _EMPTY_EDGES
        if rest.any():
            empty[rest] = _shows_ground(tiles[rest], floors, look, white)
        match = np.where(empty, _PLAIN_EMPTY if outlined is None else outlined, match)
    whites = white * (ring.sum(axis=1, keepdims=True) / white.sum() if look.white_ring else 1)
    return Reading(lattice, coloured, blank, empty, tint(core, whites), match, offsets, white)


class _Shapes(NamedTuple):
    coloured: Floats
    blank: Floats
    match: Floats
    offsets: Floats
    busy: Floats


def _shapes(edges: Floats, size: int, look: Look) -> _Shapes:
    """What each cell could be, going by its edges alone."""
    as_coloured, coloured_at = best_fits(edges, look.coloured, SLACK)
    as_blank, blank_at = best_fits(edges, look.blank, SLACK)
    match, offsets = np.maximum(as_coloured, as_blank), np.where(as_coloured > as_blank, coloured_at, blank_at)
    offsets[match < _FAINT_MATCH] = 0
    tiles = cut_cells(edges, size, offsets)
    coloured = as_coloured > FACE_MATCH
    if look.dot_width:
        # A white die in a white grid may show little but its dot.
        near = look.dot_width / 2 + 0.1 > RADIUS
        seen, known = tiles[:, near] - tiles[:, near].mean(axis=1, keepdims=True), look.coloured[near]
        known = (known - known.mean()) / (known.std() * len(known))
        coloured |= seen @ known > _DOT_MATCH * seen.std(axis=1) + 1e-3
    blank = (as_blank > _FAINT_MATCH) & _is_fenced(tiles, look)
    return _Shapes(coloured, blank, match, offsets, tiles.mean(axis=(1, 2)))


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
