"""The first look at a practice picture, when nothing is known but that dice are white with round dots."""

from dataclasses import dataclass
from itertools import permutations, product
from math import log

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Point
from calibration.colour import distance, misfits, tint
from calibration.dotto import CELL
from companion.vision.core.illumination import log_levels
from companion.vision.core.plane import whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Cluster, Lattice, Widths, find_clusters, middle_of, nodes_of
from companion.vision.dotto.outlines import Spot, find_outlines, find_spots, sample
from companion.vision.dotto.placing import covered_by, straight_edges
from companion.vision.photos.photo import Photo
from hardware.camera import Image

_MOST_CLUSTERS = 6
_DIAGONALS = np.exp(1j * np.pi * np.array([0.25, 0.75, 1.25, 1.75]))


@dataclass(frozen=True, eq=False)
class Practice:
    """A card and its finished grid, with lattices that list their cells in the same order."""

    photo: Photo
    grid: Lattice
    card: Lattice
    coloured: Flags
    blank: Flags
    unmoved: bool
    """Whether the grid lies where it did in the empty picture."""

    @property
    def image(self) -> Image:
        return self.photo.image


@dataclass(frozen=True, eq=False)
class _Dice:
    lattice: Lattice
    coloured: Flags
    blank: Flags
    tints: Array
    white: Array
    unmoved: bool


def changes(image: Image, empty: Image) -> Flags:
    """Where a picture differs from the empty table, after allowing for a change of exposure."""
    now, before = (
        log_levels(cv2.GaussianBlur(picture, (0, 0), 1.5)).astype(np.int16) for picture in (image, empty)
    )
    step = now - before
    step -= np.median(step[::8, ::8], axis=(0, 1)).astype(np.int16)
    return np.asarray(
        np.maximum(np.maximum(abs(step[..., 0]), abs(step[..., 1])), abs(step[..., 2])) > thresholds.CHANGE
    )


def find_practice(
    photo: Photo, size: int, corners: tuple[Point, ...] | None, *, wrong_dice: int = 0
) -> Practice | None:
    """Look for two lattices that show the same pattern, but for so many dice."""
    image, empty = photo.image, photo.empty()
    changed = changes(image, empty)
    spots = [spot for spot in find_spots(find_outlines(image, whole(image))) if _is_new(spot, changed)]
    clusters = _clusters(spots, size)
    outlined = None if corners is None else np.array(corners, np.float32)
    if outlined is None:
        pairs = list(permutations(clusters, 2))
    else:
        inside = [cv2.pointPolygonTest(outlined, (s.centre.real, s.centre.imag), False) > 0 for s in spots]
        within, beyond = (
            [spot for spot, is_in in zip(spots, inside, strict=True) if is_in == wanted]
            for wanted in (True, False)
        )
        pairs = list(product(_clusters(within, size), _clusters(beyond, size)))
    dice = {grid: _read_dice(image, empty, changed, grid, size, outlined) for grid in {grid for grid, _ in pairs}}
    options = []
    for grid, card in pairs:
        if (seen := dice[grid]) and (copy := _line_up(image, seen, card, size, wrong_dice)):
            misfit, lattice = copy
            if abs(lattice.centre(size) - seen.lattice.centre(size)) < size / 2 * seen.lattice.pitch:
                continue
            # Of the two, the grid is the one that was already there, and as a rule the larger.
            likelier = _novelty(changed, lattice, size) - _novelty(changed, seen.lattice, size)
            likelier += 1.5 * log(seen.lattice.pitch / lattice.pitch)
            worth = seen.coloured.sum() - misfit / 10 + 3 * np.tanh(likelier)
            options.append(
                (worth, Practice(photo, seen.lattice, lattice, seen.coloured, seen.blank, seen.unmoved))
            )
    return max(options, key=lambda option: option[0])[1] if options else None


def _is_new(spot: Spot, changed: Flags) -> bool:
    x, y, reach = round(spot.centre.real), round(spot.centre.imag), round(0.7 * spot.width)
    return bool(changed[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach].mean() > 0.15)


def _clusters(spots: list[Spot], size: int) -> list[Cluster]:
    found = [
        cluster for cluster in find_clusters(spots, size, Widths()) if len(cluster.nodes) >= thresholds.FEWEST_DICE
    ]
    return sorted(found, key=lambda cluster: -sum(1 if spot.round else 0.6 for spot in cluster.spots))[
        :_MOST_CLUSTERS
    ]


def _novelty(changed: Flags, lattice: Lattice, size: int) -> float:
    """The share of the rim round the cells that is not in the empty picture."""
    rim = CELL // 2
    patch = lattice.rectify(changed.view(np.uint8), size, size, rim)
    return float(patch[~covered_by(np.ones((size, size)), rim)].mean())


def lies_as_before(image: Image, empty: Image, grid: Lattice, size: int) -> bool:
    """Whether most of the grid's outer edges, shadows aside, are in the same place in both pictures."""
    now, before = (straight_edges(grid.rectify(picture, size, size, CELL)) for picture in (image, empty))
    rim = ~np.pad(np.ones((size * CELL + 6,) * 2, bool), CELL - 3)
    return bool(
        now[rim].std() * before[rim].std() > 0
        and np.corrcoef(now[rim], before[rim])[0, 1] > thresholds.UNMOVED_GRID
    )


def _read_dice(
    image: Image, empty: Image, changed: Flags, cluster: Cluster, size: int, outlined: Array | None
) -> _Dice | None:
    dots = np.array([spot.round for spot in cluster.spots])
    if dots.sum() < thresholds.FEWEST_DICE:
        return None
    pitch = cluster.lattice.pitch
    reach = 0.68 * float(np.median([spot.width for spot in cluster.spots if spot.round])) / pitch
    centres = cluster.lattice.nodes_at(np.array([spot.centre for spot in cluster.spots]))
    rings = sample(image, cluster.lattice.at(centres[dots, None] + reach * _DIAGONALS), 0.015 * pitch)
    white = np.median(rings.reshape(-1, 3), axis=0)

    lattice = cluster.lattice.moved((1 - size) * (1 + 1j))
    span = 2 * size - 1
    nodes = nodes_of(span, span)
    tints = tint(sample(image, lattice.at(nodes), 0.07 * pitch), white)
    corners = tint(sample(image, lattice.at(nodes[:, None] + reach * _DIAGONALS), 0.015 * pitch), white)
    news = lattice.rectify(changed.view(np.uint8), span, span).reshape(span, CELL, span, CELL).mean(axis=(1, 3))
    pale = distance(tints, np.ones(3)) < thresholds.OTHER_COLOUR
    spotted = np.isin(nodes, cluster.nodes[dots] + (size - 1) * (1 + 1j))
    ringed = (distance(corners, np.ones(3)) < thresholds.OTHER_COLOUR).sum(axis=1) >= 3
    present = spotted | (ringed & (news.ravel() > 0.2))

    origin = _window(empty, lattice, present.reshape(span, span), size, outlined)
    cells = (slice(int(origin.imag), int(origin.imag) + size), slice(int(origin.real), int(origin.real) + size))
    present, pale = (flags.reshape(span, span)[cells].ravel() for flags in (present, pale))
    lattice = lattice.moved(origin)
    unmoved = lies_as_before(image, empty, lattice, size)
    return _Dice(
        lattice,
        present & ~pale,
        present & pale,
        tints.reshape(span, span, 3)[cells].reshape(-1, 3),
        white,
        unmoved,
    )


def _window(empty: Image, lattice: Lattice, present: Flags, size: int, outlined: Array | None) -> complex:
    """The first cell of the grid: the window that holds most dice, nearest the empty grid's middle."""
    if outlined is None:
        middle = grid_middle(empty, lattice, present, size)
    else:
        middle = complex(lattice.nodes_at(complex(*outlined.mean(axis=0))))
    origins = nodes_of(size, size)
    held = [present[int(at.imag) :, int(at.real) :][:size, :size].sum() for at in origins]
    return complex(origins[np.argmax(held - 0.9 * np.minimum(abs(origins + middle_of(size) - middle), 2))])


def grid_middle(empty: Image, lattice: Lattice, present: Flags, size: int) -> complex:
    """The node about which the empty grid's edges are most nearly mirrored, near where the dice are."""
    span = len(present)
    levels = log_levels(lattice.rectify(empty, span, span, 2 * CELL)).astype(np.float32)
    middles = []
    for picture, dice in ((levels, present), (levels.transpose(1, 0, 2), present.T)):
        rows, columns = (np.flatnonzero(dice.any(axis=axis)) for axis in (1, 0))
        band = picture[(rows[0] + 2) * CELL : (rows[-1] + 3) * CELL].mean(axis=0)
        steps = np.sqrt(abs(np.gradient(band, axis=0)).max(axis=1))
        reach = round((size / 2 + 0.6) * CELL)
        low, high = sorted((columns[-1] - (size - 1) / 2, columns[0] + (size - 1) / 2))
        places = np.arange(round((low + 2) * CELL), round((high + 3) * CELL))
        places = places[(places >= reach) & (places < len(steps) - reach)]
        strips = np.array([steps[place - reach : place + reach + 1] for place in places]) - np.median(steps)
        middles.append((places[(strips * strips[:, ::-1]).sum(axis=1).argmax()] + 0.5) / CELL - 2.5)
    return complex(*middles)


def _line_up(image: Image, dice: _Dice, card: Cluster, size: int, wrong_dice: int) -> tuple[float, Lattice] | None:
    """Turn and slide the card's lattice until its colours lie on the dice's."""
    nodes, faces = nodes_of(size, size), dice.coloured | dice.blank
    if dice.coloured.sum() < max(thresholds.FEWEST_DICE, 2 * wrong_dice + 1):
        return None
    options = []
    for turn, anchor in product((1, 1j, -1, -1j), nodes):
        lattice = card.lattice.moved(-turn * anchor, turn)
        colours = sample(image, lattice.at(nodes[faces]), 0.06 * lattice.pitch)
        white = np.median(colours[dice.blank[faces]], axis=0) if dice.blank.any() else dice.white
        if white.mean() > dice.white.mean() / 2:
            apart = misfits(tint(colours, white), dice.tints[faces])
            kept = np.argsort(apart)[: len(apart) - wrong_dice]
            worst = apart[kept].max()
            options.append((float(apart[kept][dice.coloured[faces][kept]].mean() + worst / 4), worst, lattice))
    misfit, worst, lattice = min(options, key=lambda option: option[0], default=(np.inf, np.inf, card.lattice))
    return (misfit, lattice) if misfit < thresholds.USUAL_COPY and worst < thresholds.WORST_COPY else None
