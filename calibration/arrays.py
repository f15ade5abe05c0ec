"""The kinds of array that vision passes round. A picture is a `hardware.camera.Image`."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]
"""True or false for each cell, square or pixel."""
Mask: TypeAlias = NDArray[Any]
"""The same for OpenCV: eight bits, 0 or 255. Its stubs lose the element type, so that is left open."""
Point: TypeAlias = tuple[float, float]
Points: TypeAlias = NDArray[np.floating[Any]]
"""x and y along the last axis."""
ComplexPoints: TypeAlias = NDArray[np.complex128]
"""x + iy, so that a turn and a scale are one multiplication."""
Matrix: TypeAlias = NDArray[np.floating[Any]]
"""3x3, from a plane's own coordinates to pixels, whose centres are whole numbers."""


def project(matrix: Matrix, points: ArrayLike) -> Points:
    mapped = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])
