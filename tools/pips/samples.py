"""Cuts training samples out of scenes, differently each time."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Array
from companion.vision.pips.faces import FACE_SIZE, cut_face, standardise
from companion.vision.pips.spots import STRIDE, USUAL_EDGE, even_out
from tools.pips.chance import Chance
from tools.pips.scene import DicePicture
from tools.pips.surfaces import SIDE

WINDOW = 112
IGNORED = -1
IN_VIEW = 0.95
_HIDDEN = 0.85  # a top with less than this in view may have lost a pip, and must not be read
_NEAR = 0.42  # in edges: a crop this close to a top's centre is not a fair example of "no die"
_ALIKE = math.log(1.6)  # nor is one whose size is this close

Sample = tuple[Array, Array]


def spot_batch(chance: Chance, scenes: Sequence[DicePicture], size: int) -> Sample:
    """Windows, and for each cell of each: 1, 0 or IGNORED, then the offset and the size of the die there."""
    windows, targets = zip(*(_spot_sample(chance, chance.pick(scenes)) for _ in range(size)), strict=True)
    return np.array([even_out(window) for window in windows]), np.array(targets)


def face_batch(chance: Chance, scenes: Sequence[DicePicture], mistakes: Array, size: int) -> Sample:
    """Crops, and for each: its class, then the shift and the scale that would centre it.

    `mistakes` has rows of (scene number, x, y, size) that the search proposed wrongly.
    """
    samples: list[Sample] = []
    while len(samples) < size:
        if chance.odds(0.2):
            number, x, y, edge = mistakes[chance.count(0, len(mistakes) - 1)].tolist()
            sample = _no_face(chance, scenes[int(number)], x, y, edge)
        else:
            sample = (_face if chance.odds(0.78) else _decoy)(chance, chance.pick(scenes))
        if sample:
            samples.append(sample)
    crops, targets = zip(*samples, strict=True)
    return standardise(np.array(crops)), np.array(targets, np.float32)


def shows_a_top(scene: DicePicture, x: float, y: float, size: float) -> bool:
    return any(
        in_view > _HIDDEN and math.hypot(x - tx, y - ty) < _NEAR * edge and abs(math.log(size / edge)) < _ALIKE
        for tx, ty, edge, _, in_view in scene.tops.tolist()
    )


def _turn(chance: Chance, scene: DicePicture) -> float:
    return chance.around(20 if scene.upright else 180)


def _recolour(chance: Chance, picture: Array) -> Array:
    if chance.odds(0.5):
        return picture
    mix = np.eye(3)[chance.rng.permutation(3)] if chance.odds(0.3) else np.eye(3)
    grey = chance.between(-0.3, 0.5)
    mix = (mix * (1 - grey) + grey / 3) * chance.rng.uniform(0.9, 1.1, (3, 1)) * chance.scale(0.7, 1.3)
    return cv2.transform(picture, np.column_stack([mix, [chance.between(-8, 16)] * 3]))


def _spot_sample(chance: Chance, scene: DicePicture) -> Sample:
    # Now and then the dice are far too large or small, as they are on most levels of a pyramid.
    zoom = chance.scale(0.6, 1.6) * USUAL_EDGE / scene.edge if chance.odds(0.8) else chance.scale(0.25, 1.6)
    side = round(SIDE * zoom)
    zoom, picture = side / SIDE, cv2.resize(scene.image, (side, side), interpolation=cv2.INTER_AREA)
    centre = side / 2 + chance.rng.uniform(-1, 1, 2) * max(8, (side - WINDOW) / 2)
    warp: Array = cv2.getRotationMatrix2D(centre.tolist(), _turn(chance, scene), 1)
    warp[:, 2] -= centre
    warp[0] *= chance.pick((-1, 1))
    warp[:, 2] += WINDOW / 2
    window = cv2.warpAffine(picture, warp, (WINDOW, WINDOW), borderValue=cv2.mean(picture))
    places = ((scene.tops[:, :2] + 0.5) * zoom - 0.5) @ warp[:, :2].T + warp[:, 2]
    return _recolour(chance, window), _spot_targets(places, scene.tops[:, 2] * zoom, scene.tops[:, 4])


def _spot_targets(places: Array, edges: Array, in_view: Array) -> Array:
    cells = WINDOW // STRIDE
    targets = np.zeros((cells, cells, 4), np.float32)
    if not len(places):
        return targets
    offsets = places[:, None, None] / STRIDE - np.indices((cells, cells)).T
    distances = np.linalg.norm(offsets, axis=-1) * STRIDE
    for number, edge in enumerate(edges):
        growth, distance = math.log(edge / USUAL_EDGE), distances[number]
        if abs(growth) > math.log(2.1):
            continue
        near, on = distance < max(0.45 * edge, STRIDE), distance < max(0.25 * edge, 0.72 * STRIDE)
        whole = in_view[number] > IN_VIEW and abs(places[number] - WINDOW / 2).max() < (WINDOW - 0.7 * edge) / 2
        targets[near & (targets[..., 0] == 0), 0] = IGNORED
        if whole and abs(growth) < math.log(1.6):
            targets[on, 0], targets[on, 1:3], targets[on, 3] = 1, offsets[number][on], growth
    return targets


def _face(chance: Chance, scene: DicePicture) -> Sample | None:
    if not len(scene.tops):
        return None
    x, y, edge, value, in_view = scene.tops[chance.count(0, len(scene.tops) - 1)].tolist()
    if in_view < IN_VIEW:
        return None
    size, shift = (
        edge * math.exp(chance.rng.triangular(-0.33, 0, 0.33)),
        chance.heading() * chance.between(0, 0.24),
    )
    turn = _turn(chance, scene)
    right, down = cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2] @ shift * edge / size
    crop = cut_face(scene.image, (x - shift[0] * edge, y - shift[1] * edge), size, turn)
    if chance.odds(0.5):
        crop, right = cv2.flip(crop, 1), -right
    return _wear(chance, crop), np.array([value, right, down, math.log(edge / size)])


def _decoy(chance: Chance, scene: DicePicture) -> Sample | None:
    hidden = scene.tops[scene.tops[:, 4] < _HIDDEN, :3]
    anywhere = np.array([[chance.between(0, SIDE), chance.between(0, SIDE), scene.edge * chance.scale(0.4, 1.5)]])
    rows = chance.pick((scene.decoys, hidden, scene.tops[:, :3], anywhere), (6, 2, 3, 1))
    if not len(rows):
        return None
    x, y, size = rows[chance.count(0, len(rows) - 1)].tolist()
    if shows_a_top(scene, x, y, size):  # so miss it: look between two dice, at one pip, or at a whole huddle
        reach, zoom = chance.pick(
            ((chance.between(0.45, 0.9), 1), (0.35, chance.scale(0.3, 0.6)), (0.5, 2)), (3, 2, 1)
        )
        x, y = (x, y) + chance.heading() * reach * size
        size *= zoom
    return _no_face(chance, scene, x, y, size)


def _no_face(chance: Chance, scene: DicePicture, x: float, y: float, size: float) -> Sample | None:
    x, y, size = x + chance.around(0.1) * size, y + chance.around(0.1) * size, size * chance.scale(0.85, 1.18)
    if shows_a_top(scene, x, y, size) or not (0 <= x < SIDE and 0 <= y < SIDE):
        return None
    crop = cut_face(scene.image, (x, y), size, _turn(chance, scene))
    return _wear(chance, cv2.flip(crop, 1) if chance.odds(0.5) else crop), np.zeros(4)


def _wear(chance: Chance, crop: Array) -> Array:
    if chance.odds(0.15):
        side = chance.count(FACE_SIZE * 2 // 3, FACE_SIZE - 1)
        crop = cv2.resize(cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA), (FACE_SIZE, FACE_SIZE))
    return _recolour(chance, crop)
