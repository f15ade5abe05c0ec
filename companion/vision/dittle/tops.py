"""Looks for a die's top over each square, with the pip reader."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.arrays import Array, Point, Points, project
from calibration.dittle import CENTRES, SHADE_FEATURES, SIZE, Placement
from companion.vision.dittle import thresholds
from companion.vision.dittle.picture import BoardPicture, from_view, log_grey, logarithm
from companion.vision.pips.faces import FACE_SHARE, FACE_SIZE, Examination, cut_face, examine
from hardware.camera import Image

_DIE_PIXELS = FACE_SIZE * FACE_SHARE
_MARGIN = 1.0  # squares
_ASIDE = thresholds.OFF_CENTRE / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_FACE_PIXELS = 20  # the flat of a face, without its rounded edges
_PIXELS_A_PIP = 7


@dataclass(frozen=True, eq=False)
class Top:
    """What may be a die's top. Its centre is in board coordinates."""

    centre: Points
    presence: float
    """The chance that there is a top here at all."""
    value: int = 0
    sureness: float = 0.0
    symmetry: float = 0.0
    """Every face looks the same upside down, unless a finger or another die is over part of it."""
    shade: Array = field(default_factory=lambda: np.zeros(SHADE_FEATURES))
    """Log contrast of the pips to the body, then the body's log BGR."""
    scale: float = 1.0
    taught: str = ""
    """The cell that a lesson says this is."""

    @property
    def is_clear(self) -> bool:
        return self.sureness >= thresholds.SURE and (
            self.symmetry >= thresholds.SYMMETRIC or not self.may_lack_pips
        )

    @property
    def is_clear_if_a_die(self) -> bool:
        one_value = self.sureness >= thresholds.BEYOND_DOUBT * self.presence
        # Glare on one pip spoils the symmetry, and neither glare nor a finger can make a six of another face.
        least_symmetry = thresholds.SYMMETRIC if self.value == 6 else thresholds.FLAWLESS
        return one_value and self.presence >= thresholds.PRESENT and self.symmetry >= least_symmetry

    @property
    def may_lack_pips(self) -> bool:
        """Hiding pips can make any face but a five or a six."""
        return self.value < 5


class TopsView:
    """The board straightened at the height of the tops, where every die has the size that the reader likes."""

    def __init__(self, picture: BoardPicture, placement: Placement) -> None:
        self._die = placement.die
        self.scale = _DIE_PIXELS / placement.die
        """Pixels to a square."""
        side = round((SIZE + 2 * _MARGIN) * self.scale)
        self._below_camera = project(np.linalg.inv(placement.floor), placement.nadir)
        self._view = picture.cut(placement.tops @ from_view(self.scale, _MARGIN), side)

    def crop(self, centre: Points, side: int = FACE_SIZE) -> Image:
        x, y = (centre + _MARGIN) * self.scale - 0.5
        return cv2.getRectSubPix(self._view, (side, side), (float(x), float(y)))

    def thumbnails(self) -> Image:
        """Each square's crop, at a quarter of its width."""
        whole = len(self._view) // 4 * 4
        small = cv2.resize(self._view[:whole, :whole], None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        places = (CENTRES + _MARGIN) * self.scale / 4 - 0.5
        return np.array([cv2.getRectSubPix(small, (FACE_SIZE // 4,) * 2, at) for at in places.tolist()])

    def read(self, squares: Sequence[int]) -> list[Top]:
        return self._read_at(CENTRES[list(squares)], squares)

    def read_again(self, square: int, others: Sequence[Top]) -> Top:
        """Try harder: the die may stand well off the middle of its square, or look like a six that was read."""
        tries = self._read_at(CENTRES[square] + _ASIDE, [square] * len(_ASIDE))
        best = max(tries, key=lambda top: top.sureness)
        sixes = [top for top in others if top.value == 6 and top.is_clear]
        return best if best.is_clear or not sixes else self._most_like(square, sixes)

    def _most_like(self, square: int, sixes: Sequence[Top]) -> Top:
        """Only sixes are matched, since any other face might be one with some pips hidden."""
        reach = round(thresholds.OFF_CENTRE * self.scale)
        around = log_grey(self.crop(CENTRES[square], _FACE_PIXELS + 2 * reach))
        faces = [log_grey(self.crop(six.centre, _FACE_PIXELS)) for six in sixes]
        turned = faces + [cv2.rotate(face, cv2.ROTATE_90_CLOCKWISE) for face in faces]
        fits = np.max([cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED) for face in turned], axis=0)
        _, fit, _, at = cv2.minMaxLoc(fits)
        explained = max(0.0, fit) ** 2
        centre = CENTRES[square] + np.subtract(at, reach) / self.scale
        return self.describe(centre, np.array([1 - explained, 0, 0, 0, 0, 0, explained]), 1.0)

    def _read_at(self, starts: Points, squares: Sequence[int]) -> list[Top]:
        glance = self._examine(starts)
        tops = [Top(CENTRES[square], 0.0) for square in squares]
        likely = np.flatnonzero(1 - glance.chances[:, 0] > thresholds.WORTH_A_LOOK).tolist()
        centres = starts[likely] + glance.shifts[likely] * self._die
        closer = self._examine(centres)
        centres += closer.shifts * self._die
        for index, centre, chances, scale in zip(likely, centres, closer.chances, closer.scales, strict=True):
            if np.abs(centre - CENTRES[squares[index]]).max() <= thresholds.OFF_CENTRE:
                tops[index] = self.describe(centre, chances, float(scale))
        return tops

    def _examine(self, centres: Points) -> Examination:
        """The pip reader takes a face with another above it for a side, so a die's side must not show above."""
        upended = centres[:, 1] > self._below_camera[1]
        seen = examine(
            [self.crop(centre)[:: -1 if flip else 1] for centre, flip in zip(centres, upended, strict=True)]
        )
        return replace(seen, shifts=seen.shifts * np.where(upended[:, None], (1, -1), 1).astype(np.float32))

    def describe(self, centre: Points, chances: Array, scale: float) -> Top:
        value = 1 + int(chances[1:].argmax())
        face = self.crop(centre, _FACE_PIXELS)
        marks = _marks(face)
        around = _padded(marks, 2, cv2.BORDER_CONSTANT)  # pixels by which the centre may be out
        symmetry = float(cv2.matchTemplate(around, cv2.flip(marks, -1), cv2.TM_CCORR_NORMED).max())
        if value in (2, 3) and not _runs_diagonally(marks):
            symmetry = 0.0
        shade = _shade(face, marks, value)
        return Top(centre, 1 - float(chances[0]), value, float(chances[value]), symmetry, shade, scale)


def shade_distances(known: Array, shade: Array) -> Array:
    """From each of the known shades. The body counts for less than the pips' contrast, since light changes it."""
    return np.asarray(np.linalg.norm((known - shade) * (1, *[thresholds.BODY_WEIGHT] * 3), axis=-1))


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
    reach = _FACE_PIXELS // 3
    padded = _padded(grey[1:-1, 1:-1], reach, cv2.BORDER_REFLECT)
    body = cv2.medianBlur(padded, 2 * reach + 1)[reach:-reach, reach:-reach]
    marks: Array = logarithm(grey[1:-1, 1:-1]) - logarithm(body)
    return marks


def _runs_diagonally(marks: Array) -> bool:
    """A true two or three does. Half of a four or a six runs along the grid."""
    spread = cv2.moments(np.square(np.square(marks)))
    slant, along = 2 * abs(spread["mu11"]), abs(spread["mu20"] - spread["mu02"])
    return slant > thresholds.DIAGONAL * along


def _has_light_pips(face: Image) -> bool:
    """Pips are the round marks. Their area cannot tell, since six fat ones cover as much as the body does."""
    grey = cv2.GaussianBlur(cv2.cvtColor(face, cv2.COLOR_BGR2GRAY).astype(np.float32), (5, 5), 0)
    xx, yy, xy = (cv2.Sobel(grey, cv2.CV_32F, *order)[2:-2, 2:-2] for order in ((2, 0), (0, 2), (1, 1)))
    return bool(np.vdot(np.maximum(0, xx * yy - xy * xy), xx + yy) < 0)


def _shade(face: Image, marks: Array, value: int) -> Array:
    ranked, count = np.sort(marks[1:-1, 1:-1], axis=None), _PIXELS_A_PIP * value
    contrast = (ranked[-count:] if _has_light_pips(face) else ranked[:count]).mean()
    body = np.sort(face.reshape(-1, 3), axis=0)[_FACE_PIXELS**2 // 2]
    return np.append(contrast, logarithm(body))
