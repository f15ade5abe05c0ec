"""What is learned about a Dittle table: where the board lies, how it looks, and how the two sides' dice differ.

Board coordinates are in squares. x runs from file a to file g and y from rank 7 to rank 1, each from 0 to 7.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Flags, Matrix, Points, project
from calibration.profile import Lesson, Profile, reading
from calibration.schema import json_fields, parse, to_json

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
_STRAIGHTENING_STEPS = 12
_FURTHEST_BENT = 2.0  # a squared radius; beyond the picture, the formula would fold back


def similarity(
    scale: float = 1, degrees: float = 0, about: ArrayLike = (0, 0), shift: ArrayLike = (0, 0)
) -> Matrix:
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    matrix = np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])
    matrix[:2, 2] = np.add(about, shift) - matrix[:2, :2] @ np.asarray(about, float)
    return matrix


@dataclass(frozen=True)
class Lens:
    """Takes pixels from where a perfect lens would put them to where this one does, and back."""

    width: int
    height: int
    bend: float = 0.0
    """The share by which it moves out the ends of the picture's longer axis. A barrel's is negative."""

    @property
    def from_unit(self) -> Matrix:
        return similarity(max(self.width, self.height) / 2, shift=((self.width - 1) / 2, (self.height - 1) / 2))

    def bent(self, pixels: ArrayLike) -> Points:
        unit = project(np.linalg.inv(self.from_unit), pixels)
        return project(self.from_unit, unit * self._stretch(unit))

    def straightened(self, pixels: ArrayLike) -> Points:
        unit = seen = project(np.linalg.inv(self.from_unit), pixels)
        for _ in range(_STRAIGHTENING_STEPS):
            unit = seen / self._stretch(unit)
        return project(self.from_unit, unit)

    def misses(self, pixels: Points) -> Flags:
        """Whether each point falls outside the picture."""
        bent = self.bent(pixels)
        return np.asarray(((bent < 0) | (bent >= (self.width, self.height))).any(axis=-1))

    def _stretch(self, unit: Points) -> Array:
        stretch: Array = 1 + self.bend * np.minimum(np.square(unit).sum(axis=-1, keepdims=True), _FURTHEST_BENT)
        return stretch


@json_fields("lens.bend", "floor", "nadir", "rise", "die")
@dataclass(frozen=True, eq=False)
class Placement:
    """The board in a picture. A die's top appears pushed away from the point under the camera."""

    floor: Array
    """From board coordinates to pixels, on the board's surface."""
    nadir: Array
    """The pixel straight below the camera."""
    rise: float
    """How much larger things look at the height of the dice's tops."""
    die: float
    """A die's edge, in squares."""
    lens: Lens
    """Every pixel above is a perfect lens's."""

    @cached_property
    def lift(self) -> Matrix:
        """From a point at the height of the tops to the point on the board that it hides."""
        return similarity(self.rise, about=project(np.linalg.inv(self.floor), self.nadir))

    @cached_property
    def tops(self) -> Matrix:
        """From board coordinates to pixels, at the height of the tops."""
        return self.floor @ self.lift

    @cached_property
    def square_pixels(self) -> float:
        corners = project(self.floor, CORNERS)
        return float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean() / SIZE)

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """The grid's corners in the picture itself, at the height of the tops."""
        return tuple((x, y) for x, y in self.lens.bent(project(self.tops, CORNERS)).tolist())

    def moved(self, motion: Matrix) -> "Placement":
        """The board after a motion given in its own coordinates."""
        return replace(self, floor=self.floor @ motion)

    def in_picture(self, width: int, height: int) -> "Placement":
        """The same view at another resolution. A picture of another shape is taken to share its centre."""
        if (width, height) == (self.lens.width, self.lens.height):
            return self
        lens = Lens(width, height, self.lens.bend)
        resize = lens.from_unit @ np.linalg.inv(self.lens.from_unit)
        return replace(self, floor=resize @ self.floor, nadir=project(resize, self.nadir), lens=lens)


@dataclass(frozen=True, eq=False)
class Example:
    """A square that was misread."""

    square: int
    cell: str
    """What it held, such as "W3" or "."."""
    read_as: str
    crop: Array
    """Of the die's top, or of the bare square."""
    shade: Array
    """The die's, as a set's are. For a bare square, the light's."""


def examples_as_arrays(examples: Sequence[Example]) -> dict[str, Array]:
    arrays = {"cells": np.array([(str(one.square), one.cell, one.read_as) for one in examples])}
    arrays["shades"] = np.array([one.shade for one in examples])
    return arrays | {f"crop-{number}": one.crop for number, one in enumerate(examples)}


def _examples_in(arrays: Mapping[str, Array]) -> list[Example]:
    examples = [
        Example(int(square), cell, read_as, arrays[f"crop-{number}"], shade)
        for number, ((square, cell, read_as), shade) in enumerate(
            zip(arrays["cells"].tolist(), arrays["shades"], strict=True)
        )
    ]
    for one in examples:
        picture = one.crop.dtype == np.uint8 and one.crop.shape[1:] == (len(one.crop), 3)
        if not (picture and one.shade.shape == (SHADE_FEATURES,) and re.fullmatch(r"\.|[WB][1-6]", one.cell)):
            raise ValueError("the parts do not fit together")
    return examples


@dataclass(frozen=True, eq=False)
class DittleSet:
    placement: Placement
    board: Array
    """The starting position, straightened: FLOOR_PIXELS square, in BGR."""
    shades: Array
    """White's and Black's dice: log contrast of pips to body, then log BGR of the body against the board."""
    examples: tuple[Example, ...] = ()

    def with_lessons(self, lessons: Sequence[Lesson]) -> "DittleSet":
        return replace(self, examples=tuple(one for lesson in lessons for one in _examples_in(lesson.arrays)))

    def to_profile(self, pictures: Mapping[str, bytes]) -> Profile:
        size = [self.placement.lens.width, self.placement.lens.height]
        facts = {"version": VERSION, "picture": size, **to_json(self.placement), "shades": to_json(self.shades)}
        return Profile(KIND, facts, {"board": self.board}, pictures)

    @classmethod
    def from_profile(cls, profile: Profile) -> "DittleSet":
        with reading(profile, "Dittle", VERSION):
            width, height = profile.facts["picture"]
            lens = {"width": width, "height": height, "bend": profile.facts["bend"]}
            placement = parse({**profile.facts, "lens": lens}, Placement)
            learned = cls(placement, profile.arrays["board"], parse(profile.facts["shades"], Array))
            if not learned._is_sound():
                raise ValueError("the parts do not fit together")
            return learned.with_lessons(profile.lessons)

    def _is_sound(self) -> bool:
        placement = self.placement
        shapes = (placement.floor.shape, placement.nadir.shape, self.shades.shape, self.board.shape)
        return bool(
            shapes == ((3, 3), (2,), (2, SHADE_FEATURES), (FLOOR_PIXELS, FLOOR_PIXELS, 3))
            and self.board.dtype == np.uint8
            and np.isfinite(placement.tops).all()
            and 1 <= placement.rise < 2
            and 0.2 < placement.die < 1.2
            and 1 < placement.square_pixels < min(placement.lens.width, placement.lens.height)
            and abs(placement.lens.bend) < 1
        )
