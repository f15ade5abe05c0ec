"""What a family does round a game, and makes it harder to watch. All but the piles follow from the time alone."""

from dataclasses import dataclass
from math import pi, sin

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.artwork import rgb, turned
from companion.simulator.lens import HEIGHT, WIDTH, Viewpoint
from companion.simulator.pieces import Hand

_REACH = 44.0  # mm into the picture
_SHIFT_SECONDS = 9.0
_FIDGET_SECONDS = 5.0
_SHADOW_DEPTH = 0.33  # of the light
_SHADOW_RADIUS, _SHADOW_EDGE = 0.7, 0.3  # half-widths of the picture
_ACROSS, _DOWN = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-0.75, 0.75, 48))


@dataclass(frozen=True)
class Habits:
    own_piles: bool = False
    """Dotto: each player lays cards on a pile of their own, slides them about and collects them."""
    onlookers: bool = False
    """Two hands lie at the edge of the picture."""
    shadow: bool = False
    """Someone leans over the table and sways."""


EVERY_HABIT = Habits(own_piles=True, onlookers=True, shadow=True)


def onlookers(lens: Viewpoint, t: float) -> list[Hand]:
    """One hand rests, and shifts now and then. The other fidgets for a few seconds, then stops for as long."""
    shift = 14 * float(np.clip(8 * sin(pi * t / _SHIFT_SECONDS), -1, 1))
    fidget = max(sin(pi * t / _FIDGET_SECONDS), 0)
    hands = []
    for pixel, heading, moved, skin, sleeve in (
        ((0, 0.8 * HEIGHT), 12, (0.0, shift), "f0c6ab", "7d5bb5"),
        ((WIDTH, 0.84 * HEIGHT), 172, (7 * fidget * sin(9 * t), 11 * fidget * sin(5 * t)), "74492f", "4aa071"),
    ):
        angle = lens.turn + heading
        at = turned((_REACH + moved[0], moved[1]), angle, lens.spot_under(pixel))
        hands.append(Hand(rgb(skin), rgb(sleeve), spread=True, at=at, angle=angle))
    return hands


def shadow(t: float) -> Array:
    """A small picture of how much light is left, where 255 is all."""
    x, y = 0.9 * sin(0.3 * t - 1) + 0.03 * sin(2 * t), 0.6 * sin(0.21 * t + 2)
    inside = np.clip((_SHADOW_RADIUS - np.hypot(_ACROSS - x, (_DOWN - y) / 1.3)) / _SHADOW_EDGE, 0, 1)
    return cv2.convertScaleAbs(255 * (1 - _SHADOW_DEPTH * inside * inside * (3 - 2 * inside)))
