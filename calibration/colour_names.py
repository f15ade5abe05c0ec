"""Everyday names for learned colours. Names are only for people: matching never depends on them."""

from collections.abc import Sequence

import numpy as np

from calibration.arrays import Array
from calibration.colour import distance, linear

_EVERYDAY = {
    "red": (220, 45, 50),
    "orange": (250, 135, 50),
    "yellow": (250, 220, 55),
    "light green": (140, 205, 75),
    "dark green": (40, 125, 75),
    "light blue": (95, 185, 235),
    "dark blue": (45, 70, 175),
    "purple": (125, 60, 165),
    "pink": (248, 125, 180),
    "black": (40, 40, 42),
    "brown": (115, 72, 48),
    "grey": (140, 140, 142),
    "turquoise": (40, 180, 170),
    "magenta": (205, 40, 150),
    "lilac": (185, 155, 225),
    "olive": (130, 130, 45),
    "maroon": (125, 30, 50),
    "beige": (225, 195, 150),
}
_USUAL = 11
# A usual name is preferred to a rarer one that is only a little nearer.
_RARITY = np.where(np.arange(len(_EVERYDAY)) < _USUAL, 0, 10)
_TINTS = linear([rgb[::-1] for rgb in _EVERYDAY.values()])


def name_colours(tints: Array, taken: Sequence[str] = ()) -> tuple[str, ...]:
    """A different name for each tint, the surest first, and none that is taken."""
    words, names = list(_EVERYDAY), [""] * len(tints)
    costs = distance(tints[:, None], _TINTS[None]) + _RARITY
    costs[:, np.isin(words, [name.casefold() for name in taken])] = np.inf
    for _ in tints:
        colour, word = divmod(int(costs.argmin()), len(words))
        names[colour] = words[word]
        costs[colour, :] = costs[:, word] = np.inf
    return tuple(names)


def name_another(tint: Array, taken: Sequence[str]) -> str:
    """The nearest name that is still free."""
    costs = dict(zip(_EVERYDAY, distance(tint, _TINTS) + _RARITY, strict=True))
    return min(costs.keys() - {name.casefold() for name in taken}, key=costs.__getitem__)


def likely_missing(names: Sequence[str]) -> list[str]:
    """The usual colours that are not among these. A set has black or brown as a rule, not both."""
    missing = [word for word in list(_EVERYDAY)[:_USUAL] if word not in names]
    dark = [word for word in missing if word in ("black", "brown")]
    return [word for word in missing if word not in dark] + ["black or brown"] * (len(dark) == 2)
