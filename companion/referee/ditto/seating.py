"""Which cards on the table are new, and whose each one is."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from companion.rules.ditto import Card
from companion.vision.ditto.sighting import Point, SeenCard, Spread

Seats: TypeAlias = Mapping[int, Point]
"""Where each player lays their card, as fractions of the picture's width and height."""
Readings: TypeAlias = dict[int, Card | None]
"""By player. None means that something lies at their place, but it cannot be named."""

# Distances are in card lengths.
UNMOVED = 0.06
REACH = 2.0
ON_THE_SPOT = 0.6
# A card must be this much nearer one seat than any other to be that player's.
CLEARLY_NEARER = 0.8


def laid_since(before: Sequence[SeenCard], now: Sequence[SeenCard]) -> list[SeenCard]:
    return [card for card in now if not any(_unmoved(card, old) for old in before)]


def _unmoved(card: SeenCard, old: SeenCard) -> bool:
    if card.name is None or old.name is None:
        # The outline of a card that is half hidden is rough.
        slack = 2 * UNMOVED
    elif card.name == old.name:
        slack = UNMOVED
    else:
        return False
    return all(min(math.dist(a, b) for b in old.corners) < slack * card.length for a in card.corners)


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


def read_places(before: Sequence[SeenCard], spread: Spread, seats: Seats) -> Readings:
    """The card that each player has laid since `before`. Those with nothing new are left out."""
    places = {player: (x * spread.size[0], y * spread.size[1]) for player, (x, y) in seats.items()}
    laid, gone = laid_since(before, spread.cards), laid_since(spread.cards, before)
    readings: Readings = {}
    for player, place in places.items():
        mine = [card for card in laid if _owner(card, places) == player]
        if mine:
            moved = {card.name for card in gone if _owner(card, places) == player}
            name = _played(sorted(mine, key=lambda card: math.dist(card.at, place)), place, moved)
            readings[player] = Card(name) if name else None
    return readings


def _owner(card: SeenCard, places: Seats) -> int | None:
    (nearest, player), *others = sorted((math.dist(card.at, place), player) for player, place in places.items())
    clear = all(nearest < CLEARLY_NEARER * distance for distance, _ in others)
    return player if clear and nearest < REACH * card.length else None


def _played(cards: list[SeenCard], place: Point, moved: set[str | None]) -> str | None:
    """Which of one player's new cards, nearest first, is their play. One that was only `moved` looks new too."""
    for name in moved - {None}:
        if twins := [card for card in cards if card.name == name]:
            cards.remove(twins[-1])
    if not cards:
        return None
    nearest = cards[0]
    rivals = [math.dist(card.at, place) for card in cards if card.name != nearest.name]
    spot = ON_THE_SPOT * nearest.length
    if rivals and not math.dist(nearest.at, place) < spot < min(rivals) * CLEARLY_NEARER:
        return None
    return nearest.name
