"""Searching a picture, or part of one, for the grid and the top card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import hypot, log

import numpy as np

from calibration.arrays import Array
from calibration.colour import distance, tint
from calibration.dotto import CellStyle, DottoSet
from companion.vision.core.plane import Box, whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading, read_around
from companion.vision.dotto.lattice import find_clusters
from companion.vision.dotto.outlines import (
    Edges,
    Spot,
    apart_from,
    colours_of,
    dots_on_white,
    find_outlines,
    find_spots,
)
from companion.vision.dotto.placing import Placed, place, widths_of
from companion.vision.dotto.sighting import Corners
from companion.vision.dotto.symbols import Sign, find_sign
from hardware.camera import Image

_SMALLEST_DOT = 0.5
_MOST_CLUSTERS = 16
_CARD_SLACK = 1


@dataclass(frozen=True, eq=False)
class Findings:
    grid: Reading | None = None
    card: Reading | Sign | None = None


def search(
    image: Image, box: Box, learned: DottoSet, pitch: float | None = None, known: Sequence[Corners] = ()
) -> Findings:
    """The grid and one card, apart from the `known` ones. `pitch` is the width of the grid's cells, if known."""
    edges = Edges(image, box, known)
    spots = find_spots(edges.outlines)
    grids = sorted(_candidates(image, spots, learned, learned.dice, pitch), key=lambda placed: -_worth(placed))
    white = grids[0].reading.white if grids else None
    cards = list(_candidates(image, spots, learned, learned.cards, pitch and card_pitch(pitch, learned), white))
    grids = [grid for grid in grids if grid.reading.spans or grid.reading.seen.mean() > thresholds.IN_PLACE]
    grid, card = _choose(grids, cards, learned, image, pitch)
    # A lone lattice may yet be the grid, with a special card on the pile.
    if card is None or grid is None or not card.seen.all():
        return Findings(grid, _sign(image, edges, learned, grid.lattice.pitch if grid else pitch) or card)
    return Findings(grid, card)


def search_for_grid(
    image: Image, box: Box, learned: DottoSet, pitch: float, white: Array | None, known: Sequence[Corners]
) -> Reading | None:
    """One whose cells are about this wide."""
    spots = find_spots(Edges(image, box, known).outlines)
    grids = list(_candidates(image, spots, learned, learned.dice, pitch, white))
    return max(grids, key=_worth).reading if grids else None


def search_for_cards(
    image: Image, box: Box, learned: DottoSet, grid: Reading, known: Sequence[Corners]
) -> list[Reading | Sign]:
    """Those in full view, of the size that goes with this grid. A special card comes first."""
    edges = Edges(image, box, [*known, grid.lattice.corners(learned.size)])
    pitch = card_pitch(grid.lattice.pitch, learned)
    found = _candidates(image, find_spots(edges.outlines), learned, learned.cards, pitch, grid.white)
    if patterns := [card.reading for card in found if card.reading.seen.all()]:
        rest = apart_from([pattern.lattice.corners(learned.size) for pattern in patterns], edges.outlines)
        sign = find_sign(image, rest, learned.symbols, pitch)
    else:
        sign = _sign(image, edges, learned, grid.lattice.pitch)
    return [sign, *patterns] if sign else [*patterns]


def card_pitch(grid_pitch: float, learned: DottoSet) -> float:
    return grid_pitch * learned.cards.span / learned.dice.span


def _sign(image: Image, edges: Edges, learned: DottoSet, grid_pitch: float | None) -> Sign | None:
    pitch, symbols = grid_pitch and card_pitch(grid_pitch, learned), learned.symbols
    return find_sign(image, edges.outlines, symbols, pitch) or find_sign(image, edges.bridged, symbols, pitch)


def shows_dice(image: Image, learned: DottoSet) -> bool:
    """Whether large dots in several of the set's colours are in view, in the grid or not."""
    usual = learned.dice.dot_width * learned.dice.span * hypot(*image.shape[:2])
    spots = find_spots(find_outlines(image, whole(image)))
    dots = [dot for dot in dots_on_white(image, spots) if dot.width > _SMALLEST_DOT * usual]
    names = learned.palette(learned.dice).match(tint(*colours_of(image, dots))) if dots else []
    return len(set(names) - {None}) >= thresholds.FEWEST_DICE


def _within(reading: Reading, point: complex, size: int) -> bool:
    node = complex(reading.lattice.nodes_at(point))
    return min(node.real, node.imag) > -0.5 and max(node.real, node.imag) < size - 0.5


def _candidates(
    image: Image,
    spots: list[Spot],
    learned: DottoSet,
    style: CellStyle,
    pitch: float | None = None,
    white: Array | None = None,
) -> Iterator[Placed]:
    size, slack = learned.size, thresholds.PARALLAX if style is learned.dice else _CARD_SLACK
    if pitch:
        spots = [spot for spot in spots if _is_cell_sized(spot, style, pitch)]
    if style.white_ring and spots:
        inside, outside = colours_of(image, spots)
        ringed = outside.min(axis=1) > thresholds.PALER * inside.min(axis=1)
        spots = [spot for spot, on_white in zip(spots, ringed, strict=True) if on_white or not spot.round]
    # Dots are rare on a tablecloth, and squares are not, so the dots get a hearing of their own.
    clusters = list(find_clusters(spots, size, widths_of(style)))
    if style.dot_width:
        clusters += find_clusters([spot for spot in spots if spot.round], size, widths_of(style))
    clusters = list({(frozenset(c.spots), round(log(c.lattice.pitch), 1)): c for c in clusters}.values())
    clusters.sort(key=lambda cluster: -sum(1 if spot.round else 0.3 for spot in cluster.spots))
    read: list[Reading] = []
    for cluster in clusters[:_MOST_CLUSTERS]:
        if any(_within(other, cluster.spots[0].centre, size) for other in read):
            continue
        placed = place(image, cluster, size, style, slack, white)
        if placed and placed.fit > thresholds.LEAST_FIT and _is_pattern(image, placed.reading, learned, style):
            read += [placed.reading] * bool(placed.reading.seen.all())
            yield placed


def _is_pattern(image: Image, reading: Reading, learned: DottoSet, style: CellStyle) -> bool:
    """Where colours are not dots on white, an empty grid or a checked cloth has the shape of a card."""
    tints = reading.tints[reading.coloured]
    if style.white_ring or not len(tints):
        return bool(len(tints))
    if not (reading.blank.any() or distance(tints, tints[0]).max() > thresholds.OTHER_COLOUR):
        return False
    if learned.names and learned.palette(style).match(tints).count(None) >= len(tints) / 3:
        return False
    # A cloth's checks go on past the edge.
    around = read_around(image, reading.lattice, learned.size, style, reading.white)
    alike = around.faces & (around.match > thresholds.AS_GOOD * np.median(reading.match[reading.faces]))
    return bool(alike.sum() - alike.reshape(learned.size + 2, -1)[1:-1, 1:-1].sum() <= learned.size)


def _is_cell_sized(spot: Spot, style: CellStyle, pitch: float) -> bool:
    width = style.dot_width if spot.round and style.dot_width else style.face_width
    return abs(log(spot.width / width / pitch)) < thresholds.SCALE_TOLERANCE


def _outdoes(card: Placed, grid: Placed, size: int) -> bool:
    """Whether the same faces fit the cards' look better than the dice's."""
    alike = abs(log(card.reading.lattice.pitch / grid.reading.lattice.pitch)) < thresholds.SCALE_TOLERANCE / 2
    here = _within(grid.reading, card.reading.lattice.centre(size), size)
    return alike and here and card.fit > max(grid.fit + thresholds.LEAD, thresholds.AS_GOOD)


def _worth(placed: Placed) -> float:
    reading = placed.reading
    return placed.fit * (0.5 + 0.5 * float(reading.seen.mean())) + thresholds.COLOUR_WORTH * int(
        reading.coloured.sum()
    )


def _choose(
    grids: list[Placed], cards: list[Placed], learned: DottoSet, image: Image, pitch: float | None
) -> tuple[Reading | None, Reading | None]:
    """A card can pass for a grid, so take the likeliest pair, or failing that the likeliest one."""
    diagonal = pitch / learned.dice.span if pitch else hypot(*image.shape[:2])

    def worth(placed: Placed, style: CellStyle) -> float:
        unusual = abs(log(placed.reading.lattice.pitch / diagonal / style.span))
        return _worth(placed) - (1 if pitch else thresholds.USUAL_SCALE_WEIGHT) * min(1, unusual)

    # Even half hidden, a card must not be taken for the grid: it would match itself.
    lone_grids = [grid for grid in grids if not any(_outdoes(card, grid, learned.size) for card in cards)]
    cards = [card for card in cards if card.reading.seen.mean() > thresholds.CARD_SEEN]
    options: list[tuple[float, Reading | None, Reading | None]] = [(0.0, None, None)]
    options += [(worth(grid, learned.dice), grid.reading, None) for grid in lone_grids]
    options += [(worth(card, learned.cards), None, card.reading) for card in cards]
    for grid, card in product(grids, cards):
        mismatch = abs(log(card.reading.lattice.pitch / card_pitch(grid.reading.lattice.pitch, learned)))
        apart = not _within(grid.reading, card.reading.lattice.centre(learned.size), learned.size)
        if apart and mismatch < thresholds.SCALE_TOLERANCE:
            total = worth(grid, learned.dice) + worth(card, learned.cards) - mismatch
            options.append((total, grid.reading, card.reading))
    return max(options, key=lambda option: option[0])[1:]
