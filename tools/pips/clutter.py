"""Things that are not dice: print, counters, keys, scraps and hands. Each is painted into the picture."""

import string

import cv2
import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance, blend, soften
from tools.pips.surfaces import SHAPE, SIDE

_LETTERS = string.ascii_letters + string.digits + "#&%+"


def litter(chance: Chance, canvas: Array, edge: float) -> None:
    """Scatter things about as large as a die of this edge over an 8-bit canvas."""
    for _ in range(chance.pick((1, 3, 8, 20), (3, 3, 2, 1))):
        things = (_writing, _counter, _tiles, _card, _scrap, _cable, _specks, _sheet)
        paint = chance.pick(things, (3, 4, 2, 2, 3, 2, 2, 2))
        paint(chance, canvas, chance.rng.uniform(0, SIDE, 2), edge * chance.scale(0.5, 1.8))


def hand(chance: Chance, picture: Array, edge: float) -> tuple[Array, Array]:
    """The picture with a hand reaching in, and how much of each pixel the hand hides."""
    mask = np.zeros(SHAPE, np.uint8)
    reach, width = chance.heading(), edge * chance.between(0.45, 1.1)
    sideways = np.array([-reach[1], reach[0]])
    palm = chance.rng.uniform(0.2, 0.8, 2) * SIDE - reach * width * 3
    cv2.line(mask, _pixel(palm), _pixel(palm - reach * SIDE), (255,), round(width * 4))
    for finger in range(-2, 3):
        root = palm + sideways * finger * width * 0.85
        tip = root + (reach + sideways * (finger * 0.12 + chance.around(0.15))) * width * chance.between(2, 5)
        cv2.line(mask, _pixel(root), _pixel(tip), (255,), round(width * chance.between(0.8, 1)))
    flat = mask.astype(np.float32) / 255
    roundness = (
        1 - chance.between(0.2, 0.9) * (1 - soften(flat, width / 4)) + 0.03 * chance.noise(SHAPE, width / 2)
    )
    skin = chance.tone((0.02, 0.09), (0.2, 0.55), (0.3, 1)) * roundness[..., None]
    shadow = np.roll(soften(flat, width / 3), _pixel(chance.heading() * width), (1, 0))
    cover = soften(flat, chance.scale(0.6, 4))
    return blend(picture * (1 - chance.between(0, 0.4) * shadow)[..., None], skin, cover), cover


def _pixel(point: Array) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _ink(colour: Array) -> list[float]:
    return [float(part) * 255 for part in colour]


def _writing(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    ink, scale = _ink(chance.pick((chance.black, chance.colour))()), size / chance.scale(25, 90)
    for line in range(chance.count(1, 4)):
        words = "".join(chance.pick(_LETTERS + " " * 8) for _ in range(chance.count(1, 14)))
        start = _pixel(np.add(at, (-size, line * scale * 34)))
        cv2.putText(canvas, words, start, chance.count(0, 4), scale, ink, chance.count(1, 3), cv2.LINE_AA)


def _counter(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    """A coin, a screw, a hole or a stray dot."""
    radius = size * chance.scale(0.08, 0.7)
    for ring in range(chance.pick((1, 2, 3), (4, 1, 1))):
        centre = _pixel(at + chance.heading() * radius * 0.1)
        ink = _ink(chance.pick((chance.black, chance.colour))())
        cv2.circle(canvas, centre, round(radius * 0.8**ring), ink, -1, cv2.LINE_AA)


def _tiles(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    """Keys, letter tiles or stickers: the shape of a die's face, without pips."""
    across, lettered, colour = chance.count(1, 3), chance.odds(0.5), chance.colour()
    corner, pitch = max(1, round(size * chance.between(0.05, 0.5))), size * chance.between(1.05, 1.3)
    if chance.odds(0.6):
        frame = _ink(chance.pick((chance.black, chance.white))())
        cv2.rectangle(canvas, _pixel(at - pitch * 0.55), _pixel(at + pitch * (across - 0.45)), frame, -1)
    for place in np.ndindex(across, across):
        centre, reach = at + np.multiply(place, pitch), (size - corner) / 2
        fill = _ink(colour if lettered else chance.pick((chance.vivid, chance.white), (4, 1))())
        for thickness in (-1, corner):
            cv2.rectangle(canvas, _pixel(centre - reach), _pixel(centre + reach), fill, thickness, cv2.LINE_AA)
        if lettered:
            start = _pixel(np.add(centre, (-size / 5, size / 5)))
            ink = [255.0 * float(colour.mean() < 0.5)] * 3
            cv2.putText(canvas, chance.pick(_LETTERS), start, chance.count(0, 4), size / 50, ink, 2, cv2.LINE_AA)


def _card(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    """A square with more dots than any die, in a ring or a grid."""
    cv2.rectangle(canvas, _pixel(at - size / 2), _pixel(at + size / 2), _ink(chance.colour()), -1)
    bearings = np.linspace(0, 2 * np.pi, chance.count(7, 12), endpoint=False)
    grid = chance.rng.permutation(np.array(list(np.ndindex(3, 3))) - 1.0)[: chance.count(7, 9)]
    places = chance.pick((np.column_stack([np.cos(bearings), np.sin(bearings)]), grid)) * chance.between(
        0.25, 0.35
    )
    radius, shared = max(1, round(size * chance.between(0.04, 0.1))), chance.colour() if chance.odds(0.4) else None
    for place in at + places * size:
        cv2.circle(
            canvas, _pixel(place), radius, _ink(chance.vivid() if shared is None else shared), -1, cv2.LINE_AA
        )


def _scrap(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    corners = at + chance.rng.normal(0, size * chance.scale(0.2, 1.2), (chance.count(3, 7), 2))
    cv2.fillPoly(canvas, [corners.astype(np.int32)], _ink(chance.colour()), cv2.LINE_AA)


def _cable(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    path = at + np.cumsum(np.cumsum(chance.rng.normal(0, size / 6, (12, 2)), axis=0), axis=0)
    width = max(1, round(size * chance.scale(0.03, 0.4)))
    cv2.polylines(canvas, [path.astype(np.int32)], False, _ink(chance.colour()), width, cv2.LINE_AA)


def _specks(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    ink = _ink(chance.pick((chance.black, chance.white, chance.colour))())
    for place in at + chance.rng.normal(0, size, (chance.count(2, 14), 2)):
        cv2.circle(canvas, _pixel(place), round(size * chance.scale(0.02, 0.12)), ink, -1, cv2.LINE_AA)


def _sheet(chance: Chance, canvas: Array, at: Array, size: float) -> None:
    """Paper or a tray, sometimes with a rivet in each corner."""
    box = cv2.boxPoints(
        (_pixel(at), (size * chance.between(3, 9), size * chance.between(1, 7)), chance.around(90))
    )
    cv2.fillPoly(canvas, [box.astype(np.int32)], _ink(chance.pick((chance.white, chance.colour))()), cv2.LINE_AA)
    if chance.odds(0.3):
        for corner in box:
            inward = (at - corner) / np.linalg.norm(at - corner)
            _counter(chance, canvas, corner + inward * size * 0.7, size * 0.5)
