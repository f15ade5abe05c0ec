"""An invented Dittle set."""

from dataclasses import dataclass
from random import Random

from companion.rules.dittle import Side
from companion.rules.dittle.dice import FACES
from companion.simulator.artwork import PIXELS_PER_MM, Art, Colour, Sheet, misprinted, mixed, rgb, rounded
from companion.simulator.surfaces import MAPLE, OAK, WALNUT, Wood

BOARD_THICKNESS = 10.0
_PIP_PAIRS = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)]
_IVORY, _EBONY = rgb("f4efe2"), rgb("2b2a2e")


@dataclass(frozen=True)
class DrawnDittleSet:
    wood: Wood = MAPLE
    pitch: float = 36.0
    die: float = 26.0
    light: Colour = _IVORY
    dark: Colour = _EBONY
    pip: float = 0.088
    """A pip's radius and, below, how far the outer ones are from the middle, as shares of the die's side."""
    spread: float = 0.25
    groove: float = 1.3

    @classmethod
    def drawn(cls, look: Random) -> "DrawnDittleSet":
        return cls(
            wood=look.choice((MAPLE, OAK, WALNUT)),
            die=look.uniform(23, 29),
            light=misprinted(look.choice((_IVORY, rgb("f0f0f0"), rgb("e2c898"))), look, 5),
            dark=misprinted(look.choice((_EBONY, rgb("3d2a20"), rgb("232a3a"))), look, 5),
            pip=look.uniform(0.072, 0.098),
            spread=look.uniform(0.235, 0.27),
            groove=look.uniform(0.8, 2.2),
        )

    @property
    def size(self) -> float:
        return 7 * self.pitch + 26

    def faces(self, side: Side) -> dict[int, Art]:
        body, ink = (self.light, _EBONY) if side is Side.WHITE else (self.dark, _IVORY)
        faces = {}
        for number in FACES:
            sheet = Sheet((self.die, self.die), body)
            for x, y in _PIP_PAIRS[: number // 2 * 2] + [(0, 0)] * (number % 2):
                centre = x * self.spread * self.die, y * self.spread * self.die
                sheet.disc(centre, self.pip * self.die, mixed(ink, body, 0.2))
                sheet.disc(centre, self.pip * self.die * 0.8, ink)
            faces[number] = sheet.finish()
        return faces

    def board(self, seed: int) -> Art:
        sheet = Sheet((self.size, self.size), self.wood.dark, corner=8)
        height, width = sheet.pixels.shape[:2]
        sheet.pixels = self.wood.texture((height, width), PIXELS_PER_MM, seed)
        ink, reach = MAPLE.light if self.wood is WALNUT else WALNUT.light, 3.5 * self.pitch
        for line in range(8):
            across = line * self.pitch - reach
            sheet.stroke([(across, -reach), (across, reach)], self.groove, ink)
            sheet.stroke([(-reach, across), (reach, across)], self.groove, ink)
        sheet.stroke(rounded((0, 0), (self.size - 12, self.size - 12), 4), 0.5, ink, closed=True)
        return sheet.finish()
