"""What a misjudged grid teaches: how the set's colours look in that light, and which of them look odd."""

from collections.abc import Mapping

import numpy as np

from calibration.arrays import Array
from calibration.colour import Lighting, distance, light_between, misfits, relit
from calibration.dotto import DottoSet, lesson_arrays
from calibration.errors import CalibrationError
from companion.phrases import phrase
from companion.vision.base import NOTHING_LEARNED
from companion.vision.core.plane import whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.search import search
from hardware.camera import Image

_MOST_GUESSES = 100
_LOOKS_WRONG = phrase("Nothing was learned, since a die in that picture really looks like another colour.")
_LOOKS_RIGHT = phrase("Nothing was learned, since every die in that picture really looks right.")


def study(learned: DottoSet, image: Image, complete: bool) -> Mapping[str, Array]:
    """Arrays here are by surface, dice and then card, and next by coloured cell."""
    seen, known = _paired_tints(learned, image), np.array([learned.dice.tints, learned.cards.tints])
    colours = np.array([_colours_of_a_copy(known, seen)] * 2)
    shown = relit(known, _steady_light(np.concatenate(known[:, colours[0]]), np.concatenate(seen)))
    misses = distance(seen[:, :, None], shown[:, None])
    if not complete:
        colours = _with_one_wrong(colours, misses)
    own = colours[..., None] == np.arange(known.shape[1])
    own_misses = misses[own].reshape(colours.shape)
    # An odd look may really be another colour, and the more the light moves that one, the less sure is its place.
    too_near = misses < thresholds.LEARNABLE + thresholds.LIGHT_DOUBT * distance(shown, known)[:, None]
    if (too_near & ~own)[own_misses > thresholds.ODD].any():
        raise CalibrationError(_LOOKS_WRONG if complete else _LOOKS_RIGHT)
    return lesson_arrays(*map(Lighting.fitted, known, colours, seen, _trust(own_misses)))


def _with_one_wrong(colours: Array, misses: Array) -> Array:
    """The tint that is plainly furthest from its supposed colour must be the next nearest."""
    own, colours = np.take_along_axis(misses, colours[..., None], axis=2)[..., 0], colours.copy()
    odd = np.unravel_index(own.argmax(), own.shape)
    if own[odd] < max(thresholds.ODD, thresholds.STANDS_OUT * np.sort(own, axis=None)[-2]):
        raise CalibrationError(_LOOKS_RIGHT)
    colours[odd] = next(colour for colour in misses[odd].argsort() if colour != colours[odd])
    return colours


def _paired_tints(learned: DottoSet, image: Image) -> Array:
    """With the grid turned to lie as the card does."""
    found, pairings = search(image, whole(image), learned), []
    grid, card = found.grid, found.card
    if grid and isinstance(card, Reading) and grid.seen.all() and card.seen.all():
        for turns in range(4):
            order = np.rot90(np.arange(learned.size**2).reshape(learned.size, -1), -turns).ravel()
            if (grid.coloured[order] == card.coloured).all() and (grid.blank[order] == card.blank).all():
                pairings.append(np.array([grid.tints[order], card.tints])[:, card.coloured])
    if not pairings:
        raise CalibrationError(NOTHING_LEARNED)
    return min(pairings, key=lambda pairing: misfits(*pairing).sum())


def _colours_of_a_copy(known: Array, seen: Array) -> Array:
    """The colours that one light explains best, found a cell at a time. A near tie is not guessed at."""
    guesses, palette = np.zeros((1, 0), int), np.arange(known.shape[1])
    for cells in range(1, seen.shape[1] + 1):
        guesses = np.column_stack([np.repeat(guesses, len(palette), axis=0), np.tile(palette, len(guesses))])
        before, after = np.concatenate(known[:, guesses], axis=1), np.concatenate(seen[:, :cells])
        change = _steady_light(before, after)
        costs = np.log1p((distance(relit(before, change), after) / thresholds.NOISE) ** 2).sum(axis=1)
        costs += thresholds.STRANGE_LIGHT * np.square(change).sum(axis=(1, 2))
        best = costs.argsort()[:_MOST_GUESSES]
        guesses, costs = guesses[best], costs[best]
    if costs[1] < costs[0] + thresholds.SETTLED:
        raise CalibrationError(NOTHING_LEARNED)
    return np.asarray(guesses[0])


def _steady_light(before: Array, after: Array) -> Array:
    """So that one faded die does not pass for a change of light."""
    weights = np.ones(before.shape[:-1])
    for _ in range(2):
        weights = _trust(distance(relit(before, light_between(before, after, weights)), after))
    return light_between(before, after, weights)


def _trust(misses: Array) -> Array:
    return np.asarray(1 / (1 + (misses / thresholds.NOISE) ** 2))
