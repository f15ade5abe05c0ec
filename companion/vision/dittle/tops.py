"""Looks for a die's top over each square, with the pip reader."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.dittle import CENTRES, SHADE_FEATURES, SIZE, Array, Placement
from companion.vision.base import Point
from companion.vision.dittle.picture import Picture, from_view, logarithm
from companion.vision.pips.faces import FACE_SHARE, FACE_SIZE, cut_face, examine
from hardware.camera import Image

_DIE_PIXELS = FACE_SIZE * FACE_SHARE
_MARGIN = 1.0  # squares
_WORTH_A_CLOSER_LOOK = 0.03
_FURTHEST_OFF_CENTRE = 0.36  # squares
_ASIDE = 0.2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_FACE_PIXELS = 20  # the flat of a face, without its rounded edges
_PIXELS_A_PIP = 7
_LEAST_SLANT = 0.3  # the tangent of twice the angle to the grid: about 8 degrees
_BODY_REACH = 6
_SYMMETRY_SLACK = 2


@dataclass(frozen=True, eq=False)
class Top:
    """What may be a die's top. Its centre is in board coordinates."""

    centre: Array
    presence: float
    """The chance that there is a top here at all."""
    value: int = 0
    sureness: float = 0.0
    symmetry: float = 0.0
    """Every face looks the same upside down, unless a finger or another die is over part of it."""
    shade: Array = field(default_factory=lambda: np.zeros(SHADE_FEATURES))
    """Log contrast of the pips to the body, then the body's log BGR."""
    scale: float = 1.0


class TopsView:
    """The board straightened at the height of the tops, where every die has the size that the reader likes."""

    def __init__(self, picture: Picture, placement: Placement) -> None:
        self._die = placement.die
        self._scale = _DIE_PIXELS / placement.die
        side = round((SIZE + 2 * _MARGIN) * self._scale)
        self._view = picture.cut(placement.tops @ from_view(self._scale, _MARGIN), side)

    def crop(self, centre: Array, side: int = FACE_SIZE) -> Image:
        x, y = (centre + _MARGIN) * self._scale - 0.5
        return cv2.getRectSubPix(self._view, (side, side), (float(x), float(y)))

    def read(self, squares: Sequence[int]) -> list[Top]:
        return self._read_at(CENTRES[list(squares)], squares)

    def read_aside(self, square: int) -> Top:
        """Try harder, for a die that stands well off the middle of its square."""
        tries = self._read_at(CENTRES[square] + _ASIDE, [square] * len(_ASIDE))
        return max(tries, key=lambda top: top.sureness)

    def _read_at(self, starts: Array, squares: Sequence[int]) -> list[Top]:
        glance = examine([self.crop(start) for start in starts])
        tops = [Top(CENTRES[square], 0.0) for square in squares]
        likely = np.flatnonzero(1 - glance.chances[:, 0] > _WORTH_A_CLOSER_LOOK).tolist()
        centres = starts[likely] + glance.shifts[likely] * self._die
        closer = examine([self.crop(centre) for centre in centres])
        centres += closer.shifts * self._die
        for index, centre, chances, scale in zip(likely, centres, closer.chances, closer.scales, strict=True):
            if np.abs(centre - CENTRES[squares[index]]).max() <= _FURTHEST_OFF_CENTRE:
                tops[index] = self._describe(centre, chances, float(scale))
        return tops

    def _describe(self, centre: Array, chances: Array, scale: float) -> Top:
        value = 1 + int(chances[1:].argmax())
        face = self.crop(centre, _FACE_PIXELS)
        marks = _marks(face)
        around = _padded(marks, _SYMMETRY_SLACK, cv2.BORDER_CONSTANT)
        symmetry = float(cv2.matchTemplate(around, cv2.flip(marks, -1), cv2.TM_CCORR_NORMED).max())
        if value in (2, 3) and not _runs_diagonally(marks):
            symmetry = 0.0
        shade = _shade(face, marks, value)
        return Top(centre, 1 - float(chances[0]), value, float(chances[value]), symmetry, shade, scale)


def loose_shade(image: Image, at: Point, size: float, value: int) -> Array:
    """As `Top.shade`, for a die that is not on the grid."""
    rim = (FACE_SIZE - _FACE_PIXELS) // 2
    face = cut_face(image, at, size)[rim:-rim, rim:-rim]
    return _shade(face, _marks(face), value)


def _padded(image: Array, margin: int, border: int) -> Array:
    return cv2.copyMakeBorder(image, margin, margin, margin, margin, border)


def _marks(face: Image) -> Array:
    """Log contrast against the body nearby, so that the edge of a shadow is no mark."""
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    padded = _padded(grey[1:-1, 1:-1], _BODY_REACH, cv2.BORDER_REFLECT)
    body = cv2.medianBlur(padded, 2 * _BODY_REACH + 1)[_BODY_REACH:-_BODY_REACH, _BODY_REACH:-_BODY_REACH]
    marks: Array = logarithm(grey[1:-1, 1:-1]) - logarithm(body)
    return marks


def _runs_diagonally(marks: Array) -> bool:
    """A true two or three does. Half of a four or a six runs along the grid."""
    spread = cv2.moments(np.square(np.square(marks)))
    slant, along = 2 * abs(spread["mu11"]), abs(spread["mu20"] - spread["mu02"])
    return slant > _LEAST_SLANT * along


def _shade(face: Image, marks: Array, value: int) -> Array:
    ranked, count = np.sort(marks[1:-1, 1:-1], axis=None), _PIXELS_A_PIP * value
    contrast = max(ranked[:count].mean(), ranked[-count:].mean(), key=abs)
    body = np.sort(face.reshape(-1, 3), axis=0)[_FACE_PIXELS**2 // 2]
    return np.append(contrast, logarithm(body))
