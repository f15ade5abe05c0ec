"""Dotto's cards in a stream: which of them is the newest, wherever it lies."""

from functools import partial
from math import inf

import numpy as np

from calibration.arrays import Array, Mask
from calibration.dotto import DottoSet
from companion.vision.core.cards import Arrival, CardTracker, TrackedCard
from companion.vision.core.change import any_in, share
from companion.vision.core.watcher import Watcher
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.faces import Face, FaceReader, outline_of, same_face
from companion.vision.dotto.sighting import Cells, Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Image


class Piles:
    def __init__(self, learned: DottoSet, watcher: Watcher, earlier: "Piles | None") -> None:
        """`earlier` followed the same table until the picture changed too much."""
        self._learned, self._faces = learned, FaceReader(learned, watcher.plane)
        self.serial: int = earlier.serial if earlier else 0
        """Goes up with each card that is laid. It is 0 for a card that was there from the first."""
        self.newest: TrackedCard[Face] | None = None
        self._in_play: Cells = earlier.newest.face.cells if earlier and earlier.newest else ()
        self._watcher = watcher
        self._cards: CardTracker[Face] = CardTracker()
        self._laid: list[TrackedCard[Face]] = []
        self._held_back: list[tuple[Sign, float]] = []
        self._newest_since = -inf
        self._at_newest = watcher.change.logs
        """The table when the newest card was found."""

    @property
    def newest_in_view(self) -> Face | None:
        just_laid = self._watcher.now - self._newest_since < thresholds.SHOWN_FOR
        return self.newest.face if self.newest and (just_laid or self._shows(self.newest)) else None

    @property
    def outlines_in_view(self) -> list[Corners]:
        return [self._faces.outline(top.face) for top in self._cards.tops if self._shows(top)]

    @property
    def zones(self) -> list[Mask]:
        return [top.face.zone for top in self._cards.tops if top.in_view]

    def recheck(self, image: Image, cells: Mask, white: Array | None, *, beside_an_arm: bool) -> list[Corners]:
        """Read again each card that these cells touch, and give the outlines of those that no longer show."""
        missing = []
        for top in [top for top in self._cards.tops if any_in(top.face.zone & cells)]:
            if again := self._faces.reread(image, top.face, white):
                self.find(image, again)
                continue
            missing.append(self._faces.outline(top.face))
            if beside_an_arm:
                top.in_view = False
            else:
                self._cards.take(top, self._watcher.now)
        return missing

    def find(self, image: Image, seen: Reading | Sign) -> None:
        """Take in a card that is in full view."""
        face = self._faces.face(image, seen)
        if any(face.is_part_of(top.face) for top in self._cards.tops):
            return
        self._watcher.settle(face.zone)
        if isinstance(seen, Sign) and self._may_have_been_slid(face):
            self._held_back.append((seen.carried(self._watcher.plane.to_table), self._watcher.now))
        else:
            self._enter(image, face)

    def advance(self, image: Image) -> None:
        """Once a frame. Cards that were found together become the newest one at a time, so that each counts."""
        now, plane = self._watcher.now, self._watcher.plane
        for sign, since in self._held_back[:1]:
            face = self._faces.face(image, sign.carried(plane.to_picture))
            if now - since >= thresholds.DOUBT_LASTS or not self._may_have_been_slid(face):
                self._held_back.pop(0)
                self._enter(image, face)
        if self._laid and not self._held_back and now - self._newest_since >= thresholds.SHOWN_FOR:
            self.newest, self._newest_since, self._at_newest = self._laid.pop(0), now, self._watcher.change.logs
            self.serial += 1

    def _enter(self, image: Image, face: Face) -> None:
        outline = np.array(outline_of(face.seen, self._learned))
        card, arrival = self._cards.find(
            face, outline, self._watcher.now, partial(self._faces.likeness, image, face)
        )
        if arrival is Arrival.LAID and self._is_fresh(face):
            self._laid.append(card)
        elif not self.newest and (same_face(face.cells, self._in_play) if self._in_play else not self._laid):
            self.newest = card

    def _is_fresh(self, face: Face) -> bool:
        """A card that an earlier search overlooked is not new."""
        return share(self._watcher.change.since(self._at_newest), face.zone) > thresholds.NEW_SHARE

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

    def _shows(self, card: TrackedCard[Face]) -> bool:
        return card.in_view and share(self._watcher.change.changed, card.face.zone) < thresholds.NEW_SHARE / 2
