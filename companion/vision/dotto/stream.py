"""Keeping up with a stream: where to search for the grid and the cards, and when."""

from math import hypot, inf, log

import cv2
import numpy as np

from calibration.arrays import Mask, project
from calibration.dotto import DottoSet
from companion.vision.core.change import any_in, grown, share
from companion.vision.core.plane import Box, box_round, mask_of, whole
from companion.vision.core.watcher import Patch, Watcher
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.empty_grid import find_empty_grid
from companion.vision.dotto.faces import outline_of, pitch_of
from companion.vision.dotto.grid import GridTracker
from companion.vision.dotto.piles import Piles
from companion.vision.dotto.search import Findings, card_pitch, search, search_for_cards, search_for_grid
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame

_CELLS_ACROSS = 112
_MOST_CARDS = 6


class DottoStream:
    def __init__(self, learned: DottoSet, first: Frame, earlier: "DottoStream | None") -> None:
        self.learned, self._image = learned, first.image
        self.watcher = Watcher(first, whole(first.image), _CELLS_ACROSS)
        self.grid = GridTracker(learned, self.watcher)
        self.piles: Piles = Piles(learned, self.watcher, earlier.piles if earlier else None)
        self._may_hold_grid, self._sought_at, self._hand_near = self.grid.zone, -inf, False
        self._checked_at, self._vain_searches = -inf, 0
        self._search_everywhere()

    def see(self, frame: Frame) -> None:
        self._image, watcher = frame.image, self.watcher
        watcher.see(frame)
        self.grid.update(frame.image)
        for patch in watcher.rested:
            self._examine(patch)
        self._follow_a_push()
        self._seek_grid()
        newest = self.piles.newest
        if not (newest and any_in(watcher.arms & newest.face.zone)) and (wait := watcher.take_retry()):
            self._retry(wait)
        self.piles.advance(frame.image)

    @property
    def _known_pitch(self) -> float | None:
        """The width of the grid's cells, as the newest card implies."""
        newest = self.piles.newest
        return pitch_of(newest.face.seen, self.learned) / card_pitch(1, self.learned) if newest else None

    @property
    def _pitch(self) -> float:
        """As the card implies, or as last seen, or as at set-up."""
        grid, usual = self.grid.reading, self.learned.dice.span * hypot(*self._image.shape[:2])
        return self._known_pitch or (grid.lattice.pitch if grid else usual)

    def _examine(self, patch: Patch) -> None:
        grid, size = self.grid, self.learned.size
        # Where the whole picture has changed, it is the camera or the light that did it.
        everything = 4 * cv2.countNonZero(patch.new) > patch.cells.size
        by_arm = patch.beside_an_arm and not everything
        missing = self.piles.recheck(self._image, patch.cells, grid.white, beside_an_arm=by_arm)
        on_grid = any_in(patch.cells & grid.zone)
        if missing or (on_grid and not by_arm):
            self.watcher.retry_soon()
        if on_grid and (grid.expected or (grid.reading and not by_arm)):
            self._check_grid(grid.zone if by_arm else patch.cells)
        if grid.expected and not by_arm and share(patch.new, grid.zone) > 0.5:
            grid.forget()
            self._seek_empty_grid()
        places = [self._box(None, outline, size / 2) for outline in missing]
        places += [self._box(part, (), 0.5) for part in self._card_sized(patch.new & ~grid.zone)]
        if everything:
            if grid.reading and grid.reading.seen.mean() <= thresholds.IN_PLACE:
                grid.forget()
            self._search_everywhere()
        for box in [] if everything else _merged(places):
            self._search_for_cards(box)
        if not grid.is_certain:
            self._may_hold_grid = self._may_hold_grid | patch.new
            self._sought_at = self._sought_at if by_arm or grid.placed else -inf

    def _seek_grid(self) -> None:
        """Loose dice can pass for a grid, so until one is proved a new die may show the real one."""
        if self.watcher.now - self._sought_at < thresholds.LOOK_AROUND or not self.piles.newest:
            return
        if self.grid.proved and self.grid.is_under_an_arm:
            return
        cells = self._may_hold_grid & ~grown(grown(self.grid.zone)) if self.grid.placed else self._may_hold_grid
        if any_in(cells) and not self.grid.is_certain:
            self._sought_at = self.watcher.now
            self._search_for_grid(self._box(cells, (), self.learned.size - 1))
        self._may_hold_grid = np.zeros_like(cells)

    def _card_sized(self, cells: Mask) -> list[Mask]:
        """Beside the piles, a narrower change is only a die being moved, or the edge of a restless arm."""
        width = card_pitch(self._pitch, self.learned) * self.learned.size / self.watcher.plane.cell
        side = round(0.7 * width) | 1
        thick = cv2.morphologyEx(_filled(cells, side // 2 | 1), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
        count, labels = cv2.connectedComponents(cv2.dilate(thick, np.ones((side // 2 | 1,) * 2, np.uint8)))
        return [mask_of(labels == label) for label in range(1, count)]

    def _follow_a_push(self) -> None:
        """The pattern may be finished, so a grid that is not where it was read is sought as the hand leaves."""
        grid, had_a_hand_near, self._hand_near = self.grid, self._hand_near, self.grid.has_a_hand_near
        stirred = had_a_hand_near or any_in(self.watcher.change.moving & grid.zone)
        astray = grid.reading.seen.mean() <= thresholds.IN_PLACE if grid.reading else grid.expected
        # A hand that has not been recognised may still be lying there, and a search would be in vain.
        rested = self.watcher.now - self._checked_at >= thresholds.LOOK_AROUND
        hopeful = not grid.is_under_an_arm and self._vain_searches < thresholds.QUICK_SEARCHES
        if not astray:
            self._vain_searches = 0
        elif stirred and not self._hand_near and (rested or hopeful):
            self._vain_searches += 1
            self._check_grid(grid.zone)

    def _retry(self, wait: float) -> None:
        """Where things were at first, and later everywhere."""
        grid, face = self.grid.placed, self.piles.newest_in_view
        if grid and (wait > thresholds.LOOK_AROUND or not (self.grid.is_under_an_arm or grid.seen.all())):
            self.grid.reread(self._image)
            self._check_grid(self.grid.zone)
        if (newest := self.piles.newest) and (face is None or None in face.cells):
            for outline in self.piles.recheck(self._image, newest.face.zone, self.grid.white, beside_an_arm=True):
                self._search_for_cards(self._box(None, outline, self.learned.size / 2))
        lost = self.grid.reading and not grid and not self.grid.is_under_an_arm
        if wait > (1 if lost else 4) * thresholds.LOOK_AROUND and not (
            (grid or self.grid.expected) and self.piles.newest
        ):
            self._search_everywhere()

    def _check_grid(self, change: Mask) -> None:
        if not self.grid.is_in_place(self._image):
            self._checked_at = self.watcher.now
            self._search_for_grid(self._box(change, self.grid.corners, 0.5))

    def _seek_empty_grid(self) -> None:
        if corners := find_empty_grid(self._image, self.learned, self._pitch, self.piles.outlines_in_view):
            self.grid.expect(corners)

    def _search_for_grid(self, box: Box) -> None:
        known = self.piles.outlines_in_view
        found = search_for_grid(self._image, box, self.learned, self._pitch, self.grid.white, known)
        self.grid.offer(self._image, found, self.piles.zones)

    def _search_for_cards(self, box: Box) -> None:
        grid = self.grid.placed
        if grid is None or not self.grid.is_certain:
            # What looks like a card may yet be the grid.
            self._search(box)
            return
        for card in search_for_cards(self._image, box, self.learned, grid, self.piles.outlines_in_view):
            self.piles.find(self._image, card)

    def _search_everywhere(self) -> None:
        """The first search assumes nothing of sizes, in case the camera has been moved."""
        box = whole(self._image)
        found = self._take(search(self._image, box, self.learned))
        for _ in range(_MOST_CARDS):
            found = found and self._search(box)
        if not (self.grid.reading or self.grid.expected):
            self._seek_empty_grid()

    def _search(self, box: Box) -> bool:
        return self._take(search(self._image, box, self.learned, self._known_pitch, self.piles.outlines_in_view))

    def _take(self, scene: Findings) -> bool:
        """True if it has a card in full view."""
        card = scene.card if isinstance(scene.card, Sign) or (scene.card and scene.card.seen.all()) else None
        if card:
            self.piles.find(self._image, card)
            self._drop_grid_unless_it_suits(card)
        self.grid.offer(self._image, scene.grid, self.piles.zones)
        return card is not None

    def _drop_grid_unless_it_suits(self, card: Reading | Sign) -> None:
        plane, grid, learned = self.watcher.plane, self.grid.reading, self.learned
        zone = plane.zone(project(plane.to_table, outline_of(card, learned)))
        misfit = abs(log(card_pitch(grid.lattice.pitch, learned) / pitch_of(card, learned))) if grid else 0
        if misfit > thresholds.SCALE_TOLERANCE or share(self.grid.zone, zone) > 0.5:
            self.grid.forget()

    def _box(self, change: Mask | None, corners: Corners, margin: float) -> Box:
        """Round a change and an outline, with a margin of so many of the grid's cells."""
        points = list(corners)
        if change is not None and change.any():
            points += self.watcher.outline(change).tolist()
        return box_round(points, margin * self._pitch, self._image)


def _filled(cells: Mask, gap: int) -> Mask:
    return cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))


def _merged(boxes: list[Box]) -> list[Box]:
    """Boxes that overlap become one, so that nothing is searched twice."""
    merged: list[Box] = []
    for box in boxes:
        for other in [o for o in merged if o[0] < box[2] and box[0] < o[2] and o[1] < box[3] and box[1] < o[3]]:
            merged.remove(other)
            box = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
        merged.append(box)
    return merged
