"""Which cards on the table are new, and whose each one is."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from calibration.arrays import Point
from companion.rules.ditto import Card
from companion.vision.ditto.sighting import DittoSighting, SeenCard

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


def read_places(
    before: Sequence[SeenCard], spread: DittoSighting, seats: Seats, offered: Sequence[SeenCard] = ()
) -> Readings:
    """The card that each player has laid since `before`. Those with nothing new are left out.

    An old card that was only moved looks new too, so it counts only if it was `offered` in answer to a question.
    """
    places = {player: (x * spread.size[0], y * spread.size[1]) for player, (x, y) in seats.items()}
    laid, gone = laid_since(before, spread.cards), laid_since(spread.cards, before)
    readings: Readings = {}
    for player, place in places.items():
        mine = sorted((c for c in laid if _owner(c, places) == player), key=lambda c: math.dist(c.at, place))
        if not mine:
            continue
        if not (len(mine) == 1 and mine[0] in offered and _is_on_the_spot(mine[0], place)):
            for moved in {card.name for card in gone if card.name and _owner(card, places) == player}:
                if twins := [card for card in mine if card.name == moved]:
                    mine.remove(twins[-1])
        readings[player] = _played(mine, place)
    return readings


def _owner(card: SeenCard, places: Seats) -> int | None:
    (nearest, player), *others = sorted((math.dist(card.at, place), player) for player, place in places.items())
    clear = all(nearest < CLEARLY_NEARER * distance for distance, _ in others)
    return player if clear and nearest < REACH * card.length else None


def _is_on_the_spot(card: SeenCard, place: Point) -> bool:
    return math.dist(card.at, place) < ON_THE_SPOT * card.length


def _played(cards: Sequence[SeenCard], place: Point) -> Card | None:
    """Of several different cards, nearest first, only one that is alone on the player's usual spot counts."""
    if not cards or cards[0].name is None:
        return None
    alternatives = [math.dist(card.at, place) for card in cards if card.name != cards[0].name]
    if alternatives and not (
        _is_on_the_spot(cards[0], place) and min(alternatives) * CLEARLY_NEARER > ON_THE_SPOT * cards[0].length
    ):
        return None
    return Card(cards[0].name)
