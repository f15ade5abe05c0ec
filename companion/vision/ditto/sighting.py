"""What one picture of a Ditto! table shows."""

import math
from dataclasses import dataclass

from calibration.arrays import Point
from calibration.schema import json_fields


@json_fields(card=lambda card: card.name or "?", at=lambda card: [round(v) for v in card.at])
@dataclass(frozen=True)
class SeenCard:
    name: str | None
    """The name of its set-up picture, or None where unsure."""
    corners: tuple[Point, ...]
    """Four pixels, in order round the edge."""
    alone: bool | None = True
    """False if a stream shows the edges of other cards under it, and None if they could not show."""

    @property
    def at(self) -> Point:
        return sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4

    @property
    def length(self) -> float:
        return max(math.dist(self.corners[0], self.corners[1]), math.dist(self.corners[1], self.corners[2]))


@dataclass(frozen=True)
class CameraPose:
    """How the picture has moved since a stream began. Points are complex, so a product turns and scales them."""

    since: float = 0.0
    """When the stream began. Poses of different streams cannot be compared."""
    turn: complex = 1
    shift: complex = 0

    def to_picture(self, point: complex) -> complex:
        return self.turn * point + self.shift

    def to_table(self, pixel: complex) -> complex:
        return (pixel - self.shift) / self.turn


@json_fields("cards")
@dataclass(frozen=True)
class DittoSighting:
    size: tuple[int, int]
    """The picture's width and height."""
    cards: tuple[SeenCard, ...] = ()
    """Face up."""
    backs: tuple[SeenCard, ...] = ()
    """Decks, and other cards lying face down."""
    still: bool = True
    """False while nothing can be read, when the cards are only those of the last still moment."""
    hidden: tuple[SeenCard, ...] = ()
    """Cards that a hand covers or holds, face up or down, as they were last seen."""
    clutter: tuple[Point, ...] = ()
    """The middles of things that have been put on the table, are as large as a card, and show none."""
    camera: CameraPose = CameraPose()

    def describe(self) -> str:
        places = [f"{card.name or '?'} at ({card.at[0]:.0f}, {card.at[1]:.0f})" for card in self.cards]
        return ", ".join(places) or "No card is face up."
