"""Looks for a move a little at a time, so that the loop is never kept from its frames."""

from collections.abc import Sequence

from companion.core.events import Event
from companion.opponent.choice import choose
from companion.opponent.hints import hint
from companion.opponent.search import Thinking
from companion.opponent.situation import Situation
from companion.referee.dittle import suggestions
from companion.referee.dittle.position import Position
from companion.referee.dittle.record import Checkpoint, DittleRecord
from companion.rules.dittle import Side

_SLICES_AT_A_TIME = 2


class Thinker:
    """Works out the table's move, or on a person's turn a hint. It reads no clock, so a replay is exact."""

    def __init__(self, record: DittleRecord, known: Position) -> None:
        """`known` is the game's position, with all that is known of its dice."""
        self.position = record.position
        self.suggestion: Event | None = None
        """Not yet timed."""
        self._work = _suggestion(record, _situation(known), _situations(record.checkpoints[:-1]))

    def think(self) -> None:
        try:
            for _ in range(_SLICES_AT_A_TIME):
                next(self._work)
        except StopIteration as done:
            self.suggestion = done.value


def _suggestion(record: DittleRecord, now: Situation, earlier: Sequence[Situation]) -> Thinking[Event]:
    # Passes are already made and an ended game is not thought about, so there is always a move.
    if now.turn is record.table_side:
        option = yield from choose(now, record.match.rules["level"], seed=record.seed, earlier=earlier)
        assert option
        return suggestions.table_move(option)
    found = yield from hint(now, earlier=earlier)
    assert found
    return suggestions.hinted(found)


def _situation(position: Position) -> Situation:
    turn = position.turn or (Side.BLACK if position.board.must_pass else Side.WHITE)
    return Situation(position.dice, turn, position.rules)


def _situations(checkpoints: Sequence[Checkpoint]) -> list[Situation]:
    return [
        Situation(each.position.dice, each.position.turn or Side.WHITE, each.position.rules)
        for each in checkpoints
    ]
