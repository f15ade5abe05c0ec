"""What a sighting would mean for the game, and how long it must last to be believed."""

from dataclasses import dataclass, field

from companion.core.events import Event
from companion.vision.dittle.sighting import BoardSighting

# Seconds for which a sighting must keep its meaning. The more a mistake would cost, the longer.
MOVE_WAIT = 0.1
LONG_LINE_WAIT = 0.2
TAKEBACK_WAIT = 0.3
FOUL_WAIT = 0.8
LAST_DIE_VANISHED_WAIT = 1.5
_SLOWER_BESIDE_AN_ARM = 2.5

# Seconds for which the board must have differed from the game, however much play has changed it meanwhile.
LOST_PATIENCE = 3.0
ADVICE_PATIENCE = 6.0
HIDDEN_PATIENCE = 10.0
REMINDER_PATIENCE = 15.0


@dataclass(frozen=True)
class Judgement:
    """Events that are not yet timed or announced."""

    events: tuple[Event, ...] = ()
    wait: float = field(default=MOVE_WAIT, compare=False)
    patience: float = field(default=0.0, compare=False)
    in_step: bool = False
    """Whether the board and the game agree once these events have happened."""
    in_other_game: tuple[Event, ...] = ()
    """Play to keep until the players say which game this is."""


NOTHING = Judgement()


def complaint(event: Event, patience: float) -> Judgement:
    return Judgement((event,), TAKEBACK_WAIT, patience)


def wait_for(seconds: float, seen: BoardSighting) -> float:
    return seconds * _SLOWER_BESIDE_AN_ARM if seen.covered else seconds
