"""A card's face as a stream remembers it, and whether two are of the same card."""

from dataclasses import dataclass
from math import isqrt

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from calibration.colour import Palette
from calibration.dotto import SYMBOL, DottoSet
from companion.vision.core.cards import Likeness
from companion.vision.core.illumination import log_levels
from companion.vision.core.plane import Plane, similarity, straighten
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import SQUARE, nodes_of
from companion.vision.dotto.naming import names_in
from companion.vision.dotto.sighting import EMPTY, WHITE, Cells, Corners
from companion.vision.dotto.symbols import Sign, align
from hardware.camera import Image

# A pile is compared over this many widths of a card's pattern, at this many pixels.
_PILE_REACH, _PILE_PIXELS = 1.1, 96
_RIM = np.array([1, 1j, -1, -1j])
_ROUND = np.hypot(*(np.indices((_PILE_PIXELS,) * 2) - (_PILE_PIXELS - 1) / 2)) < _PILE_PIXELS / 2


@dataclass(frozen=True, eq=False)
class Face:
    seen: Reading | Sign
    """In the table's coordinates."""
    cells: Cells
    """A special card has one, which is its kind."""
    zone: Mask
    pile: Image | None
    """For a special card, a view of the pile that it lies on."""

    def is_part_of(self, other: "Face") -> bool:
        """Whether this is that pattern where it lies, with some of it under a sleeve of the card's own colour."""
        return other.cells.count(EMPTY) < self.cells.count(EMPTY) and _lies_within(self, other)


class FaceReader:
    def __init__(self, learned: DottoSet, plane: Plane) -> None:
        self._learned, self._plane = learned, plane
        self._palette: Palette = learned.palette(learned.cards)

    def face(self, image: Image, seen: Reading | Sign) -> Face:
        on_table = seen.carried(self._plane.to_table)
        zone = self._plane.zone(outline_of(on_table, self._learned))
        if isinstance(seen, Sign):
            return Face(on_table, (seen.kind,), zone, self._pile_view(image, seen))
        return Face(on_table, names_in(seen, self._palette), zone, None)

    def outline(self, face: Face) -> Corners:
        """In the picture."""
        return outline_of(face.seen.carried(self._plane.to_picture), self._learned)

    def reread(self, image: Image, face: Face, white: Array | None) -> Reading | Sign | None:
        """This card, if it still lies in full view where it did."""
        before, learned = face.seen.carried(self._plane.to_picture), self._learned
        if isinstance(before, Reading):
            again = read_cells(image, before.lattice, learned.size, learned.cards, white)
            same = again.seen.all() and not _differences(face.cells, names_in(again, self._palette))
            return again if same else None
        sign = align(image, before, learned.symbols[before.kind])
        return (
            sign
            if _lies_as(sign, before) and sign.match > max(thresholds.SIGN_MATCH, before.match - thresholds.LEAD)
            else None
        )

    def likeness(self, image: Image, new: Face, old: Face) -> Likeness:
        if not (isinstance(new.seen, Sign) and isinstance(old.seen, Sign)):
            if _lies_within(old, new):
                return Likeness.IN_PLACE
            return Likeness.SAME_FACE if same_face(new.cells, old.cells) else Likeness.OTHER
        if new.cells != old.cells:
            return Likeness.OTHER
        # A symmetrical sign may be found either way round, so also try it as it lay.
        near = abs(new.seen.centre - old.seen.centre) < thresholds.UNMOVED_SIGN * new.seen.radius
        if near and (_lies_as(new.seen, old.seen) or self.reread(image, old, None)):
            return Likeness.IN_PLACE
        # A pushed pile takes the cards beneath along with it. A new card leaves them where they were.
        assert old.pile is not None and new.pile is not None
        left_behind = self._pile_view(image, old.seen.carried(self._plane.to_picture))
        pushed = _unlike(old.pile, new.pile) < thresholds.PUSHED * _unlike(old.pile, left_behind)
        return Likeness.SAME_FACE if pushed else Likeness.SAME_KIND

    def _pile_view(self, image: Image, sign: Sign) -> Image:
        zoom = _PILE_REACH * self._learned.size / self._learned.symbols[sign.kind].radius * SYMBOL / _PILE_PIXELS
        placing = sign.placing @ similarity(zoom, ((SYMBOL - 1) - zoom * (_PILE_PIXELS - 1)) / 2 * (1 + 1j))
        view = straighten(image, placing, (_PILE_PIXELS, _PILE_PIXELS), 2 * zoom * sign.radius / SYMBOL)
        return log_levels(cv2.GaussianBlur(view, (3, 3), 0))


def pitch_of(card: Reading | Sign, learned: DottoSet) -> float:
    """The width of a card's cells, or what it would be if it had any."""
    return card.radius / learned.symbols[card.kind].radius if isinstance(card, Sign) else card.lattice.pitch


def outline_of(card: Reading | Sign, learned: DottoSet) -> Corners:
    """Round a card's pattern, or round where one would be."""
    if isinstance(card, Reading):
        return card.lattice.corners(learned.size)
    corners = card.at(SQUARE * learned.size / 2 / learned.symbols[card.kind].radius)
    return tuple((corner.real, corner.imag) for corner in corners.tolist())


def _lies_as(one: Sign, other: Sign) -> bool:
    return bool(abs(one.at(_RIM) - other.at(_RIM)).max() < thresholds.UNMOVED_SIGN * one.radius)


def _lies_within(part: Face, whole: Face) -> bool:
    """Whether all but one of a pattern's faces lie where another has the same. Their edges may be a row out."""
    if not (isinstance(part.seen, Reading) and isinstance(whole.seen, Reading)):
        return False
    every = nodes_of(isqrt(len(part.cells)), isqrt(len(part.cells)))
    nodes = whole.seen.lattice.nodes_at(part.seen.lattice.at(every[part.seen.faces]))
    there = dict(zip(every.tolist(), whole.cells, strict=True))
    faces, found = tuple(c for c in part.cells if c != EMPTY), tuple(there.get(n, EMPTY) for n in nodes.round())
    return bool(abs(nodes - nodes.round()).max() < thresholds.OFF_NODE) and _differences(faces, found) <= (
        len(faces) > 3
    )


def same_face(one: Cells, other: Cells) -> bool:
    """One cell may differ, since a misread card must not pass for another."""
    if len(one) == 1 or len(one) != len(other):
        return one == other
    square = np.array(other, object).reshape(isqrt(len(other)), -1)
    return any(_differences(one, tuple(np.rot90(square, turns).ravel())) <= 1 for turns in range(4))


def _differences(one: Cells, other: Cells) -> int:
    """On a card in full view, a cell without a name is some colour."""
    return sum(
        a != b and (None not in (a, b) or bool({a, b} & {WHITE, EMPTY})) for a, b in zip(one, other, strict=True)
    )


def _unlike(one: Image, other: Image) -> int:
    return int((cv2.absdiff(one, other).max(axis=2) > thresholds.PILE_DIFFERS)[_ROUND].sum())
