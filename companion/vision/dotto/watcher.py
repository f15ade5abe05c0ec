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
from companion.vision.dotto.search import Scene, search
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame, Image

# A change that reaches in from the border is an arm, unless it keeps still for this long.
_ARM_RESTS = 0.45
# While something is unread on a quiet table, it is searched again after a wait that doubles.
_FIRST_RETRY, _LAST_RETRY = 0.3, 30.0
_DRIFT = 0.05
_FACES_TO_STEER_BY = 4
_NEAR = 0.35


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
        elif frame.time >= self._retry_at:
            self._search(whole(frame.image), for_grid=not self._grid_is_read())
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
        self._search(whole(frame.image), for_grid=True)
        self._plan_retry(frame.time, _FIRST_RETRY)

    def _plan_retry(self, t: float, wait: float) -> None:
        self._wait = wait
        self._retry_at = inf if self._grid_is_read() and self._card else t + wait

    def _grid_is_read(self) -> bool:
        return self._grid is not None and bool(self._grid.seen.all())

    def _read_grid(self, lattice: Lattice) -> Reading:
        white = self._grid.white if self._grid else None
        return read_cells(self._image, lattice, self._learned.size, self._learned.dice, white)

    def _follow(self, changed: Image, t: float) -> Image:
        """Examine each change that has come to rest, and return the others."""
        self._moved_at[differences(self._small, self._previous) > 0] = t
        for patch in patches(changed, self._image):
            if patch.rests_since(self._moved_at, t - _ARM_RESTS * patch.reaches_in):
                if any_in(part := changed & patch.mask) and self._examine(patch, part):
                    self._plan_retry(t, _FIRST_RETRY)
                cv2.copyTo(self._small, patch.mask, self._settled)
                changed = changed & ~patch.mask
        return changed

    def _examine(self, patch: Patch, changed: Image) -> bool:
        """Whether it took a search."""
        if self._grid is None:
            self._search(whole(self._image), for_grid=True)
            return True
        if any_in(changed & self._grid_zone):
            self._grid, self._grid_read = self._read_grid(self._steered(self._grid)), self._small
            if not self._grid_is_read():
                self._search(self._box(patch.box, self._grid.lattice.corners(self._learned.size)), for_grid=True)
                return True
        if self._last_top and any_in(changed & self._card_zone):
            self._search(self._box(patch.box, self._corners(self._last_top.card)), for_grid=False)
        elif self._could_be_card(changed & ~self._grid_zone):
            self._search(self._box(patch.box, ()), for_grid=False)
        else:
            return False
        return True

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

    def _box(self, box: Box, corners: Corners) -> Box:
        """Round a change and an outline, with room for a card's edge."""
        points = np.array([box[:2], box[2:], *corners])
        margin = _NEAR * self._grid.lattice.pitch if self._grid else 0
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        left, top, right, bottom = np.clip([*low, *high], 0, self._image.shape[1::-1] * 2).astype(int).tolist()
        return left, top, right, bottom

    def _search(self, box: Box, *, for_grid: bool) -> None:
        scene = search(self._image, box, self._learned, None if for_grid else self._grid)
        if scene.grid and scene.grid is not self._grid:
            self._take_grid(scene.grid)
        card = scene.card if isinstance(scene.card, Sign) or (scene.card and scene.card.seen.all()) else None
        if card:
            self._take_card(card)
        elif self._card and any_in(differences(self._small, self._settled) & self._card_zone):
            self._card = None

    def _take_grid(self, grid: Reading) -> None:
        if (
            self._grid is None
            or grid.seen.sum() > self._grid.seen.sum()
            or grid.faces.sum() > self._grid.faces.sum()
        ):
            self._grid, self._grid_read = grid, self._small
            self._grid_zone = zone(grid.lattice.corners(self._learned.size), self._image)

    def _take_card(self, card: Reading | Sign) -> None:
        if not (self._last_top and self._last_top.is_still(card, self._image, self._learned)):
            self.serial += 1
        self._card, self._last_top = card, Top.of(card, self._image, self._learned)
        self._card_zone = zone(self._corners(card), self._image)
