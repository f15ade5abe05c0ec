"""Finds whatever lies over the board and is not a die, with no idea of what skin or sleeves look like.

A hand hides the lines, even one of the wood's own colour, where a shadow only dims them. A patterned sleeve
has edges everywhere, but the wrong colour.
"""

import cv2
import numpy as np

from calibration.dittle import CENTRES, FLOOR_SCALE, SIZE, Array, DittleSet, Placement, project
from companion.vision.dittle.lines import PIECES, Lines
from companion.vision.dittle.picture import Picture, logarithm
from companion.vision.dittle.silhouettes import PIXELS, SCALE, sample, starting_silhouettes
from companion.vision.dittle.survey import LINED
from hardware.camera import Image

# A line's strength, as a share of the usual.
_GONE = 0.12
_FAINT = 0.28
_DEPENDABLE = 0.4
_NEAR_PIECES = 0.75  # squares

# Differences of logarithms, after the light has been allowed for.
_TOO_BRIGHT = 0.55
_WRONG_HUE = 0.3
_HUE_DRIFT_IN_SHADE = 0.5  # a shadow is lit by other lamps, so the darker it is, the further its hue may stray
_SAME_SURFACE = 0.16
_LIGHT_TOLERANCES = (0.8, 0.4, 0.25)

_SPREAD = round(0.8 * SCALE)  # how far a surface is followed from a hidden line
_SMALLEST_THING = np.ones((4, 4), np.uint8)
_MARK_PIXELS = 28
_SAME_MARKS = 0.85
_REACHES = (0, 3)  # pixels round a patch of the wrong hue, and round a bright one, in which lines may pardon it
_PARDONING_SHARE = 0.7
_COVERED_SHARE = 0.06

_AXIS = (np.arange(PIXELS) + 0.5) / SCALE - 1
_POINTS = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1)
_ON_GRID = ((_POINTS > 0) & (_POINTS < SIZE)).all(axis=-1)
_PARITY = np.floor(_POINTS).astype(int).sum(axis=-1) % 2
_X, _Y = np.moveaxis(_POINTS.astype(np.float32) / SIZE - 0.5, -1, 0)
# The last term lets the two colours of a chequer answer differently to a light.
_LIGHT_TERMS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y, _PARITY - 0.5], -1).astype(
    np.float32
)
_LIGHT_SAMPLES = _ON_GRID & np.outer(*[np.isin(np.arange(PIXELS) % SCALE, (3, 8))] * 2)
_TOP_SAMPLES = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 7)] * 2), axis=-1).reshape(-1, 2)


class Floor:
    """One picture's view of the board's surface."""

    def __init__(self, picture: Picture, placement: Placement) -> None:
        self.placement = placement
        self.view = picture.board(placement.floor)
        self.lines = Lines(self.view)
        self.colours = _surface(self.view)
        self.outside = _out_of_picture(placement)


class Cover:
    """Knows the bare board. The set-up picture hides the base rows, so they are taken to be like the rest."""

    def __init__(self, learned: DittleSet) -> None:
        behind_dice = starting_silhouettes(learned.placement)
        self._board, self._behind_dice = learned.board, behind_dice
        lines, in_view = Lines(learned.board), ~sample(behind_dice, PIECES)
        self.lined = lines.share_in_place(in_view) >= LINED
        self._dependable = _dependable(lines, in_view) & self.lined

        colours = _surface(learned.board)
        middle = _ON_GRID & (np.abs(_POINTS[..., 1] - SIZE / 2) < SIZE / 2 - 2)
        self._plain = np.array([np.median(colours[middle & (odd == _PARITY)], axis=0) for odd in (0, 1)])[_PARITY]
        evenly_lit = colours - _light(colours - self._plain, ~behind_dice)
        self._painted = np.where(behind_dice[..., None], self._plain, evenly_lit)

    def light(self, floor: Floor, behind_dice: Array) -> Array:
        """The light on each pixel, in log BGR, against that of the set-up picture."""
        return _light(floor.colours - self._plain, ~(behind_dice | floor.outside))

    def could_be_wood(self, colour: Array, at: Array) -> bool:
        """Whether a log colour, with the light taken out, is the board's at this point, lit or in shadow."""
        return not np.any(_oddities((colour - sample(self._plain, at)).reshape(1, 1, 3)))

    def is_as_learned(self, floor: Floor, at: Array) -> bool:
        """Whether the marks round a point are the ones that the bare board has there."""
        if sample(self._behind_dice, at):
            return False
        x, y = ((at + 1) * FLOOR_SCALE).tolist()
        then, now = (
            cv2.getRectSubPix(view, (side, side), (x, y))
            for view, side in ((self._board, _MARK_PIXELS), (floor.view, _MARK_PIXELS + 4))
        )
        return bool(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED).max() > _SAME_MARKS)

    def find(self, floor: Floor, light: Array, unseen: Array) -> Array:
        """A mask of what is over the board. `unseen` is what dice hide, or what is out of the picture."""
        lines, in_view = floor.lines, ~sample(unseen, PIECES) & self._dependable
        strength = lines.relative_strength(in_view)
        mask = _spread(floor.colours, _hidden_pieces(strength, in_view))
        lit = floor.colours - light
        for plain, painted, reach in zip(
            _oddities(lit - self._plain), _oddities(lit - self._painted), _REACHES, strict=True
        ):
            odd = (plain & painted & _ON_GRID & ~unseen).astype(np.uint8)
            patches = cv2.morphologyEx(odd, cv2.MORPH_OPEN, _SMALLEST_THING)
            if patches.any():
                mask |= _unpardoned(patches, reach, in_view, lines.true_to_shape(in_view) & (strength > _FAINT))
        return mask


def covered_squares(mask: Array, placement: Placement, centres: Array, occupied: Array) -> Array:
    """Whether the mask, or the picture's edge, reaches a die's top or any part of an empty square."""
    tops = centres[:, None] + _TOP_SAMPLES * placement.die
    on_top = sample(mask, project(placement.lift, tops)).mean(axis=1)
    on_square = sample(mask, CENTRES[:, None] + _TOP_SAMPLES).mean(axis=1)
    pixels = project(placement.tops, centres[:, None] + _TOP_SAMPLES[[0, 6, -7, -1]] * 0.8 * placement.die)
    cut_off = placement.lens.misses(pixels).any(axis=1)
    covered: Array = cut_off | (on_top > _COVERED_SHARE) | (~occupied & (on_square > _COVERED_SHARE))
    return covered


def _out_of_picture(placement: Placement) -> Array:
    pixels = project(placement.floor, _POINTS[:: SCALE // 2, :: SCALE // 2] + 0.25)
    outside = placement.lens.misses(pixels).astype(np.uint8)
    grown = cv2.dilate(cv2.resize(outside, (PIXELS, PIXELS), interpolation=cv2.INTER_NEAREST), np.ones((7, 7)))
    return grown.astype(bool)


def _surface(view: Image) -> Array:
    """A straightened view as smooth log colours at the masks' scale, with lines and grain taken out."""
    return logarithm(cv2.medianBlur(cv2.resize(view, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA), 5))


def _dependable(lines: Lines, in_view: Array) -> Array:
    """Leaves out worn pieces, and the outer lines of a board that has none."""
    strength = lines.relative_strength(in_view)
    outer = np.zeros_like(in_view)
    outer[..., [0, -1]] = True
    edged = (outer & in_view).any() and np.percentile(strength[outer & in_view], 20) >= _DEPENDABLE
    dependable: Array = (~in_view | (strength >= _DEPENDABLE)) & (~outer | edged)
    return dependable


def _light(gains: Array, visible: Array) -> Array:
    """A smooth surface through the gains, paying no heed to shadows and hands."""
    chosen = _LIGHT_SAMPLES & visible
    if not chosen.any():
        return np.zeros_like(gains)
    terms, wanted = _LIGHT_TERMS[chosen], gains[chosen]
    fit = np.zeros((terms.shape[1], 3), np.float32)
    fit[0] = np.median(wanted, axis=0)
    for tolerance in _LIGHT_TOLERANCES:
        errors = wanted - terms @ fit
        weighted = terms.T * np.maximum(0, 1 - (np.abs(errors).max(axis=1) / tolerance) ** 2) ** 2
        fit += np.linalg.solve(weighted @ terms + 0.05 * np.eye(len(fit)), weighted @ errors)
    light: Array = (_LIGHT_TERMS.reshape(-1, len(fit)) @ fit).reshape(gains.shape)
    return light


def _oddities(difference: Array) -> tuple[Array, Array]:
    """Where a colour has the wrong hue, and where it is too bright."""
    blue, green, red = cv2.split(difference)
    brighter = (blue + green + red) / 3
    hue = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    return hue > _WRONG_HUE + _HUE_DRIFT_IN_SHADE * np.maximum(0, -brighter), brighter > _TOO_BRIGHT


def _hidden_pieces(strength: Array, in_view: Array) -> Array:
    """Where lines are missing. One faint piece alone is only a highlight or a scratch."""
    faint = in_view & (strength < _FAINT)
    points = PIECES[faint]
    company = (np.linalg.norm(points[:, None] - points, axis=-1) < _NEAR_PIECES).sum(axis=1)
    hidden: Array = points[(company > 1) | (strength[faint] < _GONE)]
    return hidden


def _spread(colours: Array, seeds: Array) -> Array:
    """The surfaces that hide these points, as far as they keep their colour."""
    mask = np.zeros((PIXELS, PIXELS), bool)
    for x, y in ((seeds + 1) * SCALE).astype(int).tolist():
        window = np.s_[y - _SPREAD : y + _SPREAD + 1, x - _SPREAD : x + _SPREAD + 1]
        alike = cv2.inRange(colours[window], colours[y, x] - _SAME_SURFACE, colours[y, x] + _SAME_SURFACE)
        parts = cv2.connectedComponents(alike, connectivity=4)[1]
        mask[window] |= parts == parts[_SPREAD, _SPREAD]
    return cv2.dilate(mask.astype(np.uint8), np.ones((3, 3))).astype(bool)


def _unpardoned(patches: Array, reach: int, in_view: Array, true_lines: Array) -> Array:
    """A patch with the lines running through it is only sunlight or glare."""
    count, labels = cv2.connectedComponents(patches)
    under = sample(cv2.dilate(labels.astype(np.uint16), np.ones((2 * reach + 1,) * 2)), PIECES)
    pieces = np.bincount(under[in_view], minlength=count)
    true = np.bincount(under[in_view & true_lines], minlength=count)
    guilty = (pieces < 2) | (true < _PARDONING_SHARE * pieces)
    guilty[0] = False
    mask: Array = guilty[labels]
    return mask
