"""What is learned about a Dittle table: where the board lies, how it looks, and how the two sides' dice differ.

Board coordinates are in squares. x runs from file a to file g and y from rank 7 to rank 1, each from 0 to 7.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.errors import CalibrationError
from calibration.profile import Profile

Array: TypeAlias = NDArray[Any]

KIND = "dittle"
VERSION = 1
SIZE = 7
CORNERS = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)], float)
CENTRE = np.array([SIZE / 2, SIZE / 2])
CENTRES = np.array([(x + 0.5, y + 0.5) for y in range(SIZE) for x in range(SIZE)])
"""Of the squares, from a7 to g1."""

FLOOR_SCALE = 30
"""Pixels to a square in a straightened picture of the board, which has one square of margin all round."""
FLOOR_PIXELS = FLOOR_SCALE * (SIZE + 2)
SHADE_FEATURES = 4
_CURE = "Set the game up again, on the page or with `companion calibrate dittle`."


def project(homography: Array, points: ArrayLike) -> Array:
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    flat: Array = mapped[..., :2] / mapped[..., 2:]
    return flat


def similarity(
    scale: float = 1, degrees: float = 0, about: ArrayLike = (0, 0), shift: ArrayLike = (0, 0)
) -> Array:
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    matrix = np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])
    matrix[:2, 2] = np.add(about, shift) - matrix[:2, :2] @ np.asarray(about, float)
    return matrix


@dataclass(frozen=True, eq=False)
class Placement:
    """The board in a picture. A die's top appears pushed away from the point under the camera."""

    floor: Array
    """From board coordinates to pixels, on the board's surface."""
    nadir: Array
    """The pixel straight below the camera, which stays put when the board is moved."""
    rise: float
    """How much larger things look at the height of the dice's tops."""
    die: float
    """A die's edge, in squares."""
    picture: tuple[int, int]
    """The picture's width and height."""

    @cached_property
    def lift(self) -> Array:
        """From a point at the height of the tops to the point on the board that it hides."""
        return similarity(self.rise, about=project(np.linalg.inv(self.floor), self.nadir))

    @cached_property
    def tops(self) -> Array:
        """From board coordinates to pixels, at the height of the tops."""
        return self.floor @ self.lift

    @cached_property
    def square_pixels(self) -> float:
        corners = project(self.floor, CORNERS)
        return float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean() / SIZE)

    def moved(self, motion: Array) -> "Placement":
        """The board after a motion given in its own coordinates."""
        return replace(self, floor=self.floor @ motion)

    def in_picture(self, width: int, height: int) -> "Placement":
        """The same view at another resolution. A picture of another shape is taken to share its centre."""
        if (width, height) == self.picture:
            return self
        old, new = (np.array(self.picture) - 1) / 2, (np.array((width, height)) - 1) / 2
        resize = similarity(max(width, height) / max(self.picture), about=old, shift=new - old)
        return replace(self, floor=resize @ self.floor, nadir=project(resize, self.nadir), picture=(width, height))


@dataclass(frozen=True, eq=False)
class DittleSet:
    placement: Placement
    board: Array
    """The starting position, straightened: FLOOR_PIXELS square, in BGR."""
    shades: Array
    """White's and Black's dice: log contrast of pips to body, then log BGR of the body against the board."""

    def to_profile(self, pictures: Mapping[str, bytes]) -> Profile:
        placement = self.placement
        facts = {
            "version": VERSION,
            "picture": list(placement.picture),
            "floor": placement.floor.tolist(),
            "nadir": placement.nadir.tolist(),
            "rise": placement.rise,
            "die": placement.die,
            "shades": self.shades.tolist(),
        }
        return Profile(KIND, facts, {"board": self.board}, pictures)

    @classmethod
    def from_profile(cls, profile: Profile) -> "DittleSet":
        facts = profile.facts
        try:
            if facts["version"] > VERSION:
                raise CalibrationError("The Dittle profile was written by a newer companion. Upgrade this one.")
            floor, nadir, shades = (np.array(facts[name], float) for name in ("floor", "nadir", "shades"))
            width, height = map(int, facts["picture"])
            placement = Placement(floor, nadir, float(facts["rise"]), float(facts["die"]), (width, height))
            learned = cls(placement, profile.arrays["board"], shades)
            if learned._is_sound():
                return learned
        except (KeyError, TypeError, ValueError, OverflowError):
            pass
        raise CalibrationError(f"The Dittle profile is damaged. {_CURE}")

    def _is_sound(self) -> bool:
        placement = self.placement
        shapes = (placement.floor.shape, placement.nadir.shape, self.shades.shape, self.board.shape)
        return bool(
            shapes == ((3, 3), (2,), (2, SHADE_FEATURES), (FLOOR_PIXELS, FLOOR_PIXELS, 3))
            and self.board.dtype == np.uint8
            and np.isfinite(self.shades).all()
            and np.isfinite(placement.tops).all()
            and 1 <= placement.rise < 2
            and 0.2 < placement.die < 1.2
            and 1 < placement.square_pixels < min(placement.picture)
        )
