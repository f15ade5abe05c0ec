"""Where a point of the table is in the picture."""

from math import ceil, prod, sqrt
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Flags, Mask, Matrix, project
from companion.vision.core.thresholds import DISSENT, JOIN, LEAST_SHIFT, LEAST_STEP, STRAY
from hardware.camera import Image

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_LANDMARKS, _FEWEST_LANDMARKS = 48, 8
_SAMPLES = 55_000  # pixels read for a view
_DETAIL_GAIN = 200  # levels to a unit of logarithm


def mask_of(chosen: Flags) -> Mask:
    return np.asarray(chosen.view(np.uint8) * np.uint8(255))


def similarity(step: complex, origin: complex) -> Matrix:
    """Takes (0, 0) to `origin`, and turns and scales (1, 0) to `step`."""
    return np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag], [0, 0, 1]])


def whole(image: Image) -> Box:
    return 0, 0, image.shape[1], image.shape[0]


def box_round(points: ArrayLike, margin: float, image: Image) -> Box:
    """As much of it as is in the picture."""
    ends = np.min(points, axis=0) - margin, np.max(points, axis=0) + margin
    left, top, right, bottom = np.clip(np.concatenate(ends), 0, image.shape[1::-1] * 2).astype(int).tolist()
    return left, top, right, bottom


def straighten(image: Image, to_picture: Matrix, size: tuple[int, int], shrink: float = 1) -> Image:
    """A view of a plane. Where it is `shrink` times smaller than the picture, noise is averaged away."""
    fine = min(2, ceil(shrink / 1.3))
    matrix = to_picture @ similarity(1 / fine, (0.5 / fine - 0.5) * (1 + 1j))
    view = cv2.warpPerspective(
        image,
        matrix,
        (size[0] * fine, size[1] * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return view if fine == 1 else cv2.resize(view, size, interpolation=cv2.INTER_AREA)


class Plane:
    """Follows one area of the table as the camera shakes or is knocked.

    The table's coordinates are the first frame's pixels. Its view is a small picture that stays still.
    """

    def __init__(self, area: Box, cells_across: int) -> None:
        left, top, right, bottom = area
        self.cell = max(1, right - left, bottom - top) / cells_across
        """In pixels."""
        self.size = max(1, round((right - left) / self.cell)), max(1, round((bottom - top) / self.cell))
        self.from_view = similarity(self.cell, complex(left, top) + (self.cell - 1) / 2 * (1 + 1j))
        self.to_picture: Array = np.eye(3)
        self.to_table: Array = np.eye(3)
        self._to_view = np.linalg.inv(self.from_view)
        self._fine = fine = max(2, round(sqrt(_SAMPLES / prod(self.size))))
        # Half a cell further on, since the blur in `view` draws everything back by that much.
        self._from_samples = self.from_view @ similarity(1 / fine, (0.5 + 0.5j) / fine)
        self._key: Image = np.zeros(self.size[::-1], np.uint8)
        self._landmarks: Array = np.zeros((0, 2), np.float32)
        self._marked: Mask = self._key
        self._anchors = self._landmarks
        """Where the landmarks would be in a view that had been followed exactly."""

    def view(self, image: Image) -> Image:
        """From a few pixels of each cell, since this is most of what a quiet frame costs."""
        flags, size = (
            cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
            (self._fine * self.size[0], self._fine * self.size[1]),
        )
        matrix = self.to_picture[:2] @ self._from_samples
        samples = cv2.warpAffine(image, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.blur(cv2.resize(samples, self.size, interpolation=cv2.INTER_AREA), (2, 2))

    def zone(self, outline: ArrayLike) -> Mask:
        """The cells inside a convex outline on the table."""
        points = np.rint(project(self._to_view, outline)).astype(np.int32)
        zone: Mask = np.zeros(self.size[::-1], np.uint8)
        return cv2.fillConvexPoly(zone, points, (255,))

    def cells_at(self, points: ArrayLike) -> Array:
        """The view's column and row for each of these points of the table."""
        return np.asarray(np.clip(np.rint(project(self._to_view, points)), 0, np.subtract(self.size, 1)), int)

    def may_have_shifted(self, moving: Mask) -> bool:
        return cv2.countNonZero(cv2.bitwise_and(moving, self._marked)) > DISSENT / 2 * len(self._landmarks)

    def follow(self, logs: Array, unsettled: Mask) -> bool:
        """From a view's logarithms. True if the camera has shifted, so that the view must be taken again."""
        grey = cv2.cvtColor(logs, cv2.COLOR_BGR2GRAY)
        detail = cv2.addWeighted(grey, _DETAIL_GAIN, cv2.blur(grey, (7, 7)), -_DETAIL_GAIN, 128, dtype=cv2.CV_8U)
        shift, agreeing = self._measure(detail)
        if agreeing < 1 - DISSENT and cv2.countNonZero(unsettled) < DISSENT / 2 * unsettled.size:
            self._choose_landmarks(detail, unsettled, np.eye(3) if shift is None else shift)
        if shift is None:
            return False
        self.to_picture = self.to_picture @ self.from_view @ shift @ self._to_view
        self.to_table = np.linalg.inv(self.to_picture)
        return True

    def _measure(self, detail: Image) -> tuple[Array | None, float]:
        """The view's shift, if it has one, and the share of the landmarks that are where they should be."""
        if len(self._landmarks) < _FEWEST_LANDMARKS:
            return None, 0.0
        found, tracked, errors = cv2.calcOpticalFlowPyrLK(
            self._key, detail, self._landmarks, self._anchors.copy(), winSize=(9, 9), maxLevel=1
        )
        visible = (tracked.ravel() > 0) & (errors.ravel() < _DETAIL_GAIN * LEAST_STEP * 0.75)
        anchors, found = self._anchors[visible], found[visible]
        travel = np.linalg.norm(found - anchors, axis=1)
        stayed = np.count_nonzero(travel < STRAY) / len(visible)
        if len(found) < _FEWEST_LANDMARKS or np.median(travel) < LEAST_SHIFT:
            return None, stayed
        turn, inliers = cv2.estimateAffinePartial2D(anchors, found, ransacReprojThreshold=STRAY, maxIters=50)
        fits: Array = inliers.ravel() > 0
        agreeing, dissenting = fits.sum() / len(visible), (travel[~fits] < STRAY).sum() / len(found)
        if turn is None or agreeing < 2 * DISSENT or dissenting > DISSENT or fits.sum() < _FEWEST_LANDMARKS:
            return None, stayed
        shift: Matrix = np.vstack([np.asarray(turn), (0, 0, 1)])
        # Landmarks that only tremble, each in its own way, have not been shifted.
        misfit = np.linalg.norm(project(shift, anchors[fits]) - found[fits], axis=1).mean()
        return shift if 2 * misfit < travel[fits].mean() else None, agreeing

    def _choose_landmarks(self, detail: Image, unsettled: Mask, shift: Matrix) -> None:
        """Spread out, so that no one thing on the table can outvote the rest."""
        usable = cv2.bitwise_not(cv2.dilate(unsettled, np.ones((JOIN, JOIN), np.uint8)))
        corners = cv2.goodFeaturesToTrack(detail, _LANDMARKS, 0.01, max(self.size) / 16, mask=usable)
        if corners is not None:
            self._key, self._landmarks = detail, corners.reshape(-1, 2)
            columns, rows = self._landmarks.astype(int).T
            self._marked = np.zeros_like(detail)
            self._marked[rows, columns] = 255
            self._anchors = project(np.linalg.inv(shift), self._landmarks).astype(np.float32)
