"""Searching a picture, or part of one, for the grid and the top card."""

from dataclasses import dataclass
from math import hypot, log

from calibration.colour import Floats, tint
from calibration.dotto import DottoSet, Look
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.lattice import find_clusters
from companion.vision.dotto.outlines import Box, Spot, colours_of, dots_on_white, find_outlines, find_spots, whole
from companion.vision.dotto.placing import PARALLAX, Placed, place, widths_of
from companion.vision.dotto.symbols import Sign, find_sign
from hardware.camera import Image

_SMALLEST_DOT, _FEWEST_COLOURS = 0.5, 3
_MOST_CLUSTERS = 10
_CARD_SLACK = 1
_LEAST_FIT = 0.55
_CARD_SEEN = 0.65
# How far the card's cells may differ in width from what the grid's predict, as a logarithm.
_SCALE_TOLERANCE = 0.3
_SCALE_WEIGHT, _USUAL_SCALE_WEIGHT = 1.0, 0.1


@dataclass(frozen=True, eq=False)
class Scene:
    grid: Reading | None = None
    card: Reading | Sign | None = None


def search(image: Image, box: Box, learned: DottoSet, known_grid: Reading | None = None) -> Scene:
    """With `known_grid`, look only for a card, and one of the size that goes with that grid."""
    outlines = find_outlines(image, box)
    spots, size = find_spots(outlines), learned.size
    if known_grid:
        spots = [spot for spot in spots if not _within(known_grid, spot.centre, size)]
        grids, white = [Placed(known_grid, 1.0)], known_grid.white
    else:
        grids = _candidates(image, spots, size, learned.dice, PARALLAX, None)
        white = grids[0].reading.white if grids else None
    cards = _candidates(image, spots, size, learned.cards, _CARD_SLACK, white)
    cards = [card for card in cards if card.reading.seen.mean() > _CARD_SEEN]
    grid, card = _choose(grids, cards, learned, hypot(*image.shape[:2]))
    if learned.symbols and (card is None or not card.seen.all()):
        pitch = grid.lattice.pitch * learned.cards.span / learned.dice.span if grid else None
        sign = find_sign(image, outlines, learned.symbols, pitch)
        if sign := sign or find_sign(image, find_outlines(image, box, bridged=True), learned.symbols, pitch):
            return Scene(grid, sign)
    return Scene(grid, card)


def shows_dice(image: Image, learned: DottoSet) -> bool:
    """Whether dots of one size and of several of the set's colours are in view, in the grid or not."""
    dots = dots_on_white(image, find_spots(find_outlines(image, whole(image))))
    dots = [
        dot
        for dot in dots
        if dot.width > _SMALLEST_DOT * learned.dice.dot_width * learned.dice.span * hypot(*image.shape[:2])
    ]
    names = learned.palette(learned.dice).match([tint(*colours_of(image, dot)) for dot in dots]) if dots else []
    return len(set(names) - {None}) >= _FEWEST_COLOURS


def _within(reading: Reading, point: complex, size: int) -> bool:
    node = complex(reading.lattice.nodes_at(point))
    return min(node.real, node.imag) > -0.5 and max(node.real, node.imag) < size - 0.5


def _candidates(
    image: Image, spots: list[Spot], size: int, look: Look, slack: int, white: Floats | None
) -> list[Placed]:
    clusters = list(find_clusters(spots, size, widths_of(look)))
    # Dots are rare on a tablecloth, and squares are not.
    clusters.sort(key=lambda cluster: -sum(1 if spot.round else 0.3 for spot in cluster.spots))
    found: list[Placed] = []
    for cluster in clusters[:_MOST_CLUSTERS]:
        seed = cluster.spots[0].centre
        if any(_within(other.reading, seed, size) and other.reading.seen.all() for other in found):
            continue
        placed = place(image, cluster, size, look, slack, white)
        if placed and placed.fit > _LEAST_FIT and placed.reading.coloured.any():
            found.append(placed)
    return sorted(found, key=lambda placed: -_worth(placed))


def _worth(placed: Placed) -> float:
    return placed.fit * (0.5 + 0.5 * float(placed.reading.seen.mean()))


def _choose(
    grids: list[Placed], cards: list[Placed], learned: DottoSet, diagonal: float
) -> tuple[Reading | None, Reading | None]:
    """A card can pass for a grid, so take the likeliest pair, or failing that the likeliest one."""

    def worth(placed: Placed, look: Look) -> float:
        return _worth(placed) - _USUAL_SCALE_WEIGHT * min(
            1, abs(log(placed.reading.lattice.pitch / diagonal / look.span))
        )

    options: list[tuple[float, Reading | None, Reading | None]] = [(0.0, None, None)]
    options += [(worth(grid, learned.dice), grid.reading, None) for grid in grids]
    options += [(worth(card, learned.cards), None, card.reading) for card in cards]
    for grid in grids:
        for card in cards:
            ratio = card.reading.lattice.pitch / grid.reading.lattice.pitch
            mismatch = abs(log(ratio * learned.dice.span / learned.cards.span))
            apart = not _within(grid.reading, card.reading.lattice.centre(learned.size), learned.size)
            if apart and mismatch < _SCALE_TOLERANCE:
                total = worth(grid, learned.dice) + worth(card, learned.cards) - _SCALE_WEIGHT * mismatch
                options.append((total, grid.reading, card.reading))
    return max(options, key=lambda option: option[0])[1:]
