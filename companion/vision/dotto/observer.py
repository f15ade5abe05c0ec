"""Dotto's observer: one picture, or a stream of them, as a sighting."""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt

import numpy as np

from calibration.arrays import Array
from calibration.dotto import DottoSet
from calibration.profile import Lesson, Profile
from companion.vision import drawing
from companion.vision.base import Observer
from companion.vision.core.observation import Streak
from companion.vision.core.plane import whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.faces import Face
from companion.vision.dotto.lattice import SQUARE, Lattice, middle_of, nodes_of
from companion.vision.dotto.naming import names_in, with_new_colour
from companion.vision.dotto.search import search, shows_dice
from companion.vision.dotto.sighting import (
    EMPTY,
    PATTERN,
    WHITE,
    Cells,
    Corners,
    DottoCard,
    DottoSighting,
    Grid,
    Judge,
)
from companion.vision.dotto.stream import DottoStream
from companion.vision.dotto.symbols import Sign
from hardware.camera import Frame, Image

_MARK_COLOURS = {"right": drawing.GOOD, "wrong": drawing.BAD, "unknown": drawing.UNSURE}


class DottoObserver(Observer[DottoSighting]):
    def __init__(self, profile: Profile, judge: Judge) -> None:
        self._profile, self._judge = profile, judge
        self._stream: DottoStream | None = None
        self._refreshed: Profile | None = None
        self._unnamed: Streak[tuple[Cells, Cells]] = Streak()
        self._take(DottoSet.from_profile(profile))
        self.never_seen = "No Dotto card or pattern was seen."

    def _take(self, learned: DottoSet) -> None:
        self._learned = learned
        self._dice, self._print = learned.palette(learned.dice), learned.palette(learned.cards)
        self._swatches = learned.swatches | {WHITE: "#ffffff"}
        self._watched: tuple[Face | None, Reading | None, bool] = None, None, False
        self._named: tuple[Array, Array, Cells] | None = None
        self._sighting = DottoSighting(swatches=self._swatches)

    def read(self, image: Image) -> DottoSighting:
        scene = search(image, whole(image), self._learned)
        return self._compared(self._card(scene.card, 0), self._grid(scene.grid))

    def watch(self, frame: Frame) -> DottoSighting:
        stream = self._stream
        if stream and stream.watcher.follows(frame):
            stream.see(frame)
        else:
            stream = self._stream = DottoStream(self._learned, frame, stream)
        face, grid = stream.piles.newest_in_view, stream.grid.trusted()
        if (face, grid, empty := stream.grid.is_seen_empty) != self._watched:
            card, named = self._sighting.card, self._sighting.grid
            if face is not self._watched[0]:
                seen = face.seen.carried(stream.watcher.plane.to_picture) if face else None
                card = self._card(seen, stream.piles.serial)
            if grid is not self._watched[1]:
                named = self._grid(grid)
            self._watched = face, grid, empty
            self._sighting = replace(self._compared(card, named), empty_grid=empty)
            # Any chequered board can pass for an empty grid.
            if face or grid:
                self.never_seen = ""
        sighting = self._sighting
        if face and grid and isinstance(face.seen, Reading):
            self._learn_a_colour(sighting, face.seen, grid, frame.time)
        return sighting

    def take_refreshed_profile(self) -> Profile | None:
        profile, self._refreshed = self._refreshed, None
        return profile

    def take_lessons(self, lessons: Sequence[Lesson]) -> None:
        self._take(self._learned.with_lessons(lessons))
        if self._stream:
            self._stream.learned = self._learned

    def _learn_a_colour(self, seen: DottoSighting, card: Reading, grid: Reading, t: float) -> None:
        """From a grid that has stood for a moment as a copy of its card, but for a colour with no name."""
        assert seen.card and seen.grid and seen.comparison
        doubted = not seen.complete and "wrong" not in seen.comparison.marks and grid.seen.all()
        if self._unnamed.held((seen.card.cells, seen.grid.cells) if doubted else None, t) < thresholds.DOUBT_LASTS:
            return
        self._unnamed.since = t
        if doubted and (learned := with_new_colour(self._learned, card, grid, seen.comparison.turns)):
            self._take(learned)
            self._refreshed = learned.to_profile(self._profile.pictures)

    def recognises(self, image: Image) -> bool:
        return self.read(image).card is not None or shows_dice(image, self._learned)

    def annotate(self, image: Image, sighting: DottoSighting) -> Image:
        picture, card, grid, comparison = image.copy(), sighting.card, sighting.grid, sighting.comparison
        if card:
            drawing.outline(picture, card.corners, drawing.PLAIN)
            x, y = np.mean(card.corners, axis=0)[0], min(y for _, y in card.corners)
            drawing.label(picture, card.kind, (x, y - len(picture) / 50))
            _draw_cells(picture, card.corners, card.cells, [None] * len(card.cells))
        if grid:
            marks: list[str | None] = [None] * len(grid.cells)
            if comparison:
                side = isqrt(len(marks))
                marks = (
                    np.rot90(np.array(comparison.marks, object).reshape(side, side), comparison.turns)
                    .ravel()
                    .tolist()
                )
            _draw_cells(picture, grid.corners, grid.cells, marks)
        headline = sighting.describe().partition(":")[0]
        drawing.caption(picture, headline, drawing.GOOD if sighting.complete else drawing.PLAIN)
        return picture

    def _compared(self, card: DottoCard | None, grid: Grid | None) -> DottoSighting:
        comparison = self._judge(card.cells, grid.cells) if card and card.cells and grid else None
        return DottoSighting(card, grid, comparison, self._swatches)

    def _card(self, seen: Reading | Sign | None, serial: int) -> DottoCard | None:
        if isinstance(seen, Sign):
            return DottoCard(seen.kind, (), serial, seen.corners())
        if seen is None:
            return None
        return DottoCard(PATTERN, names_in(seen, self._print), serial, seen.lattice.corners(self._learned.size))

    def _grid(self, seen: Reading | None) -> Grid | None:
        if seen is None:
            return None
        # A hand that hides more of one reading does not change what its colours are called.
        if self._named is None or self._named[0] is not seen.tints or (seen.seen & ~self._named[1]).any():
            self._named = seen.tints, seen.seen, names_in(seen, self._dice)
        shown = seen.seen.tolist()
        cells = tuple(name if in_view else None for name, in_view in zip(self._named[2], shown, strict=True))
        return Grid(cells, seen.lattice.corners(self._learned.size), cells.count(None) - shown.count(False))


def _draw_cells(picture: Image, corners: Corners, cells: Cells, marks: list[str | None]) -> None:
    if not (size := isqrt(len(cells))):
        return
    lattice = Lattice.fit(middle_of(size) + SQUARE * size / 2, np.array([complex(*at) for at in corners]))
    lettering = min(0.45, 6.5 * lattice.pitch / max(picture.shape[:2]))
    for node, cell, mark in zip(nodes_of(size, size), cells, marks, strict=True):
        colour = _MARK_COLOURS[mark or "unknown"] if mark or not cell else drawing.PLAIN
        box, centre, below = lattice.at(node + 0.46 * SQUARE), lattice.at(node), 0.3j * lattice.pitch
        drawing.outline(picture, np.stack([box.real, box.imag], axis=1), colour)
        if cell != EMPTY and lettering > 0.25:
            name = (cell or "?").replace("light ", "lt ").replace("dark ", "dk ")
            drawing.label(picture, name, (centre.real, (centre + below).imag), colour, lettering)
        if mark == "wrong":
            drawing.label(picture, "X", (centre.real, (centre - below).imag), colour)
