"""Finds whatever lies over the board and is not a die, with no idea of what skin or sleeves look like.

A hand hides the lines, even one of the wood's own colour, where a shadow only dims them. A patterned sleeve
has edges everywhere, but the wrong colour. A die under a finger still shows a pip or some of its body.
"""

import cv2
import numpy as np

from calibration.dittle import CENTRES, FLOOR_PIXELS, FLOOR_SCALE, Array, DittleSet, Placement, project
from companion.vision.dittle.lines import EVERY_PIECE, PIECES, Lines
from companion.vision.dittle.picture import Picture, logarithm
from companion.vision.dittle.silhouettes import ON_GRID, PIXELS, POINTS, SCALE, sample, starting_silhouettes
from companion.vision.dittle.survey import LINED
from companion.vision.dittle.wood import Wood, surface

# A line's strength, as a share of the usual.
_GONE = 0.12
_FAINT = 0.28
_DEPENDABLE = 0.4
_NEAR_PIECES = 0.75  # squares
_MOSTLY_TRUE, _HALF_TRUE = 0.7, 0.5
_FEWEST_PIECES = 3

# Differences of logarithms.
_SAME_SURFACE = 0.16
_SAME_BODY = 0.2
_BODY_ROUND_A_PIP = 0.45
_LEAST_PIP = 0.35

# Pixels of a mask.
_SPREAD = round(0.8 * SCALE)
_BESIDE = 3
_LONGEST_SHADOW = SCALE
_SMALLEST_THING = np.ones((4, 4), np.uint8)

_ALL_SHADOW = 0.9
_PIP_SHARE = 0.55  # of the contrast of this set's pips
_WOODEN_PIP_SHARE = 0.8  # on dice of the board's colour, a knot must not pass for one
_MOST_PIP_PIXELS = 60
_ROUND_A_PIP = cv2.circle(np.zeros((9, 9), np.uint8), (4, 4), 4, (1,))
_MARK_PIXELS = 28
_SAME_MARKS = 0.85
_BERTH = 0.75  # squares added to a die's edge. The mask stops at a die, but the finger that it stands for may not.
_COVERED_SHARE = 0.06
_SAMPLES = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 7)] * 2), axis=-1).reshape(-1, 2)
_OUTER_PIPS = 0.34 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class Floor:
    """One picture's view of the board's surface."""

    def __init__(self, picture: Picture, placement: Placement) -> None:
        self.placement = placement
        self.view = picture.board(placement.floor)
        self.grey = cv2.cvtColor(self.view, cv2.COLOR_BGR2GRAY)
        self.lines = Lines(self.view)
        self.colours = surface(self.view)
        self.outside = _out_of_picture(placement)


class Cover:
    def __init__(self, learned: DittleSet) -> None:
        self._grey, self._shades = cv2.cvtColor(learned.board, cv2.COLOR_BGR2GRAY), learned.shades
        self._behind_dice = starting_silhouettes(learned.placement)
        self.wood = Wood(learned.board, self._behind_dice)
        lines, in_view = Lines(learned.board), ~sample(self._behind_dice, PIECES)
        self.lined = lines.share_in_place(in_view) >= LINED
        self._dependable = _dependable(lines, in_view) & self.lined
        self._least_pips = [self._least_pip(shade) for shade in learned.shades]
        self._knots = {False: self._find_knots(-1), True: self._find_knots(1)}
        """Where the bare board has marks of its own, by whether they are light."""
        self.learned_an_arm = self.lined and _crossed_from_the_side(lines, in_view)

    def _least_pip(self, shade: Array) -> float:
        wooden = shade[0] < 0 and self.wood.could_be(np.tile(shade[1:], (2, 1)), CENTRES[:2]).any()
        return float(max(_LEAST_PIP, (_WOODEN_PIP_SHARE if wooden else _PIP_SHARE) * abs(shade[0])))

    def _find_knots(self, contrast: float) -> Array:
        behind = cv2.resize(self._behind_dice.astype(np.uint8), self._grey.shape, interpolation=cv2.INTER_NEAREST)
        return _grown((_spots(self._grey, contrast) > _LEAST_PIP / 2) & (behind == 0), _BESIDE + 1)

    def has_a_knot(self, at: Array, contrast: float) -> bool:
        """Whether the bare board has a mark at this point that stands out as a pip of this contrast does."""
        x, y = np.clip((at + 1) * FLOOR_SCALE, 0, FLOOR_PIXELS - 1).astype(int)
        return bool(self._knots[bool(contrast > 0)][y, x])

    def is_as_learned(self, floor: Floor, at: Array) -> bool:
        """Whether the marks round a point are the ones that the bare board has there."""
        if sample(self._behind_dice, at):
            return False
        x, y = ((at + 1) * FLOOR_SCALE).tolist()
        then = cv2.getRectSubPix(self._grey, (_MARK_PIXELS,) * 2, (x, y))
        now = cv2.getRectSubPix(floor.grey, (_MARK_PIXELS + 4,) * 2, (x, y))
        return bool(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED).max() > _SAME_MARKS)

    def find(self, floor: Floor, light: Array, unseen: Array) -> Array:
        """A mask of what is over the board. `unseen` is what dice hide, or what is out of the picture."""
        in_view, bare = ~sample(unseen, PIECES) & self._dependable, ON_GRID & ~unseen
        strength, lit = floor.lines.relative_strength(in_view), floor.colours - light
        mask = _spread(floor.colours, _hidden_pieces(strength, in_view))
        # Right beside a die, a sliver of light between shadows looks like a pip.
        mask |= self._stray_pips(floor, lit, bare & ~_grown(unseen, 1))

        odd = self.wood.oddities(lit)
        foreign, shadowy = _patches((odd.wrong_hue | odd.bright) & bare), _patches(odd.shadowy & bare)
        if foreign.any() or shadowy.any():
            # A patch with the lines running through it is only sunlight, glare or shadow.
            true = floor.lines.true_to_shape(in_view) & (strength > _FAINT)
            cast = odd.dark & _grown(unseen, _LONGEST_SHADOW)
            mask |= _lacking_lines(_unless(cast, foreign), in_view, true, _MOSTLY_TRUE, if_no_lines=True)
            mask |= _lacking_lines(_unless(cast, shadowy), in_view, true, _HALF_TRUE, if_no_lines=not self.lined)
        if mask.any():
            # Beside an arm, less is needed.
            bodies = [cv2.inRange(lit, body - _SAME_BODY, body + _SAME_BODY) > 0 for body in self._shades[:, 1:]]
            doubtful = shadowy | _patches(odd.tinted & (bodies[0] | bodies[1]) & bare)
            mask |= doubtful & _grown(mask, _SPREAD // 2)
        return mask

    def _stray_pips(self, floor: Floor, lit: Array, bare: Array) -> Array:
        """A pip where no die was read belongs to one that is half hidden, or lies askew."""
        mask = np.zeros((PIXELS, PIXELS), np.uint8)
        for (contrast, *body), least in zip(self._shades, self._least_pips, strict=True):
            knots = self._knots[bool(contrast > 0)]
            rows, columns = np.divmod(
                np.flatnonzero((_spots(floor.grey, contrast) > least) & ~knots), FLOOR_PIXELS
            )
            points = np.column_stack([columns, rows]) / FLOOR_SCALE - 1
            on_a_die = np.abs(sample(lit, points) - body).max(axis=1) < _BODY_ROUND_A_PIP
            for point in points[on_a_die & sample(bare, points)][:_MOST_PIP_PIXELS]:
                cv2.circle(mask, ((point + 1) * SCALE).astype(int).tolist(), _BESIDE, (1,), cv2.FILLED)
        return mask.astype(bool)


def missing_lines(lines: Lines) -> Array:
    """The pieces that anything hides, dice included."""
    missing: Array = lines.relative_strength(EVERY_PIECE) < _FAINT
    return missing


def covered_squares(mask: Array, placement: Placement, centres: Array, occupied: Array) -> Array:
    """Whether the mask, or the picture's edge, comes near a die or reaches any part of an empty square."""
    pips = project(placement.tops, centres[:, None] + _OUTER_PIPS * placement.die)
    covered = np.asarray(placement.lens.misses(pips).any(axis=1))
    if mask.any():
        tops = centres[:, None] + _SAMPLES * (placement.die + _BERTH * occupied)[:, None, None]
        covered |= sample(mask, project(placement.lift, tops)).mean(axis=1) > _COVERED_SHARE
        feet = np.where(occupied[:, None, None], tops, CENTRES[:, None] + _SAMPLES)
        covered |= sample(mask, feet).mean(axis=1) > _COVERED_SHARE
    return covered


def _out_of_picture(placement: Placement) -> Array:
    step = SCALE // 2
    outside = placement.lens.misses(project(placement.floor, POINTS[step // 2 :: step, step // 2 :: step]))
    mask = cv2.resize(outside.astype(np.uint8), (PIXELS, PIXELS), interpolation=cv2.INTER_NEAREST)
    return _grown(mask, step // 2)


def _dependable(lines: Lines, in_view: Array) -> Array:
    """Leaves out worn pieces, and the outer lines of a board that has none."""
    strength = lines.relative_strength(in_view)
    outer = np.zeros_like(in_view)
    outer[..., [0, -1]] = True
    edged = (outer & in_view).any() and np.percentile(strength[outer & in_view], 20) >= _DEPENDABLE
    dependable: Array = (~in_view | (strength >= _DEPENDABLE)) & (~outer | edged)
    return dependable


def _crossed_from_the_side(lines: Lines, in_view: Array) -> bool:
    """Artwork may hide lines too, but only an arm hides the first two at one side of the board."""
    lacking = (in_view & (lines.relative_strength(in_view) < _FAINT))[0].sum(axis=0) >= _FEWEST_PIECES
    return bool(lacking[:2].all() or lacking[-2:].all())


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
    return _grown(mask, 1)


def _spots(grey: Array, contrast: float) -> Array:
    """By how much each pixel stands out from everything round it, in the direction of `contrast`."""
    signed = logarithm(cv2.blur(grey, (2, 2))) * np.float32(1 if contrast > 0 else -1)
    spots: Array = signed - cv2.dilate(signed, _ROUND_A_PIP)
    return spots


def _grown(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2)).astype(bool)


def _patches(pixels: Array) -> Array:
    return cv2.morphologyEx(pixels.astype(np.uint8), cv2.MORPH_OPEN, _SMALLEST_THING).astype(bool)


def _unless(cast: Array, patches: Array) -> Array:
    """Leaves out the patches that may be the dice's own shadows, whose hue depends on the other lamps."""
    count, labels = cv2.connectedComponents(patches.astype(np.uint8))
    sizes, shaded = (np.bincount(labels[chosen], minlength=count) for chosen in (patches, patches & cast))
    kept: Array = (shaded < _ALL_SHADOW * sizes)[labels.astype(int)]
    return kept


def _lacking_lines(patches: Array, in_view: Array, true: Array, share: float, *, if_no_lines: bool) -> Array:
    """The patches in and beside which too few of the pieces in view are true lines."""
    count, labels = cv2.connectedComponents(patches.astype(np.uint8))
    under = sample(cv2.dilate(labels.astype(np.uint16), np.ones((2 * _BESIDE + 1,) * 2)), PIECES)
    expected, found = (np.bincount(under[chosen], minlength=count) for chosen in (in_view, in_view & true))
    lacking = np.where(expected < _FEWEST_PIECES, if_no_lines, found < share * expected)
    lacking[0] = False
    mask: Array = lacking[labels.astype(int)]
    return mask
