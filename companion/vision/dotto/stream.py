"""Keeping up with a stream: where to search for the grid and the cards, and when."""

from math import hypot, inf, log

import cv2
import numpy as np

from calibration.dotto import DottoSet
from companion.vision.core.change import any_in, grown, share
from companion.vision.core.plane import Box, Mask, box_round, project, whole
from companion.vision.core.watcher import Patch, Watcher
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.empty_grid import find_empty_grid
from companion.vision.dotto.grid import GridTracker
from companion.vision.dotto.pile import Piles, outline_of, pitch_of
from companion.vision.dotto.search import (
    IN_PLACE,
    SCALE_TOLERANCE,
    card_pitch,
    search,
    search_for_cards,
    search_for_grid,
)
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame

_CELLS_ACROSS = 128
_LOOK_AROUND = 1.0
_SLOW_TO_BEGIN = 6.0


class Stream:
    def __init__(self, learned: DottoSet, first: Frame, serial: int = 0) -> None:
        self._learned, self._image = learned, first.image
        self.watcher = Watcher(first, whole(first.image), _CELLS_ACROSS)
        self.grid = GridTracker(learned, self.watcher)
        self.piles = Piles(learned, self.watcher, serial)
        self._may_hold_grid, self._sought_at, self._hand_near = self.grid.zone, -inf, False
        self._empty_grid: Mask | None = None
        self._empty_grid_sought_at = first.time
        self._search(whole(first.image))
        self.piles.advance(first.image)

    def see(self, frame: Frame) -> None:
        self._image, watcher = frame.image, self.watcher
        watcher.see(frame)
        self.grid.update(frame.image)
        for patch in watcher.rested:
            self._examine(patch)
        self._follow_a_push()
        self._seek_grid()
        self._seek_empty_grid()
        if not any_in(watcher.change.moving & self.grid.zone) and (wait := watcher.take_retry()):
            self._retry(wait)
        self.piles.advance(frame.image)

    @property
    def shows_empty_grid(self) -> bool:
        return self._empty_grid is not None and share(self.watcher.change.changed, self._empty_grid) < 0.5

    @property
    def _known_pitch(self) -> float | None:
        """The width of the grid's cells, as the newest card implies."""
        newest = self.piles.newest
        return pitch_of(newest.face.seen, self._learned) / card_pitch(1, self._learned) if newest else None

    @property
    def _pitch(self) -> float:
        """As the card implies, or as last seen, or as at set-up."""
        grid, usual = self.grid.reading, self._learned.dice.span * hypot(*self._image.shape[:2])
        return self._known_pitch or (grid.lattice.pitch if grid else usual)

    def _examine(self, patch: Patch) -> None:
        grid, size = self.grid, self._learned.size
        # Where the whole picture has changed, it is the camera or the light that did it.
        everything = 4 * cv2.countNonZero(patch.new) > patch.cells.size
        by_arm = patch.beside_an_arm and not everything
        missing = self.piles.recheck(self._image, patch.cells, grid.white, beside_an_arm=by_arm)
        on_grid = any_in(patch.cells & grid.zone)
        if on_grid or missing:
            self.watcher.retry_soon()
        if grid.placed and on_grid and not by_arm:
            self._check_grid(patch.cells)
        places = [self._box(None, outline, size / 2) for outline in missing]
        places += [self._box(part, (), 0.5) for part in self._card_sized(patch.new & ~grid.zone)]
        if everything:
            if grid.reading and grid.reading.seen.mean() <= IN_PLACE:
                grid.forget()
            self._search(whole(self._image), anew=True)
        for box in [] if everything else _merged(places):
            self._search_for_cards(box)
        if not (grid.placed and grid.proved):
            self._may_hold_grid = self._may_hold_grid | patch.new

    def _seek_grid(self) -> None:
        """Loose dice can pass for a grid, so until one is proved a new die may show the real one."""
        if self.watcher.now - self._sought_at < _LOOK_AROUND or not self.piles.newest:
            return
        cells = self._may_hold_grid & ~grown(grown(self.grid.zone)) if self.grid.placed else self._may_hold_grid
        if any_in(cells) and not (self.grid.placed and self.grid.proved):
            self._sought_at = self.watcher.now
            self._search_for_grid(self._box(cells, (), self._learned.size - 1))
        self._may_hold_grid = np.zeros_like(cells)

    def _seek_empty_grid(self) -> None:
        """Only once players have been slow to begin, since the first dice usually show where it is."""
        now, zone = self.watcher.now, self._empty_grid
        if zone is not None and any(share(patch.new, zone) > 0.5 for patch in self.watcher.rested):
            self._empty_grid = None
        if self.grid.reading:
            self._empty_grid, self._empty_grid_sought_at = None, now
        elif self._empty_grid is None and now - self._empty_grid_sought_at > _SLOW_TO_BEGIN:
            self._empty_grid_sought_at, plane = now, self.watcher.plane
            corners = find_empty_grid(self._image, self._learned, self._pitch, self.piles.outlines_in_view)
            self._empty_grid = plane.zone(project(plane.to_table, corners)) if corners else None

    def _card_sized(self, cells: Mask) -> list[Mask]:
        """Beside the piles, a narrower change is only a die being moved, or the edge of a restless arm."""
        width = card_pitch(self._pitch, self._learned) * self._learned.size / self.watcher.plane.cell
        side = round(0.7 * width) | 1
        thick = cv2.morphologyEx(_filled(cells, side // 2 | 1), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
        count, labels = cv2.connectedComponents(cv2.dilate(thick, np.ones((side // 2 | 1,) * 2, np.uint8)))
        return [cv2.compare(labels, (label,), cv2.CMP_EQ) for label in range(1, count)]

    def _follow_a_push(self) -> None:
        """The pattern may be finished, so a grid that has been pushed does not wait for the picture to rest."""
        grid, had_a_hand_near, self._hand_near = self.grid.placed, self._hand_near, self.grid.has_a_hand_near
        stirred = had_a_hand_near or any_in(self.watcher.change.moving & self.grid.zone)
        if grid and stirred and not self._hand_near and grid.seen.mean() <= IN_PLACE:
            self._check_grid(self.grid.zone)

    def _retry(self, wait: float) -> None:
        """Where things were at first, and later everywhere."""
        grid, face = self.grid.placed, self.piles.newest_in_view
        if grid and (wait > _LOOK_AROUND or not grid.seen.all()) and not self.grid.has_a_hand_near:
            self.grid.reread(self._image)
            self._check_grid(None)
        if self.piles.newest and (face is None or None in face.cells):
            zone = self.piles.newest.face.zone
            if not any_in(self.watcher.arms & zone):
                for outline in self.piles.recheck(self._image, zone, self.grid.white, beside_an_arm=True):
                    self._search_for_cards(self._box(None, outline, self._learned.size / 2))
        if wait > 4 * _LOOK_AROUND and not (grid and self.piles.newest):
            self._search(whole(self._image), anew=True)

    def _check_grid(self, change: Mask | None) -> None:
        grid = self.grid.reading
        if grid and not self.grid.is_in_place(self._image, beside_a_hand=change is not None):
            self._search_for_grid(self._box(change, grid.lattice.corners(self._learned.size), 0.5))

    def _search_for_grid(self, box: Box) -> None:
        known = self.piles.outlines_in_view
        found = search_for_grid(self._image, box, self._learned, self._pitch, self.grid.white, known)
        self.grid.offer(found, self.piles.zones)

    def _search_for_cards(self, box: Box) -> None:
        grid = self.grid.placed
        if grid is None or not self.grid.proved:
            # What looks like a card may yet be the grid.
            self._search(box)
            return
        for card in search_for_cards(self._image, box, self._learned, grid, self.piles.outlines_in_view):
            self.piles.find(self._image, card)

    def _search(self, box: Box, *, anew: bool = False) -> None:
        """`anew` assumes nothing of sizes, in case the camera has been moved."""
        pitch, known = (None, []) if anew else (self._known_pitch, self.piles.outlines_in_view)
        scene = search(self._image, box, self._learned, pitch, known)
        if isinstance(scene.card, Sign) or (scene.card and scene.card.seen.all()):
            self.piles.find(self._image, scene.card)
            self._drop_grid_unless_it_suits(scene.card)
        self.grid.offer(scene.grid, self.piles.zones)

    def _drop_grid_unless_it_suits(self, card: Reading | Sign) -> None:
        plane, grid, learned = self.watcher.plane, self.grid.reading, self._learned
        zone = plane.zone(project(plane.to_table, outline_of(card, learned)))
        overlaps = 2 * cv2.countNonZero(zone & self.grid.zone) > cv2.countNonZero(zone)
        if grid and (
            overlaps
            or abs(log(card_pitch(grid.lattice.pitch, learned) / pitch_of(card, learned))) > SCALE_TOLERANCE
        ):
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
