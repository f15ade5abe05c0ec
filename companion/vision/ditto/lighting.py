"""How a card's artwork would look in the light that a picture shows on it, shadows and reflections too."""

import cv2
import numpy as np

from calibration.arrays import Array, Flags
from companion.vision.ditto import thresholds
from companion.vision.ditto.patches import strongest, weakest

_WHITE = 255
# Pixels of a patch. Each window is over twice as wide as a stroke of print, which therefore cannot pass for light.
_SHADE_WINDOW, _GLARE_WINDOW = 21, 15
_HALO = np.ones((7, 7), np.uint8)
_WIDE, _FAR = np.ones((13, 13), np.uint8), np.ones((21, 21), np.uint8)
_NEARBY = np.ones((3, 3), np.uint8)
_SAMPLED = 5
_UNUSUAL = 0.35


class CardLight:
    """First the lamp's colour over the whole card, then shade, which dims, and glare, which whitens."""

    def __init__(self, art: Array, seen: Array, in_view: Flags) -> None:
        self._shape = in_view.shape
        terms = self._terms(art.reshape(-1, 3), np.arange(in_view.size))
        # Glare and shade would pull a free fit of the colours astray, so a stiff one finds them first.
        self._lamp = _fitted(terms, seen, in_view, _exposure(art, seen))
        shade, shaded, glare = _unevenness(
            np.clip(terms @ self._lamp, 0, _WHITE).reshape(art.shape), seen, in_view
        )
        left = (1 - glare.clip(None, thresholds.WASHED_OUT))[..., None]
        evened = (_WHITE - (_WHITE - seen) / left) / shade[..., None]
        self._lamp = _fitted(
            terms, evened, in_view * (left[..., 0] * shade).clip(0, 1) ** 2, self._lamp, stiffness=0.02
        )
        self._unclipped = terms @ self._lamp
        self.evenly_lit = np.clip(self._unclipped, 0, _WHITE).reshape(art.shape)
        shade, shaded, self.glare = _unevenness(self.evenly_lit, seen, in_view)
        white = _white_of(self.evenly_lit)
        # Glare at set-up has paled the ink, and taking that off leaves the paper as it is.
        toward = np.where(self.glare > 0, _WHITE, white * shade)[..., None]
        self.expected = shaded + self.glare[..., None] * (toward - shaded).clip(0, None)
        # On bare paper more light looks just like glare, which could be hiding a mark.
        glare = _glare(np.minimum(shaded, self.evenly_lit), seen, in_view).clip(0, 1)
        self.contrast = np.minimum(shade, 1) * np.maximum(1 - glare, 1 - thresholds.WASHED_OUT)
        """The share of the print's contrast that is left at each pixel."""
        spots = _outshines(seen, white * shade)
        self.dazzled = cv2.dilate(spots.astype(np.uint8), _HALO).astype(bool) | reflections_on(art)
        """In or beside a lamp's own reflection, here or at set-up."""
        self.washed_out = (glare > thresholds.WASHED_OUT) | spots | _gleaming_paper(self.evenly_lit, seen, white)

    def gap_to(self, colours: Array, pixels: Array) -> Array:
        """How other colours, printed at these pixels, would differ from the artwork under the same lamp."""
        gap: Array = self._terms(colours, pixels) @ self._lamp - self._unclipped[pixels]
        return gap

    def _terms(self, colours: Array, pixels: Array) -> Array:
        """What the look of a printed colour can depend on: itself, and light that slopes across the card."""
        rows, columns = np.divmod(pixels, self._shape[1])
        x, y, colours = columns / self._shape[1] - 0.5, rows / self._shape[0] - 0.5, colours / _WHITE
        grey = colours @ np.full(3, 1 / 3)
        return np.column_stack([colours, np.ones(len(x)), x, y, grey * x, grey * y]).astype(np.float32)


def reflections_on(art: Array) -> Flags:
    """Where a lamp's reflection, or its halo, hid the print at set-up."""
    return cv2.dilate(_outshines(art, _white_of(art)).astype(np.uint8), _WIDE) > 0


def _exposure(art: Array, seen: Array) -> Array:
    """The lamp that only scales each channel."""
    ours, theirs = (np.percentile(patch[::2, ::2], 85, axis=(0, 1)) + thresholds.BLACK for patch in (art, seen))
    return np.vstack([np.diag(_WHITE * theirs / ours), np.zeros((5, 3))])


def _fitted(terms: Array, seen: Array, trust: Array, lamp: Array, stiffness: float = 30) -> Array:
    """Least squares that stay near a first guess, and learn to ignore whatever lies on the card."""
    terms, colours, trust = terms[::_SAMPLED], seen.reshape(-1, 3)[::_SAMPLED], trust.ravel()[::_SAMPLED]
    guess, pull = lamp, stiffness * np.eye(len(lamp))
    for _ in range(3):
        error = np.square(colours - terms @ lamp) @ np.ones(3)
        weighted = terms.T * (trust / (1 + error / (4 * np.median(error) + 100)))
        lamp = np.linalg.solve(weighted @ terms + pull, weighted @ colours + pull @ guess)
    return lamp.astype(np.float32)


def _unevenness(evenly_lit: Array, seen: Array, in_view: Flags) -> tuple[Array, Array, Array]:
    """The shade, the artwork in that shade, and the glare on top."""
    shade = _shade(evenly_lit, seen, in_view)
    shaded = np.minimum(evenly_lit * shade[..., None], _WHITE)
    return shade, shaded, _glare(shaded, seen, in_view)


def _shade(expected: Array, seen: Array, in_view: Flags) -> Array:
    """A factor on the light. It is read from pale places that have kept their hue, as a finger has not."""
    before, now = strongest(expected) + thresholds.BLACK, strongest(seen) + thresholds.BLACK
    ratio = now / before
    off_hue = (
        strongest(np.abs((seen + thresholds.BLACK) / ratio[..., None] - expected - thresholds.BLACK)) / before
    )
    telling = in_view & (before > before.mean() * 0.6) & (off_hue < thresholds.SHADE_TINT)
    deepest = thresholds.DEEPEST_SHADE
    shade: Array = np.exp(_locally(np.log(ratio), telling.astype(np.float32), _SHADE_WINDOW, deepest))
    return shade


def _glare(expected: Array, seen: Array, in_view: Flags) -> Array:
    """How far each place has gone toward white. Ink shows that best. Under 0, the glare was at set-up."""
    before, now = weakest(expected), weakest(seen)
    room = _WHITE - before + thresholds.BLACK
    # Beside an edge of the print, blur and a slight misfit would pass for glare.
    flat = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _NEARBY) < room / 2
    weights = (room / _WHITE) ** 2 * np.where(flat, 1, np.float32(0.1)) * in_view
    return _locally((now - before) / room, weights, _GLARE_WINDOW, 1)


def _gleaming_paper(evenly_lit: Array, seen: Array, white: float) -> Flags:
    """Glare with no ink beside it to show how strong it is. A mark under it can look just like the paper."""
    before, now = weakest(evenly_lit), weakest(seen)
    bare = cv2.erode(before, _FAR) > thresholds.BARE * white
    gleam = cv2.blur((now - before) / (_WHITE - before + thresholds.BLACK) * bare, (3, 3))
    return bare & (cv2.dilate(gleam, _WIDE) > thresholds.SHEEN)


def _locally(values: Array, weights: Array, window: int, limit: float) -> Array:
    """A running median, which keeps a shadow's edge. Where values weigh little, their neighbours stand in."""
    values = values.clip(-limit, limit)
    usual = weights / (1 + ((values - _mean(values, weights, window + 6)) / (_UNUSUAL * limit)) ** 4)
    mean = _mean(values, usual, window - 4)
    trusted = weights >= cv2.dilate(weights, _HALO) / 2 + 1e-3
    steps = np.rint(np.where(trusted, values, mean) * 127 / limit + 128).astype(np.uint8)
    smooth: Array = (cv2.medianBlur(steps, window).astype(np.float32) - 128) * (limit / 127)
    return smooth


def _mean(values: Array, weights: Array, window: int) -> Array:
    mean: Array = cv2.blur(values * weights, (window, window)) / (cv2.blur(weights, (window, window)) + 1e-3)
    return mean


def _white_of(patch: Array) -> float:
    """The level of its paper, or of its palest print."""
    palest = cv2.dilate(strongest(patch), _NEARBY)
    edges = palest - cv2.erode(strongest(patch), _NEARBY)
    on_print = palest[edges >= np.percentile(edges[::2, ::2], 90)]
    return float(max(np.percentile(palest[::2, ::2], 85), np.percentile(on_print, 85)))


def _outshines(patch: Array, white: Array | float) -> Flags:
    """Whiter than the card's own white, as no print can be."""
    return weakest(patch) > np.minimum(white * thresholds.OUTSHINES, (white + _WHITE) / 2 + thresholds.BLACK / 2)
