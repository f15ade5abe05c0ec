"""What has changed on the table, worked out on thumbnails so that an idle table costs almost nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colour import Floats
from companion.vision.dotto.outlines import LOG, Box
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

_WIDTH = 160
_STEP, _BOLD_STEP, _CROSSED = 11, 36, 0.08
_JOIN = np.ones((5, 5), np.uint8)
_SPECK, _FLICKER = 3, 0.002


def thumbnail(image: Image) -> Image:
    small = cv2.resize(image, _shape(image)[::-1], interpolation=cv2.INTER_LINEAR)
    return cv2.LUT(cv2.blur(small, (2, 2)), LOG)


def differences(one: Image, other: Image) -> Image:
    """Where any channel differs. Through grey, that is several times quicker than `cv2.inRange`."""
    steps = cv2.threshold(cv2.absdiff(one, other), _STEP, 255, cv2.THRESH_BINARY)[1]
    return cv2.threshold(cv2.cvtColor(steps, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY)[1]


def covered_by_hand(small: Image, before: Image, area: Image, points: Floats, image: Image) -> bool:
    """Whether something new lies across the area's rim, and its colour goes on over any of these points."""
    rim = _rim(area)
    crossing = small[rim][cv2.absdiff(small[rim], before[rim]).max(axis=1) > _BOLD_STEP]
    if len(crossing) <= _CROSSED * np.count_nonzero(rim):
        return False
    skin = np.sort(crossing, axis=0)[len(crossing) // 2].astype(int)
    return bool((abs(_at(small, points, image) - skin).max(axis=1) < _STEP).any())


def reached_from_outside(small: Image, barrier: Image, area: Image, points: Floats, image: Image) -> Floats:
    """For each point, whether its colour leads out of the area with no step, and without crossing the barrier.

    It must come out much as it began, since small steps alone also lead from a dark grid to a dark table.
    """
    reached, rim = np.zeros(len(points), bool), _rim(area)
    for index, (row, column) in enumerate(zip(*_places(small, points, image).tolist(), strict=True)):
        if not barrier[row, column]:
            flood = cv2.copyMakeBorder(barrier, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
            cv2.floodFill(small, flood, (column, row), 0, (_STEP,) * 3, (_STEP,) * 3, 4 | cv2.FLOODFILL_MASK_ONLY)
            exits = small[rim & (flood[1:-1, 1:-1] > 0)].astype(int)
            reached[index] = (abs(exits - small[row, column]).max(axis=1) < _STEP).any()
    return reached


def touched(changed: Image, points: Floats, image: Image) -> Floats:
    """For each of the picture's points, whether it is in or next to a change."""
    return np.asarray(_at(cv2.dilate(changed, _JOIN), points, image) > 0)


def _rim(area: Image) -> Floats:
    return np.asarray(cv2.dilate(area, _JOIN[:3, :3]) > area)


def _at(small: Image, points: Floats, image: Image) -> Floats:
    return np.asarray(small[tuple(_places(small, points, image))])


def _places(small: Image, points: Floats, image: Image) -> Floats:
    """The thumbnail's rows and columns for these points of the picture."""
    places = points * _WIDTH / image.shape[1]
    return np.asarray(np.clip([places.imag, places.real], 0, np.array(small.shape[:2])[:, None] - 1), int)


def any_in(mask: Image) -> bool:
    return cv2.countNonZero(mask) >= _SPECK


def zone(corners: Corners, image: Image) -> Image:
    """A thumbnail's mask of this outline."""
    mask = np.zeros(_shape(image), np.uint8)
    points = np.array(corners) * _WIDTH / image.shape[1] - 0.5
    return cv2.fillConvexPoly(mask, points.round().astype(np.int32), (255,))


def _shape(image: Image) -> tuple[int, int]:
    return max(1, round(_WIDTH * image.shape[0] / image.shape[1])), _WIDTH


@dataclass(frozen=True, eq=False)
class Patch:
    """One connected change."""

    mask: Floats
    box: Box
    """In the picture's own pixels."""
    reaches_in: bool
    """Whether it touches the picture's border, as an arm does."""

    def rests_since(self, moved_at: Floats, t: float) -> bool:
        times = moved_at[self.mask > 0]
        return bool(np.count_nonzero(times >= t) < _SPECK + _FLICKER * len(times))


def patches(changed: Image, image: Image) -> Iterator[Patch]:
    count, labels = cv2.connectedComponents(cv2.dilate(changed, _JOIN), ltype=cv2.CV_16U)
    scale, (rows, columns) = image.shape[1] / _WIDTH, changed.shape
    for label in range(1, count):
        mask = (labels == label).view(np.uint8) * 255
        left, top, width, height = cv2.boundingRect(mask)
        right, bottom = left + width, top + height
        box = int(left * scale), int(top * scale), int(right * scale), min(int(bottom * scale), len(image))
        reaches_in = min(left, top) == 0 or right == columns or bottom == rows
        yield Patch(mask, box, reaches_in)
