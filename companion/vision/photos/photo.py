"""A set-up picture beside the empty table, which a phone may have taken from somewhere else."""

from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Matrix
from companion.phrases import phrase
from companion.vision.pictures import shrink
from hardware.camera import Image

ARM_IN_EMPTY = phrase("A hand or a sleeve was in the way. Take it again with nobody reaching in.")

_MATCHED_SIDE, _COMPARED_SIDE = 480, 320  # pixels. Matching takes 40 MB at this size, and 100 MB at 800
_MOST_FEATURES, _FEWEST_MATCHES = 1500, 10
_CLEAR_MATCH = 0.8  # of the runner-up's distance
_SLACK = 1.5  # pixels, at the matched size
_MOST_ZOOM = 3.0
# Correlations of fine detail: enough to show that the camera stayed, and the gain that shows that it moved.
_SAME_VIEW, _BETTER_VIEW = 0.5, 0.1
_ARM_CHANGE = 0.1  # as a logarithm: over noise and a drift of the light
_ARM_WIDTH, _ARM_REACH = 0.05, 0.1  # of the picture's longer side: two fingers, and a hand's length
_STRANGER = 1.5  # times as far from the table's colour as in the other picture


@dataclass(frozen=True, eq=False)
class Photo:
    image: Image
    original_empty: Image
    matrix: Matrix
    """From the empty picture's pixels to this one's."""

    @classmethod
    def beside(cls, image: Image, empty: Image) -> "Photo":
        stretch = np.diag([*np.divide(image.shape[1::-1], empty.shape[1::-1]), 1])
        unmoved = cls(image, empty, stretch)
        if (likeness := unmoved._likeness()) > _SAME_VIEW or (matrix := _matched(empty, image)) is None:
            return unmoved
        moved = cls(image, empty, matrix)
        return moved if moved._likeness() > likeness + _BETTER_VIEW else unmoved

    @property
    def zoom(self) -> float:
        return sqrt(abs(np.linalg.det(self.matrix[:2, :2] / self.matrix[2, 2])))

    def empty(self) -> Image:
        """The empty table from here. Where its picture does not reach, its edge is drawn out."""
        if np.array_equal(self.matrix, np.eye(3)):
            return self.original_empty
        size = self.image.shape[1::-1]
        return cv2.warpPerspective(self.original_empty, self.matrix, size, borderMode=cv2.BORDER_REPLICATE)

    def arms(self) -> tuple[Flags, Flags]:
        """Masks of what reaches in from the edge: in this picture alone, and in the empty one alone."""
        now, before = (_levels(picture) for picture in (self.image, self.empty()))
        before += np.median(now - before, axis=(0, 1))
        width, reach = (round(share * _COMPARED_SIDE) for share in (_ARM_WIDTH, _ARM_REACH))
        changed = (abs(now - before).max(axis=2) > _ARM_CHANGE).astype(np.uint8)
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width | 1, width | 1))
        count, labels = cv2.connectedComponents(cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc))
        depth = cv2.distanceTransform(np.pad(np.ones_like(changed), 1), cv2.DIST_C, 3)[1:-1, 1:-1]
        table, found = np.median(now, axis=(0, 1)), np.zeros((2, *changed.shape), np.uint8)
        for part in (labels == label for label in range(1, count)):
            if depth[part].min() <= 1 and depth[part].max() > reach:
                # Only near the edge, since further in it may have merged with a card.
                sleeve = part & (depth < reach)
                strange = [np.linalg.norm(levels[sleeve].mean(axis=0) - table) for levels in (now, before)]
                if max(strange) > _STRANGER * min(strange):
                    found[np.argmax(strange), part] = 1
        own, empty = (cv2.resize(mask, self.image.shape[1::-1]) > 0 for mask in found)
        return own, empty

    def _likeness(self) -> float:
        one, other = (_detail(picture) for picture in (self.image, self.empty()))
        return float((one * other).sum() / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


def _levels(image: Image) -> Array:
    return np.log(cv2.GaussianBlur(shrink(image, _COMPARED_SIDE), (0, 0), 1).astype(np.float32) + 16)


def _detail(image: Image) -> Array:
    """Clipped, so that the wood's grain counts for as much as the dice, which were moved."""
    levels = _levels(image).mean(axis=2)
    return np.asarray(np.clip(levels - cv2.blur(levels, (7, 7)), -0.02, 0.02))


def _matched(source: Image, target: Image) -> Array | None:
    finder = cv2.SIFT.create(_MOST_FEATURES, contrastThreshold=0.01)
    greys = [cv2.cvtColor(shrink(image, _MATCHED_SIDE), cv2.COLOR_BGR2GRAY) for image in (source, target)]
    (points, descriptors), (other_points, other_descriptors) = (
        finder.detectAndCompute(grey, None) for grey in greys
    )
    if min(len(points), len(other_points)) < _FEWEST_MATCHES:
        return None
    pairs = [
        (points[best.queryIdx].pt, other_points[best.trainIdx].pt)
        for best, second in cv2.BFMatcher().knnMatch(descriptors, other_descriptors, 2)
        if best.distance < _CLEAR_MATCH * second.distance
    ]
    if len(pairs) < _FEWEST_MATCHES:
        return None
    matrix, kept = cv2.findHomography(np.array(pairs)[:, 0], np.array(pairs)[:, 1], cv2.USAC_MAGSAC, _SLACK)
    if matrix is None or kept.sum() < _FEWEST_MATCHES:
        return None
    if not _MOST_ZOOM**-2 < np.linalg.det(matrix[:2, :2]) < _MOST_ZOOM**2:
        return None
    down, up = len(greys[0]) / len(source), len(target) / len(greys[1])
    return np.asarray(np.diag([up, up, 1]) @ matrix @ np.diag([down, down, 1]))
