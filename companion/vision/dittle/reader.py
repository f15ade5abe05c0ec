"""Reads a board whose place in the picture is known: each square is a die, empty, covered or unsure."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.dittle import CENTRE, CENTRES, Array, DittleSet, Placement, project
from companion.vision.dittle.cover import Cover, Floor, covered_squares, missing_lines
from companion.vision.dittle.lines import PIECES
from companion.vision.dittle.picture import Picture
from companion.vision.dittle.sighting import EMPTY, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.silhouettes import sample, silhouettes
from companion.vision.dittle.tops import Top, TopsView
from companion.vision.pips.faces import standardise

SIDES = "WB"
_ABSENT = 0.3
_SURE = 0.8
_BEYOND_DOUBT = 0.95
_SYMMETRIC = 0.5
_FLAWLESS = 0.88
_SAME_SHADE = 0.7
_SAME_BODY = 0.2  # a difference of logarithms
_CLOSEST_DICE = 0.85  # in die edges
_SHADE_WEIGHTS = np.array([1.0, 0.35, 0.35, 0.35])
_CLEARLY_ONE_SIDE = 0.6  # distance to its own side's shade, over that to the other's
_KNOT_CONTRAST = 0.7  # as a share of the contrast of this set's pips
_MOST_SECOND_TRIES = 6
_CROP_CHANGED = 0.6  # in the crop's own standard deviations
_GLIMPSE = 10  # pixels across a remembered crop


@dataclass(frozen=True, eq=False)
class Reading:
    sighting: BoardSighting
    tops: list[Top]
    shades: Array
    """Of each square's top, against the light, as DittleSet holds them."""
    light: Array
    """What this picture's light adds to a shade, in the middle of the board."""
    drift: Array
    """The motion of the board that its lines suggest."""
    lines_in_place: float
    missing_lines: Array
    glimpses: Array
    """A thumbnail of each square as it was when the pip reader last looked."""
    changed: int = 0
    """How many squares in view looked different from the reading before."""


class Reader:
    def __init__(self, learned: DittleSet) -> None:
        self._shades = learned.shades
        self.cover = Cover(learned)

    def read(self, picture: Picture, placement: Placement, last: Reading | None = None) -> Reading:
        """With the `last` reading at this placement, only squares that have changed go to the pip reader."""
        view, floor = TopsView(picture, placement), Floor(picture, placement)
        tops, glimpses, changed = _read_tops(view, last)
        reading = self._interpret(tops, glimpses, floor)
        doubtful = [index for index, cell in enumerate(reading.sighting.cells) if cell == UNKNOWN]
        if len(doubtful) <= _MOST_SECOND_TRIES:
            tries = {index: view.read_aside(index) for index in doubtful}
            if better := {
                index: top for index, top in tries.items() if _is_clear(top) and not _is_clear(tops[index])
            }:
                reading = self._interpret([better.get(at, top) for at, top in enumerate(tops)], glimpses, floor)
        hidden = reading.sighting.covered | (last.sighting.covered if last else set())
        return replace(reading, changed=sum(SQUARES[index] not in hidden for index in np.flatnonzero(changed)))

    def _interpret(self, tops: list[Top], glimpses: Array, floor: Floor) -> Reading:
        placement, centres = floor.placement, np.array([top.centre for top in tops])
        clear = np.array([_is_clear(top) for top in tops])
        light = self.cover.wood.light(floor.colours, silhouettes(placement, centres[clear]) | floor.outside)
        shades = np.array([top.shade for top in tops])
        shades[:, 1:] -= sample(light, centres)
        clear |= [self._is_of_this_set(top, shade) for top, shade in zip(tops, shades, strict=True)]
        occupied = self._dice_among(tops, shades, clear, floor)
        centres[~occupied] = CENTRES[~occupied]

        unseen = silhouettes(placement, centres[occupied]) | floor.outside
        covered = covered_squares(self.cover.find(floor, light, unseen), placement, centres, occupied)
        cells = [UNKNOWN if doubtful else EMPTY for doubtful in covered | occupied]
        for index in np.flatnonzero(occupied & clear & ~covered):
            cells[index] = self._name(tops[index], shades[index])
        sighting = BoardSighting(
            tuple(cells),
            frozenset(SQUARES[index] for index in np.flatnonzero(covered)),
            corners=placement.corners,
        )
        in_view = ~sample(unseen, PIECES)
        drift, in_place = floor.lines.correction(in_view), floor.lines.share_in_place(in_view)
        middle = np.append(0, sample(light, CENTRE))
        return Reading(sighting, tops, shades, middle, drift, in_place, missing_lines(floor.lines), glimpses)

    def _dice_among(self, tops: list[Top], shades: Array, clear: Array, floor: Floor) -> Array:
        """The pip reader's finds, less the knots in the wood and the sides of other dice."""
        placement, centres = floor.placement, np.array([top.centre for top in tops])
        under, off_centre = project(placement.lift, centres), np.abs(centres - CENTRES).max(axis=1)
        wooden = self.cover.wood.could_be(shades[:, 1:], under)
        occupied = np.zeros(len(tops), bool)
        found = [index for index, top in enumerate(tops) if clear[index] or top.presence >= _ABSENT]
        for index in sorted(found, key=lambda at: (not clear[at], off_centre[at])):
            others = centres[occupied]
            if (np.abs(others - centres[index]).max(axis=1) < _CLOSEST_DICE * placement.die).any():
                continue
            # Dice may be of the board's own wood, so colour alone does not make a knot.
            if wooden[index] and self._is_a_mark(tops[index], shades[index], floor, under[index]):
                continue
            occupied[index] = clear[index] or not sample(silhouettes(placement, others), under[index])
        return occupied

    def _is_a_mark(self, top: Top, shade: Array, floor: Floor, at: Array) -> bool:
        """A doubtful top that is fainter than this set's pips, or a mark that the bare board has there."""
        doubtful = not _is_clear(top) or (_could_be_a_knot(top) and top.sureness < _BEYOND_DOUBT)
        contrasts = _KNOT_CONTRAST * self._shades[:, 0]
        if doubtful and contrasts.min() < top.shade[0] < max(0, contrasts.max()):
            return True
        # A die of its square's own colour changes little of a chequer, so a plain top needs a knot to explain it.
        plain = _is_clear(top) or self._is_of_this_set(top, shade)
        return (not plain or self.cover.has_a_knot(at, top.shade[0])) and self.cover.is_as_learned(floor, at)

    def _is_of_this_set(self, top: Top, shade: Array) -> bool:
        """The pip reader doubts a dark die on a dark square, which has no outline. Its shade tells."""
        one_value = top.sureness >= _BEYOND_DOUBT * top.presence > 0
        if _could_be_a_knot(top):
            one_value &= (
                top.presence >= _ABSENT and abs(self._shades - shade)[:, 1:].max(axis=1).min() < _SAME_BODY
            )
        alike = self._distances(shade).min() < _SAME_SHADE * (1 + top.presence)
        return one_value and top.symmetry >= _FLAWLESS and bool(alike)

    def _name(self, top: Top, shade: Array) -> str:
        distances = self._distances(shade)
        if distances.min() > _CLEARLY_ONE_SIDE * distances.max():
            return UNKNOWN
        return f"{SIDES[distances.argmin()]}{top.value}"

    def _distances(self, shade: Array) -> Array:
        distances: Array = np.linalg.norm((self._shades - shade) * _SHADE_WEIGHTS, axis=1)
        return distances


def _is_clear(top: Top) -> bool:
    return top.sureness >= _SURE and top.symmetry >= _SYMMETRIC


def _could_be_a_knot(top: Top) -> bool:
    return top.value == 1 and bool(top.shade[0] < 0)


def _read_tops(view: TopsView, last: Reading | None) -> tuple[list[Top], Array, Array]:
    small = [cv2.resize(view.crop(centre), (_GLIMPSE,) * 2, interpolation=cv2.INTER_AREA) for centre in CENTRES]
    glimpses = standardise(np.array(small))
    if last is None:
        return view.read(range(len(CENTRES))), glimpses, np.ones(len(CENTRES), bool)
    changed = np.abs(glimpses - last.glimpses).max(axis=(1, 2, 3)) > _CROP_CHANGED
    due = changed | (np.array(last.sighting.cells) == UNKNOWN)
    glimpses[~due] = last.glimpses[~due]
    tops, squares = list(last.tops), np.flatnonzero(due).tolist()
    for index, top in zip(squares, view.read(squares), strict=True):
        tops[index] = top
    return tops, glimpses, changed
