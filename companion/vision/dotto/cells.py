"""Reading the cells of a lattice. Each answer needs evidence of its own, so a hand gives none."""

from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from calibration.arrays import Array, ComplexPoints, Flags, Matrix
from calibration.colour import tint
from calibration.dotto import CELL, CellStyle
from companion.vision.core.illumination import without_shadow_edges
from companion.vision.core.thresholds import DEEPEST_SHADE
from companion.vision.dotto import thresholds
from companion.vision.dotto.ground import floor_colours, shows_ground, table_beside, whiteness
from companion.vision.dotto.lattice import Lattice, nodes_of
from companion.vision.dotto.shapes import SLACK, Shapes, cut_cells, edge_map, runs_on, shapes_of
from hardware.camera import Image

_SHADE = -1.1 * np.log(DEEPEST_SHADE)


@dataclass(frozen=True, eq=False)
class Reading:
    """Cell by cell, row by row. A cell that is none of coloured, blank and empty is hidden."""

    lattice: Lattice
    coloured: Flags
    blank: Flags
    empty: Flags
    tints: Array
    match: Array
    """How well each cell's edges fit what it was read as."""
    offsets: ComplexPoints
    """Of each face from its node, in cells."""
    white: Array | None

    @property
    def faces(self) -> Flags:
        return np.asarray(self.coloured | self.blank)

    @property
    def seen(self) -> Flags:
        return np.asarray(self.faces | self.empty)

    def carried(self, motion: Matrix) -> "Reading":
        return replace(self, lattice=self.lattice.carried(motion))

    def hiding(self, cells: Flags) -> "Reading":
        return replace(self, coloured=self.coloured & ~cells, blank=self.blank & ~cells, empty=self.empty & ~cells)

    @property
    def spans(self) -> bool:
        """Whether faces lie in the first and last row and column, which proves where the cells end."""
        faces = self.faces.reshape(isqrt(len(self.match)), -1)
        return all(edge.any() for edge in (faces[0], faces[-1], faces[:, 0], faces[:, -1]))


def read_cells(image: Image, lattice: Lattice, size: int, style: CellStyle, white: Array | None = None) -> Reading:
    """`white` is a guess from elsewhere on the table, for when these cells show none."""
    patch = lattice.rectify(image, size, size, SLACK)
    shapes = shapes_of(edge_map(patch), size, style)
    tiles = cut_cells(patch, size, shapes.offsets)
    evened = without_shadow_edges(tiles, (style.ring if style.white_ring else style.core) > 0)
    core, ring, even, ringed = _colours(evened.reshape(size * size, -1, 3), style, white)
    coloured = even & shapes.coloured & (ringed | (not style.ring.any()))
    blank = even & shapes.blank & ~ringed
    empty, match, offsets = np.zeros(size * size, bool), shapes.match, np.asarray(shapes.offsets / CELL, complex)

    white = _white(ring[coloured] if style.white_ring else ring[:0], core[blank], white)
    if white is None:
        return Reading(lattice, empty, empty, empty, core * 0, match, offsets, None)
    # A dark dot must not pass for a dark floor, though a checked cloth may pass for a dot.
    dotted = coloured & ringed & (not style.see_through)
    blank &= _is_white(core, white, thresholds.WHITE_CAST)
    coloured &= _is_white(ring, white, thresholds.RING_CAST) if style.white_ring else ~blank
    if len(style.grounds):
        floors = floor_colours(image, lattice, size, style, white)
        coloured &= ringed | (_apart(core, floors, white) > thresholds.LIKE_FLOOR)
        if (
            style.printed
            and thresholds.PALE_CARD[0] < _apart(white[None], floors, white)[0] < thresholds.PALE_CARD[1]
        ):
            pale = whiteness(image, lattice, size, core, white / floors[0])
            sure, possible = pale > 0.5 + thresholds.IN_DOUBT, pale > 0.5 - thresholds.IN_DOUBT
        else:
            sure, possible = _stands_out(core, ring, floors, white, shapes, coloured, style)
            if style.see_through and (doubted := blank & ~sure).any():
                sure = sure | (
                    doubted & _outshines(core, ring, shapes, coloured, table_beside(image, lattice, size))
                )
                possible = possible | sure
        blank, may_be_blank = blank & sure, blank & possible
        if (rest := ~(coloured | may_be_blank | dotted)).any():
            fenced = shapes.blank & (shapes.match > thresholds.CLEAR_MATCH)
            empty[rest] = shows_ground(tiles[rest], fenced[rest], floors, style, white)
            empty &= _could_be_empty(shapes, rest, floors, white)
        match = np.where(empty, thresholds.FAINT_MATCH if shapes.outlined is None else shapes.outlined, match)
    if not style.printed and coloured.any():
        blank &= shapes.match > thresholds.LEAST_FIT * shapes.match[coloured].mean()
    if not style.printed and (doubted := blank & (shapes.match < thresholds.CLEAR_MATCH)).any():
        blank[doubted] = ~runs_on(image, lattice, size, doubted)
    whites = white * (ring.sum(axis=1, keepdims=True) / white.sum() if style.white_ring else 1)
    return Reading(lattice, coloured, blank, empty, tint(core, whites), match, offsets, white)


def read_around(
    image: Image, lattice: Lattice, size: int, style: CellStyle, white: Array | None = None
) -> Reading:
    """The cells, with one more on every side."""
    return read_cells(image, lattice.moved(-1 - 1j), size + 2, style, white)


def _colours(tiles: Array, style: CellStyle, white: Array | None) -> tuple[Array, Array, Flags, Flags]:
    """Each cell's colour and its ring's, whether the first is even, and whether the two differ."""
    inside = tiles[:, style.core.ravel() > 0]
    around = tiles[:, style.ring.ravel() > 0] if style.ring.any() else inside
    core, ring = inside.mean(axis=1), np.sort(around, axis=1)[:, round(thresholds.RING_RANK * around.shape[1])]
    level = np.maximum(core, ring).max(axis=1) if white is None or style.white_ring else white.max()
    even = np.sqrt(np.square(inside - core[:, None]).mean(axis=1).max(axis=1)) < thresholds.CORE_SPREAD * level + 2
    return core, ring, even, abs(core - ring).max(axis=1) > thresholds.COLOURED * level


def _white(rings: Array, blanks: Array, guess: Array | None) -> Array | None:
    if len(rings):
        return np.asarray(np.median(rings, axis=0))
    if not len(blanks):
        return guess
    palest: Array = blanks[blanks.min(axis=1).argmax()]
    return palest if guess is None or _is_white(palest[None], guess, thresholds.CAST_ELSEWHERE)[0] else guess


def _is_white(colours: Array, white: Array, cast: float) -> Flags:
    """Whether each colour could be this one in more or less light."""
    shares = colours / np.maximum(white, 1)
    shade = shares.mean(axis=-1)
    return np.asarray((np.ptp(shares, axis=-1) < cast * shade) & (abs(np.log(shade + 1e-3)) < _SHADE))


def _apart(colours: Array, others: Array, white: Array) -> Array:
    """From each colour to the nearest of the others, as a share of white."""
    return np.asarray(np.linalg.norm(colours[:, None] - others, axis=2).min(axis=1) / np.linalg.norm(white))


def _stands_out(
    core: Array, ring: Array, floors: Array, white: Array, shapes: Shapes, coloured: Flags, style: CellStyle
) -> tuple[Flags, Flags]:
    """Whether a pale cell is surely a face and not the floor, and whether it may be one."""
    contrast = _apart(white[None], floors, white)[0]
    whiter = _apart(core, white[None], white) < _apart(core, floors, white)
    if contrast > (thresholds.AS_WHITE if style.printed else thresholds.PALE_FLOOR):
        whiter |= ~_is_white(core[:, None], floors, thresholds.RING_CAST).any(axis=1)
        return whiter, whiter
    if shapes.outlined is not None:
        sure = shapes.match > shapes.outlined
        return sure, sure
    # A pale floor can be as bright and as square as a die, but its walls shade it unevenly.
    square = shapes.match > thresholds.AS_GOOD * (np.median(shapes.match[coloured]) if coloured.any() else 1)
    likely = whiter if contrast > thresholds.AS_WHITE else square
    middle, rim = core.sum(axis=1) / white.sum(), ring.sum(axis=1) / white.sum()
    flat = abs(rim - middle) < thresholds.FLAT
    level = np.minimum(middle, rim)
    sure = likely & (
        level > np.where(flat | (shapes.match > thresholds.AS_GOOD), thresholds.LIT, thresholds.FULLY_LIT)
    )
    return sure, likely & ((level > thresholds.LIT) | (flat & (rim > middle - thresholds.FLAT / 3)))


def _outshines(core: Array, ring: Array, shapes: Shapes, coloured: Flags, table: Array) -> Flags:
    """For a hole over a pale table in uneven light: whether it is shaped and lit as only a die is.

    A hole lies off the lattice of the tops or is shaded by its neighbours, and is no lighter than the table by it.
    """
    level, rim = core.sum(axis=1), ring.sum(axis=1)
    usual = np.median(shapes.match[coloured]) if coloured.any() else 1
    shaped = (
        (shapes.match > thresholds.FULLY_LIT * usual)
        & (abs(shapes.offsets) < SLACK)
        & (abs(rim / level - 1) < 2 * thresholds.FLAT)
    )
    nodes = nodes_of(isqrt(len(core)), isqrt(len(core)))
    neighbours = np.where(coloured & (abs(nodes[:, None] - nodes) < 1.5), rim, np.inf).min(axis=1)
    lighter = _is_white(core, table, thresholds.WHITE_CAST) & (level * thresholds.FULLY_LIT**2 > table.sum(axis=1))
    return np.asarray(shaped & (lighter | (level > thresholds.FULLY_LIT * neighbours)))


def _could_be_empty(shapes: Shapes, rest: Flags, floors: Array, white: Array) -> Flags:
    if shapes.outlined is not None:
        # Noise and blur wear all the outlines down together.
        least = np.clip(thresholds.FAINTER * np.median(shapes.outlined[rest]), *thresholds.EMPTY_MATCH)
        return np.asarray(shapes.outlined > least)
    # Skin can be the colour of a pale floor, but has no walls on it.
    return np.asarray((shapes.busy > thresholds.EMPTY_EDGES) | (floors.min() < thresholds.PALE * white.min()))
