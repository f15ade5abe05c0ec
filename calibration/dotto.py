"""What is learned about a Dotto set, and how a profile holds it.

Nothing here is in pixels of the owner's camera: lengths are in cells, and colours are tints.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calibration.arrays import Array
from calibration.colour import Lighting, Palette, css
from calibration.profile import Lesson, Profile, reading
from calibration.schema import parse

KIND = "dotto"
VERSION = 1
GRID_SIZES = (3, 4, 5)
MOST_COLOURS = 16
CELL = 24
"""Pixels across one cell in every template."""
GRID_MARGIN, CARD_MARGIN = CELL, 2 * CELL
"""Round the cells in a frame. Where empty cells are not printed, only the card's edge says where they end."""
SYMBOL = 64
"""Pixels across a special card's template."""


@dataclass(frozen=True, eq=False)
class CellStyle:
    """How cells look on one surface: the dice in the grid, or the print on the cards."""

    span: float
    """A cell's width at set-up, as a share of the picture's diagonal."""
    dot_width: float
    """In cells, or 0 where colours are not round."""
    face_width: float
    printed: bool
    """Whether it is the cards' look."""
    white_ring: bool
    """Whether a colour has white round it."""
    see_through: bool
    """Whether an empty cell shows the table."""
    coloured: Array
    """The edges of a coloured cell. The next two are those of a white cell and of an empty one."""
    blank: Array
    empty: Array
    frame: Array
    """The edges of the whole grid or card, with its margin."""
    core: Array
    """Weights that pick a cell's colour."""
    ring: Array
    """Weights that pick what lies round the colour. All zero where the colour fills the face."""
    grounds: Array
    """The tints of an empty cell's floor and of its walls. None are known if this is empty."""
    tints: Array


@dataclass(frozen=True, eq=False)
class Symbol:
    """The sign on a special card."""

    radius: float
    """Of the template, in the cards' cells."""
    picture: Array
    mix: Array
    """The blend of blue, green and red that shows it best."""
    anchors: Array
    """Outlines to find it by: each one's ellipse in the template (centre, radius, skew), and its fullness."""


@dataclass(frozen=True, eq=False)
class DottoSet:
    size: int
    names: tuple[str, ...]
    dice: CellStyle
    cards: CellStyle
    symbols: Mapping[str, Symbol]
    lightings: tuple[tuple[Lighting, Lighting], ...] = ()
    """One pair from each lesson: on the dice, and on the card."""

    @property
    def swatches(self) -> dict[str, str]:
        """Each colour as CSS, by name."""
        return dict(zip(self.names, map(css, self.dice.tints), strict=True))

    def palette(self, style: CellStyle) -> Palette:
        return Palette(self.names, style.tints, tuple(pair[style.printed] for pair in self.lightings))

    def with_lessons(self, lessons: Sequence[Lesson]) -> "DottoSet":
        lightings = ((self._lighting(one.arrays, "dice"), self._lighting(one.arrays, "cards")) for one in lessons)
        return replace(self, lightings=tuple(lightings))

    def _lighting(self, arrays: Mapping[str, Array], surface: str) -> Lighting:
        change, colours, looks = (arrays[f"{surface}_{part}"] for part in ("change", "colours", "looks"))
        if (change.shape, looks.shape) != ((4, 3), (*colours.shape, 3)):
            raise ValueError("the parts do not fit together")
        known = np.isin(colours, range(len(self.names)))
        return Lighting(change, colours[known].astype(int), looks[known])

    def to_profile(self, pictures: Mapping[str, bytes]) -> Profile:
        facts: dict[str, Any] = {"version": VERSION, "grid": self.size, "colours": list(self.names)}
        arrays = {}
        parts: dict[str, CellStyle | Symbol] = {"dice": self.dice, "cards": self.cards, **self.symbols}
        for name, part in parts.items():
            facts[name] = {}
            for key, value in vars(part).items():
                if isinstance(value, np.ndarray):
                    arrays[f"{name}_{key}"] = value.astype(np.float32)
                else:
                    facts[name][key] = value
        return Profile(KIND, facts, arrays, pictures)

    @classmethod
    def from_profile(cls, profile: Profile) -> "DottoSet":
        with reading(profile, "Dotto", VERSION):
            parts = {name: {**profile.facts[name]} for name in ("dice", "cards", "skip", "reverse")}
            for key, array in profile.arrays.items():
                name, _, field = key.partition("_")
                parts.get(name, {})[field] = array.astype(np.float32)
            symbols = {name: parts.pop(name) for name in ("skip", "reverse")}
            whole = {"size": profile.facts["grid"], "names": profile.facts["colours"], "symbols": symbols, **parts}
            learned: DottoSet = parse(whole, cls)
            learned._check()
            return learned.with_lessons(profile.lessons)

    def _check(self) -> None:
        sound = self.size in GRID_SIZES and len(self.names) > 1
        for style, margin in ((self.dice, GRID_MARGIN), (self.cards, CARD_MARGIN)):
            cells = (style.coloured, style.blank, style.empty, style.core, style.ring)
            sound &= all(cell.shape == (CELL, CELL) for cell in cells) and min(style.span, style.face_width) > 0
            sound &= style.frame.shape == (self.size * CELL + 2 * margin,) * 2
            sound &= style.tints.shape == (len(self.names), 3) and style.grounds.shape in ((0, 3), (2, 3))
        for symbol in self.symbols.values():
            sound &= symbol.picture.shape == (SYMBOL, SYMBOL) and symbol.mix.shape == (3,)
            sound &= symbol.anchors.shape[1:] == (6,) and symbol.radius > 0
        if not sound:
            raise ValueError("the parts do not fit together")


def lesson_arrays(dice: Lighting, cards: Lighting) -> dict[str, Array]:
    surfaces = {"dice": dice, "cards": cards}
    return {f"{name}_{part}": array for name, one in surfaces.items() for part, array in vars(one).items()}
