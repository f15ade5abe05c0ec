"""Dotto's cards in a stream: which of them is the newest, wherever it lies."""

from dataclasses import dataclass
from functools import partial
from math import inf, isqrt

import cv2
import numpy as np

from calibration.colour import Floats
from calibration.dotto import SYMBOL, DottoSet
from companion.vision.core.cards import Arrival, Card, Cards, Likeness
from companion.vision.core.change import any_in, share
from companion.vision.core.illumination import log_levels
from companion.vision.core.plane import Mask, similarity, straighten
from companion.vision.core.watcher import Watcher
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import SQUARE, nodes_of
from companion.vision.dotto.naming import names_in
from companion.vision.dotto.sighting import EMPTY, WHITE, Cells, Corners
from companion.vision.dotto.symbols import MATCH, Sign, align
from hardware.camera import Image

_UNMOVED_SIGN = 0.06
_WORSE_MATCH = 0.03
_UNMOVED_CELLS = 0.25
# A pile is compared over this many widths of a card's pattern, at this many pixels.
_PILE_REACH, _PILE_PIXELS = 1.1, 96
_DIFFERENT = 16
_PUSHED = 0.2
_NEW_SHARE = 0.1
_SHOWN_FOR = 0.2
_LONGEST_WAIT = 0.5
_RIM = np.array([1, 1j, -1, -1j])
_ROUND = np.hypot(*(np.indices((_PILE_PIXELS,) * 2) - (_PILE_PIXELS - 1) / 2)) < _PILE_PIXELS / 2


@dataclass(frozen=True, eq=False)
class Face:
    seen: Reading | Sign
    """In the table's coordinates."""
    cells: Cells
    zone: Mask
    pile: Image | None
    """For a special card, a view of the pile that it lies on."""


class Piles:
    def __init__(self, learned: DottoSet, watcher: Watcher, earlier: "Piles | None") -> None:
        """`earlier` followed the same table until the picture changed too much."""
        self._learned, self._palette = learned, learned.palette(learned.cards)
        self.serial: int = earlier.serial if earlier else 0
        """Goes up with each card that is laid. It is 0 for a card that was there from the first."""
        self.newest: Card[Face] | None = None
        self._in_play: Cells = earlier.newest.face.cells if earlier and earlier.newest else ()
        self._watcher = watcher
        self._cards: Cards[Face] = Cards()
        self._laid: list[Card[Face]] = []
        self._held_back: list[tuple[Sign, float]] = []
        self._newest_since = -inf
        self._at_newest = watcher.change.logs
        """The table when the newest card was found."""

    @property
    def newest_in_view(self) -> Face | None:
        return self.newest.face if self.newest and self._shows(self.newest) else None

    @property
    def outlines_in_view(self) -> list[Corners]:
        return [outline_of(self._in_picture(top), self._learned) for top in self._cards.tops if self._shows(top)]

    @property
    def zones(self) -> list[Mask]:
        return [top.face.zone for top in self._cards.tops if top.in_view]

    def recheck(self, image: Image, cells: Mask, white: Floats | None, *, beside_an_arm: bool) -> list[Corners]:
        """Read again each card that these cells touch, and give the outlines of those that no longer show."""
        missing = []
        for top in [top for top in self._cards.tops if any_in(top.face.zone & cells)]:
            seen = self._in_picture(top)
            if again := self._reread(image, top.face, white):
                self.find(image, again)
                continue
            missing.append(outline_of(seen, self._learned))
            if beside_an_arm:
                top.in_view = False
            else:
                self._cards.take(top, self._watcher.now)
        return missing

    def find(self, image: Image, seen: Reading | Sign) -> None:
        """Take in a card that is in full view."""
        face = self._face(image, seen)
        self._watcher.settle(face.zone)
        if isinstance(seen, Sign) and self._may_have_been_slid(face):
            self._held_back.append((seen.carried(self._watcher.plane.to_table), self._watcher.now))
        else:
            self._enter(image, face)

    def advance(self, image: Image) -> None:
        """Once a frame. Cards that were found together become the newest one at a time, so that each counts."""
        now, plane = self._watcher.now, self._watcher.plane
        for sign, since in self._held_back[:1]:
            face = self._face(image, sign.carried(plane.to_picture))
            if now - since >= _LONGEST_WAIT or not self._may_have_been_slid(face):
                self._held_back.pop(0)
                self._enter(image, face)
        if self._laid and not self._held_back and now - self._newest_since >= _SHOWN_FOR:
            self.newest, self._newest_since, self._at_newest = self._laid.pop(0), now, self._watcher.change.logs
            self.serial += 1

    def _enter(self, image: Image, face: Face) -> None:
        outline = np.array(outline_of(face.seen, self._learned))
        card, arrival = self._cards.find(face, outline, self._watcher.now, partial(self._likeness, image, face))
        if arrival is Arrival.LAID and self._is_fresh(face):
            self._laid.append(card)
        elif not self.newest and (_same_face(face.cells, self._in_play) if self._in_play else not self._laid):
            self.newest = card

    def _is_fresh(self, face: Face) -> bool:
        """A card that an earlier search overlooked is not new."""
        return share(self._watcher.change.since(self._at_newest), face.zone) > _NEW_SHARE

    def _may_have_been_slid(self, face: Face) -> bool:
        """Whether a hand is passing over another of its kind, so that it may turn out to have gone."""
        return any(
            top.in_view
            and isinstance(top.face.seen, Sign)
            and top.face.cells == face.cells
            and not any_in(top.face.zone & face.zone)
            and not self._shows(top)
            for top in self._cards.tops
        )

    def _shows(self, card: Card[Face]) -> bool:
        return card.in_view and share(self._watcher.change.changed, card.face.zone) < _NEW_SHARE / 2

    def _in_picture(self, card: Card[Face]) -> Reading | Sign:
        return card.face.seen.carried(self._watcher.plane.to_picture)

    def _face(self, image: Image, seen: Reading | Sign) -> Face:
        plane = self._watcher.plane
        on_table = seen.carried(plane.to_table)
        zone = plane.zone(outline_of(on_table, self._learned))
        if isinstance(seen, Sign):
            return Face(on_table, (seen.kind,), zone, self._pile_view(image, seen))
        return Face(on_table, names_in(seen, self._palette), zone, None)

    def _reread(self, image: Image, face: Face, white: Floats | None) -> Reading | Sign | None:
        """This card, if it still lies in full view where it did."""
        before, learned = face.seen.carried(self._watcher.plane.to_picture), self._learned
        if isinstance(before, Reading):
            again = read_cells(image, before.lattice, learned.size, learned.cards, white)
            cells = names_in(again, self._palette)
            return again if again.seen.all() and not _differences(face.cells, cells) else None
        sign = align(image, before, learned.symbols[before.kind])
        return sign if _lies_as(sign, before) and sign.match > max(MATCH, before.match - _WORSE_MATCH) else None

    def _likeness(self, image: Image, new: Face, old: Face) -> Likeness:
        if isinstance(new.seen, Reading) and isinstance(old.seen, Reading):
            return _pattern_likeness(new.seen, new.cells, old.seen, old.cells, self._learned.size)
        if new.cells != old.cells or not (isinstance(new.seen, Sign) and isinstance(old.seen, Sign)):
            return Likeness.OTHER
        # A symmetrical sign may be found either way round, so also try it as it lay.
        near = abs(new.seen.centre - old.seen.centre) < _UNMOVED_SIGN * new.seen.radius
        if near and (_lies_as(new.seen, old.seen) or self._reread(image, old, None)):
            return Likeness.IN_PLACE
        # A pushed pile takes the cards beneath along with it. A new card leaves them where they were.
        assert old.pile is not None and new.pile is not None
        left_behind = self._pile_view(image, old.seen.carried(self._watcher.plane.to_picture))
        pushed = _unlike(old.pile, new.pile) < _PUSHED * _unlike(old.pile, left_behind)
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
    return bool(abs(one.at(_RIM) - other.at(_RIM)).max() < _UNMOVED_SIGN * one.radius)


def _pattern_likeness(new: Reading, cells: Cells, old: Reading, known: Cells, size: int) -> Likeness:
    """One cell may differ, since a misread card must not pass for another."""
    # Two readings may put the card's edge in different places, so compare what lies at the same points.
    nodes = old.lattice.nodes_at(new.lattice.at(nodes_of(size, size)))
    if abs(nodes - nodes.round()).max() < _UNMOVED_CELLS:
        there = dict(zip(nodes_of(size, size).tolist(), known, strict=True))
        if _differences(cells, tuple(there.get(node, EMPTY) for node in nodes.round().tolist())) <= 1:
            return Likeness.IN_PLACE
    return Likeness.SAME_FACE if _same_face(cells, known) else Likeness.OTHER


def _same_face(one: Cells, other: Cells) -> bool:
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
    return int((cv2.absdiff(one, other).max(axis=2) > _DIFFERENT)[_ROUND].sum())
