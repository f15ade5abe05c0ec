"""How the table looks with no card on it, so that a bare place needs no reading and a covered one is known."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Mask, project
from companion.vision.core.illumination import local_light, logarithm
from companion.vision.core.plane import similarity, straighten
from companion.vision.core.watcher import Watcher
from companion.vision.ditto import quads
from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

_FINE = 6  # pixels to a cell
_NEARBY = np.ones((3, 3), np.uint8)


class BareTable:
    """Under a card that was there from the first, it has only that card."""

    def __init__(self, watcher: Watcher, image: Image) -> None:
        self._watcher, plane = watcher, watcher.plane
        self._logs = watcher.change.logs.copy()
        self._from_fine = plane.from_view @ similarity(1 / _FINE, (0.5 / _FINE - 0.5) * (1 + 1j))
        self._fine = self.close_view(image)

    def things(self) -> Mask:
        """The cells on which something lies."""
        return self._watcher.change.things_since(self._logs)

    def relight(self, bare: Mask) -> None:
        """Take the `bare` cells as they now are, and carry their light on under the rest."""
        logs = self._watcher.change.logs
        self._logs += local_light(logs - self._logs, bare & ~self.things())
        cv2.copyTo(logs, bare, self._logs)

    def close_view(self, image: Image) -> Image:
        plane = self._watcher.plane
        size = (_FINE * plane.size[0], _FINE * plane.size[1])
        return straighten(image, plane.to_picture @ self._from_fine, size)

    def remember(self, view: Image, bare: Mask) -> None:
        cv2.copyTo(view, cv2.resize(bare, view.shape[1::-1], interpolation=cv2.INTER_NEAREST), self._fine)

    def shows_round(self, view: Image, card: Quad, neighbours: Sequence[Quad]) -> bool:
        """Whether the table shows all round a card, and not the edge of another beneath it."""
        to_fine = np.linalg.inv(self._from_fine)
        inner, outer = (project(to_fine, _widened(card, margin)) for margin in thresholds.RIM)
        left, top, width, height = cv2.boundingRect(outer.astype(np.float32))
        left, top = max(0, left), max(0, top)
        now, before = (whole[top : top + height, left : left + width] for whole in (view, self._fine))
        if not now.size:
            return False
        rim = np.zeros(now.shape[:2], np.uint8)
        others = (project(to_fine, _widened(other, thresholds.RIM[0])) for other in neighbours)
        for index, outline in enumerate((outer, inner, *others)):
            cv2.fillConvexPoly(rim, np.rint(outline - (left, top)).astype(np.int32), (int(index == 0),))
        return bool(rim.any()) and _share_unlike(now, before, rim) < thresholds.RIM_SHARE


def _widened(card: Quad, margin: float) -> Quad:
    width, height = quads.extent(card)
    edge, margin = quads.box(width, height), margin * width
    return quads.mapped(quads.box(width + 2 * margin, height + 2 * margin) - margin, quads.mapping(edge, card))


def _share_unlike(now: Image, before: Image, rim: Mask) -> float:
    """A patterned cloth is never in quite the same place, so each pixel may match any beside it."""
    seen, known = (logarithm(cv2.blur(image, (2, 2))) for image in (now, before))
    on_rim = rim > 0
    ours: Array = seen[on_rim] - np.median((seen - known)[on_rim], axis=0)
    beyond = np.maximum(ours - cv2.dilate(known, _NEARBY)[on_rim], cv2.erode(known, _NEARBY)[on_rim] - ours)
    return float((beyond.max(axis=1) > thresholds.RIM_STEP).mean())
