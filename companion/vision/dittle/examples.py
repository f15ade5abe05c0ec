"""Knows a die or a bare square again from the picture of it that a lesson kept."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Points
from calibration.dittle import CENTRES, FLOOR_SCALE, SIZE, Example
from companion.vision.dittle import thresholds
from companion.vision.dittle.cover import Floor, beside, enlarged
from companion.vision.dittle.likeness import SIDE, FaceBank, grey, plain_faces, smoothed
from companion.vision.dittle.picture import logarithm
from companion.vision.dittle.sighting import EMPTY, SIDES, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.silhouettes import sample, silhouettes
from companion.vision.dittle.tops import Top, TopsView, shade_distances
from hardware.camera import Image

_CENTRE_DOUBT = 2  # pixels by which the pip reader may misplace a top
_RIM = FLOOR_SCALE // 6  # pixels of a square that may be its lines


class Examples:
    def __init__(self, examples: Sequence[Example], shades: Array) -> None:
        self._dice = [example for example in examples if example.cell != EMPTY]
        self._bare = [example for example in examples if example.cell == EMPTY]
        self._faces = FaceBank([grey(die.crop) for die in self._dice], signed=True) if self._dice else None
        self._shades = shades

    def recognise(
        self, view: TopsView, floor: Floor, light: Array, tops: Sequence[Top], seen: BoardSighting
    ) -> dict[int, Top]:
        """By square, the tops that an example explains better than the reader did."""
        found, hidden = {}, under_an_arm(seen, tops)
        for index, (top, cell) in enumerate(zip(tops, seen.cells, strict=True)):
            if hidden[index] or top.taught:
                continue
            if die := self._die(view, light, index, top, cell):
                found[index] = die
            elif cell != EMPTY and self._is_bare(floor, light, index, tops):
                found[index] = Top(CENTRES[index], 0.0, taught=EMPTY)
        return found

    def _die(self, view: TopsView, light: Array, index: int, top: Top, cell: str) -> Top | None:
        # An empty square is searched only for a die that has passed for one before.
        among = np.array([cell != EMPTY or die.read_as == EMPTY for die in self._dice], bool)
        if not (self._faces and among.any()):
            return None
        located = top.is_clear and cell != UNKNOWN
        start = top.centre if located else CENTRES[index]
        reach = _CENTRE_DOUBT if located else round(thresholds.OFF_CENTRE * view.scale)
        match = self._faces.best(smoothed(grey(view.crop(start, SIDE + 2 * reach))), among)
        if match.misfit > thresholds.SAME_FACE:
            return None
        die, centre = self._dice[match.face], start + match.offset / view.scale
        value = int(die.cell[1])
        if die.cell == cell or plain_misfit(view, centre, other_than=value) < thresholds.PLAIN_FACE:
            return None
        top = view.describe(centre, np.eye(7)[value], 1.0)
        # The contrast of a mark that is no pip is measured unsteadily, and the match has shown its sign.
        shade = np.append(die.shade[0], top.shade[1:] - sample(light, centre))
        own, other = shade_distances(np.array([die.shade, self._shades[1 - SIDES.index(die.cell[0])]]), shade)
        if max(own, thresholds.SAME_SHADE / 2) > thresholds.CLEARLY_ONE_SIDE * other:
            return None
        return replace(top, symmetry=1.0, taught=die.cell)

    def _is_bare(self, floor: Floor, light: Array, index: int, tops: Sequence[Top]) -> bool:
        if not (known := [bare for bare in self._bare if bare.square == index]):
            return False
        others = np.array([top.centre for at, top in enumerate(tops) if top.is_clear and at != index])
        in_view = ~square_of(enlarged(silhouettes(floor.placement, others.reshape(-1, 2))), index)
        now = _smooth_logs(square_of(floor.view, index))
        for bare in known if in_view.mean() > thresholds.IN_VIEW else ():
            change = (now - _smooth_logs(bare.crop) - sample(light, CENTRES[index]) + bare.shade[1:])[in_view]
            shadow = np.median(change)
            if abs(shadow) < thresholds.LIGHT_TOLERANCE and np.abs(change - shadow).max() < thresholds.SAME_SQUARE:
                return True
        return False


def plain_misfit(view: TopsView, centre: Points, other_than: int) -> float:
    """How far a top is from being an ordinary face, of any value but one."""
    faces, values = plain_faces()
    return faces.best(smoothed(grey(view.crop(centre, SIDE + 2 * _CENTRE_DOUBT))), values != other_than).misfit


def under_an_arm(seen: BoardSighting, tops: Sequence[Top]) -> Flags:
    """The covered squares that reach in from the board's edge, and are too many for an odd die to explain."""
    covered = np.array([square in seen.covered for square in SQUARES])
    no_die = (covered & [top.presence < thresholds.PRESENT for top in tops]).reshape(SIZE, SIZE)
    groups = cv2.connectedComponents(no_die.astype(np.uint8), connectivity=4)[1]
    at_edge = np.isin(groups, np.r_[groups[[0, -1]].ravel(), groups[:, [0, -1]].ravel()])
    large = np.bincount(groups.ravel())[groups] > thresholds.ODD_SQUARES
    return np.asarray(covered & beside(no_die & at_edge & large))


def square_of(view: Array, index: int) -> Array:
    """From a straightened view of the board, without its lines."""
    top, left = (np.array(divmod(index, SIZE)) + 1) * FLOOR_SCALE
    return view[top + _RIM : top + FLOOR_SCALE - _RIM, left + _RIM : left + FLOOR_SCALE - _RIM]


def _smooth_logs(crop: Image) -> Array:
    return logarithm(cv2.GaussianBlur(crop, (0, 0), 1.2))
