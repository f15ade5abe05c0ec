"""The same moves under the rules of the box's other game, for players who started the wrong one."""

from collections.abc import Iterable

from companion.core.events import Event
from companion.referee.dittle.record import Checkpoint, DittleRecord, other_match


class OtherGame:
    def __init__(self, record: DittleRecord) -> None:
        self._record = record
        self._checkpoints: list[Checkpoint] | None = None
        self._twin: DittleRecord | None = None
        self._moves: list[Event] = []

    @property
    def record(self) -> DittleRecord | None:
        """None if the players have done something that the other game does not allow."""
        self._refresh()
        return self._twin

    @property
    def moves(self) -> list[Event]:
        """The play that only the other game explains. It is announced if the players switch."""
        self._refresh()
        return self._moves

    def follow(self, events: Iterable[Event]) -> None:
        if twin := self.record:
            for event in events:
                twin.apply(event)
                self._moves.append(event)

    def _refresh(self) -> None:
        if self._checkpoints is not self._record.checkpoints:
            self._checkpoints, self._moves = self._record.checkpoints, []
            self._twin = self._record.played_as(other_match(self._record.match))
