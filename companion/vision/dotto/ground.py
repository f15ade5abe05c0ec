"""Recognising an empty cell by the colours of its floor and walls."""

import numpy as np

from calibration.arrays import Array, ComplexPoints, Flags
from calibration.colour import encode
from calibration.dotto import CELL, CellStyle
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Lattice, nodes_of
from companion.vision.dotto.outlines import sample
from hardware.camera import Image

_TABLE_MARGIN, _CARD_MARGIN = 0.85, 0.15  # cells


def floor_colours(image: Image, lattice: Lattice, size: int, style: CellStyle, white: Array) -> Array:
    return _table_colours(image, lattice, size) if style.see_through else encode(style.grounds[:1], white)


def _table_colours(image: Image, lattice: Lattice, size: int) -> Array:
    """Samples of the table round a grid, from dark to light."""
    points = lattice.at(_round_the_cells(size, _TABLE_MARGIN))
    rows = np.clip(points.imag.astype(int), 0, image.shape[0] - 1)
    samples = image[rows, np.clip(points.real.astype(int), 0, image.shape[1] - 1)].astype(np.float32)
    return np.asarray(samples[samples.sum(axis=1).argsort()].reshape(8, -1, 3).mean(axis=1))


def table_beside(image: Image, lattice: Lattice, size: int) -> Array:
    """For each cell, the colour of the table just outside the grid, where that is nearest."""
    around = _round_the_cells(size, _TABLE_MARGIN)
    nearest = abs(nodes_of(size, size)[:, None] - around).argsort(axis=1)[:, :5]
    return np.asarray(np.median(sample(image, lattice.at(around), 0.05 * lattice.pitch)[nearest], axis=1))


def _round_the_cells(size: int, margin: float) -> ComplexPoints:
    side = np.linspace(-0.5 - margin, size - 0.5 + margin, 16)
    return np.concatenate([side + 1j * end for end in side[[0, -1]]] + [end + 1j * side for end in side[[0, -1]]])


def whiteness(image: Image, lattice: Lattice, size: int, cores: Array, step: Array) -> Array:
    """Where each cell lies from its card's own colour (0) to white (1), which is lighter by the factors `step`.

    On a pale card the two differ by less than the light does, so the light is taken from the card's margin.
    """
    margin, nodes = _round_the_cells(size, _CARD_MARGIN), nodes_of(size, size)
    levels = np.log(sample(image, lattice.at(margin), 0.05 * lattice.pitch) + 1)
    around, at_cells = (np.stack([np.ones(len(at)), at.real, at.imag], axis=1) for at in (margin, nodes))
    light = np.linalg.lstsq(around, levels, rcond=None)[0]
    errors = abs(levels - around @ light).max(axis=1)
    usual = errors <= np.percentile(errors, 75)
    light = np.linalg.lstsq(around[usual], levels[usual], rcond=None)[0]
    return np.asarray((np.log(cores + 1) - at_cells @ light) @ np.log(step) / np.square(np.log(step)).sum())


def shows_ground(tiles: Array, fenced: Flags, floors: Array, style: CellStyle, white: Array) -> Flags:
    """Whether floor and walls fill most of where a face would be. A neighbour's side may fill the rest.

    Where the floor is the table, which a hand may resemble, the walls must show or the cell be squarely `fenced`.
    """
    pixels = tiles[:, 1::2, 1::2]
    glare = thresholds.GLARE_ON_PRINT if style.printed else thresholds.GLARE
    like = _shaded(pixels, np.vstack([encode(style.grounds[1], white), floors]), white, glare)
    wall, floor = like[..., 0], np.asarray(like[..., 1:].any(axis=-1))
    inset = round(CELL / 4 * (1 - style.face_width))
    face = (slice(None), *[slice(inset, CELL // 2 - inset)] * 2)
    shows = ((wall | floor)[face].mean(axis=(1, 2)) > thresholds.GROUND_SHARE) & (
        floor[face].mean(axis=(1, 2)) > thresholds.FLOOR_SHARE
    )
    return np.asarray(
        shows & (fenced | (wall.mean(axis=(1, 2)) > thresholds.WALL_SHARE)) if style.see_through else shows
    )


def _shaded(pixels: Array, colours: Array, white: Array, glare: float) -> Flags:
    """For each pixel and colour: whether the pixel could be that colour in shade, or with more or less glare."""
    # The set-up pictures may have had some glare of their own.
    veil = np.minimum(thresholds.VEIL * (colours / white).min(axis=1, keepdims=True), glare) * white
    grounds = np.vstack(
        [colours, np.hypot(colours, glare * white), np.sqrt(colours**2 - veil**2)], dtype=np.float32
    )
    lengths = np.maximum(np.linalg.norm(grounds, axis=1), 1)
    brightest = np.minimum(
        thresholds.GROUND_SHADE[1] * lengths,
        np.maximum(thresholds.BRIGHTEST_GROUND * np.linalg.norm(white), 1.1 * lengths),
    )
    along, power = pixels @ (grounds.T / lengths), np.einsum("...c,...c", pixels, pixels)[..., None]
    like = power - along**2 < np.square(thresholds.GROUND_NOISE + thresholds.GROUND_CAST * np.sqrt(power))
    like &= (along > thresholds.GROUND_SHADE[0] * lengths) & (along < brightest)
    return np.asarray(like.reshape(*like.shape[:-1], -1, len(colours)).any(axis=-2))
