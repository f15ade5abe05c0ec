"""Finding the sign on a special card, at any angle and size."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import log, pi

import cv2
import numpy as np

from calibration.arrays import Array, ComplexPoints, Matrix
from calibration.dotto import SYMBOL, Symbol
from companion.vision.core.plane import similarity, straighten
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import SQUARE
from companion.vision.dotto.outlines import Outline, slimness
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

_MIDDLE = (SYMBOL - 1) / 2 * (1 + 1j)
_ANGLES, _RADII = 64, 12
_MOST_OUTLINES = 1000
_MOST_ALIGNED = 6
_SPOKES = (
    1.2 * (np.arange(_RADII) + 1) / _RADII * np.exp(2j * pi * np.arange(_ANGLES) / _ANGLES)[:, None]
).ravel()
_POLAR = np.array([_SPOKES.real, _SPOKES.imag, np.ones(len(_SPOKES))])
INSIDE = np.hypot(*(np.indices((SYMBOL, SYMBOL)) - _MIDDLE.real)) < SYMBOL / 2


@dataclass(frozen=True, eq=False)
class Sign:
    kind: str
    placing: Matrix
    """From the template's pixels to the picture's."""
    match: float

    def at(self, points: Array) -> Array:
        """From points in which the template is the unit circle."""
        pixels = _MIDDLE + points * SYMBOL / 2
        x, y = self.placing[:2] @ np.array([pixels.real, pixels.imag, np.ones(len(pixels))])
        return np.asarray(x + 1j * y)

    def carried(self, motion: Array) -> "Sign":
        return Sign(self.kind, motion @ self.placing, self.match)

    def corners(self) -> Corners:
        return tuple((point.real, point.imag) for point in self.at(SQUARE).tolist())

    @property
    def centre(self) -> complex:
        return complex(self.at(np.zeros(1, complex))[0])

    @property
    def radius(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.placing))) * SYMBOL / 2)


def placing_at(centre: complex, reach: complex) -> Matrix:
    """The placing of a template whose right edge lies `reach` from its centre."""
    return similarity(reach / (SYMBOL / 2), centre) @ similarity(1, -_MIDDLE)


def cut_out(image: Image, placing: Matrix) -> Array:
    shrink = float(np.sqrt(abs(np.linalg.det(placing))))
    return straighten(image, placing, (SYMBOL, SYMBOL), shrink).astype(np.float32)


def flatten(cut: Array, mix: Array) -> Array:
    return np.asarray(cv2.GaussianBlur(cut @ mix.astype(np.float32), (0, 0), 0.8))


def find_sign(
    image: Image, outlines: Iterable[Outline], symbols: Mapping[str, Symbol], pitch: float | None
) -> Sign | None:
    """`pitch` is the width that a card's cell should have, where the grid tells it."""
    outlines = distinct(outlines)
    guesses: list[Sign] = []
    for kind, symbol in symbols.items():
        for anchor in symbol.anchors.tolist():
            if alike := [outline for outline in outlines if _could_be(outline, anchor, symbol, pitch)]:
                guesses += _turn_to_fit(image, alike[:_MOST_OUTLINES], kind, symbol, anchor)
    guesses.sort(key=lambda guess: -guess.match)
    close = [
        guess for guess in guesses[:_MOST_ALIGNED] if guess.match > guesses[0].match - 2 * thresholds.CLOSE_SECOND
    ]
    signs = [align(image, guess, symbols[guess.kind]) for guess in close]
    best = max(signs, key=lambda sign: sign.match, default=None)
    if best is None or best.match < thresholds.SIGN_MATCH:
        return None
    rivals = [sign for sign in signs if sign.kind != best.kind and abs(sign.centre - best.centre) < best.radius]
    return None if any(rival.match > best.match - thresholds.LEAD for rival in rivals) else best


def distinct(outlines: Iterable[Outline]) -> list[Outline]:
    """An edge is traced on both its sides, and once is enough."""
    kept: list[Outline] = []
    for outline in outlines:
        if outline.radius > thresholds.SMALLEST_SIGN / 2 and not any(
            abs(outline.centre - other.centre) + abs(outline.radius - other.radius) < 1.5 for other in kept[-3:]
        ):
            kept.append(outline)
    return kept


def anchor_of(outline: Outline, centre: complex, radius: float) -> tuple[float, ...]:
    """An outline's ellipse and fullness, in the pixels of a template cut at this place."""
    zoom = SYMBOL / 2 / radius
    middle, skew = _MIDDLE + (outline.centre - centre) * zoom, outline.skew * zoom
    return middle.real, middle.imag, outline.radius * zoom, skew.real, skew.imag, outline.fullness


def _could_be(outline: Outline, anchor: list[float], symbol: Symbol, pitch: float | None) -> bool:
    radius = outline.radius / anchor[2] * SYMBOL / 2
    if radius < thresholds.SMALLEST_SIGN or (
        pitch and abs(log(radius / symbol.radius / pitch)) > thresholds.SIGN_SIZE_TOLERANCE
    ):
        return False
    slimmer = log(max(outline.slimness, 0.01) / slimness(anchor[2], complex(*anchor[3:5])))
    return abs(outline.fullness - anchor[5]) < thresholds.FULLNESS_TOLERANCE and abs(slimmer) < log(
        thresholds.MOST_STRETCH
    )


def _ellipse(centre: complex, radius: float, skew: complex) -> Matrix:
    """The matrix that takes the unit circle to it."""
    return np.array(
        [[radius + skew.real, skew.imag, centre.real], [skew.imag, radius - skew.real, centre.imag], [0, 0, 1]]
    )


def _polar(image: Image, ellipses: Array) -> Array:
    """For each ellipse, its pixels by angle and by distance from the centre."""
    x, y = (ellipses[:, :2] @ _POLAR).astype(np.float32).transpose(1, 0, 2).copy()
    pixels = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return pixels.reshape(len(ellipses), _ANGLES, _RADII, *image.shape[2:])


def _spectra(polars: Array) -> ComplexPoints:
    polars = polars - polars.mean(axis=(1, 2), keepdims=True)
    return np.fft.rfft(polars / np.sqrt(np.square(polars).sum(axis=(1, 2), keepdims=True) + 1e-6), axis=1)


def _turn_to_fit(
    image: Image, outlines: list[Outline], kind: str, symbol: Symbol, anchor: list[float]
) -> Iterator[Sign]:
    """Try every angle at once. Seen through its own ellipse, a shape is the same from any slant but for a turn."""
    ellipses = np.array([_ellipse(outline.centre, outline.radius, outline.skew) for outline in outlines])
    home = _ellipse(complex(*anchor[:2]), anchor[2], complex(*anchor[3:5]))
    seen, known = _spectra(_polar(image, ellipses) @ symbol.mix), _spectra(_polar(symbol.picture, home[None]))
    scores = np.fft.irfft((seen * known.conj()).sum(axis=2))
    peaks = (scores >= np.roll(scores, 1, axis=1)) & (scores > np.roll(scores, -1, axis=1))
    peaks &= scores > np.maximum(
        thresholds.WORTH_ALIGNING, scores.max(axis=1, keepdims=True) - thresholds.CLOSE_SECOND
    )
    for which, angle in zip(*np.nonzero(peaks), strict=True):
        placing = ellipses[which] @ similarity(np.exp(2j * pi * angle / _ANGLES), 0j) @ np.linalg.inv(home)
        if not _is_stretched(placing):
            yield Sign(kind, placing, float(scores[which, angle]))


def _is_stretched(placing: Matrix) -> bool:
    longest, shortest = np.linalg.svd(placing[:2, :2], compute_uv=False)
    return bool(longest > thresholds.MOST_STRETCH * shortest)


def align(image: Image, guess: Sign, symbol: Symbol) -> Sign:
    """Allow for a leaning camera, and score the fit."""
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
    seen = flatten(cut_out(image, guess.placing), symbol.mix)
    warp: Array = np.eye(2, 3, dtype=np.float32)
    try:
        _, warp = cv2.findTransformECC(
            symbol.picture, seen, warp, cv2.MOTION_AFFINE, stop, INSIDE.astype(np.uint8), 3
        )
    except cv2.error:  # It gives up by raising when the two are nothing alike.
        return Sign(guess.kind, guess.placing, 0.0)
    placing = guess.placing @ np.vstack([warp, (0, 0, 1)])
    cut = cut_out(image, placing)
    seen = flatten(cut, symbol.mix)[INSIDE]
    if _is_stretched(placing) or seen.std() <= thresholds.SIGN_CONTRAST * cut[INSIDE].mean():
        return Sign(guess.kind, placing, 0.0)
    return Sign(guess.kind, placing, float(np.corrcoef(seen, symbol.picture[INSIDE])[0, 1]))
