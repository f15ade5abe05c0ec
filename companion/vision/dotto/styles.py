"""Learning how cells look from practice pictures whose cells are known."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot

import cv2
import numpy as np

from calibration.arrays import Array, Flags
from calibration.colour import tint
from calibration.dotto import CARD_MARGIN, CELL, GRID_MARGIN, CellStyle
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Lattice, middle_of
from companion.vision.dotto.placing import covered_by, straight_edges
from companion.vision.dotto.practice import Practice, grid_middle
from companion.vision.dotto.shapes import RADIUS, SLACK, best_fits, cut_cells, edge_map
from hardware.camera import Image

_OFF_CENTRE = np.maximum(*abs(np.indices((CELL, CELL)) - (CELL - 1) / 2)) / CELL


def learn_styles(practices: Sequence[Practice], size: int) -> tuple[CellStyle, CellStyle]:
    """Of the dice and of the cards, still without their colours. Some practice must show a white face."""
    dice, dice_white = _learn_faces(practices, [practice.grid for practice in practices], size, printed=False)
    cards, _ = _learn_faces(practices, [practice.card for practice in practices], size, printed=True)
    dice = replace(dice, empty=np.zeros_like(dice.empty))
    if unmoved := [practice for practice in practices if practice.unmoved]:
        dice = _with_empty_grid(dice, unmoved[0], size, dice_white)
    return dice, cards


def _learn_faces(
    practices: Sequence[Practice], lattices: Sequence[Lattice], size: int, *, printed: bool
) -> tuple[CellStyle, Array]:
    coloured = np.concatenate([practice.coloured for practice in practices])
    blank = np.concatenate([practice.blank for practice in practices])
    empty = ~(coloured | blank)
    patches = [lattice.rectify(p.image, size, size, SLACK) for p, lattice in zip(practices, lattices, strict=True)]
    tiles, edges = _aligned(patches, size, coloured, blank)
    white = np.median(tiles[blank][:, RADIUS < 0.2], axis=(0, 1))

    cores = tiles[coloured][:, RADIUS < 0.1].mean(axis=1)
    # How much of each pixel is the cell's own colour: 1 inside the dot, 0 on the print round it.
    variety = cores - cores.mean(axis=0)
    painted = _symmetric(np.einsum("nyxc,nc->yx", tiles[coloured], variety) / np.square(variety).sum())
    whiteness = _symmetric(abs(tiles[blank].mean(axis=0) - white).max(axis=2) / white.max())
    face_width = _face_width(_symmetric(edges[blank].mean(axis=0)))
    dot_width = 2 * np.sqrt((painted > 0.5).sum() / np.pi) / CELL
    is_round = ((painted > 0.5) != (dot_width / 2 > RADIUS)).sum() < 0.1 * (painted > 0.5).sum()
    # Never less than the middle four pixels, however little a dark picture shows of its dots.
    core = max(0.34 * min(dot_width, face_width), 1 / CELL) > RADIUS
    ring = (painted < 0.08) & (whiteness < 0.07) & (face_width / 2 - 0.04 > _OFF_CENTRE)
    ring &= ring.sum() >= 8
    white_ring = bool(ring.any() and abs(tiles[coloured][:, ring].mean(axis=(0, 1)) / white - 1).max() < 0.15)

    diagonals = [hypot(*practice.image.shape[:2]) for practice in practices]
    style = CellStyle(
        span=float(np.mean([lattice.pitch for lattice in lattices] / np.array(diagonals))),
        dot_width=float(dot_width) if is_round else 0.0,
        face_width=face_width,
        printed=printed,
        white_ring=white_ring,
        see_through=False,
        coloured=_symmetric(edges[coloured].mean(axis=0)),
        blank=_symmetric(edges[blank].mean(axis=0)),
        empty=_printed_outline(edges[empty], face_width),
        frame=_frame(practices, lattices, size, CARD_MARGIN if printed else GRID_MARGIN),
        core=core.astype(np.float32),
        ring=ring.astype(np.float32),
        grounds=tint(_floor_and_wall(tiles[empty]), white) if empty.any() else np.zeros((0, 3)),
        tints=np.zeros((0, 3)),
    )
    return style, white


def _aligned(patches: Sequence[Image], size: int, coloured: Flags, blank: Flags) -> tuple[Array, Array]:
    """Every cell's pixels and edges, each face moved to the middle of its tile."""
    maps = [edge_map(patch) for patch in patches]
    offsets = np.zeros(len(coloured), complex)

    def cut(pictures: Sequence[Image]) -> Array:
        moves = offsets.reshape(len(pictures), -1)
        return np.concatenate(
            [cut_cells(picture, size, move) for picture, move in zip(pictures, moves, strict=True)]
        )

    for kind in (coloured, blank):
        template = _symmetric(cut(maps)[kind].mean(axis=0))
        offsets[kind] = np.concatenate([best_fits(edges, template, SLACK)[1] for edges in maps])[kind]
    return cut(patches), cut(maps)


def _symmetric(square: Array) -> Array:
    """Averaged over quarter turns, which keeps the artwork and loses this camera's shadows and slant."""
    return np.asarray(np.mean([np.rot90(square, turns) for turns in range(4)], axis=0), np.float32)


def _face_width(edges: Array) -> float:
    """Where the edges of a white cell first come near their strongest, going out from its middle."""
    outward = edges[CELL // 2 - 3 : CELL // 2 + 3, CELL // 2 :].mean(axis=0)
    return float(min(0.95, 2 * (np.argmax(outward > 0.8 * outward.max() + 0.2 * outward.min()) + 1) / CELL))


def _printed_outline(edges: Array, face_width: float) -> Array:
    """Of an empty cell, or zeros. A printed one is on every empty cell, unlike the edge of a face next door."""
    sides = np.concatenate([np.rot90(edges, turns, (1, 2)) for turns in range(4)])
    if (
        len(sides)
        and np.ptp(np.percentile(sides, 15, axis=0)[face_width / 2 > _OFF_CENTRE]) > thresholds.PRINTED_OUTLINE
    ):
        return _symmetric(edges.mean(axis=0))
    return np.zeros((CELL, CELL), np.float32)


def _floor_and_wall(tiles: Array) -> Array:
    return np.array([np.median(tiles[:, part], axis=(0, 1)) for part in (_OFF_CENTRE < 0.25, _OFF_CENTRE > 0.46)])


def _frame(practices: Sequence[Practice], lattices: Sequence[Lattice], size: int, margin: int) -> Array:
    edges = [
        straight_edges(lattice.rectify(p.image, size, size, margin))
        for p, lattice in zip(practices, lattices, strict=True)
    ]
    free = [~covered_by((p.coloured | p.blank).reshape(size, size), margin) for p in practices]
    total, count = _symmetric((np.array(edges) * free).sum(axis=0)), _symmetric(np.sum(free, axis=0))
    return np.where(count > 0, total / np.maximum(count, 0.1), total.sum() / count.sum()).astype(np.float32)


def _with_empty_grid(dice: CellStyle, practice: Practice, size: int, white: Array) -> CellStyle:
    empty = practice.photo.empty()
    middle = grid_middle(empty, practice.grid, np.ones((size, size), bool), size)
    lattice = practice.grid.moved(middle - middle_of(size))
    patch = lattice.rectify(empty, size, size, CELL)
    tiles = cut_cells(patch[CELL - SLACK :, CELL - SLACK :], size, np.zeros(size * size, complex))
    floor = _floor_and_wall(tiles)[0]
    off_centre = np.maximum(*abs(np.indices(patch.shape[:2]) - (len(patch) - 1) / 2)) / CELL - size / 2
    wall, table = (
        np.median(patch[(off_centre > low) & (off_centre < high)], axis=0) for low, high in ((0, 0.15), (0.7, 1))
    )
    unlike_table, unlike_wall = (float(abs(floor - other).max() / white.max()) for other in (table, wall))
    return replace(
        dice,
        frame=cv2.GaussianBlur(_symmetric(straight_edges(patch)), (0, 0), 1.0),
        grounds=tint([floor, wall], white),
        see_through=unlike_table < min(2 * thresholds.LIKE_FLOOR, unlike_wall)
        and unlike_wall > thresholds.LIKE_FLOOR / 2,
    )
