"""Telling a newly laid card from the same one, uncovered or pushed."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colour import Floats, distance
from calibration.dotto import SYMBOL, DottoSet
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import nodes_of, resample, similarity
from companion.vision.dotto.outlines import LOG
from companion.vision.dotto.symbols import MATCH, Sign, align
from hardware.camera import Image

_UNMOVED_SIGN = 0.06
_WORSE_MATCH = 0.03
_UNMOVED_CELLS = 0.25
_SAME_TINT = 15.0
# A pile is compared over this many widths of a card's pattern, at this many pixels.
_PILE_REACH, _PILE_PIXELS = 1.1, 96
_DIFFERENT = 16
_PUSHED = 0.2
_RIM = np.array([1, 1j, -1, -1j])
_ROUND = np.hypot(*(np.indices((_PILE_PIXELS,) * 2) - (_PILE_PIXELS - 1) / 2)) < _PILE_PIXELS / 2


@dataclass(frozen=True, eq=False)
class Top:
    """The top card, and for a special card a view of the pile that it lies on."""

    card: Reading | Sign
    view: Image | None

    @classmethod
    def of(cls, card: Reading | Sign, image: Image, learned: DottoSet) -> "Top":
        return cls(card, _view(image, card, learned) if isinstance(card, Sign) else None)

    def reread(self, image: Image, learned: DottoSet, white: Floats | None) -> Reading | Sign | None:
        """This card, if it still lies in full view where it did."""
        if isinstance(self.card, Reading):
            again = read_cells(image, self.card.lattice, learned.size, learned.cards, white)
            return again if again.seen.all() and _same_pattern(self.card, again, learned.size) else None
        sign = align(image, self.card, learned.symbols[self.card.kind])
        unmoved = abs(sign.at(_RIM) - self.card.at(_RIM)).max() < _UNMOVED_SIGN * sign.radius
        return sign if unmoved and sign.match > max(MATCH, self.card.match - _WORSE_MATCH) else None

    def is_still(self, card: Reading | Sign, image: Image, learned: DottoSet) -> bool:
        """Whether the card now on top is this one."""
        if isinstance(card, Reading):
            return isinstance(self.card, Reading) and _same_pattern(self.card, card, learned.size)
        if not isinstance(self.card, Sign) or self.view is None or card.kind != self.card.kind:
            return False
        # A symmetrical sign may be found either way round, so also try it as it lay.
        if abs(card.at(_RIM) - self.card.at(_RIM)).max() < _UNMOVED_SIGN * card.radius:
            return True
        if self.reread(image, learned, None):
            return True
        # A pushed pile takes the cards beneath along with it. A new card leaves them where they were.
        with_card, with_table = (_unlike(self.view, _view(image, at, learned)) for at in (card, self.card))
        return with_card < _PUSHED * with_table


def _same_pattern(one: Reading, other: Reading, size: int) -> bool:
    """Whether the same colours lie in the same places, wherever each reading put the card's edge."""
    if one.faces.sum() != other.faces.sum():
        return False
    here, there = (reading.lattice.at(nodes_of(size, size)[reading.faces]) for reading in (one, other))
    apart = abs(here[:, None] - there)
    unlike = distance(one.tints[one.faces], other.tints[other.faces][apart.argmin(axis=1)])
    return bool(apart.min(axis=1).max() < _UNMOVED_CELLS * one.lattice.pitch and unlike.max() < _SAME_TINT)


def _view(image: Image, sign: Sign, learned: DottoSet) -> Image:
    zoom = _PILE_REACH * learned.size / learned.symbols[sign.kind].radius * SYMBOL / _PILE_PIXELS
    placing = sign.placing @ similarity(zoom, ((SYMBOL - 1) - zoom * (_PILE_PIXELS - 1)) / 2 * (1 + 1j))
    view = resample(image, placing, (_PILE_PIXELS, _PILE_PIXELS), 2 * zoom * sign.radius / SYMBOL)
    return cv2.LUT(cv2.GaussianBlur(view, (3, 3), 0), LOG)


def _unlike(one: Image, other: Image) -> int:
    return int((cv2.absdiff(one, other).max(axis=2) > _DIFFERENT)[_ROUND].sum())
