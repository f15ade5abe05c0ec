"""Watching one reveal, from the countdown until every card is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.referee.ditto.seating import Readings, Seats, laid_since, read_places, seats_from
from companion.rules.ditto import Card
from companion.vision.ditto.sighting import DittoSighting, SeenCard

# Seconds from the tap. "Go" sounds at 2.1, so a card that lies still by CLEARED_BY is no part of the reveal.
CLEARED_BY = 1.7
COUNTDOWN = 2.4
# How long players have to lay their cards and let go, before being asked.
PATIENCE = 3.0


@dataclass
class RevealWatch:
    began: float
    old: tuple[SeenCard, ...] = ()
    """Face up before the reveal: discard piles, and cards of earlier reveals."""
    counting: bool = True
    at_question: tuple[SeenCard, ...] | None = None
    """What lay there when the players were asked. None until then."""
    spread: DittoSighting | None = None
    """The latest still sighting since the countdown."""
    readings: Readings = field(default_factory=dict)

    @property
    def asked(self) -> bool:
        return self.at_question is not None

    @property
    def wakes_at(self) -> float | None:
        return None if self.asked else self.began + COUNTDOWN + (0 if self.counting else PATIENCE)

    @property
    def laid(self) -> list[SeenCard]:
        return laid_since(self.old, self.spread.cards) if self.spread else []

    def notice(self, spread: DittoSighting, t: float) -> bool:
        """Take in a still sighting, and say whether it shows the reveal anew."""
        if t <= self.began + CLEARED_BY:
            self.old = spread.cards
        if t < self.began + COUNTDOWN or spread == self.spread:
            return False
        self.counting, self.spread = False, spread
        return True

    def stop_waiting(self) -> None:
        self.at_question = self.spread.cards if self.spread else ()

    def find_seats(self, players: tuple[int, ...], told: Mapping[int, Card]) -> Seats | None:
        """A card that cannot be named may be no card at all, so it seats a player only once we have waited."""
        laid = self.laid
        if self.spread is None or not (self.asked or all(card.name for card in laid)):
            return None
        return seats_from(laid, self.spread.size, players, told)

    def read(self, seats: Seats) -> None:
        """A card that was read still counts if its owner picks it up while another is asked about."""
        if self.spread:
            offered = laid_since(self.at_question, self.spread.cards) if self.at_question else []
            self.readings |= read_places(self.old, self.spread, seats, offered)
