"""How the table looks with no card on it, so that a bare place needs no reading and a covered one is known."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Mask, project
from companion.vision.core.illumination import local_light, log_levels, logarithm
from companion.vision.core.plane import similarity, straighten
from companion.vision.core.watcher import Watcher
from companion.vision.ditto import quads
from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

_FINE = 6  # pixels to a cell
_LEVELS = 100  # of `log_levels`, to a unit
_FOR_LIGHT = 0.15  # card widths round a card, in which its light is measured
_NEARBY = np.ones((3, 3), np.uint8)


class BareTable:
    """Under a card that was there from the first, it has only that card."""

    def __init__(self, watcher: Watcher, image: Image) -> None:
        self._watcher, plane = watcher, watcher.plane
        self._logs = watcher.change.logs.copy()
        self._from_fine = plane.from_view @ similarity(1 / _FINE, (0.5 / _FINE - 0.5) * (1 + 1j))
        self._fine = self.close_view(image)
        self._last = self._fine.copy()

    def things(self) -> Mask:
        """The cells on which something lies."""
        return self._watcher.change.things_since(self._logs)

    def relight(self, bare: Mask, things: Mask) -> None:
        """Take the `bare` cells as they now are, and carry their light on under the rest."""
        logs = self._watcher.change.logs
        self._logs += local_light(logs - self._logs, bare & ~things)
        cv2.copyTo(logs, bare, self._logs)

    def close_view(self, image: Image) -> Image:
        plane = self._watcher.plane
        size = (_FINE * plane.size[0], _FINE * plane.size[1])
        return straighten(image, plane.to_picture @ self._from_fine, size)

    def remember(self, view: Image, bare: Mask) -> None:
        cv2.copyTo(view, cv2.resize(bare, view.shape[1::-1], interpolation=cv2.INTER_NEAREST), self._fine)
        self._last = view

    def outlines(self, view: Image, cells: Mask) -> Iterator[Quad]:
        """Round each thing on these cells: against the bare table, and then against the last view, for piles."""
        left, top, width, height = (_FINE * side for side in cv2.boundingRect(cells))
        if not width:
            return
        part = np.s_[top : top + height, left : left + width]
        within = cv2.resize(cells, view.shape[1::-1], interpolation=cv2.INTER_NEAREST)[part]
        now, light = log_levels(view[part]), log_levels(view[::_FINE, ::_FINE]).astype(np.int16)
        for before in (self._fine, self._last):
            brighter = np.median(light - log_levels(before[::_FINE, ::_FINE]), axis=(0, 1))
            steps = cv2.absdiff(now, cv2.add(log_levels(before[part]), (*brighter.tolist(), 0)))
            unlike = cv2.subtract(within, cv2.inRange(steps, (0, 0, 0), (_LEVELS * thresholds.CARD_STEP,) * 3))
            solid = cv2.morphologyEx(unlike, cv2.MORPH_OPEN, _NEARBY)
            for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
                box = cv2.boxPoints(cv2.minAreaRect(contour)) + np.array([left, top])
                yield quads.upright(project(self._from_fine, box).astype(np.float32))

    def shows_round(self, view: Image, card: Quad, neighbours: Sequence[Quad]) -> bool | None:
        """Whether the table shows all round a card, and not the edge of another. None if they look alike."""
        if self._share_unlike(view, card, thresholds.RIM, neighbours) >= thresholds.RIM_SHARE:
            return False
        return self._share_unlike(view, card, thresholds.EDGE, neighbours) > thresholds.EDGE_SHARE or None

    def _share_unlike(
        self, view: Image, card: Quad, band: tuple[float, float], neighbours: Sequence[Quad]
    ) -> float:
        """Of a band along a card's edge, how much is not the bare table."""

        def pixels(quad: Quad, margin: float) -> Array:
            return np.rint(project(np.linalg.inv(self._from_fine), _widened(quad, margin))).astype(np.int32)

        left, top, width, height = cv2.boundingRect(pixels(card, _FOR_LIGHT).clip(0))
        now, before = (whole[top : top + height, left : left + width] for whole in (view, self._fine))
        parts = np.zeros(now.shape[:2], np.uint8)
        layers = [(card, _FOR_LIGHT, 1), (card, max(0, band[1]), 0), (card, band[1], 2), (card, band[0], 0)]
        for quad, margin, part in (*layers, *((other, thresholds.RIM[0], 0) for other in neighbours)):
            cv2.fillConvexPoly(parts, pixels(quad, margin) - np.array([left, top], np.int32), (part,))
        around, on_band = parts == 1, parts == 2
        if not (around.any() and on_band.any()):
            return 1.0
        seen, known = (logarithm(cv2.blur(image, (2, 2))) for image in (now, before))
        ours = seen[on_band] - np.median(seen[around] - known[around], axis=0)
        # A patterned cloth is never in quite the same place, so each pixel may match any beside it.
        beyond = np.maximum(ours - cv2.dilate(known, _NEARBY)[on_band], cv2.erode(known, _NEARBY)[on_band] - ours)
        return float((beyond.max(axis=1) > thresholds.RIM_STEP).mean())


def _widened(card: Quad, margin: float) -> Quad:
    width, height = quads.extent(card)
    edge, margin = quads.box(width, height), margin * width
    return quads.mapped(quads.box(width + 2 * margin, height + 2 * margin) - margin, quads.mapping(edge, card))
