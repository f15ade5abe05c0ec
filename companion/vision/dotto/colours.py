"""A set's colours, from samples that each hold one cell's tint on the die and on the card."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.colour import cluster, distance, lab
from calibration.colour_names import name_colours
from calibration.dotto import MOST_COLOURS, DottoSet
from companion.vision.dotto import thresholds

USUAL_COLOURS = 10


def with_colours(learned: DottoSet, samples: Array) -> DottoSet:
    # Uneven light can split one colour in two, so any beyond the usual ten must stand well apart.
    groups = max(
        cluster(samples, USUAL_COLOURS, thresholds.ALIKE),
        cluster(samples, MOST_COLOURS, thresholds.DISTINCT),
        key=len,
    )
    tints = np.array([np.median(samples[group], axis=0) for group in groups])
    _, a, b = lab(tints[:, 0]).T
    tints = tints[np.argsort(np.arctan2(b, a) % (2 * np.pi))]
    return _painted(learned, name_colours(tints[:, 0]), tints)


def with_wrong_dice(samples: Mapping[str, Array]) -> set[str]:
    """The pictures in which a die has one known colour, and its cell on the card has another."""
    if not samples:
        return set()
    every = np.concatenate(list(samples.values()))
    pictures = np.repeat(list(samples), [len(tints) for tints in samples.values()])
    dice, cards = np.moveaxis(distance(every[:, None], every[None]), 2, 0)
    support = ((dice < thresholds.ALIKE) & (cards < thresholds.ALIKE)).sum(axis=1)
    # Between two samples with equal support, trust the one whose die looks more like its card.
    trust = support - distance(every[:, 0], every[:, 1]) / 1000
    surer = trust[None] > trust[:, None]
    other_die = (surer & (cards < thresholds.ALIKE) & (dice > thresholds.DISTINCT)).any(axis=1)
    other_card = (surer & (dice < thresholds.ALIKE) & (cards > thresholds.DISTINCT)).any(axis=1)
    return set(pictures[other_die & other_card].tolist())


def with_known_colours(learned: DottoSet, known: DottoSet) -> DottoSet:
    """Colours keep the names that they had, and any that only play has shown are kept."""
    new, old = (np.stack([one.dice.tints, one.cards.tints], axis=1) for one in (learned, known))
    apart, tints = distance(old[:, None], new[None]).mean(axis=2), old.copy()
    fresh = np.ones(len(new), bool)
    while apart.min() < thresholds.DISTINCT:
        was, now = divmod(int(apart.argmin()), len(new))
        tints[was], fresh[now] = new[now], False
        apart[was, :] = apart[:, now] = np.inf
    added = new[fresh][: max(0, MOST_COLOURS - len(old))]
    names = (*known.names, *name_colours(added[:, 0], taken=known.names))
    return _painted(learned, names, np.concatenate([tints, added]))


def _painted(learned: DottoSet, names: tuple[str, ...], tints: Array) -> DottoSet:
    dice, cards = replace(learned.dice, tints=tints[:, 0]), replace(learned.cards, tints=tints[:, 1])
    return replace(learned, names=names, dice=dice, cards=cards)
