"""Finding the grid before it holds any dice, which shows that the camera is watching the game."""

from collections.abc import Iterator, Sequence
from itertools import islice

import cv2
import numpy as np

from calibration.dotto import CELL, GRID_MARGIN, DottoSet
from companion.vision.core.plane import similarity, whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Lattice, Widths, find_clusters, middle_of
from companion.vision.dotto.outlines import Edges, Spot, find_spots
from companion.vision.dotto.placing import straight_edges
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

_WALLS = (slice(GRID_MARGIN + CELL // 4, -GRID_MARGIN - CELL // 4),) * 2
_RIMS = (0.2, 0.45, 0.7, 0.95)
_MOST_GUESSES = 32


def find_empty_grid(image: Image, learned: DottoSet, pitch: float, cards: Sequence[Corners]) -> Corners | None:
    """`pitch` is roughly how wide its cells should be."""
    size, outlines = learned.size, Edges(image, whole(image), cards).bridged
    frame = learned.dice.frame
    squares = [spot for spot in find_spots(outlines) if not spot.round]
    for lattice in _guesses(squares, size, pitch):
        # Every window that holds the guess's first cell.
        around = lattice.moved((1 - size) * (1 + 1j))
        edges = straight_edges(around.rectify(image, 2 * size - 1, 2 * size - 1, GRID_MARGIN + CELL // 4))
        _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(edges, frame, cv2.TM_CCOEFF_NORMED))
        if match > thresholds.EMPTY_GRID_MATCH / 2:
            # As the frame was learned: over quarter turns, the grid stays while grain and shadows fade.
            window = edges[y : y + len(frame), x : x + len(frame)]
            window = cv2.GaussianBlur(np.mean([np.rot90(window, turns) for turns in range(4)], axis=0), (0, 0), 1)
            if (
                cv2.minMaxLoc(cv2.matchTemplate(window[_WALLS], frame[_WALLS], cv2.TM_CCOEFF_NORMED))[1]
                > thresholds.EMPTY_GRID_MATCH
            ):
                return around.moved(complex(x, y) / CELL - 0.25 - 0.25j).corners(size)
    return None


def _guesses(squares: list[Spot], size: int, pitch: float) -> Iterator[Lattice]:
    """From its holes, and then from its rim."""
    holes = [square for square in squares if pitch / 2.5 < square.width < 1.5 * pitch]
    # A checked cloth has more squares in a lattice than the grid has holes.
    few = (cluster for cluster in find_clusters(holes, size, Widths()) if len(cluster.nodes) <= size * size)
    yield from (cluster.lattice for cluster in islice(few, _MOST_GUESSES))
    rims = [square for square in squares if size * pitch / 1.5 < square.width < 2 * size * pitch]
    for rim in rims[: _MOST_GUESSES // len(_RIMS)]:
        for margin in _RIMS:
            step = rim.width / (size + margin) * np.exp(1j * rim.angle)
            yield Lattice(similarity(step, rim.centre)).moved(-middle_of(size))
