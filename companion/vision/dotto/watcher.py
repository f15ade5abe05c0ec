"""Keeping up with a stream: reread the grid where it is known to lie, and search only what has changed."""

from math import hypot, inf, log

import cv2
import numpy as np

from calibration.dotto import DottoSet
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import Lattice, nodes_of
from companion.vision.dotto.motion import (
    any_in,
    covered_by_hand,
    differences,
    patches,
    reached_from_outside,
    thumbnail,
    touched,
    zone,
)
from companion.vision.dotto.outlines import Box, whole
from companion.vision.dotto.pile import Top
from companion.vision.dotto.placing import centred
from companion.vision.dotto.search import (
    IN_PLACE,
    SCALE_TOLERANCE,
    Scene,
    search,
    search_for_card,
    search_for_grid,
)
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame, Image

# A change that reaches in from the border is an arm, unless it keeps still for this long.
_ARM_RESTS = 0.45
# A quiet table is read again after a wait that doubles: where things were at first, and later everywhere.
_FIRST_RETRY, _LOOK_AROUND, _LAST_RETRY = 0.3, 1.0, 30.0
_LOST_AFTER = 2.0
_FEWEST_DICE = 3
# These two are in cells.
_DRIFT, _NEAR = 0.05, 0.5


class Watcher:
    def __init__(self, learned: DottoSet) -> None:
        self.serial = 0
        """Goes up with each card that is laid."""
        self._learned = learned
        self._last_top: Top | None = None
        self._shape: tuple[int, ...] = ()

    def look(self, frame: Frame) -> Scene:
        self._image, self._small, self._now = frame.image, thumbnail(frame.image), frame.time
        if frame.image.shape != self._shape:
            self._start()
        if self._grid:
            unread = differences(self._small, self._grid_read) & self._grid_zone
            if self._forgetting or any_in(unread):
                self._update_grid(self._grid, unread)
        changed = differences(self._small, self._settled)
        if any_in(changed):
            changed = self._follow(changed)
        if self._now >= self._retry_at and not any_in(changed):
            self._retry()
        self._previous = self._small
        return Scene(self._trusted_grid(changed), None if any_in(changed & self._card_zone) else self._card)

    def _start(self) -> None:
        self._shape = self._image.shape
        self._grid: Reading | None = None
        self._card: Reading | Sign | None = None
        self._settled = self._small.copy()
        """The table as it was last examined."""
        self._previous = self._grid_read = self._small
        self._grid_zone: Image = np.zeros(self._small.shape[:2], np.uint8)
        self._card_zone: Image = self._grid_zone
        self._moved_at = np.full(self._small.shape[:2], -inf)
        self._unread_since = -inf
        self._spanned = False
        self._forgetting: bool = False
        """Cells were hidden without being read, so they need reading even if all looks as it did."""
        self._search(whole(self._image))
        self._plan_retry(4 * _LOOK_AROUND)

    @property
    def _placed_grid(self) -> Reading | None:
        """The grid, unless most of it has been unreadable for longer than a hand would explain."""
        return self._grid if self._now - self._unread_since < _LOST_AFTER else None

    def _plan_retry(self, wait: float) -> None:
        self._wait, self._retry_at = wait, self._now + wait

    def _retry(self) -> None:
        """One noisy frame must not leave a quiet table unread."""
        grid = self._placed_grid
        if grid and not (grid.seen.all() and self._card and self._wait < _LOOK_AROUND):
            self._check_grid(self._reread_grid(grid.lattice), None)
            if self._last_top:
                self._check_pile(grid, None)
        if self._wait > _LOOK_AROUND and not self._card:
            self._search(whole(self._image))
        elif self._wait > _LOOK_AROUND and not grid:
            self._search_for_grid(whole(self._image))
        self._plan_retry(min(2 * self._wait, _LAST_RETRY))

    def _follow(self, changed: Image) -> Image:
        """Examine each change that has come to rest, and return the others."""
        self._moved_at[differences(self._small, self._previous) > 0] = self._now
        for patch in patches(changed, self._image):
            part = changed & patch.mask
            if patch.rests_since(self._moved_at, self._now - _ARM_RESTS * patch.reaches_in):
                if any_in(part):
                    self._examine(patch.box, part)
                cv2.copyTo(self._small, patch.mask, self._settled)
                changed = changed & ~patch.mask
            elif not patch.reaches_in and (grid := self._placed_grid) and self._is_pushed(grid, part):
                # The pattern may be finished, so do not wait for the picture to rest.
                self._check_grid(self._reread_grid(grid.lattice), patch.box)
        return changed

    def _is_pushed(self, grid: Reading, changed: Image) -> bool:
        return bool(grid.seen.mean() <= IN_PLACE) and any_in(changed & self._grid_zone)

    def _examine(self, box: Box, changed: Image) -> None:
        on_grid, on_pile = any_in(changed & self._grid_zone), any_in(changed & self._card_zone)
        if on_grid or on_pile:
            self._plan_retry(_FIRST_RETRY)
        if (grid := self._placed_grid) and on_grid:
            self._check_grid(grid, box)
        elif self._last_top and not (grid and self._spanned):
            # Loose dice can pass for a grid, so until one is proved a new die may show the real one.
            self._search_for_grid(self._box(box, (), self._learned.size - 1))
        if on_pile or self._could_be_card(changed & ~self._grid_zone):
            self._look_for_card(box, on_pile)

    def _look_for_card(self, box: Box, on_pile: bool) -> None:
        if self._grid and on_pile:
            self._check_pile(self._grid, box)
        elif self._grid and self._last_top:
            self._take_card(search_for_card(self._image, self._box(box, ()), self._learned, self._grid))
            return
        else:
            self._card = None if on_pile else self._card
        if self._grid is None or (self._card is None and not (on_pile and self._placed_grid and self._spanned)):
            self._search(self._box(box, (), self._learned.size - 1))

    def _could_be_card(self, changed: Image) -> bool:
        """Beside a pile, a change smaller than a card is only a die being moved."""
        least = cv2.countNonZero(self._card_zone) if self._card else 0
        return any_in(changed) and cv2.countNonZero(changed) > least

    def _check_pile(self, grid: Reading, change: Box | None) -> None:
        top = self._last_top
        self._card = top.reread(self._image, self._learned, grid.white) if top else None
        if self._card is None:
            box = self._box(change, self._corners(top.card) if top else ())
            self._take_card(search_for_card(self._image, box, self._learned, grid))

    def _check_grid(self, grid: Reading, change: Box | None) -> None:
        size, offsets = self._learned.size, grid.offsets[grid.faces]
        if grid.seen.all() and len(offsets) > _FEWEST_DICE and abs(offsets).mean() > _DRIFT:
            grid = self._reread_grid(centred(grid, size))
        self._spanned = grid.spans or (self._spanned and len(offsets) >= _FEWEST_DICE)
        # Beside a hand, a few dice that have not moved are proof enough. A quiet table gets the full search.
        unmoved = change is not None and len(offsets) > _FEWEST_DICE and abs(offsets).mean() <= _DRIFT
        if not (self._spanned and (unmoved or grid.seen.all())):
            self._search_for_grid(self._box(change, grid.lattice.corners(size)))

    def _search_for_grid(self, box: Box) -> None:
        white = self._grid.white if self._grid else None
        self._take_grid(search_for_grid(self._image, box, self._learned, self._pitch, white))

    @property
    def _pitch(self) -> float:
        """The width of the grid's cells: as the card implies, or as last seen, or as at set-up."""
        learned, card = self._learned, self._last_top.card if self._last_top else None
        if card is None:
            return self._grid.lattice.pitch if self._grid else learned.dice.span * hypot(*self._shape[:2])
        printed = card.radius / learned.symbols[card.kind].radius if isinstance(card, Sign) else card.lattice.pitch
        return printed * learned.dice.span / learned.cards.span

    def _update_grid(self, grid: Reading, unread: Image) -> None:
        """While a hand is on the move over the grid, it is enough to forget the cells that have changed."""
        centres = grid.lattice.at(nodes_of(self._learned.size, self._learned.size))
        hidden = touched(unread, centres, self._image)
        moving = hidden.any() and any_in(differences(self._small, self._previous) & self._grid_zone)
        if not (
            moving and covered_by_hand(self._small, self._settled, self._grid_zone, centres[hidden], self._image)
        ):
            self._reread_grid(grid.lattice)
        elif grid.seen[hidden].any():
            self._grid, self._forgetting = grid.hiding(hidden), True

    def _trusted_grid(self, changed: Image) -> Reading | None:
        """Without the empty cells that may be a hand, since skin can be the colour of a floor."""
        grid, size = self._grid, self._learned.size
        if grid is None or not grid.empty.any() or not any_in(changed):
            return grid
        nearby = zone(grid.lattice.corners(size, margin=1), self._image)
        if not self._spanned:
            # Until dice prove where the grid ends it may lie a row out, so a hand beside it may be over it.
            return grid.hiding(grid.empty) if any_in(changed & nearby) else grid
        centres, covered = grid.lattice.at(nodes_of(size, size))[grid.empty], grid.empty.copy()
        covered[grid.empty] = reached_from_outside(
            self._small, self._grid_zone & ~changed, nearby, centres, self._image
        )
        return grid.hiding(covered) if covered.any() else grid

    def _reread_grid(self, lattice: Lattice) -> Reading:
        white = self._grid.white if self._grid else None
        return self._hold(read_cells(self._image, lattice, self._learned.size, self._learned.dice, white))

    def _hold(self, grid: Reading) -> Reading:
        self._grid, self._grid_read, self._forgetting = grid, self._small, False
        self._unread_since = inf if grid.seen.mean() > IN_PLACE else min(self._unread_since, self._now)
        return grid

    def _corners(self, card: Reading | Sign) -> Corners:
        return card.corners() if isinstance(card, Sign) else card.lattice.corners(self._learned.size)

    def _box(self, change: Box | None, corners: Corners, cells: float = _NEAR) -> Box:
        """Round a change and an outline, with a margin of so many of the grid's cells."""
        points = np.array([*corners, *((change[:2], change[2:]) if change else ())])
        low, high = points.min(axis=0) - cells * self._pitch, points.max(axis=0) + cells * self._pitch
        left, top, right, bottom = np.clip([*low, *high], 0, self._shape[1::-1] * 2).astype(int).tolist()
        return left, top, right, bottom

    def _search(self, box: Box) -> None:
        scene = search(self._image, box, self._learned)
        if isinstance(scene.card, Sign) or (scene.card and scene.card.seen.all()):
            self._take_card(scene.card)
        self._take_grid(scene.grid)

    def _take_grid(self, found: Reading | None) -> None:
        """Only for a better reading: a search beside a hand can put the grid a row out."""
        if found is None or found.seen.mean() <= IN_PLACE:
            return
        gain = int(found.faces.sum()) - (int(held.faces.sum()) if (held := self._placed_grid) else 0)
        doubted = held is None or not (held.seen.all() and self._spanned)
        better = gain > 0 or (gain == 0 and doubted and found.seen.all())
        place = zone(found.lattice.corners(self._learned.size), self._image)
        if better and found.faces.sum() >= _FEWEST_DICE and not (self._card and any_in(place & self._card_zone)):
            self._hold(found)
            self._grid_zone, self._spanned = place, found.spans

    def _take_card(self, card: Reading | Sign | None) -> None:
        if card is None:
            return
        if not (self._last_top and self._last_top.is_still(card, self._image, self._learned)):
            self.serial += 1
        self._card, self._last_top = card, Top.of(card, self._image, self._learned)
        self._card_zone = zone(self._corners(card), self._image)
        overlaps = 2 * np.count_nonzero(self._card_zone & self._grid_zone) > np.count_nonzero(self._card_zone)
        if self._grid and (overlaps or abs(log(self._grid.lattice.pitch / self._pitch)) > SCALE_TOLERANCE):
            self._grid, self._grid_zone = None, np.zeros_like(self._grid_zone)
