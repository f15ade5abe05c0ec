"""The colour of the bare board, and the light that falls on it. Colours are log BGR, at the masks' scale."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.dittle import SIZE, Array
from companion.vision.dittle.picture import logarithm
from companion.vision.dittle.silhouettes import ON_GRID, PIXELS, POINTS, SCALE, sample
from hardware.camera import Image

_TOO_BRIGHT = 0.55
_SHADOW, _DEEP_SHADOW = 0.15, 1.05
_WRONG_HUE = 0.3
_MOST_SATURATION = 1.3
# A shadow is lit by other lamps, so the darker it is, the further its hue may stray.
_USUAL_HUE_DRIFT, _MOST_HUE_DRIFT = 0.15, 0.5
_BRIGHTNESS_TOLERANCES = (0.8, 0.4, 0.25)
_HUE_TOLERANCE = 0.3
_STIFFNESS = 0.1

_PARITY = np.floor(POINTS).astype(int).sum(axis=-1) % 2
_X, _Y = POINTS[..., 0] / SIZE - 0.5, POINTS[..., 1] / SIZE - 0.5
# The last term lets the two colours of a chequer answer differently to a light.
_LIGHT_TERMS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y, _PARITY - 0.5], -1).astype(
    np.float32
)
_LIGHT_SAMPLES = ON_GRID & np.outer(*[np.isin(np.arange(PIXELS) % SCALE, (3, 8))] * 2)
_CLEAR_OF_THE_DICE = ON_GRID & (np.abs(POINTS[..., 1] - SIZE / 2) < SIZE / 2 - 2)


class Oddities(NamedTuple):
    wrong_hue: Array
    bright: Array
    shadowy: Array
    """Only an unusual shadow could explain it."""
    dark: Array
    tinted: Array
    """Another hue than the board's, though a shadow might explain it."""


def surface(view: Image) -> Array:
    """A straightened view with its lines and grain taken out."""
    logs = logarithm(cv2.medianBlur(cv2.resize(view, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA), 5))
    # A vivid camera drives one channel toward zero, where its logarithm swings wildly.
    strongest = np.maximum(np.maximum(logs[..., 0], logs[..., 1]), logs[..., 2])
    colours: Array = np.maximum(logs, strongest[..., None] - _MOST_SATURATION)
    return colours


class Wood:
    """The set-up picture hides the base rows, so they are taken to be like the middle ones."""

    def __init__(self, view: Image, behind_dice: Array) -> None:
        colours = surface(view)
        two_colours = [np.median(colours[_CLEAR_OF_THE_DICE & (odd == _PARITY)], axis=0) for odd in (0, 1)]
        self._plain = np.array(two_colours)[_PARITY]
        self._painted = np.where(behind_dice[..., None], self._plain, colours - self.light(colours, behind_dice))

    def light(self, colours: Array, unseen: Array) -> Array:
        """The light against that of the set-up picture: a smooth surface that ignores shadows and hands."""
        chosen = _LIGHT_SAMPLES & ~unseen
        if not chosen.any():
            return np.zeros_like(colours)
        terms, gains = _LIGHT_TERMS[chosen], colours[chosen] - self._plain[chosen]
        fit = np.zeros((terms.shape[1], 3), np.float32)
        for odd in (0, 1):
            alike = gains[(terms[:, -1] > 0) == odd]
            typical = np.median(alike if len(alike) else gains, axis=0)
            fit[0] += typical / 2
            fit[-1] += typical if odd else -typical
        for tolerance in _BRIGHTNESS_TOLERANCES:
            errors = gains - terms @ fit
            misfit = np.maximum(np.abs(errors.mean(axis=1)) / tolerance, np.ptp(errors, axis=1) / _HUE_TOLERANCE)
            weighted = terms.T * np.maximum(0, 1 - misfit**2) ** 2
            fit += np.linalg.solve(weighted @ terms + _STIFFNESS * np.eye(len(fit)), weighted @ errors)
        light: Array = (_LIGHT_TERMS.reshape(-1, len(fit)) @ fit).reshape(colours.shape)
        return light

    def oddities(self, lit: Array) -> Oddities:
        """Where colours, with the light taken out, are neither the plain board's nor those of any art on it."""
        both = zip(_oddities(lit - self._plain), _oddities(lit - self._painted), strict=True)
        return Oddities(*(plain & painted for plain, painted in both))

    def could_be(self, lit: Array, points: Array) -> Array:
        """Whether each colour is the board's at its point, in the light or in shadow."""
        odd = _oddities(lit - sample(self._plain, points))
        plain: Array = ~(odd.wrong_hue | odd.bright)
        return plain


def _oddities(difference: Array) -> Oddities:
    blue, green, red = difference[..., 0], difference[..., 1], difference[..., 2]
    brighter = (blue + green + red) / 3
    hue = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    darker = np.maximum(0, -brighter)
    return Oddities(
        wrong_hue=hue > _WRONG_HUE + _MOST_HUE_DRIFT * darker,
        bright=brighter > _TOO_BRIGHT,
        shadowy=(hue > _WRONG_HUE + _USUAL_HUE_DRIFT * darker) | (darker > _DEEP_SHADOW),
        # Under a warm lamp wood has hardly any blue, and its shadows may have more.
        dark=(green + red) / 2 < -_SHADOW,
        tinted=hue > _WRONG_HUE,
    )
