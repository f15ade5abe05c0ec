"""One picture, shrunk once, from which straightened views of the board are cut."""

import cv2
import numpy as np

from calibration.arrays import Array, Matrix
from calibration.dittle import FLOOR_PIXELS, FLOOR_SCALE, Placement, similarity
from companion.vision.core.plane import straighten
from hardware.camera import Image

_WORKING_SQUARE_PIXELS = 42
_BLACK_LEVEL = 6  # keeps the noise of a deep shadow from looking like contrast. Stored shades depend on it.
_LOGS = np.log(np.arange(256, dtype=np.float32) + _BLACK_LEVEL).astype(np.float32)


def from_view(scale: float, margin: float) -> Matrix:
    """From the pixels of a view at `scale` pixels a square to board coordinates."""
    return similarity(1 / scale, shift=[0.5 / scale - margin] * 2)


def logarithm(image: Image) -> Array:
    """In logarithms, a change of light is an offset and leaves contrast alone."""
    return cv2.LUT(image, _LOGS)


def log_grey(image: Image) -> Array:
    return logarithm(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))


class BoardPicture:
    def __init__(self, image: Image, placement: Placement) -> None:
        self._lens = placement.lens
        step = max(1, round(placement.square_pixels / _WORKING_SQUARE_PIXELS))
        height, width = image.shape[0] // step, image.shape[1] // step
        whole = image[: height * step, : width * step]
        self._small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA) if step > 1 else image
        self._shrink = similarity(1 / step, about=(-0.5, -0.5))

    def cut(self, to_picture: Matrix, side: int) -> Image:
        """A square view, given the homography from its pixels to the full-size picture's."""
        if bend := self._lens.bend:
            from_unit = self._lens.from_unit
            to_view = np.linalg.inv(to_picture) @ from_unit
            maps = cv2.initUndistortRectifyMap(
                self._shrink @ from_unit, np.array([bend, 0, 0, 0]), to_view, np.eye(3), (side, side), cv2.CV_16SC2
            )
            return cv2.remap(self._small, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return straighten(self._small, self._shrink @ to_picture, (side, side))

    def board(self, plane: Matrix) -> Image:
        return self.cut(plane @ from_view(FLOOR_SCALE, 1), FLOOR_PIXELS)
