"""From what was read in each cell to a word for it."""

from calibration.colour import BURNT, Palette
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.sighting import EMPTY, WHITE, Cells


def names_in(reading: Reading, palette: Palette) -> Cells:
    burnt = False if reading.white is None else reading.white >= BURNT
    colours = iter(palette.match(reading.tints[reading.coloured], burnt=burnt) if reading.coloured.any() else ())
    return tuple(
        next(colours) if coloured else WHITE if blank else EMPTY if empty else None
        for coloured, blank, empty in zip(reading.coloured, reading.blank, reading.empty, strict=True)
    )
