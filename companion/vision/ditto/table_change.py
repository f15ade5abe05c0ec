"""What is new in a set-up picture beside the empty table: a card, a shadow or a hand."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask
from companion.phrases import phrase
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.edges import crispness, is_broken, prominences
from companion.vision.ditto.outlines import compared, inside_of, noise_of, reaches_edge, things_in
from companion.vision.ditto.patches import Pyramid, print_of, signature, strongest
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

# A shift of the camera, in pixels, that is worth undoing.
_NUDGE, _SHIFT_CERTAINTY = (0.5, 30), 0.1

AT_THE_EDGE = phrase(
    "The card is cut off, or a hand is in the picture. Lay it in the middle and take your hand away."
)
_NO_CARD = phrase("No card can be seen. Lay it flat in the middle of a clear table, and take your hand away.")
_NO_EDGE = phrase("The card's edge does not show. Lay it alone, on a plain table of another colour.")
_SHADOW = phrase("Only a shadow can be seen. Lay the card in even light, and do not lean over it.")


class TableChange:
    """How a picture differs from the empty table, once a nudge, exposure and white balance are allowed for."""

    def __init__(self, picture: Pyramid, empty: Pyramid) -> None:
        self.picture, self._before = picture, Pyramid(_laid_under(picture.level(0), empty.level(0)))
        self.difference = cv2.subtract(picture.level(0), self._before.level(0), dtype=cv2.CV_32F)
        self.size = strongest(np.abs(cv2.GaussianBlur(cv2.pyrDown(self.difference), (0, 0), 0.8)))
        noise = noise_of(self.size)
        self.is_quiet = noise < thresholds.MOST_NOISE
        self._certain = self.size > thresholds.BEYOND_NOISE * noise
        self._lighter, self._tint = compared(picture.level(1), self._before.level(1))

    def is_explained_by(self, cards: Sequence[Quad]) -> bool:
        """The camera has stayed where it was, and little else has changed."""
        left = self._certain.astype(np.uint8)
        for card in cards:
            cv2.fillConvexPoly(left, np.rint(card / 2).astype(np.int32), (0,))
        return bool(cards) and self.is_quiet and not things_in(left > 0)

    def is_a_thing(self, quad: Quad, sides: int) -> bool:
        """It has so many plain edges and hides the table, unlike a shadow or a chance shape in the grain."""
        if crispness(self.picture, quad) < thresholds.CRISP or self._is_table(quad):
            return False
        changed, now, before = (
            prominences(view, quad) for view in (self.difference, self.picture.level(0), self._before.level(0))
        )
        taken_away = np.median(before) > thresholds.PROMINENT * max(1, np.median(now))
        return bool(np.count_nonzero(np.maximum(changed, now) > thresholds.PROMINENT) >= sides and not taken_away)

    def is_dimmed(self, quad: Quad) -> bool:
        """Most of it has the table's own colour, in less light."""
        return _is_shade(*compared(*self._insides(quad)))

    def _insides(self, quad: Quad) -> list[Image]:
        return [inside_of(one, quad) for one in (self.picture, self._before)]

    def _is_table(self, quad: Quad) -> bool:
        """It shows the same grain as before, or it is dimmer and has no more print than that grain."""
        now, before = self._insides(quad)
        dimmed = self.is_dimmed(quad) and print_of(now).std() < print_of(before).std() + 1
        return bool(dimmed or signature(now) @ signature(before) > thresholds.SEE_THROUGH)

    def has_hand_on(self, card: Quad) -> bool:
        """Something reaches it from the picture's edge, and has a colour of its own or hides the card's edge."""
        coloured = self._certain & (self._tint > thresholds.OWN_TINT)
        return self._reaches(coloured, card) or (
            self._reaches(self._certain, card) and is_broken(self.picture.level(0), card)
        )

    def _reaches(self, changed: Flags, card: Quad) -> bool:
        arms = [
            thing
            for thing in things_in(changed)
            if reaches_edge(thing, changed) and quads.area(cv2.convexHull(thing)) < thresholds.LOCAL * changed.size
        ]
        return quads.touches(_filled(arms, changed), card, self.picture.frame)

    def cause(self) -> str:
        """Of a picture in which no card was found."""
        things = things_in(self._certain)
        if not things:
            return _NO_CARD
        inside = _filled(things[:1], self.size) > 0
        if _is_shade(self._lighter[inside], self._tint[inside]):
            return _SHADOW
        return AT_THE_EDGE if reaches_edge(things[0], self.size) else _NO_EDGE


def _laid_under(image: Image, empty: Image) -> Image:
    size = image.shape[1::-1]
    before = cv2.resize(empty, size)
    greens = [cv2.pyrDown(one[..., 1]).astype(np.float32) for one in (before, image)]
    (dx, dy), certainty = cv2.phaseCorrelate(greens[0], greens[1])
    if certainty > _SHIFT_CERTAINTY and _NUDGE[0] < 2 * math.hypot(dx, dy) < _NUDGE[1]:
        shift = np.array([[1, 0, 2 * dx], [0, 1, 2 * dy]])
        before = cv2.warpAffine(before, shift, size, dst=image.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    gain = np.median((image[::8, ::8] + 1.0) / (before[::8, ::8] + 1.0), axis=(0, 1))
    return cv2.transform(before, np.diag(gain))


def _is_shade(lighter: Array, tint: Array) -> bool:
    return bool(-thresholds.DEEPEST_SHADE < np.median(lighter) < 0 and np.median(tint) < thresholds.SHADE_TINT)


def _filled(contours: Sequence[Array], like: Array) -> Mask:
    return cv2.drawContours(np.zeros(like.shape, np.uint8), contours, -1, (1,), cv2.FILLED)
