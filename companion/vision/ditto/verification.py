"""Whether what tells a card from each of its rivals is there to be seen.

Likeness alone would call five pips with a finger on the middle one a 4, and is swayed by whatever all the cards
have in common.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Flags
from companion.vision.ditto import thresholds
from companion.vision.ditto.patches import print_of, strongest
from hardware.camera import Image

_WINDOW = (11, 11)
_EDGE = 3
_NEARBY = np.ones((3, 3), np.uint8)
_AROUND = np.ones((7, 7), np.uint8)


@dataclass(frozen=True, eq=False)
class Differences:
    """The pixels at which a rival differs from a card, and the rival's colours there."""

    pixels: Array
    colours: Array

    @classmethod
    def between(cls, art: Image, rival: Image) -> "Differences":
        """Both papers are first given one colour, which another light could do."""
        ours, theirs = _softened(art), _softened(rival)
        contrast = _contrast(ours)
        theirs *= np.clip(contrast / _contrast(theirs), 0.5, 2)
        theirs += _paper(ours) - _paper(theirs)
        apart = np.maximum(_beyond(ours, theirs), _beyond(theirs, ours))
        apart[:_EDGE] = apart[-_EDGE:] = apart[:, :_EDGE] = apart[:, -_EDGE:] = 0
        # Thin lettering is faint beside a bold border, but unlike shading it stands out from its surroundings.
        relief = strongest(
            np.maximum(*(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, _AROUND) for one in (ours, theirs)))
        )
        faint = (
            (apart > thresholds.FAINT_DIFFERENCE * contrast)
            & (apart > thresholds.DIFFERENCE * relief)
            & (relief > apart)
        )
        pixels = np.flatnonzero(faint | (apart > thresholds.DIFFERENCE * contrast))
        return cls(pixels.astype(np.int32), theirs.reshape(-1, 3)[pixels].astype(np.float16))


def weakest_verification(patch: Image, art: Image, rivals: Sequence[Differences], in_view: Flags) -> float:
    """The least share, over the rivals, of differences that are uncovered and look as they do on `art`."""
    seen, shape = _softened(patch), in_view.shape
    expected, lighting = _lit_like(_softened(art), seen, in_view)
    foreign = (_beyond(seen, expected) > thresholds.FOREIGN * _contrast(expected)).astype(np.uint8)
    uncovered = (in_view & (cv2.dilate(cv2.erode(foreign, _NEARBY[:2, :2]), _AROUND) == 0)).ravel()
    shares = []
    for rival in rivals:
        theirs = _terms(rival.colours.astype(np.float32), rival.pixels, shape) @ lighting
        gap = expected.reshape(-1, 3)[rival.pixels] - theirs
        weights = np.einsum("ij,ij->i", gap, gap) + 1e-6
        toward_ours = np.einsum("ij,ij->i", seen.reshape(-1, 3)[rival.pixels] - theirs, gap) / weights
        shares.append(
            float((np.clip(toward_ours, 0, 1) * uncovered[rival.pixels]) @ weights / (weights.sum() + 1e-3))
        )
    return min(shares)


def least_agreement(art: Image, other: Image) -> float:
    """How alike two artworks are where they differ most: near 1 only for two pictures of the same card."""
    ours, theirs = print_of(art), print_of(other)
    shared, total = (cv2.blur(part.sum(axis=2), _WINDOW) for part in (2 * ours * theirs, ours**2 + theirs**2))
    noise = (thresholds.GRAIN * _contrast(_softened(art))) ** 2
    margin = _WINDOW[0]
    return float(((shared + noise) / (total + noise))[margin:-margin, margin:-margin].min())


def _softened(patch: Image) -> Array:
    return cv2.GaussianBlur(patch.astype(np.float32), (5, 5), 0.8)


def _paper(patch: Array) -> Array:
    colour: Array = np.median(patch[::3, ::3], axis=(0, 1))
    return colour


def _contrast(patch: Array) -> float:
    return max(thresholds.LEAST_CONTRAST, float(np.percentile(strongest(np.abs(patch - _paper(patch))), 98.5)))


def _beyond(patch: Array, other: Array) -> Array:
    """How far each pixel is from anything within a pixel of it in the other patch."""
    return strongest(np.maximum(patch - cv2.dilate(other, _NEARBY), cv2.erode(other, _NEARBY) - patch))


def _terms(colours: Array, pixels: Array, shape: tuple[int, ...]) -> Array:
    """What the look of a printed colour can depend on: itself, and light and glare that vary across the card."""
    rows, columns = np.divmod(pixels, shape[1])
    x, y, colours = columns / shape[1] - 0.5, rows / shape[0] - 0.5, colours / 255
    grey = colours @ np.full(3, 1 / 3)
    return np.column_stack([colours, np.ones(len(x)), x, y, grey * x, grey * y])


def _lit_like(art: Array, seen: Array, in_view: Flags) -> tuple[Array, Array]:
    """The artwork as it would look in the light of `seen`, and that light, ignoring whatever lies on the card."""
    terms = _terms(art.reshape(-1, 3), np.arange(in_view.size), in_view.shape)
    colours, weights = seen.reshape(-1, 3), in_view.ravel().astype(float)
    for _ in range(4):
        weighted = terms.T * weights
        lighting = np.linalg.solve(weighted @ terms + 0.05 * np.eye(terms.shape[1]), weighted @ colours)
        expected = terms @ lighting
        error = np.square(colours - expected) @ np.ones(3)
        weights = in_view.ravel() / (1 + error / (4 * np.median(error[::5]) + 100))
    return expected.reshape(art.shape).astype(np.float32), lighting
