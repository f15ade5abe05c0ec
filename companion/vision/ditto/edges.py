"""The four edges of a card in a set-up picture: exactly where they run, and whether they are a card's."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from calibration.arrays import Array, Matrix, Points
from companion.vision.core.plane import straighten
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.patches import Pyramid, strongest
from companion.vision.ditto.quads import Quad

# An outline is sharpened in a square view of this side, by up to this reach, in that view's pixels.
_SIDE, _REACH, _MAX_TILT = 200, 20, 8
_SPAN = _SIDE + 2 * _REACH
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
# Crispness is judged in a smaller view, in which a soft lens does not show.
_SMALL_SIDE, _SMALL_REACH = 64, 8


def crispness(picture: Pyramid, quad: Quad) -> float:
    """From 0 to 1: how much of the change across its softest side comes at once. A shadow's edge fades."""
    span = _SMALL_SIDE + 2 * _SMALL_REACH
    view = picture.cut(quad, (span, span), rim=-_SMALL_REACH / span).astype(np.float32)
    shares = []
    for turn in range(4):
        strip = np.rot90(view, turn)[: 2 * _SMALL_REACH, 2 * _SMALL_REACH : -2 * _SMALL_REACH]
        across = np.median(strip, axis=1)
        at_once = np.abs(across[2:] - across[:-2]).max()
        shares.append((at_once + 1) / (np.ptp(across, axis=0).max() + 1))
    return float(min(shares))


def prominences(image: Array, quad: Quad) -> Array:
    """How many times steeper each side is than the table beside it, whose grain has straight lines too."""
    return np.array([np.percentile(on, 35) / (np.median(beside) + 1) for on, beside in _steps_along(image, quad)])


def is_broken(image: Array, quad: Quad) -> bool:
    """A finger's width of a plain edge is missing. In a shadow it would only be fainter."""
    return any(
        np.percentile(on, 12) + thresholds.LEAST_STEP < thresholds.BROKEN * np.percentile(on, 75)
        for on, _ in _steps_along(image, quad)
    )


def _steps_along(image: Array, quad: Quad) -> Iterator[tuple[Array, Array]]:
    """For each side: the steepest step at each place along it, and along a line a little outside it."""
    for view in _sides_up(image, quad):
        strip = cv2.blur(
            view[: 2 * _REACH, _REACH + _SIDE // 20 : -_REACH - _SIDE // 20].astype(np.float32), (9, 1)
        )
        steps = strongest(np.abs(strip[2:] - strip[:-2]))
        yield steps[_REACH - 4 : _REACH + 3].max(axis=0), steps[_REACH - 14 : _REACH - 7].max(axis=0)


def _to_picture(quad: Quad) -> Matrix:
    return quads.mapping(quads.box(_SIDE, _SIDE) + _REACH, quad)


def _sides_up(image: Array, quad: Quad) -> list[Array]:
    """A square view of the outline, with each side at the top in turn."""
    view = straighten(image, _to_picture(quad), (_SPAN, _SPAN))
    return [np.ascontiguousarray(np.rot90(view, turn)[: 2 * _REACH + _MAX_TILT + 2]) for turn in range(4)]


def sharpened(quad: Quad, image: Array) -> tuple[Quad, float]:
    """Move each side onto the outermost straight edge near it, and say how strong those edges are."""
    lines, support = [], 0.0
    for turn, view in enumerate(_sides_up(image, quad)):
        ends, strength = _top_edge(view)
        support += math.log1p(strength) / 4
        for _ in range(turn):
            ends = np.column_stack([_SPAN - 1 - ends[:, 1], ends[:, 0]])
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return quads.mapped(meetings[:, :2] / meetings[:, 2:], _to_picture(quad)), math.expm1(support)


def _top_edge(view: Array) -> tuple[Points, float]:
    """Two points on the highest line along which the view changes all the way, and by how much."""
    columns = np.arange(_REACH + _SIDE // 10, _REACH + _SIDE - _SIDE // 10, 3)
    smooth = cv2.blur(view, (9, 1))
    depths, tilts = np.arange(_MAX_TILT, 2 * _REACH), np.arange(-_MAX_TILT, _MAX_TILT + 0.1, 0.5)
    rows = np.rint(depths[:, None, None] + tilts[:, None] * np.linspace(-1, 1, len(columns))).astype(int)
    steps = (smooth[2:] - smooth[:-2])[rows, columns]
    # On a plain table an edge keeps its sign while noise cancels. On a patterned one only its size tells.
    sizes = np.median(strongest(np.abs(steps)), axis=2)
    strengths = np.maximum(strongest(np.abs(np.median(steps, axis=2))), sizes - sizes.max(axis=1).min())
    # A printed frame runs parallel to the card's edge, and shows its direction better.
    strengths[:, np.abs(tilts - tilts[strengths.max(axis=0).argmax()]) > 1] = 0
    best = strengths.max(axis=1)
    # JPEG smears colour well past an edge, so a faint edge counts only if it shows in brightness.
    brightness = np.where(strengths > 0, np.abs(np.median(steps @ _LUMA, axis=2)), 0).max(axis=1)
    grain = np.median(strongest(np.abs(smooth[2 : _MAX_TILT + 2] - smooth[:_MAX_TILT]))[:, columns])
    least = max(thresholds.LEAST_STEP, thresholds.OVER_GRAIN * grain)
    clear = best >= min(best.max(), max(thresholds.CLEAR_EDGE * best.max(), least))
    clear |= brightness > max(thresholds.FAINT_EDGE * best.max(), least)
    first = int(np.argmax(clear & (best >= np.append(best[1:], 0))))
    depth, tilt = depths[first] + 1, tilts[strengths[first].argmax()]
    return np.array([(columns[0], depth - tilt), (columns[-1], depth + tilt)]), float(best[first])
