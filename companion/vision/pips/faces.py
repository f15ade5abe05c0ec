"""Reads the top face of a die from a small square crop."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Point, Points
from companion.vision.pips.network import Network
from hardware.camera import Image

FACE_SIZE = 40
"""A crop's width and height, in pixels."""
FACE_SHARE = 0.6
"""How much of that width a die's edge should span."""
CLASSES = 7
"""No top face, then one to six."""

NETWORK = Network("faces.onnx")
_BATCH = 16
_CONTRAST_FLOOR = 6.0  # grey levels; keeps the noise of a blank crop from being stretched into marks


@dataclass(frozen=True, eq=False)
class Examination:
    """One row for each crop."""

    chances: Array
    shifts: Points
    """From the crop's centre to the face's, as (x, y) in die edges."""
    scales: Array
    """The die's edge, over the edge that the crop was cut for."""


def read_faces(crops: Sequence[Image] | Image) -> Array:
    """For each BGR crop of FACE_SIZE, the chances that it shows no top face (column 0), or one to six."""
    return examine(crops).chances


def examine(crops: Sequence[Image] | Image) -> Examination:
    """Like `read_faces`, and also says how each crop would better have been cut."""
    answers = np.empty((len(crops), CLASSES + 3), np.float32)
    for start in range(0, len(crops), _BATCH):
        batch = np.asarray(crops[start : start + _BATCH])
        if batch.shape[1:] != (FACE_SIZE, FACE_SIZE, 3):
            raise ValueError(f"crops must be {FACE_SIZE}x{FACE_SIZE} and BGR, not of shape {batch.shape[1:]}")
        answers[start : start + _BATCH] = NETWORK.run(standardise(batch))[:, 0, 0]
    odds = np.exp(answers[:, :CLASSES] - answers[:, :CLASSES].max(axis=1, keepdims=True))
    return Examination(odds / odds.sum(axis=1, keepdims=True), answers[:, CLASSES:-1], np.exp(answers[:, -1]))


def standardise(crops: Image) -> Array:
    """Take exposure and contrast out of each crop."""
    values = crops.astype(np.float32)
    values -= values.mean(axis=(1, 2, 3), keepdims=True)
    values /= np.sqrt(np.square(values).mean(axis=(1, 2, 3), keepdims=True)) + _CONTRAST_FLOOR
    return values


def cut_face(image: Image, at: Point, size: float, turn: float = 0.0) -> Image:
    """The crop for a die of edge `size` whose top is centred `at`, turned by `turn` degrees."""
    zoom = FACE_SIZE * FACE_SHARE / size
    oversampling = max(1, round(1 / zoom + 0.25))  # warping alone would alias a large die
    side = FACE_SIZE * oversampling
    warp = cv2.getRotationMatrix2D((float(at[0]), float(at[1])), turn, zoom * oversampling)
    warp[:, 2] += (side - 1) / 2 - np.asarray(at)
    crop = cv2.warpAffine(image, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (FACE_SIZE, FACE_SIZE), interpolation=cv2.INTER_AREA)
