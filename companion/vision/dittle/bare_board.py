"""The colour of the bare board, and the light that falls on it. Colours are log BGR, at the masks' scale."""

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Points
from calibration.dittle import SIZE
from companion.vision.dittle import thresholds
from companion.vision.dittle.picture import logarithm
from companion.vision.dittle.silhouettes import ON_GRID, PIXELS, POINTS, SCALE, sample
from hardware.camera import Image

_PARITY = np.floor(POINTS).astype(int).sum(axis=-1) % 2
_X, _Y = POINTS[..., 0] / SIZE - 0.5, POINTS[..., 1] / SIZE - 0.5
# The last term lets the two colours of a chequer answer differently to a light.
_LIGHT_TERMS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y, _PARITY - 0.5], -1).astype(
    np.float32
)
_LIGHT_SAMPLES = ON_GRID & np.outer(*[np.isin(np.arange(PIXELS) % SCALE, (3, 8))] * 2)
_CLEAR_OF_THE_DICE = ON_GRID & (np.abs(POINTS[..., 1] - SIZE / 2) < SIZE / 2 - 2)


def surface(view: Image) -> Array:
    """A straightened view with its lines and grain taken out."""
    return logarithm(cv2.medianBlur(cv2.resize(view, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA), 5))


class BareBoard:
    """The set-up picture hides the base rows, so they are taken to be like the middle ones."""

    def __init__(self, view: Image, behind_dice: Flags) -> None:
        colours = surface(view)
        two_colours = [np.median(colours[_CLEAR_OF_THE_DICE & (odd == _PARITY)], axis=0) for odd in (0, 1)]
        self._plain = np.array(two_colours)[_PARITY]
        self._painted = np.where(behind_dice[..., None], self._plain, colours - self.light(colours, behind_dice))

    def light(self, colours: Array, unseen: Flags) -> Array:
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
        for _ in range(2):
            errors = gains - terms @ fit
            misfit = np.abs(errors.mean(axis=1)) / thresholds.LIGHT_TOLERANCE
            weighted = terms.T * np.maximum(0, 1 - misfit**2) ** 2
            fit += np.linalg.solve(weighted @ terms + thresholds.STIFFNESS * np.eye(len(fit)), weighted @ errors)
        light: Array = (_LIGHT_TERMS.reshape(-1, len(fit)) @ fit).reshape(colours.shape)
        return light

    def strangeness(self, lit: Array) -> Array:
        """How far colours, with the light taken out, are from both the plain board's and any art's."""
        return np.asarray(np.minimum(_strangeness(lit - self._plain), _strangeness(lit - self._painted)))

    def could_be(self, lit: Array, points: Points) -> Flags:
        """Whether each colour is the board's at its point, in the light or in shadow."""
        return np.asarray(_strangeness(lit - sample(self._plain, points)) < 1)


def _strangeness(difference: Array) -> Array:
    """Blue is left out: under a warm lamp wood has hardly any, and its shadows may have more."""
    green, red = difference[..., 1], difference[..., 2]
    brighter = (green + red) / 2
    hue = np.maximum(0, np.abs(red - green) - thresholds.HUE_DRIFT * np.abs(brighter))
    unlit = np.abs(brighter - np.clip(brighter, *thresholds.BRIGHTNESS))
    strangeness: Array = (hue + unlit) / thresholds.OFF_HUE
    return strangeness
