"""Whether what tells a card from each of its rivals is there to be seen.

Likeness alone would call five pips with a finger on the middle one a 4, and is swayed by whatever all the cards
have in common.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Flags
from companion.vision.ditto import thresholds
from companion.vision.ditto.lighting import CardLight, reflections_on
from companion.vision.ditto.patches import print_of, strongest
from hardware.camera import Image

_WINDOW = (11, 11)
_EDGE = 3
_MOST_PIXELS = 500
_NEARBY = np.ones((3, 3), np.uint8)
_AROUND = np.ones((7, 7), np.uint8)


@dataclass(frozen=True, eq=False)
class Differences:
    """The pixels at which a rival differs from a card, and the rival's colours there."""

    pixels: Array
    colours: Array


def differences(art: Image, rivals: Iterable[Image]) -> list[Differences]:
    """Both papers are first given one colour, which another light could do."""
    ours, found = _softened(art), []
    contrast, paper, our_relief = _contrast(ours), _paper(ours), _relief(ours)
    our_print, dazzled = print_of(ours), reflections_on(ours)
    for theirs in map(_softened, rivals):
        theirs *= np.clip(contrast / _contrast(theirs), 0.5, 2)
        theirs += paper - _paper(theirs)
        apart = np.maximum(_beyond(ours, theirs), _beyond(theirs, ours))
        apart[:_EDGE] = apart[-_EDGE:] = apart[:, :_EDGE] = apart[:, -_EDGE:] = 0
        # A difference that is all broad and soft is only that of the light on the two at set-up.
        sharp = cv2.dilate(strongest(np.abs(our_print - print_of(theirs))), _NEARBY) > thresholds.IN_DETAIL * apart
        apart[dazzled | ~sharp] = 0
        # Thin lettering is faint beside a bold border, but unlike shading it stands out from its surroundings.
        relief = np.maximum(our_relief, _relief(theirs))
        faint = (
            (apart > thresholds.FAINT_DIFFERENCE * contrast)
            & (apart > thresholds.DIFFERENCE * relief)
            & (relief > apart)
        )
        pixels = np.flatnonzero(faint | (apart > thresholds.DIFFERENCE * contrast))
        pixels = pixels[:: 1 + len(pixels) // _MOST_PIXELS]
        found.append(Differences(pixels, theirs.reshape(-1, 3)[pixels]))
    return found


def weakest_verification(patch: Image, art: Image, rivals: Sequence[Differences], in_view: Flags) -> float:
    """The least share, over the rivals, of differences that are uncovered and look as they do on `art`.

    It is 0 for a card with print of its own, which is none of those that were taught.
    """
    seen, ours = _softened(patch), _softened(art)
    light = CardLight(ours, seen, in_view)
    # In shares of the contrast that the light has left at each place.
    misfit = _beyond(seen, light.expected) / (_contrast(light.evenly_lit) * light.contrast)
    misfit[~in_view | light.dazzled] = 0
    if _stray_print(misfit, seen, light) > thresholds.STRAY_PRINT:
        return 0.0
    foreign = cv2.erode((misfit > thresholds.FOREIGN).astype(np.uint8), _NEARBY[:2, :2])
    uncovered = (in_view & ~light.washed_out & (cv2.dilate(foreign, _AROUND) == 0)).ravel()
    error = ((seen - light.expected) / light.contrast[..., None]).reshape(-1, 3)
    shares = []
    for rival in rivals:
        pixels = rival.pixels
        gap = light.gap_to(rival.colours, pixels)
        weights = np.einsum("ij,ij->i", gap, gap) + 1e-6
        toward_rival = np.einsum("ij,ij->i", error[pixels], gap) / weights
        shares.append(
            float((np.clip(1 - toward_rival, 0, 1) * uncovered[pixels]) @ weights / (weights.sum() + 1e-3))
        )
    return min(shares, default=1.0)


def _stray_print(misfit: Array, seen: Array, light: CardLight) -> int:
    """Pixels of marks that the artwork does not explain, such as those that would make a 3 into an 8.

    A finger or another card reaches in from the edge, and glare fades away. Print does neither.
    """
    marks = cv2.morphologyEx((misfit > thresholds.FOREIGN).astype(np.uint8), cv2.MORPH_OPEN, _NEARBY[:2, :2])
    _, labels = cv2.connectedComponents(cv2.dilate(marks, _NEARBY))
    margin = round(thresholds.MARGIN * misfit.shape[1])
    rim = labels.copy()
    rim[margin:-margin, margin:-margin] = 0
    stray = ~np.isin(labels, rim) & (marks > 0) & (misfit > thresholds.BOLD)
    if not stray.any():
        return 0
    edges, printed = (
        strongest(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, _NEARBY)) for one in (seen, light.expected)
    )
    steep = np.percentile(printed[margin:-margin, margin:-margin], 97)
    sharp = (
        cv2.dilate((edges - cv2.dilate(printed, _NEARBY) > thresholds.SHARP * steep).astype(np.uint8), _AROUND) > 0
    )
    lighter = (seen - light.expected).sum(axis=2) > 0
    return int(np.count_nonzero(stray & ~(lighter & (~sharp | (light.glare > thresholds.SHEEN)))))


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
    return max(
        thresholds.LEAST_CONTRAST, float(np.percentile(strongest(np.abs(patch[::2] - _paper(patch))), 98.5))
    )


def _relief(patch: Array) -> Array:
    return strongest(cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _AROUND))


def _beyond(patch: Array, other: Array) -> Array:
    """How far each pixel is from anything within a pixel of it in the other patch."""
    return strongest(np.maximum(patch - cv2.dilate(other, _NEARBY), cv2.erode(other, _NEARBY) - patch))
