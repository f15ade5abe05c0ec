"""The grid in a stream: read again where it is known to lie, and sought only if it may have moved."""

from itertools import product
from math import inf, log

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask, project
from calibration.dotto import DottoSet
from companion.vision.core.change import any_in, grown, share
from companion.vision.core.thresholds import LEAST_STEP
from companion.vision.core.watcher import Watcher
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading, read_around, read_cells
from companion.vision.dotto.lattice import Lattice, middle_of, nodes_of
from companion.vision.dotto.placing import centred
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image


class GridTracker:
    def __init__(self, learned: DottoSet, watcher: Watcher) -> None:
        self._learned, self._watcher = learned, watcher
        self.forget()

    def forget(self) -> None:
        self.reading: Reading | None = None
        """In the picture's coordinates."""
        self.zone: Mask = self._watcher.nothing
        self.expected: Corners = ()
        """Where on the table it was seen empty, until there is a reading."""
        self.proved = False
        """Whether dice have reached every side, which shows where it ends."""
        self._seen_empty, self._fitted_to = False, 0
        self._as_read = self._watcher.change.logs
        self._to_table = self._watcher.plane.to_table
        self._unread_since = -inf
        self._skipped, self._read_at = False, -inf

    @property
    def placed(self) -> Reading | None:
        """The grid, unless most of it has been unreadable for longer than a hand would explain."""
        return self.reading if self._watcher.now - self._unread_since < thresholds.LOST_AFTER else None

    @property
    def is_certain(self) -> bool:
        """Whether this is surely the grid. Loose dice can pass for part of one."""
        return bool(self.expected or (self.placed and (self.proved or self._seen_empty)))

    @property
    def white(self) -> Array | None:
        return self.reading.white if self.reading else None

    @property
    def is_under_an_arm(self) -> bool:
        return any_in(self._watcher.arms & self.zone)

    @property
    def has_a_hand_near(self) -> bool:
        """Moving by the grid, or lying on it. What merely joins the grid to the picture's edge is no hand."""
        near = self._watcher.arms & grown(self.zone)
        if not any_in(near):
            return False
        moving = any_in(near & self._watcher.change.moving)
        return moving or bool(self.reading and self._under_a_hand(self.reading).any())

    @property
    def corners(self) -> Corners:
        """In the picture."""
        if self.reading:
            return self.reading.lattice.corners(self._learned.size)
        return tuple(
            map(tuple, project(self._watcher.plane.to_picture, np.reshape(self.expected, (-1, 2))).tolist())
        )

    @property
    def is_seen_empty(self) -> bool:
        return bool(self.expected) and share(self._watcher.arms, self.zone) < 0.5

    def expect(self, corners: Corners) -> None:
        """The empty grid lies here in the picture."""
        plane = self._watcher.plane
        self.expected = tuple(map(tuple, project(plane.to_table, corners).tolist()))
        self.zone, self._seen_empty = plane.zone(self.expected), True

    def update(self, image: Image) -> None:
        """Once a frame. A photo finish turns on a single frame, so the grid is read without waiting for rest."""
        grid, plane, change = self.reading, self._watcher.plane, self._watcher.change
        if grid is None:
            return
        if change.shifted:
            self.reading = grid = grid.carried(plane.to_picture @ self._to_table)
            self._to_table = plane.to_table
        moving, due = (
            any_in(change.moving & self.zone),
            self._watcher.now - self._read_at >= thresholds.LONGEST_SKIP,
        )
        if not (moving or due or self._skipped):
            return
        unread = change.since(self._as_read) & self.zone
        if not (self._skipped or any_in(unread)):
            self._read_at = self._watcher.now
            return
        # A reading is costly, and can wait while some cell is sure to be hidden.
        touched = self._cell_shares(unread) > 0
        hidden = self._under_a_hand(grid) if moving else np.zeros_like(touched)
        self._skipped = bool(hidden.any() or (not due and self.proved and (self._unseen & ~touched).any()))
        if not self._skipped:
            self.reread(image)
        elif grid.seen[hidden].any():
            self.reading = grid.hiding(hidden)

    def reread(self, image: Image, lattice: Lattice | None = None) -> None:
        if self.reading:
            size, style = self._learned.size, self._learned.dice
            lattice = lattice or self.reading.lattice
            if not self.proved:
                lattice = self._fullest(read_around(image, lattice, size, style, self.white))
            grid = read_cells(image, lattice, size, style, self.white)
            if grid.faces.sum() > max(self._fitted_to, thresholds.FEWEST_DICE):
                # A lattice through a few dice is rough at the far cells, so each further die improves it.
                self._fitted_to = int(grid.faces.sum())
                grid = read_cells(image, centred(grid, size), size, style, self.white)
            self._hold(grid)

    def is_in_place(self, image: Image) -> bool:
        """Beside a hand, a few dice that have not moved are proof enough."""
        grid, beside_a_hand = self.reading, self.is_under_an_arm
        if grid is None:
            return False
        offsets = abs(grid.offsets[grid.faces])
        unmoved = len(offsets) > thresholds.FEWEST_DICE and offsets.mean() <= thresholds.DRIFT
        if grid.seen.all() and len(offsets) > thresholds.FEWEST_DICE and not unmoved:
            self.reread(image, centred(grid, self._learned.size))
        self.proved = grid.spans or (self.proved and (beside_a_hand or len(offsets) >= thresholds.FEWEST_DICE))
        return self.proved and bool(grid.seen.all() or (beside_a_hand and unmoved))

    def offer(self, image: Image, found: Reading | None, cards: list[Mask]) -> None:
        """Take it only for a better reading: a search beside a hand can put the grid a row out."""
        if found is None or found.faces.sum() < thresholds.FEWEST_DICE:
            return
        if self.expected:
            # The empty grid has shown where it ends, so a few dice beside a hand are enough.
            size = self._learned.size
            astray = np.round(found.lattice.nodes_at(complex(*np.mean(self.corners, axis=0))) - middle_of(size))
            if abs(astray) < size / 2:
                self._hold(found)
                self.reread(image, found.lattice.moved(0 if found.spans else complex(astray)))
                self._unread_since = self._watcher.now
                return
        if found.seen.mean() <= thresholds.IN_PLACE:
            return
        held = self.placed
        if held and self.proved and not _could_have_moved(held, found):
            return
        gain = int(found.faces.sum()) - (int(held.faces.sum()) if held else 0)
        doubted = held is None or not (held.seen.all() and self.proved)
        plane, before = self._watcher.plane, self.zone
        zone = plane.zone(found.lattice.carried(plane.to_table).corners(self._learned.size))
        if (gain > 0 or (gain == 0 and doubted and found.seen.all())) and not any(any_in(zone & c) for c in cards):
            self._hold(found)
            self._fitted_to = int(found.faces.sum())
            self.proved, self._seen_empty = found.spans, self._seen_empty and any_in(zone & before)

    def trusted(self) -> Reading | None:
        """Without the empty cells that may be a hand, since skin can be the colour of a floor."""
        grid, watcher = self.reading, self._watcher
        if grid is None or not grid.empty.any() or not any_in(watcher.arms & self._nearby):
            return grid
        if not self.proved:
            # It may lie a row out, so a hand beside it may be over it.
            return grid.hiding(grid.empty)
        cells, covered = self._centres[grid.empty], grid.empty.copy()
        barrier = self.zone & ~watcher.change.changed
        covered[grid.empty] = [
            leads_out(watcher.change.logs, cell, self._nearby, barrier) for cell in cells.tolist()
        ]
        return grid.hiding(covered) if covered.any() else grid

    def _fullest(self, around: Reading) -> Lattice:
        """The grid may lie a row out, until the dice that are added show where it ends."""
        size, faces = self._learned.size, around.faces.reshape(self._learned.size + 2, -1)
        steps = sorted(product(range(3), repeat=2), key=lambda step: step != (1, 1))
        row, column = max(steps, key=lambda step: faces[step[0] :, step[1] :][:size, :size].sum())
        return around.lattice.moved(complex(column, row))

    def _under_a_hand(self, grid: Reading) -> Flags:
        """The cells that are largely of the colour of whatever lies across the grid's rim."""
        change, arms = self._watcher.change, self._watcher.arms & self._watcher.change.changed
        crossing = change.logs[(_rim(self.zone) & arms) > 0]
        if len(crossing) < self._across:
            return np.zeros_like(grid.empty)
        colour = np.sort(crossing, axis=0)[len(crossing) // 2].astype(float)
        alike = cv2.inRange(change.logs, tuple(colour - 2 * LEAST_STEP), tuple(colour + 2 * LEAST_STEP)) & arms
        return self._cell_shares(alike) > 0.4

    def _cell_shares(self, mask: Mask) -> Array:
        """How much of each cell the mask covers."""
        columns, rows = self._centres.T
        return np.asarray(cv2.blur(mask, (self._across,) * 2)[rows, columns] / 255)

    def _hold(self, grid: Reading) -> None:
        watcher, size = self._watcher, self._learned.size
        if self.reading is None or grid.lattice is not self.reading.lattice:
            on_table = grid.lattice.carried(watcher.plane.to_table)
            centres = on_table.at(nodes_of(size, size))
            self._centres = watcher.plane.cells_at(np.column_stack([centres.real, centres.imag]))
            self._across = round(grid.lattice.pitch / watcher.plane.cell) | 1
            self.zone, self._nearby = (watcher.plane.zone(on_table.corners(size, margin)) for margin in (0, 1))
        self.reading, self._as_read, self._to_table = grid, watcher.change.logs, watcher.plane.to_table
        self._read_at, self._skipped, self._unseen = watcher.now, False, ~grid.seen
        self.proved, self.expected = self.proved or grid.spans, ()
        self._unread_since = (
            inf if grid.seen.mean() > thresholds.IN_PLACE else min(self._unread_since, watcher.now)
        )


def _could_have_moved(held: Reading, found: Reading) -> bool:
    """A grid keeps its size, and a push by whole cells is likelier to be a search that is a row out."""
    node = complex(held.lattice.nodes_at(found.lattice.at(0)))
    by_whole_cells = abs(node) > 0.5 and abs(node - np.round(node)) < 3 * thresholds.DRIFT
    same_size = abs(log(found.lattice.pitch / held.lattice.pitch)) < thresholds.SCALE_TOLERANCE / 3
    return same_size and (found.spans or not by_whole_cells)


def leads_out(logs: Array, start: list[int], area: Mask, barrier: Mask) -> bool:
    """Whether the colour at a cell goes on out of the area with no step, and without crossing the barrier.

    It must come out much as it began, since small steps alone also lead from a dark grid to a dark table.
    """
    column, row = start
    if barrier[row, column]:
        return False
    flood, step = cv2.copyMakeBorder(barrier, 1, 1, 1, 1, cv2.BORDER_CONSTANT), (LEAST_STEP,) * 3
    cv2.floodFill(logs, flood, (column, row), 0, step, step, 4 | cv2.FLOODFILL_MASK_ONLY)
    exits = logs[(_rim(area) & flood[1:-1, 1:-1]) > 0]
    return bool((abs(exits - logs[row, column]).max(axis=1) < LEAST_STEP).any())


def _rim(area: Mask) -> Mask:
    return cv2.subtract(cv2.dilate(area, np.ones((3, 3), np.uint8)), area)
