"""A card that a stream has read, and the cells by which it is followed from then on."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Mask, project
from calibration.ditto import BACK
from companion.vision.core.change import grown, share
from companion.vision.core.plane import Plane
from companion.vision.ditto import quads
from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.geometry import CardOutline, NamedOutlines
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.reader import Found
from companion.vision.ditto.sighting import SeenCard

_NEARBY = np.ones((3, 3), np.uint8)


@dataclass(eq=False)
class KnownCard:
    found: Found
    quad: Quad
    """On the table."""
    zone: Mask
    surround: Mask
    """The zone, and as far beyond it as its edge and shadow may show."""
    ring: Mask
    """Just outside that."""
    found_at: float
    boldness: int
    """By how many cells it differed from the bare table."""
    alone: bool | None = None
    held: bool = False
    missing: bool = False
    """It was not found when last sought, but something may be lying on it."""

    @classmethod
    def at(cls, found: Found, quad: Quad, plane: Plane, things: Mask, t: float) -> "KnownCard":
        zone = plane.zone(quad)
        surround: Mask = cv2.dilate(zone, _NEARBY)
        return cls(
            found,
            quad,
            zone,
            surround,
            grown(surround) & ~surround,
            t,
            cv2.countNonZero(cv2.bitwise_and(zone, things)),
        )

    @property
    def is_back(self) -> bool:
        return self.found.fit.name == BACK

    def seen(self, plane: Plane) -> SeenCard:
        """A doubtful back is still face down, but cannot be counted as one card."""
        corners = tuple(map(tuple, project(plane.to_picture, self.quad).tolist()))
        if self.is_back:
            return SeenCard(BACK, corners, self.found.sure and self.alone)
        return SeenCard(self.found.fit.name if self.found.sure else None, corners, self.alone)

    def is_disturbed(self, cells: Mask) -> bool:
        """Its very edge is left out, since that flickers whenever the camera shakes."""
        return share(cells, cv2.erode(self.zone, _NEARBY)) > thresholds.DISTURBED

    def has_gone(self, things: Mask) -> bool:
        left = cv2.countNonZero(cv2.bitwise_and(self.zone, things))
        return self.boldness >= thresholds.LEAST_THING and left < thresholds.GONE * self.boldness

    def is_replaced(self, found: Iterable["KnownCard"]) -> bool:
        return any(self._share_under(other) > thresholds.REPLACED for other in found)

    def is_same(self, other: "KnownCard") -> bool:
        return self.found.fit.name == other.found.fit.name and self._share_under(other) > thresholds.SAME_POSE

    def _share_under(self, other: "KnownCard") -> float:
        return quads.shared_area(self.quad, other.quad) / quads.area(self.quad)


def named_outlines(cards: Iterable[KnownCard]) -> NamedOutlines:
    return [
        (card.found.fit.name, CardOutline(tuple(complex(x, y) for x, y in card.quad.tolist())))
        for card in cards
        if card.found.sure
    ]
