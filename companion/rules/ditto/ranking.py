"""Who leads one reveal."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Card(StrEnum):
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    DITTO = "ditto"
    FLIP_FLOP = "flip-flop"
    GOTCHA = "gotcha"
    BOOM = "boom"


@dataclass(frozen=True)
class DittoVerdict:
    leaders: tuple[int, ...]
    """One player takes the round; several duel."""
    flipped: bool
    """Whether low beats high, for this reveal and from now on."""
    best: Card | None
    """Boom!, else the number that ranks first. None if neither was played."""
    upset: bool = False
    """A 1 took a 5 or, flipped, a 5 took a 1."""


def judge(cards: Mapping[int, Card], *, flipped: bool = False) -> DittoVerdict:
    """Rank each player's card. `flipped` is how the ranking stood before they were shown."""
    played = list(cards.values())
    flipped ^= played.count(Card.FLIP_FLOP) % 2 == 1
    if Card.BOOM in played:
        return DittoVerdict(tuple(sorted(p for p in cards if cards[p] == Card.BOOM)), flipped, Card.BOOM)
    numbers = sorted((card for card in played if card.isdigit()), reverse=not flipped)
    upset = Card.ONE in numbers and Card.FIVE in numbers
    best = numbers[-1 if upset else 0] if numbers else None
    leaders = tuple(sorted(p for p, card in cards.items() if card == best or not card.isdigit()))
    return DittoVerdict(leaders, flipped, best, upset)
