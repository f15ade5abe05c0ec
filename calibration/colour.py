"""Telling a set's colours apart under any light.

A colour is held as a *tint*: the share of linear blue, green and red that it reflects, compared with a white
in the same picture. That cancels the light's colour and strength, and leaves glare and the camera's contrast.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array

# Distances are in CIELAB units, with lightness counting for less because shade and glare move it most.
_AXIS_WEIGHTS = np.array([0.7, 1.0, 1.0])
_BGR_TO_XYZ = np.array([[0.1899, 0.3762, 0.4339], [0.0722, 0.7152, 0.2126], [0.8728, 0.1095, 0.0177]])
_XYZ_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])

# The ways in which one picture can shift all its colours together, each with its cost in squared distance.
_GLARES = {-0.02: 15, -0.01: 4, 0.0: 0, 0.015: 4, 0.035: 10, 0.06: 20, 0.1: 35, 0.15: 60, 0.22: 100, 0.3: 150}
_CONTRASTS = {0.7: 90, 0.85: 25, 1.0: 0, 1.18: 25, 1.4: 90}
_SHIFT_COSTS = np.array([sum(costs) for costs in product(_GLARES.values(), _CONTRASTS.values())])
_BURNT_GAINS, _BRIGHTEST = (1, 1.2, 1.45, 1.75, 2.1), 1.05
BURNT = 250
_BLACKEST_INK = 0.025
_GLARES_BETWEEN = (-0.3, -0.15, -0.06, 0.0, 0.06, 0.15, 0.3)

FURTHEST_MATCH = 24.0
# The runner-up's squared distance must exceed the winner's by this much, and by this factor.
LEAD, LEAD_FACTOR = 40.0, 2.0

_STEADYING = 0.03  # holds a lighting near the set-up's where few colours show it
_SMALL_SHIFTS = [(g, c) for g in _GLARES for c in _CONTRASTS if _GLARES[g] + _CONTRASTS[c] <= 10]
# On the squared distance from an odd look, so that it claims less ground than the colours round it.
_ODD_LOOK_FACTOR = 2


def linear(pixels: ArrayLike) -> Array:
    level = np.asarray(pixels, dtype=float) / 255
    return np.asarray(np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4))


def tint(pixels: ArrayLike, white: ArrayLike) -> Array:
    return np.asarray(linear(pixels) / np.maximum(linear(white), 1e-3))


def lab(tints: ArrayLike) -> Array:
    xyz = np.maximum(np.asarray(tints) @ _BGR_TO_XYZ.T, 0)
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.asarray(bent @ _XYZ_TO_LAB.T - (16, 0, 0))


def distance(one: ArrayLike, other: ArrayLike) -> Array:
    return np.asarray(np.linalg.norm((lab(one) - lab(other)) * _AXIS_WEIGHTS, axis=-1))


def veiled(tints: Array, glare: float | Array) -> Array:
    """The tints under this much more glare, or less if it is negative."""
    return np.asarray(np.maximum((tints + glare) / (1 + glare), 0))


def misfits(one: Array, other: Array) -> Array:
    """The distances between two rows of tints, once whichever has less glare on it is given as much."""
    glares = np.array(_GLARES_BETWEEN)[:, None, None]
    apart = distance(veiled(one, np.maximum(glares, 0)), veiled(other, np.maximum(-glares, 0)))
    return np.asarray(apart[apart.sum(axis=1).argmin()])


def encode(tints: ArrayLike, white: ArrayLike) -> Array:
    """The pixels that these tints would give beside this white."""
    level = np.clip(np.asarray(tints) * linear(white), 0, 1)
    return np.asarray(255 * np.where(level < 0.0031308, 12.92 * level, 1.055 * level ** (1 / 2.4) - 0.055))


def css(shade: ArrayLike) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in encode(shade, 255)[::-1])


def light_between(before: Array, after: Array, weights: Array) -> Array:
    """The change, as a Lighting holds it, that best takes these tints to those. White stays white."""
    roots = np.sqrt(before)
    terms = np.concatenate([roots, np.ones_like(roots[..., :1])], axis=-1)
    weighted = np.swapaxes(terms * weights[..., None], -1, -2)
    return np.linalg.solve(weighted @ terms + 1 + _STEADYING * np.eye(4), weighted @ (np.sqrt(after) - roots))


def relit(tints: Array, change: Array) -> Array:
    roots = np.sqrt(tints)
    return np.asarray(np.maximum(roots + roots @ change[..., :3, :] + change[..., 3:, :], 0) ** 2)


@dataclass(frozen=True, eq=False)
class Lighting:
    """How the colours looked in one picture. It is one more way in which they can all shift together."""

    change: Array
    """4x3: what the light adds to the roots of a tint's channels, for each of them and for a constant."""
    colours: Array
    looks: Array
    """For each of those colours, the tint in the picture that the light explains least."""

    @classmethod
    def fitted(cls, known: Array, colours: Array, seen: Array, weights: Array) -> "Lighting":
        """`seen` are tints of these `colours`, which index `known`."""
        change = light_between(known[colours], seen, weights)
        oddest_first = np.argsort(-distance(relit(known[colours], change), seen))
        kept = oddest_first[np.unique(colours[oddest_first], return_index=True)[1]]
        return cls(change, colours[kept], seen[kept])

    def both_looks(self, known: Array) -> Array:
        """Each colour as the light shows it, and then each as it was seen."""
        looks = np.tile(relit(known, self.change), (2, 1))
        looks[len(known) + self.colours] = self.looks
        return looks


@dataclass(frozen=True, eq=False)
class Palette:
    names: tuple[str, ...]
    tints: Array
    lightings: tuple[Lighting, ...] = ()
    _known_shifts: dict[tuple[bool, ...], Array] = field(default_factory=dict, init=False, repr=False)

    def _shifted(self, burnt: tuple[bool, ...]) -> Array:
        """Every way that the colours could look. Where white was burnt, they seem brighter by an unknown gain."""
        gains = [np.where(burnt, gain, 1) for gain in _BURNT_GAINS] if any(burnt) else [np.ones(3)]
        # Among ten inks some channel is nearly black, unless they were learned under a glare that may now be gone.
        learned_under = max(1.0, self.tints.min() / _BLACKEST_INK)
        glares = [glare * learned_under if glare < 0 else glare for glare in _GLARES]
        shifts = product(gains, glares, _CONTRASTS)
        tints = [(veiled(self.tints, glare) * gain) ** power for gain, glare, power in shifts]
        return _weighted_lab(tints)

    @cached_property
    def _taught_shifts(self) -> tuple[Array, Array]:
        """The same for the lightings, with two looks for each colour, and the price of each."""
        looks = [lighting.both_looks(self.tints) for lighting in self.lightings]
        tints = [veiled(both, glare) ** power for both in looks for glare, power in _SMALL_SHIFTS]
        prices = [_GLARES[glare] + _CONTRASTS[power] for glare, power in _SMALL_SHIFTS]
        return _weighted_lab(tints), np.tile(prices, len(looks))

    def match(self, tints: ArrayLike, *, burnt: ArrayLike = False) -> list[str | None]:
        """Name tints that were seen together, or give None for any that is in doubt.

        A name must win under every glare and contrast that the other tints allow, so that a red under
        glare is not taken for pink. `burnt` says in which channels the white was too bright to measure.
        """
        costs = self.costs(tints, burnt)
        best, second = np.sort(costs, axis=1)[:, :2].T
        sure = (best < FURTHEST_MATCH**2) & (second > best + LEAD) & (second > best * LEAD_FACTOR)
        return [self.names[index] if ok else None for index, ok in zip(costs.argmin(axis=1), sure, strict=True)]

    def misses(self, tints: ArrayLike) -> Array:
        """How far each tint is from the nearest of these colours."""
        return np.asarray(np.sqrt(self.costs(tints).min(axis=1)))

    def costs(self, tints: ArrayLike, burnt: ArrayLike = False) -> Array:
        """By tint and colour: the squared distance, with the price of the shift that it takes."""
        seen = _weighted_lab(np.reshape(tints, (-1, 3)))
        channels = tuple(np.full(3, burnt, bool).tolist())
        if channels not in self._known_shifts:
            self._known_shifts[channels] = self._shifted(channels)
        shifted = self._known_shifts[channels]
        squared, prices = _squared(seen, shifted), np.resize(_SHIFT_COSTS, len(shifted))
        if self.lightings:
            usual, odd = np.split(_squared(seen, self._taught_shifts[0]), 2, axis=2)
            squared = np.concatenate([squared, np.minimum(usual, _ODD_LOOK_FACTOR * odd)], axis=1)
            prices = np.append(prices, self._taught_shifts[1])
        nearest = np.minimum(squared.min(axis=2), FURTHEST_MATCH**2)
        others = nearest.sum(axis=0) + prices - nearest
        return np.asarray((squared + (others - others.min(axis=1, keepdims=True))[:, :, None]).min(axis=1))


def _weighted_lab(tints: ArrayLike) -> Array:
    return np.asarray(lab(np.minimum(tints, _BRIGHTEST)) * _AXIS_WEIGHTS, np.float32)


def _squared(seen: Array, shifted: Array) -> Array:
    """Distances, by tint, shift and colour."""
    apart = seen[:, None, None] - shifted
    return np.asarray(np.einsum("...c,...c", apart, apart))


def cluster(samples: Array, most: int, alike: float) -> list[list[int]]:
    """Group samples, each one colour's tints on several surfaces, until the groups are few and distinct."""
    groups = [[index] for index in range(len(samples))]
    while len(groups) > 1:
        centres = np.array([samples[group].mean(axis=0) for group in groups])
        apart = distance(centres[:, None], centres[None]).mean(axis=2)
        np.fill_diagonal(apart, np.inf)
        if len(groups) <= most and apart.min() > alike:
            break
        first, second = sorted(divmod(int(apart.argmin()), len(groups)))
        groups[first] += groups.pop(second)
    return groups
