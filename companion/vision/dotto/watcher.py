"""Keeping up with a stream: reread the grid where it is known to lie, and search only what has changed."""

from math import inf

import cv2
import numpy as np

from calibration.dotto import DottoSet
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.lattice import Lattice
from companion.vision.dotto.motion import Patch, any_in, differences, patches, thumbnail, zone
from companion.vision.dotto.outlines import Box, whole
from companion.vision.dotto.pile import Top
from companion.vision.dotto.placing import centred
from companion.vision.dotto.search import Scene, search, search_for_card, search_for_grid
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame, Image

# A change that reaches in from the border is an arm, unless it keeps still for this long.
_ARM_RESTS = 0.45
# A quiet table is read again after a wait that doubles.
_FIRST_RETRY, _LOOK_AROUND, _LAST_RETRY = 0.3, 1.0, 30.0
_GRID_IN_PLACE = 0.3
_DRIFT = 0.05
_FACES_TO_STEER_BY = 4
_NEAR = 0.5


class Watcher:
    def __init__(self, learned: DottoSet) -> None:
        self.serial = 0
        """Goes up with each card that is laid."""
        self._learned = learned
        self._last_top: Top | None = None
        self._shape: tuple[int, ...] = ()

    def look(self, frame: Frame) -> Scene:
        small = thumbnail(frame.image)
        if frame.image.shape != self._shape:
            self._start(frame, small)
        self._image, self._small = frame.image, small
        if self._grid and any_in(differences(small, self._grid_read) & self._grid_zone):
            self._grid, self._grid_read = self._read_grid(self._grid.lattice), small
        changed = differences(small, self._settled)
        if any_in(changed):
            changed = self._follow(changed, frame.time)
        if frame.time >= self._retry_at and not any_in(changed & (self._grid_zone | self._card_zone)):
            self._retry()
            self._plan_retry(frame.time, min(2 * self._wait, _LAST_RETRY))
        self._previous = small
        return Scene(self._grid, None if any_in(changed & self._card_zone) else self._card)

    def _start(self, frame: Frame, small: Image) -> None:
        self._shape, self._image, self._small = frame.image.shape, frame.image, small
        self._grid: Reading | None = None
        self._card: Reading | Sign | None = None
        self._settled = small.copy()
        """The table as it was last examined."""
        self._previous = self._grid_read = small
        self._grid_zone = self._card_zone = np.zeros(small.shape[:2], np.uint8)
        self._moved_at = np.full(small.shape[:2], -inf)
        self._spanned = False
        """Whether dice have been seen in the first and last row and column, which proves where the grid ends."""
        self._search_everywhere()
        self._plan_retry(frame.time, _FIRST_RETRY)

    def _plan_retry(self, t: float, wait: float) -> None:
        self._wait, self._retry_at = wait, t + wait

    def _retry(self) -> None:
        """One noisy frame must not leave a quiet table unread. Look nearby at first, and later everywhere."""
        anywhere = whole(self._image) if self._wait > _LOOK_AROUND else None
        if self._grid:
            self._grid = self._read_grid(self._grid.lattice)
            self._check_grid(self._grid, None)
        if self._grid is None or (anywhere and self._grid.seen.mean() < _GRID_IN_PLACE):
            self._search_everywhere()
        elif self._last_top:
            self._check_pile(self._last_top, self._grid, anywhere)
        elif anywhere:
            self._take_card(search_for_card(self._image, anywhere, self._learned, self._grid))

    def _read_grid(self, lattice: Lattice) -> Reading:
        white = self._grid.white if self._grid else None
        return read_cells(self._image, lattice, self._learned.size, self._learned.dice, white)

    def _follow(self, changed: Image, t: float) -> Image:
        """Examine each change that has come to rest, and return the others."""
        self._moved_at[differences(self._small, self._previous) > 0] = t
        for patch in patches(changed, self._image):
            if patch.rests_since(self._moved_at, t - _ARM_RESTS * patch.reaches_in):
                if any_in(part := changed & patch.mask):
                    self._examine(patch, part)
                    self._plan_retry(
                        t, _FIRST_RETRY if any_in(part & (self._grid_zone | self._card_zone)) else self._wait
                    )
                cv2.copyTo(self._small, patch.mask, self._settled)
                changed = changed & ~patch.mask
            elif self._grid and not patch.reaches_in and self._was_pushed(self._grid, changed & patch.mask):
                self._check_grid(self._grid, patch.box)
        return changed

    def _was_pushed(self, grid: Reading, changed: Image) -> bool:
        """A grid that a hand has left somewhere else is worth finding at once: the pattern may be finished."""
        return grid.seen.mean() < 2 * _GRID_IN_PLACE and any_in(changed & self._grid_zone)

    def _examine(self, patch: Patch, changed: Image) -> None:
        if self._grid is None:
            self._search_everywhere()
            return
        if any_in(changed & self._grid_zone):
            self._check_grid(self._grid, patch.box)
        if self._last_top and any_in(changed & self._card_zone):
            self._check_pile(self._last_top, self._grid, patch.box)
        elif self._could_be_card(changed & ~self._grid_zone):
            self._take_card(search_for_card(self._image, self._box(patch.box, ()), self._learned, self._grid))

    def _check_pile(self, top: Top, grid: Reading, change: Box | None) -> None:
        self._card = top.reread(self._image, self._learned, grid.white)
        if self._card is None:
            box = self._box(change, self._corners(top.card))
            self._take_card(search_for_card(self._image, box, self._learned, grid))

    def _check_grid(self, grid: Reading, change: Box | None) -> None:
        if (lattice := self._steered(grid)) is not grid.lattice:
            self._grid = grid = self._read_grid(lattice)
        faces = grid.faces.reshape(self._learned.size, -1)
        self._spanned |= all(edge.any() for edge in (faces[0], faces[-1], faces[:, 0], faces[:, -1]))
        if not (grid.seen.all() and self._spanned):
            box = self._box(change, lattice.corners(self._learned.size))
            self._take_grid(search_for_grid(self._image, box, self._learned, grid))

    def _steered(self, grid: Reading) -> Lattice:
        """Follow a grid that creeps."""
        offsets = grid.offsets[grid.faces]
        crept = len(offsets) >= _FACES_TO_STEER_BY and abs(offsets).mean() > _DRIFT
        return centred(grid, self._learned.size) if crept and grid.seen.all() else grid.lattice

    def _could_be_card(self, changed: Image) -> bool:
        """Beside a pile, a change smaller than a card is only a die being moved."""
        least = cv2.countNonZero(self._card_zone) if self._card else 0
        return any_in(changed) and cv2.countNonZero(changed) > least

    def _corners(self, card: Reading | Sign) -> Corners:
        return card.corners() if isinstance(card, Sign) else card.lattice.corners(self._learned.size)

    def _box(self, change: Box | None, corners: Corners) -> Box:
        """Round a change and an outline, with room for a card's edge."""
        points = np.array([*corners, *((change[:2], change[2:]) if change else ())])
        margin = _NEAR * self._grid.lattice.pitch if self._grid else 0
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        left, top, right, bottom = np.clip([*low, *high], 0, self._image.shape[1::-1] * 2).astype(int).tolist()
        return left, top, right, bottom

    def _search_everywhere(self) -> None:
        scene = search(self._image, whole(self._image), self._learned)
        self._take_grid(scene.grid)
        if isinstance(scene.card, Sign) or (scene.card and scene.card.seen.all()):
            self._take_card(scene.card)

    def _take_grid(self, found: Reading | None) -> None:
        """Only for a better reading: a search beside a hand can put the grid a row out."""
        if found is None or (self._grid and not self._is_better(found, self._grid)):
            return
        self._grid, self._grid_read, self._spanned = found, self._small, False
        self._grid_zone = zone(found.lattice.corners(self._learned.size), self._image)

    def _is_better(self, found: Reading, held: Reading) -> bool:
        if found.faces.sum() != held.faces.sum():
            return bool(found.faces.sum() > held.faces.sum())
        return bool(found.seen.all() and not self._spanned)

    def _take_card(self, card: Reading | Sign | None) -> None:
        if card is None:
            return
        if not (self._last_top and self._last_top.is_still(card, self._image, self._learned)):
            self.serial += 1
        self._card, self._last_top = card, Top.of(card, self._image, self._learned)
        self._card_zone = zone(self._corners(card), self._image)
