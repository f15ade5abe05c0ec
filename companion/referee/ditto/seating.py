"""Who sits where."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from calibration.arrays import Point
from companion.rules.ditto import Card
from companion.vision.ditto.sighting import SeenCard

Seats: TypeAlias = Mapping[int, Point]
"""Where each player lays their card, as fractions of the picture's width and height."""


def seats_from(
    cards: Sequence[SeenCard], size: tuple[int, int], players: Sequence[int], told: Mapping[int, Card]
) -> Seats | None:
    """Seat the players clockwise from the picture's bottom edge, or as the cards that they `told` us require."""
    if len(cards) != len(players):
        return None
    middle_x, middle_y = (sum(card.at[axis] for card in cards) / len(cards) for axis in (0, 1))
    ring = sorted(cards, key=lambda card: math.atan2(card.at[1] - middle_y, card.at[0] - middle_x))
    for first in sorted(range(len(ring)), key=lambda place: -ring[place].at[1]):
        owned = dict(zip(players, ring[first:] + ring[:first], strict=True))
        if all(owned[player].name in (card, None) for player, card in told.items()):
            return {player: (card.at[0] / size[0], card.at[1] / size[1]) for player, card in owned.items()}
    return None
