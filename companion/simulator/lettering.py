"""A round-nibbed alphabet. OpenCV's own fonts change between its releases, and pictures should not."""

from dataclasses import dataclass

from companion.simulator.artwork import Colour, Sheet, arc, turned
from companion.simulator.lens import Spot


def _bowl(top: float, bottom: float) -> list[Spot]:
    radius = (top - bottom) / 2
    return [(0, top), *arc((3.1, bottom + radius), (radius, radius), 90, -90), (0, bottom)]


_STEM: list[Spot] = [(0, 0), (0, 10)]
# Each glyph is its width and its strokes, ten units tall.
_GLYPHS: dict[str, tuple[float, list[list[Spot]]]] = {
    "1": (4.4, [[(0, 7.8), (3, 10), (3, 0)]]),
    "2": (6, [[*arc((3, 7.1), (2.9, 2.9), 165, -40), (0, 0), (6, 0)]]),
    "3": (6, [arc((2.9, 7.6), (2.6, 2.4), 155, -90), arc((2.9, 2.6), (3, 2.6), 90, -155)]),
    "4": (7, [[(5.2, 0), (5.2, 10), (0, 2.8), (7, 2.8)]]),
    "5": (6, [[(5.4, 10), (1, 10), *arc((2.8, 3.2), (3.2, 3.2), 132, -145)]]),
    "A": (7, [[(0, 0), (3.5, 10), (7, 0)], [(1.2, 3), (5.8, 3)]]),
    "B": (6, [_STEM, _bowl(10, 5.4), _bowl(5.4, 0)]),
    "C": (6.6, [arc((4, 5), (4, 5), 50, 310)]),
    "D": (6.6, [[(0, 0), (0, 10), *arc((2.2, 5), (4.4, 5), 90, -90), (0, 0)]]),
    "F": (5, [[(0, 0), (0, 10), (5, 10)], [(0, 5.2), (4, 5.2)]]),
    "G": (7.4, [[*arc((3.8, 5), (3.8, 5), 50, 355), (4.4, 4.6)]]),
    "H": (6, [_STEM, [(6, 0), (6, 10)], [(0, 5), (6, 5)]]),
    "I": (0, [_STEM]),
    "L": (5, [[(0, 10), (0, 0), (5, 0)]]),
    "M": (8, [[(0, 0), (0, 10), (4, 3), (8, 10), (8, 0)]]),
    "O": (7.4, [arc((3.7, 5), (3.7, 5))]),
    "P": (5.8, [_STEM, _bowl(10, 4.4)]),
    "T": (6, [[(3, 0), (3, 10)], [(0, 10), (6, 10)]]),
    "!": (0, [[(0, 10), (0, 3.8)], [(0, 0.1), (0, 0)]]),
}
_GAP = 1.1


@dataclass(frozen=True)
class Pen:
    weight: float = 1.8
    """In tenths of the letters' height."""
    slant: float = 0.0

    def write(self, sheet: Sheet, text: str, centre: Spot, height: float, ink: Colour, angle: float = 0) -> None:
        unit, gap = height / 10, _GAP + self.weight
        left = -(sum(_GLYPHS[letter][0] + gap for letter in text) - gap) / 2
        for letter in text:
            width, strokes = _GLYPHS[letter]
            for stroke in strokes:
                path = [((left + x + self.slant * (y - 5)) * unit, (y - 5) * unit) for x, y in stroke]
                sheet.stroke([turned(point, angle, centre) for point in path], self.weight * unit, ink)
            left += width + gap
