"""Judges whether each square is bare board, with no idea of what skin or sleeves look like.

A shadow dims the board but leaves its lines, adds no thin marks and hardly changes its hue. A hand, even one of
the wood's own colour, does at least one of these, and so does a die that is half hidden.
"""

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Points, project
from calibration.dittle import CENTRES, FLOOR_PIXELS, FLOOR_SCALE, SIZE, DittleSet, Placement
from companion.vision.dittle import thresholds
from companion.vision.dittle.bare_board import BareBoard, surface
from companion.vision.dittle.lines import PIECES, PIECES_A_SQUARE, Lines
from companion.vision.dittle.picture import BoardPicture, log_grey
from companion.vision.dittle.silhouettes import sample, starting_silhouettes

_SIDES_OF_SQUARES = np.isclose(np.abs(PIECES.reshape(-1, 2) - CENTRES[:, None]).max(axis=-1), 0.5).astype(float)
"""For each square, which pieces of line bound it."""
_PIP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (FLOOR_SCALE // 4,) * 2)
_OUTER_PIPS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 3


class Floor:
    """One picture's view of the board's surface."""

    def __init__(self, picture: BoardPicture, placement: Placement) -> None:
        self.placement = placement
        self.view = picture.board(placement.floor)
        self.lines = Lines(self.view)
        self.colours = surface(self.view)
        self.marks = _middles(_thin_marks(self.view))


class Cover:
    def __init__(self, learned: DittleSet) -> None:
        behind_dice = starting_silhouettes(learned.placement)
        self.bare_board = BareBoard(learned.board, behind_dice)
        lines, in_view = Lines(learned.board), ~sample(behind_dice, PIECES)
        self.lined = lines.share_in_place(in_view) >= thresholds.LINED
        self.learned_an_arm = self.lined and _crossed_from_the_side(lines, in_view)
        self._dependable = _dependable(lines, in_view) & self.lined
        self._marks = _middles(cv2.dilate(_thin_marks(learned.board), np.ones((3, 3))) * ~enlarged(behind_dice))

    def doubts(self, floor: Floor, light: Array, behind_dice: Flags) -> Array:
        """For each square, the sum of the signs that something is on it. Bare board stays under 1."""
        marks = floor.marks
        grain = np.median(marks[:, :: len(marks[0]) // 19].max(axis=1))  # what a twentieth of a usual square has
        new = np.clip((marks - np.maximum(self._marks, grain)) / thresholds.PLAIN_MARK, 0, 1)
        doubts: Array = (new * ~_middles(enlarged(behind_dice))).mean(axis=1) / thresholds.MARKED
        doubts += _middles(self.bare_board.strangeness(floor.colours - light) * ~behind_dice).mean(axis=1)
        if self.lined:
            in_view = ~sample(behind_dice, PIECES) & self._dependable
            lacking = floor.lines.lacking(in_view) * in_view
            # Two pieces more, so that one or two between dice cannot decide alone.
            doubts += _SIDES_OF_SQUARES @ lacking.ravel() / (_SIDES_OF_SQUARES @ in_view.ravel() + 2)
        return doubts


def beside(squares: Flags) -> Flags:
    """These squares, and those that share a side with one."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    return cv2.dilate(squares.reshape(SIZE, SIZE).astype(np.uint8), cross).ravel() > 0


def out_of_picture(placement: Placement, centres: Points) -> Flags:
    """Whether a die at each centre would have a pip outside the picture."""
    pips = project(placement.tops, centres[:, None] + _OUTER_PIPS * placement.die)
    return np.asarray(placement.lens.misses(pips).any(axis=1))


def _thin_marks(view: Array) -> Array:
    """The log contrast of pips, creases and gaps between fingers. A shadow's edge is a step, not a mark."""
    grey = cv2.GaussianBlur(log_grey(view), (3, 3), 0)
    marks: Array = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _PIP) - cv2.morphologyEx(grey, cv2.MORPH_OPEN, _PIP)
    return marks


def enlarged(mask: Flags) -> Flags:
    return cv2.resize(mask.astype(np.uint8), (FLOOR_PIXELS,) * 2, interpolation=cv2.INTER_NEAREST) > 0


def _middles(view: Array) -> Array:
    """A row for each square, of the pixels that are clear of its lines."""
    scale = len(view) // (SIZE + 2)
    rim = scale // 6
    squares = view[scale:-scale, scale:-scale].reshape(SIZE, scale, SIZE, scale).swapaxes(1, 2)
    return squares[..., rim:-rim, rim:-rim].reshape(SIZE * SIZE, -1)


def _dependable(lines: Lines, in_view: Flags) -> Flags:
    """Leaves out worn pieces, and the outer lines of a board that has none."""
    strong = lines.relative_strength(in_view) >= thresholds.FAINT_LINE
    outer = np.zeros_like(in_view)
    outer[..., [0, -1]] = True
    edged = (strong & outer & in_view).sum() > thresholds.EDGED * (outer & in_view).sum()
    dependable: Array = (~in_view | strong) & (~outer | edged)
    return dependable


def _crossed_from_the_side(lines: Lines, in_view: Flags) -> bool:
    """Artwork may hide lines too, but only an arm hides a square's length of the first two at one side."""
    missing = in_view & (lines.relative_strength(in_view) < thresholds.MISSING_LINE)
    lacking = missing[0].sum(axis=0) >= PIECES_A_SQUARE
    return bool(lacking[:2].all() or lacking[-2:].all())
