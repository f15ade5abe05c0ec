"""The board as it was read, drawn over its picture."""

import numpy as np

from calibration.arrays import project
from calibration.dittle import CENTRES, CORNERS, SIZE
from companion.vision import drawing
from companion.vision.dittle.geometry import fit_plane
from companion.vision.dittle.sighting import EMPTY, UNKNOWN, BoardSighting
from hardware.camera import Image

_CELL = 0.46 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_DOT = _CELL / 12
_LABEL_ASIDE = np.array([0, 0.42])  # keeps the pips in view


def draw(image: Image, sighting: BoardSighting) -> Image:
    marked = image.copy()
    if not sighting.corners:
        drawing.caption(marked, sighting.describe(), drawing.UNSURE)
        return marked
    plane = fit_plane(CORNERS, np.array(sighting.corners))
    colours = [{EMPTY: drawing.PLAIN, UNKNOWN: drawing.UNSURE}.get(cell, drawing.GOOD) for cell in sighting.cells]
    for centre, colour, cell in zip(CENTRES, colours, sighting.cells, strict=True):
        drawing.outline(marked, project(plane, centre + (_DOT if cell == EMPTY else _CELL)), colour)
    for centre, colour, cell in zip(CENTRES, colours, sighting.cells, strict=True):
        if cell != EMPTY:
            drawing.label(marked, cell, project(plane, centre + _LABEL_ASIDE), colour, 0.5)
    for index, file in enumerate("abcdefg"):
        drawing.label(marked, file, project(plane, (index + 0.5, SIZE + 0.3)), size=0.5)
        drawing.label(marked, str(SIZE - index), project(plane, (-0.3, index + 0.5)), size=0.5)
    return marked
