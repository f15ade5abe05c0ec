"""An invented Dotto set."""

from dataclasses import dataclass
from random import Random

from companion.simulator.artwork import Art, Colour, Sheet, arc, misprinted, mixed, rgb, rounded, turned
from companion.simulator.lens import Spot, toward

WHITE, EMPTY, SKIP, REVERSE = "white", "empty", "skip", "reverse"
_INKS = {
    "red": "d7302f",
    "orange": "f48722",
    "yellow": "f6d32d",
    "light green": "8fcb44",
    "dark green": "1c7a48",
    "light blue": "55b6ea",
    "dark blue": "2546a6",
    "purple": "803fa3",
    "pink": "f28dbb",
    "black": "262428",
}
COLOURS = tuple(_INKS)
DICE = tuple(
    (WHITE, *(COLOURS[(die + step) % len(COLOURS)] for step in (0, 1, 3, 7)), WHITE) for die in range(len(COLOURS))
)
"""Each die's faces. Every colour is on four dice."""
_PAPER = rgb("f3f1ec")
_BOX_COLOURS = [rgb(code) for code in ("24344f", "28282c", "1f5f6b", "7c2a3a", "3a4aa0", "cfc6b4")]


@dataclass(frozen=True)
class DrawnDottoSet:
    side: int
    inks: dict[str, Colour]
    box: Colour = _BOX_COLOURS[0]
    die: float = 21.0
    gap: float = 5.5
    dot: float = 0.31
    """A dot's radius, as a share of its face's side."""
    card: float = 84.0
    bordered: bool = True
    floored: bool = True
    """Whether the grid has a bottom, or the table shows through."""

    @classmethod
    def standard(cls, side: int) -> "DrawnDottoSet":
        return cls(side, {name: rgb(code) for name, code in _INKS.items()}, die=24 - side)

    @classmethod
    def drawn(cls, side: int, look: Random) -> "DrawnDottoSet":
        return cls(
            side,
            {name: misprinted(rgb(code), look) for name, code in _INKS.items()},
            box=look.choice(_BOX_COLOURS),
            die=(24 - side) * look.uniform(0.88, 1.04),
            gap=look.uniform(4.2, 6),
            dot=look.uniform(0.26, 0.35),
            card=look.uniform(74, 88),
            bordered=look.random() < 0.5,
            floored=look.random() < 0.5,
        )

    @property
    def pitch(self) -> float:
        return self.die + self.gap

    @property
    def grid_size(self) -> float:
        return self.pitch * self.side + 14

    def cells(self, pitch: float) -> list[Spot]:
        """Row by row from the top, round (0, 0)."""
        steps = [(index - (self.side - 1) / 2) * pitch for index in range(self.side)]
        return [(x, -y) for y in steps for x in steps]

    def face(self, colour: str) -> Art:
        sheet = Sheet((self.die, self.die), _PAPER)
        if colour != WHITE:
            sheet.disc((0, 0), self.dot * self.die, self.inks[colour])
        return sheet.finish()

    def grid_floor(self) -> Art:
        return Sheet((self.grid_size, self.grid_size), mixed(self.box, (0, 0, 0), 0.3), corner=5).finish()

    def grid_walls(self) -> Art:
        sheet = Sheet((self.grid_size, self.grid_size), self.box, corner=5)
        for cell in self.cells(self.pitch):
            sheet.cut_out(rounded(cell, (self.die + 1.8, self.die + 1.8), 1.5))
        return sheet.finish(mixed(self.box, (0, 0, 0), 0.45))

    def pattern_card(self, cells: tuple[str, ...]) -> Art:
        sheet, pitch = self._blank_card(), self.card * 0.78 / self.side
        for centre, colour in zip(self.cells(pitch), cells, strict=True):
            square = rounded(centre, (pitch * 0.84, pitch * 0.84), pitch * 0.11)
            if colour == EMPTY:
                sheet.stroke(square, 0.4, mixed(self.box, self._line, 0.35), closed=True)
                continue
            sheet.fill(square, _PAPER)
            if colour != WHITE:
                sheet.disc(centre, self.dot * pitch * 0.84, self.inks[colour])
        return sheet.finish()

    def special_card(self, kind: str) -> Art:
        sheet, unit = self._blank_card(), self.card / 20
        if kind == SKIP:
            for x in (-4.4, 0.6):
                chevron = [(x * unit, 4 * unit), ((x + 4) * unit, 0), (x * unit, -4 * unit)]
                sheet.stroke(chevron, 1.8 * unit, self._line)
            return sheet.finish()
        for start in (0, 180):
            sheet.stroke(arc((0, 0), (4.8 * unit, 4.8 * unit), start + 50, start + 165), 1.5 * unit, self._line)
            head = [(2.4 * unit, 0.4 * unit), (7.2 * unit, 0.4 * unit), (4.6 * unit, -3 * unit)]
            sheet.fill([turned(point, start + 48) for point in head], self._line)
        return sheet.finish()

    def card_back(self) -> Art:
        sheet = self._blank_card()
        for index, ink in enumerate(self.inks.values()):
            sheet.disc(toward(index * 137.5, self.card * 0.1 * (index + 0.6) ** 0.5), self.card * 0.055, ink)
        return sheet.finish(mixed(_PAPER, self.box, 0.3))

    def token(self, colour: str) -> Art:
        sheet = Sheet((22, 22), self.inks[colour], corner=10.6)
        sheet.stroke(arc((0, 0), (8, 8)), 0.6, mixed(self.inks[colour], _PAPER, 0.4))
        return sheet.finish()

    @property
    def _line(self) -> Colour:
        return _PAPER if sum(self.box) < 450 else rgb("3a3632")

    def _blank_card(self) -> Sheet:
        sheet = Sheet((self.card, self.card), _PAPER if self.bordered else self.box, corner=6)
        sheet.fill(rounded((0, 0), (self.card - 5, self.card - 5), 4), self.box)
        return sheet
