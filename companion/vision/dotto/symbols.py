"""Finding the sign on a special card, at any angle and size."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import pi

import cv2
import numpy as np

from calibration.colour import Floats
from calibration.dotto import SYMBOL, Symbol
from companion.vision.dotto.lattice import SQUARE, resample, similarity
from companion.vision.dotto.outlines import Outline
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

_MIDDLE = (SYMBOL - 1) / 2 * (1 + 1j)
_ANGLES, _RADII = 64, 12
_SMALLEST_RADIUS = 12
_SHAPE_TOLERANCE = 0.13
_WORTH_ALIGNING, _CLOSE_SECOND, _MOST_ALIGNED = 0.55, 0.15, 6
MATCH, _LEAD = 0.88, 0.02
_LEAST_CONTRAST = 0.04
_MOST_STRETCH = 1.35
_POLAR = (np.arange(_RADII) + 0.5) / _RADII * np.exp(2j * pi * np.arange(_ANGLES) / _ANGLES)[:, None]
INSIDE = np.hypot(*(np.indices((SYMBOL, SYMBOL)) - _MIDDLE.real)) < SYMBOL / 2


@dataclass(frozen=True, eq=False)
class Sign:
    kind: str
    placing: Floats
    """From the template's pixels to the picture's."""
    match: float

    def at(self, points: Floats) -> Floats:
        """From points in which the template is the unit circle."""
        pixels = _MIDDLE + points * SYMBOL / 2
        x, y = self.placing[:2] @ np.array([pixels.real, pixels.imag, np.ones(len(pixels))])
        return np.asarray(x + 1j * y)

    def corners(self) -> Corners:
        return tuple((point.real, point.imag) for point in self.at(SQUARE).tolist())

    @property
    def centre(self) -> complex:
        return complex(self.at(np.zeros(1, complex))[0])

    @property
    def radius(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.placing))) * SYMBOL / 2)


def placing_at(centre: complex, reach: complex) -> Floats:
    """The placing of a template whose right edge lies `reach` from its centre."""
    return similarity(reach / (SYMBOL / 2), centre) @ similarity(1, -_MIDDLE)


def cut_out(image: Image, placing: Floats) -> Floats:
    shrink = float(np.sqrt(abs(np.linalg.det(placing))))
    return resample(image, placing, (SYMBOL, SYMBOL), shrink).astype(np.float32)


def flatten(cut: Floats, mix: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(cut @ mix.astype(np.float32), (0, 0), 0.8))


def find_sign(
    image: Image, outlines: Iterable[Outline], symbols: Mapping[str, Symbol], pitch: float | None
) -> Sign | None:
    """`pitch` is the width that a card's cell should have, where the grid tells it."""
    guesses = []
    for outline in distinct(outlines):
        for kind, symbol in symbols.items():
            for anchor in symbol.anchors:
                radius = outline.radius / anchor[2]
                alike = (
                    max(abs(outline.fullness - anchor[3]), abs(outline.slimness - anchor[4])) < _SHAPE_TOLERANCE
                )
                if (
                    alike
                    and radius > _SMALLEST_RADIUS
                    and (not pitch or 0.65 < radius / symbol.radius / pitch < 1.5)
                ):
                    guesses.extend(_turn_to_fit(image, outline, kind, symbol, anchor))
    guesses.sort(key=lambda guess: -guess.match)
    signs = [align(image, guess, symbols[guess.kind]) for guess in guesses[:_MOST_ALIGNED]]
    best = max(signs, key=lambda sign: sign.match, default=None)
    if best is None or best.match < MATCH:
        return None
    rivals = [sign for sign in signs if sign.kind != best.kind and abs(sign.centre - best.centre) < best.radius]
    return None if any(rival.match > best.match - _LEAD for rival in rivals) else best


def distinct(outlines: Iterable[Outline]) -> list[Outline]:
    """An edge is traced on both its sides, and once is enough."""
    kept: list[Outline] = []
    for outline in outlines:
        if outline.radius > _SMALLEST_RADIUS / 2 and not any(
            abs(outline.centre - other.centre) + abs(outline.radius - other.radius) < 1.5 for other in kept[-3:]
        ):
            kept.append(outline)
    return kept


def _polar(image: Image, centre: complex, radius: float) -> Floats:
    points = (centre + radius * _POLAR).astype(np.complex64)
    return cv2.remap(
        image, points.real.copy(), points.imag.copy(), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _turn_to_fit(image: Image, outline: Outline, kind: str, symbol: Symbol, anchor: Floats) -> Iterator[Sign]:
    """Try every angle at once, by correlating circles drawn round the outline."""
    offset, share = complex(anchor[0], anchor[1]), float(anchor[2])
    reach = min(1.25 * share, 1 - abs(offset))
    seen = _polar(image, outline.centre, outline.radius * reach / share) @ symbol.mix
    known = _polar(symbol.picture, _MIDDLE + offset * SYMBOL / 2, reach * SYMBOL / 2)
    seen, known = seen - seen.mean(), known - known.mean()
    spectrum = (np.fft.rfft(seen, axis=0) * np.fft.rfft(known, axis=0).conj()).sum(axis=1)
    scores = np.fft.irfft(spectrum) / (np.linalg.norm(seen) * np.linalg.norm(known) + 1e-6)
    peaks = (scores >= np.roll(scores, 1)) & (scores > np.roll(scores, -1))
    for peak in np.flatnonzero(peaks & (scores > max(_WORTH_ALIGNING, scores.max() - _CLOSE_SECOND))):
        step = outline.radius / share * np.exp(2j * pi * peak / _ANGLES)
        yield Sign(kind, placing_at(outline.centre - offset * step, step), float(scores[peak]))


def align(image: Image, guess: Sign, symbol: Symbol) -> Sign:
    """Allow for a leaning camera, and score the fit."""
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
    seen, warp = flatten(cut_out(image, guess.placing), symbol.mix), np.eye(2, 3, dtype=np.float32)
    try:
        _, warp = cv2.findTransformECC(
            symbol.picture, seen, warp, cv2.MOTION_AFFINE, stop, INSIDE.astype(np.uint8), 3
        )
    except cv2.error:  # It gives up by raising when the two are nothing alike.
        return Sign(guess.kind, guess.placing, 0.0)
    placing = guess.placing @ np.vstack([warp, (0, 0, 1)])
    longest, shortest = np.linalg.svd(placing[:2, :2], compute_uv=False)
    cut = cut_out(image, placing)
    seen = flatten(cut, symbol.mix)[INSIDE]
    if longest > _MOST_STRETCH * shortest or seen.std() <= _LEAST_CONTRAST * cut[INSIDE].mean():
        return Sign(guess.kind, placing, 0.0)
    return Sign(guess.kind, placing, float(np.corrcoef(seen, symbol.picture[INSIDE])[0, 1]))
