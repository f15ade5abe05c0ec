"""Which cards a correction shows the camera to have misread."""

import math

from companion.core.events import Command, Event, Json
from companion.referee.ditto.calls import Reveal
from companion.rules.ditto import Card
from companion.vision.ditto.sighting import DittoSighting

# Of a card's length. Any further, and it is not the card that was judged.
_SAME_SPOT = 0.03


def misread_cards(call: Event, correction: Command, sighting: DittoSighting) -> Json | None:
    """Every card of the reveal that is not what the camera read, since several may have been corrected."""
    if correction.name != "correct_card":
        return None
    reveal = Reveal.of(call)
    cards = {**reveal.cards, correction.arg("player", int): Card(correction.word("card", Card))}
    return misread_in(Reveal(cards, at=reveal.at), sighting)


def misread_in(reveal: Reveal, sighting: DittoSighting) -> Json | None:
    cards = reveal.cards
    misread = [
        {"card": cards[player].value, "at": list(at)}
        for player, at in reveal.at.items()
        for seen in sighting.cards
        if player in cards and seen.name != cards[player] and math.dist(seen.at, at) < _SAME_SPOT * seen.length
    ]
    return {"cards": misread} if misread else None
