"""Reads a board whose place in the picture is known: each square is a die, empty, covered or unsure."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Flags, Matrix, project
from calibration.dittle import CENTRE, CENTRES, DittleSet, Placement
from companion.vision.core.illumination import without_shading
from companion.vision.dittle import thresholds
from companion.vision.dittle.cover import Cover, Floor, beside, out_of_picture
from companion.vision.dittle.examples import Examples
from companion.vision.dittle.lines import PIECES
from companion.vision.dittle.picture import BoardPicture
from companion.vision.dittle.sighting import EMPTY, SIDES, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.silhouettes import sample, silhouettes
from companion.vision.dittle.tops import Top, TopsView, shade_distances
from companion.vision.pips.faces import standardise


@dataclass(frozen=True, eq=False)
class BoardReading:
    sighting: BoardSighting
    placement: Placement
    tops: list[Top]
    shades: Array
    """Of each square's top, against the light, as DittleSet holds them."""
    lights: Array
    """What this picture's light adds to a colour, all over the board."""
    drift: Matrix
    """The motion of the board that its lines suggest."""
    lines_in_place: float
    thumbnails: Array
    """A thumbnail of each square as it was when the pip reader last looked."""
    changed: int = 0
    """How many squares in view looked different from the reading before."""

    @property
    def light(self) -> Array:
        """What it adds to a shade, in the middle of the board."""
        return np.append(0, sample(self.lights, CENTRE))


class BoardReader:
    def __init__(self, learned: DittleSet) -> None:
        self._shades = learned.shades
        self.cover = Cover(learned)
        self._examples = Examples(learned.examples, learned.shades) if learned.examples else None

    def read(self, picture: BoardPicture, placement: Placement, last: BoardReading | None = None) -> BoardReading:
        """With the `last` reading at this placement, only squares that have changed go to the pip reader."""
        view, floor = TopsView(picture, placement), Floor(picture, placement)
        tops, thumbnails, changed = _read_tops(view, last)
        reading = self._interpret(tops, thumbnails, floor)
        doubtful = [index for index, cell in enumerate(reading.sighting.cells) if cell == UNKNOWN]
        if len(doubtful) <= thresholds.SECOND_TRIES:
            tries = {index: view.read_again(index, tops) for index in doubtful if not tops[index].is_clear}
            if better := {index: top for index, top in tries.items() if top.is_clear}:
                reading = self._again(reading, better, floor)
        if self._examples and (
            known := self._examples.recognise(view, floor, reading.lights, reading.tops, reading.sighting)
        ):
            reading = self._again(reading, known, floor)
        hidden = reading.sighting.covered | (last.sighting.covered if last else set())
        return replace(reading, changed=sum(SQUARES[index] not in hidden for index in np.flatnonzero(changed)))

    def _again(self, reading: BoardReading, better: dict[int, Top], floor: Floor) -> BoardReading:
        return self._interpret(
            [better.get(at, top) for at, top in enumerate(reading.tops)], reading.thumbnails, floor
        )

    def _interpret(self, tops: list[Top], thumbnails: Array, floor: Floor) -> BoardReading:
        placement, centres = floor.placement, np.array([top.centre for top in tops])
        clear = np.array([top.is_clear for top in tops])
        light = self.cover.bare_board.light(floor.colours, silhouettes(placement, centres[clear]))
        shades = np.array([top.shade for top in tops])
        shades[:, 1:] -= sample(light, centres)
        distances = shade_distances(self._shades, shades[:, None])
        unlikeness = distances.min(axis=1)
        # The pip reader doubts a dark die on a dark square, which has no outline. Its shade tells.
        clear |= (unlikeness < thresholds.SAME_SHADE) & [top.is_clear_if_a_die for top in tops]

        # A doubtful top, or a one that may be a knot, is a die only if its square does not look bare.
        found = _apart(tops, clear, placement.die)
        dark_ones = np.array([top.value == 1 for top in tops]) & (shades[:, 0] < 0)
        wooden = self.cover.bare_board.could_be(shades[:, 1:], project(placement.lift, centres))
        taught = np.array([bool(top.taught) for top in tops])
        occupied = found & clear & (taught | ~(dark_ones & wooden))
        unseen = silhouettes(placement, centres[occupied])
        doubts = self.cover.doubts(floor, light, unseen)
        needed = thresholds.KNOT * unlikeness + thresholds.GRAIN_ALONE
        clear &= occupied | (doubts > needed)
        if (further := found & ~occupied & (doubts > np.minimum(needed, 1))).any():
            occupied |= further
            unseen = silhouettes(placement, centres[occupied])
            doubts = self.cover.doubts(floor, light, unseen)
        centres[~occupied] = CENTRES[~occupied]

        covered = ~occupied & ~taught & (doubts > 1)
        covered |= beside(covered) & np.where(occupied, ~clear, doubts > thresholds.NEAR_A_HAND)
        covered |= beside(covered) & occupied & [top.may_lack_pips for top in tops]
        covered |= out_of_picture(placement, centres)
        cells = [UNKNOWN if doubtful else EMPTY for doubtful in covered | occupied]
        one_side = unlikeness <= thresholds.CLEARLY_ONE_SIDE * distances.max(axis=1)
        for index in np.flatnonzero(occupied & clear & (one_side | taught) & ~covered):
            cells[index] = tops[index].taught or f"{SIDES[distances[index].argmin()]}{tops[index].value}"
        sighting = BoardSighting(
            tuple(cells),
            frozenset(SQUARES[index] for index in np.flatnonzero(covered)),
            corners=placement.corners,
        )
        in_view = ~sample(unseen, PIECES)
        drift, in_place = floor.lines.correction(in_view), floor.lines.share_in_place(in_view)
        return BoardReading(sighting, placement, tops, shades, light, drift, in_place, thumbnails)


def _apart(tops: list[Top], clear: Flags, die: float) -> Flags:
    """The pip reader's finds, less those so close to a better one that they must be its side."""
    centres = np.array([top.centre for top in tops])
    off_centre = np.abs(centres - CENTRES).max(axis=1)
    crowded = np.abs(centres[:, None] - centres).max(axis=-1) < die - thresholds.LEEWAY
    found = [index for index, top in enumerate(tops) if top.presence >= thresholds.PRESENT]
    kept = np.zeros(len(tops), bool)
    for index in sorted(found, key=lambda at: (not clear[at], off_centre[at])):
        kept[index] = not crowded[index] @ kept
    return kept


def _read_tops(view: TopsView, last: BoardReading | None) -> tuple[list[Top], Array, Flags]:
    thumbnails = standardise(without_shading(view.thumbnails()))
    if last is None:
        return view.read(range(len(CENTRES))), thumbnails, np.ones(len(CENTRES), bool)
    changed = np.abs(thumbnails - last.thumbnails).max(axis=(1, 2, 3)) > thresholds.CROP_CHANGED
    due = changed | (np.array(last.sighting.cells) == UNKNOWN)
    thumbnails[~due] = last.thumbnails[~due]
    tops, squares = list(last.tops), np.flatnonzero(due).tolist()
    for index, top in zip(squares, view.read(squares), strict=True):
        tops[index] = top
    return tops, thumbnails, changed
