"""Ditto!'s cards in a stream: which show, which a hand holds or hides, and which have gone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from math import inf

import cv2
import numpy as np

from calibration.arrays import Mask, Point, project
from companion.vision.core.change import any_in, grown, share
from companion.vision.core.plane import whole
from companion.vision.core.watcher import Watcher, connected
from companion.vision.ditto import quads
from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.bare_table import BareTable
from companion.vision.ditto.fingers import is_held
from companion.vision.ditto.geometry import camera_move
from companion.vision.ditto.known_card import KnownCard, named_outlines
from companion.vision.ditto.patches import Pyramid, working_scale
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.reader import CardReader, Found
from companion.vision.ditto.sighting import CameraPose, DittoSighting
from hardware.camera import Frame, Image

_NEARBY = np.ones((3, 3), np.uint8)


class CardStream:
    def __init__(self, reader: CardReader, first: Frame) -> None:
        self.reader = reader
        self._watcher = watcher = Watcher(first, whole(first.image), thresholds.CELLS_ACROSS, thresholds.REST)
        self._bare = BareTable(watcher, first.image)
        self._began = self._relit_at = first.time
        self._size, self._scale = first.image.shape[1::-1], working_scale(first.image)
        self._cards: list[KnownCard] = []
        self._lately: dict[KnownCard, float] = {}
        """Cards that lay there a moment ago, each with that time."""
        self._clutter: list[tuple[Mask, float]] = []
        """Each with the time at which it was found."""
        self._due, self._due_since = watcher.nothing, inf
        self._upset = False
        self._hidden: list[KnownCard] = []
        self._read(first.image, ~watcher.nothing, ~watcher.nothing)
        self.sighting = self._describe()

    def follows(self, frame: Frame) -> bool:
        return not self._upset and self._watcher.follows(frame)

    def see(self, frame: Frame) -> bool:
        """Whether this frame needed a reading."""
        watcher = self._watcher
        if frame.time - watcher.now < thresholds.BETWEEN_LOOKS:
            return False
        watcher.see(frame)
        for patch in watcher.rested:
            self._due, self._due_since = self._due | patch.cells, min(self._due_since, frame.time)
        if cv2.countNonZero(watcher.change.changed) > thresholds.UPSET * self._due.size:
            self._upset = share(watcher.moved_within(thresholds.REST), ~watcher.nothing) < thresholds.FIDGET
            self.sighting = replace(self.sighting, still=False)
            return False
        read = self._read_changes(frame.image) or self._read_doubts(frame.image)
        if self._upset:
            self.sighting = replace(self.sighting, still=False)
            return True
        if frame.time - self._relit_at >= thresholds.UPKEEP:
            self._relit_at = frame.time
            self._keep_up_with_the_light()
        hidden = self._now_hidden()
        if read or hidden != self._hidden or not self.sighting.still or self._camera_has_moved():
            self._hidden = hidden
            self.sighting = self._describe()
        return read

    def _read_changes(self, image: Image) -> bool:
        watcher = self._watcher
        waited = watcher.now - self._due_since
        if waited < 0 or (waited < thresholds.GATHER and any_in(watcher.unread & cv2.dilate(self._due, _NEARBY))):
            return False
        # What has moved again since is read when it next comes to rest.
        resting = ~grown(watcher.moved_within(thresholds.REST))
        due = (self._due & ~watcher.unread) | (watcher.unread & resting & grown(self._due))
        things = self._bare.things()
        self._due, self._due_since = watcher.nothing, inf
        self._clutter = [(cells, at) for cells, at in self._clutter if share(due, cells) < thresholds.GONE]
        self._lately = {card: at for card, at in self._lately.items() if watcher.now - at < thresholds.KNOCK}
        self._lately |= dict.fromkeys(self._cards, watcher.now)
        self._cards = [card for card in self._cards if not (any_in(card.zone & due) and card.has_gone(things))]
        self._read(image, due, things)
        shown = [card for card in self._cards if not (card.missing or card.is_disturbed(watcher.unread))]
        # The plane cannot follow a hard knock, nor any on a plain cloth, but the cards still show it.
        self._upset = camera_move(named_outlines(self._lately), named_outlines(shown)) is not None
        watcher.retry_soon()
        return True

    def _read_doubts(self, image: Image) -> bool:
        watcher = self._watcher
        wait = watcher.take_retry()
        if thresholds.DOUBT_LASTS / 2 <= wait < thresholds.DOUBT_LASTS:
            # A white card with little print, on a white table, can come or go without a change that shows.
            self._read(image, ~grown(watcher.unread | self._due), self._bare.things(), thorough=True)
            return True
        if not 0 < wait < thresholds.DOUBT_LASTS:
            return False
        doubts = [card.zone for card in self._cards if not card.found.sure and not card.missing]
        doubts += [cells for cells, at in self._clutter if watcher.now - at < thresholds.DOUBT_LASTS]
        doubts = [cells for cells in doubts if not any_in(cells & (watcher.unread | self._due))]
        if doubts:
            self._read(image, self._union(doubts), self._bare.things())
        return bool(doubts)

    def _read(self, image: Image, due: Mask, things: Mask, *, thorough: bool = False) -> None:
        picture, view, before = Pyramid(image), self._bare.close_view(image), self._cards
        self._cards = self._search(picture, view, due, things, due if thorough else due & things)
        fresh = [card for card in self._cards if card not in before]
        earlier = [card for card in before if card not in self._cards]
        covering = things & ~self._union(card.surround for card in self._cards)
        moving = self._watcher.moved_within(thresholds.REST)
        for card in fresh:
            beside = int(np.count_nonzero(card.ring & covering & self._watcher.arms)) >= thresholds.FINGER
            card.held = beside and is_held(picture, card.found.fit.quad)
            self._examine(card, earlier, view)
            if card.found.sure and not card.held and not card.is_disturbed(moving):
                self._watcher.settle(card.zone)
        for card in earlier:
            if not card.is_replaced(fresh) and self._is_covered(card, things):
                card.missing = True
                self._cards.append(card)
        # Where a card lay from the first, the bare table itself is what looks new.
        covering &= ~self._union(card.surround for card in earlier if not card.boldness)
        if not thorough:
            self._note_clutter(covering, due)
        self._bare.remember(view, self._bare_cells(things))

    def _search(self, picture: Pyramid, view: Image, due: Mask, things: Mask, suspect: Mask) -> list[KnownCard]:
        """Every card that shows. Most are found at once by their outlines, which spares a search."""
        touched = [card for card in self._cards if any_in(card.zone & due)]
        cards = [card for card in self._cards if card not in touched]
        untouched, plain = self._union(card.surround for card in cards), list[KnownCard]()
        outlines = self._bare.outlines(view, grown(due) & ~self._union(card.zone for card in cards))
        for outline in chain(outlines, (card.quad for card in touched)):
            quad = self._in_picture(outline)
            taken = any(quads.contains(card.quad, outline.mean(axis=0)) for card in plain)
            if (
                not taken
                and self.reader.could_be_card(picture, quad)
                and (one := self.reader.read_at(picture, quad))
            ):
                plain.append(self._known(one, things))
        cards += plain
        doubtful = [card for card in touched if not card.is_replaced(plain)]
        unexplained = suspect & ~untouched & ~self._union(grown(card.zone) for card in plain)
        wanted = self._union(card.zone for card in doubtful)
        for cells in connected(unexplained):
            if any_in(cells & unexplained):
                wanted |= cells & grown(due) & ~untouched
        if not any_in(wanted):
            return cards
        known = {
            replace(card.found, fit=replace(card.found.fit, quad=self._in_picture(card.quad))): card
            for card in (*cards, *doubtful)
        }
        return [
            known.get(one) or self._known(one, things) for one in self.reader.read(picture, list(known), wanted)
        ]

    def _examine(self, card: KnownCard, earlier: Sequence[KnownCard], view: Image) -> None:
        """Whether a card that has just been read lies on others. A hand put on it later changes nothing."""
        same = next((old for old in earlier if old.is_same(card)), None)
        if same:
            card.found_at, card.boldness = same.found_at, same.boldness
        if same and card.held:
            card.alone, card.held = same.alone, same.held
        elif not (card.is_back or any(old.is_replaced([card]) for old in earlier)):
            card.alone = True
        elif card.boldness >= thresholds.LEAST_THING:
            neighbours = [
                other.quad for other in self._cards if other is not card and any_in(other.zone & card.ring)
            ]
            card.alone = self._bare.shows_round(view, card.quad, neighbours)

    def _is_covered(self, card: KnownCard, things: Mask) -> bool:
        """Whether something that is no card reaches over its place."""
        return share(things & ~self._union(other.surround for other in self._cards), card.ring) > thresholds.HAND

    def _keep_up_with_the_light(self) -> None:
        """A shadow that came while hands were about is taken for an arm, or for what hides a card."""
        watcher, things = self._watcher, self._bare.things()
        cards = self._union(card.surround for card in self._cards)
        watcher.settle(watcher.change.changed & ~grown(things | watcher.unread | self._due) & ~cards)
        self._bare.relight(self._bare_cells(things), things)
        for card in self._cards:
            uncovered = card.missing and (card.has_gone(things) or not self._is_covered(card, things))
            if uncovered and not card.is_disturbed(watcher.unread):
                self._due, self._due_since = self._due | card.zone, min(self._due_since, watcher.now)

    def _note_clutter(self, cells: Mask, due: Mask) -> None:
        watcher, areas = self._watcher, [cv2.countNonZero(card.zone) for card in self._cards]
        least = thresholds.CLUTTER * float(np.median(areas)) if areas else inf
        known = self._clutter
        self._clutter = [(old, at) for old, at in known if not any(share(c.zone, old) > 0.5 for c in self._cards)]
        for near in connected(cv2.morphologyEx(cells, cv2.MORPH_OPEN, _NEARBY)):
            thing = near & cells & due
            is_known = any(any_in(thing & old) for old, _ in self._clutter)
            if np.count_nonzero(thing) > least and not is_known and not watcher.reaches_border(near):
                self._clutter.append((thing, watcher.now))

    def _known(self, found: Found, things: Mask) -> KnownCard:
        plane = self._watcher.plane
        quad = project(plane.to_table, found.fit.quad / self._scale).astype(np.float32)
        is_first = self._watcher.now == self._began
        return KnownCard.at(found, quad, plane, self._watcher.nothing if is_first else things, self._watcher.now)

    def _in_picture(self, quad: Quad) -> Quad:
        """At the size at which it is read."""
        return (project(self._watcher.plane.to_picture, quad) * self._scale).astype(np.float32)

    def _now_hidden(self) -> list[KnownCard]:
        watcher = self._watcher
        unread = watcher.unread | self._due
        stirring = any_in(unread)
        for card in [card for card in self._cards if card.held]:
            touching = card.ring & watcher.arms & watcher.change.changed
            touching &= ~self._union(other.surround for other in self._cards)
            patient = watcher.now - card.found_at < thresholds.LONGEST_HOLD
            card.held = patient and cv2.countNonZero(touching) >= thresholds.FINGER
        return [
            card for card in self._cards if card.held or card.missing or (stirring and card.is_disturbed(unread))
        ]

    def _bare_cells(self, things: Mask) -> Mask:
        watcher = self._watcher
        recent = [cells for cells, at in self._clutter if watcher.now - at < thresholds.DOUBT_LASTS]
        unsettled = watcher.change.changed | watcher.unread | self._due
        if any(card.missing for card in self._cards):
            # An arm that rests on a card must not become part of the table.
            unsettled |= things
        return ~(grown(self._union([unsettled, *recent])) | self._union(c.surround | c.ring for c in self._cards))

    def _union(self, masks: Iterable[Mask]) -> Mask:
        union = self._watcher.nothing.copy()
        for mask in masks:
            union |= mask
        return union

    def _camera(self) -> CameraPose:
        (a, _, x), (b, _, y) = self._watcher.plane.to_picture[:2].tolist()
        return CameraPose(self._began, complex(a, b), complex(x, y))

    def _camera_has_moved(self) -> bool:
        if not self._watcher.change.shifted:
            return False
        now, before = self._camera(), self.sighting.camera
        apart = max(abs(now.to_picture(at) - before.to_picture(at)) for at in (0, complex(*self._size)))
        return apart > self._watcher.plane.cell

    def _describe(self) -> DittoSighting:
        def middle(cells: Mask) -> Point:
            x, y = self._watcher.outline(cells).mean(axis=0).tolist()
            return x, y

        plane = self._watcher.plane
        shown = [card for card in self._cards if card not in self._hidden]
        return DittoSighting(
            self._size,
            tuple(sorted((card.seen(plane) for card in shown if not card.is_back), key=lambda card: card.at)),
            tuple(card.seen(plane) for card in shown if card.is_back),
            hidden=tuple(card.seen(plane) for card in self._hidden),
            clutter=tuple(middle(cells) for cells, _ in self._clutter),
            camera=self._camera(),
        )
