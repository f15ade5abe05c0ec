"""From what was read in each cell to a word for it, and to a new word where there is none."""

from dataclasses import replace

import numpy as np

from calibration.colour import BURNT, FURTHEST_MATCH, Palette, misfits
from calibration.colour_names import name_another
from calibration.dotto import MOST_COLOURS, DottoSet
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.sighting import EMPTY, WHITE, Cells


def names_in(reading: Reading, palette: Palette) -> Cells:
    burnt = False if reading.white is None else reading.white >= BURNT
    colours = iter(palette.match(reading.tints[reading.coloured], burnt=burnt) if reading.coloured.any() else ())
    return tuple(
        next(colours) if coloured else WHITE if blank else EMPTY if empty else None
        for coloured, blank, empty in zip(reading.coloured, reading.blank, reading.empty, strict=True)
    )


def with_new_colour(learned: DottoSet, card: Reading, grid: Reading, turns: int) -> DottoSet | None:
    """The set with one more colour, if a die and the card's cell for it agree on one that it does not have.

    Every other colour must fit well, or else it is the light that is strange. `turns` lines the grid up.
    """
    order = np.rot90(np.arange(learned.size**2).reshape(learned.size, -1), -turns).ravel()
    same_layout = (card.coloured == grid.coloured[order]).all() and (card.blank == grid.blank[order]).all()
    if not (same_layout and grid.seen.all()) or len(learned.names) >= MOST_COLOURS:
        return None
    on_dice, in_print = grid.tints[order][card.coloured], card.tints[card.coloured]
    misses = np.array(
        [learned.palette(learned.dice).misses(on_dice), learned.palette(learned.cards).misses(in_print)]
    )
    strange, familiar = misses.min(axis=0) > thresholds.OTHER_COLOUR, misses.max(axis=0) < thresholds.OTHER_COLOUR
    if not (strange.any() and familiar.any() and misfits(on_dice, in_print).max() < FURTHEST_MATCH):
        return None
    die, ink = on_dice[strange][0], in_print[strange][0]
    return replace(
        learned,
        names=(*learned.names, name_another(die, learned.names)),
        dice=replace(learned.dice, tints=np.vstack([learned.dice.tints, die])),
        cards=replace(learned.cards, tints=np.vstack([learned.cards.tints, ink])),
    )
