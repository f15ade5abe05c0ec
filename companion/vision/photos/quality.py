"""Whether a set-up picture is too dark, burnt or blurred, alone or beside the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.phrases import phrase
from companion.vision.base import Step
from companion.vision.light import BURNT_LEVEL
from companion.vision.pictures import shrink
from hardware.camera import Image

TOO_DARK = phrase("It is too dark. Turn on a lamp, and take it again.")
DARKER = phrase("It is much darker than the other pictures. Take it again in the same light.")
BURNT = phrase("It is too bright, and colours are washed out. Move the lamp or draw a curtain, and take it again.")
BLURRED = phrase("It is blurred. Wipe the lens, keep the camera still, and take it again.")

_MEASURED_SIDE = 640  # pixels
_DIMMEST_WHITE = 75  # of 255. Below it, dark colours are lost in the noise
_BLACKEST_CLOTH = 30  # of 255. A dim table that is lighter than this shows up beside later pictures
_DARKER, _BRIGHTER = 0.6, 1.3  # times the others' level: more than a camera's own metering drifts
_BURNT_SHARE, _BURNT_PIECES = 0.25, 0.005  # of the picture: much of the table, or a few white faces
_EDGE_RUN = 8  # pixels
_CLEAR_EDGE = 70  # of 255. Wood grain alone is fainter, and soft by nature
_LEAST_SHARPNESS = 0.27  # Sharp pictures measure 0.37 and more


@dataclass(frozen=True)
class Quality:
    level: float
    """The median grey, which is the table's."""
    highlights: float
    clipped: float
    sharpness: float
    """The share of an edge's climb that it makes in one pixel, in the more smeared direction. 1 with no edge."""

    @classmethod
    def of(cls, image: Image) -> "Quality":
        grey = cv2.cvtColor(shrink(image, _MEASURED_SIDE), cv2.COLOR_BGR2GRAY)
        level, highlights = np.percentile(grey, (50, 99.8))
        near, far = (np.array([_climb(grey, run), _climb(grey.T, run)]) for run in (1, _EDGE_RUN))
        sharpness = float((near / far).min()) if far.max() > _CLEAR_EDGE else 1.0
        return cls(float(level), float(highlights), float((grey >= BURNT_LEVEL).mean()), sharpness)


@dataclass(frozen=True)
class Flaw:
    reason: str
    certain: bool = False
    """Otherwise a black cloth, a white one or a soft lens could explain it, and the picture may still serve."""


def flaws_in(qualities: Mapping[Step, Quality]) -> dict[str, Flaw]:
    """By picture, for those that have one."""
    flaws = {
        step.picture: _flaw(step, quality, [other for key, other in qualities.items() if key != step])
        for step, quality in qualities.items()
    }
    return {name: flaw for name, flaw in flaws.items() if flaw}


def _flaw(step: Step, own: Quality, others: Sequence[Quality]) -> Flaw | None:
    peers = [other for other in others if other.clipped < _BURNT_PIECES] or [own]
    level, highlights = np.median([(peer.level, peer.highlights) for peer in peers], axis=0)
    darker = own.level < _DARKER * level and own.highlights < max(_DARKER * highlights, _DIMMEST_WHITE)
    if own.highlights < _DIMMEST_WHITE and (step.shows_white or darker):
        return Flaw(TOO_DARK, certain=True)
    if own.highlights < _BLACKEST_CLOTH:
        return Flaw(TOO_DARK)
    if darker:
        return Flaw(DARKER)
    if own.clipped > (_BURNT_PIECES if own.level > _BRIGHTER * level > 0 and not _dim(peers) else _BURNT_SHARE):
        return Flaw(BURNT)
    return Flaw(BLURRED) if own.sharpness < _LEAST_SHARPNESS and not step.bare else None


def _dim(peers: Sequence[Quality]) -> bool:
    return all(peer.highlights < _DIMMEST_WHITE for peer in peers)


def _climb(grey: Image, run: int) -> float:
    """How far the strongest edges climb over so many pixels."""
    steps = abs(grey[run:].astype(np.int16) - grey[:-run])
    return max(1.0, float(np.percentile(steps, 99.97))) if steps.size else 1.0
