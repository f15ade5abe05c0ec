"""An invented Ditto! set."""

from dataclasses import dataclass
from random import Random

from companion.rules.ditto import Card
from companion.simulator.artwork import Art, Colour, Sheet, arc, misprinted, mixed, rgb, rounded
from companion.simulator.lens import toward
from companion.simulator.lettering import Pen

_PAPER = rgb("f4f1ea")
_INKS = tuple(
    rgb(code)
    for code in ("2f7fd0", "2f9e62", "e9a51f", "ee6c2b", "d5344a", "8050b8", "149aa5", "d9509b", "30303a")
)
_BACK_INKS = [rgb(code) for code in ("24344f", "8c2430", "1f5f4b")]
_BOLD = Pen()
_WORDS = {
    Card.DITTO: ["DITTO!"],
    Card.FLIP_FLOP: ["FLIP", "FLOP!"],
    Card.GOTCHA: ["GOT", "CHA!"],
    Card.BOOM: ["BOOM!"],
}


@dataclass(frozen=True)
class DrawnDittoSet:
    inks: tuple[Colour, ...] = _INKS
    back_ink: Colour = _BACK_INKS[0]
    size: tuple[float, float] = (60, 84)
    pen: Pen = _BOLD
    flooded: bool = True
    """Light lettering on a coloured card, rather than the reverse."""

    @classmethod
    def drawn(cls, look: Random) -> "DrawnDittoSet":
        inks = look.sample(_INKS, len(_INKS)) if look.random() < 0.7 else [_INKS[-1]] * 5 + [_INKS[4]] * 4
        width = look.uniform(54, 63)
        return cls(
            tuple(misprinted(ink, look) for ink in inks),
            look.choice(_BACK_INKS),
            (width, width * look.uniform(1.36, 1.52)),
            Pen(look.uniform(1.4, 2.3), look.choice((0, 0.18))),
            flooded=look.random() < 0.5,
        )

    def face(self, card: Card) -> Art:
        ink, (width, height) = self.inks[list(Card).index(card)], self.size
        sheet, panel = Sheet(self.size, _PAPER, corner=4.5), rounded((0, 0), (width - 6, height - 6), 2.5)
        if self.flooded:
            sheet.fill(panel, ink)
            self._emblem(sheet, card, mixed(ink, _PAPER, 0.16))
        else:
            sheet.stroke(panel, 0.8, ink, closed=True)
        letters = _PAPER if self.flooded else ink
        if card in _WORDS:
            lines, tall = _WORDS[card], width * (0.16 if len(_WORDS[card]) == 1 else 0.2)
            for row, line in enumerate(lines):
                self.pen.write(sheet, line, (0, ((len(lines) - 1) / 2 - row) * tall * 1.5), tall, letters, 8)
        else:
            self.pen.write(sheet, card, (0, 0), height * 0.36, letters)
        for sign, angle in ((1, 0), (-1, 180)):
            corner = sign * (10 - width / 2), sign * (height / 2 - 11)
            self.pen.write(sheet, card[0].upper(), corner, 7, letters, angle)
        return sheet.finish()

    def back(self) -> Art:
        sheet, (width, height) = Sheet(self.size, _PAPER, corner=4.5), self.size
        sheet.fill(rounded((0, 0), (width - 6, height - 6), 2.5), self.back_ink)
        line = mixed(self.back_ink, _PAPER, 0.75)
        sheet.stroke(rounded((0, 0), (width - 12, height - 12), 2), 0.5, line, closed=True)
        for y in (-8, 8):
            sheet.stroke(arc((0, y), (14, 14)), 2, line)
        return sheet.finish(mixed(_PAPER, self.back_ink, 0.3))

    def _emblem(self, sheet: Sheet, card: Card, ink: Colour) -> None:
        radius = self.size[0] * 0.41
        if card is Card.BOOM:
            sheet.fill([toward(15 * ray, radius * (0.7 if ray % 2 else 1.05)) for ray in range(24)], _INKS[4])
        else:
            sheet.disc((0, 0), radius, ink)
