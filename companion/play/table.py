"""One game in progress: the loop body that live play, replay and the demo all run.

frame -> observer -> sighting -> referee -> events -> listener, then buzzer
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from random import Random
from typing import Any

from companion.core.events import UNDO, Choice, Command, Event, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import game_named
from companion.games.game import Game
from companion.play.sounds import TUNES
from companion.referee.base import Alarm
from companion.vision.base import Observer, Sighting
from companion.vision.light import is_covered
from hardware.buzzer import Buzzer
from hardware.camera import Frame, Image

# Recent frames are kept as evidence. At 3.7 MB each, they must be few.
_KEEP_EVERY_SECONDS = 0.3

Listener = Callable[["Table", Sequence[Event]], None]


@dataclass(frozen=True, eq=False)
class _SeenFrame:
    t: float
    image: Image
    sighting: Sighting


class Table:
    """Takes times on the camera's clock, and gives the referee the game's clock, which starts at 0."""

    def __init__(
        self,
        game: Game,
        match: Match,
        *,
        observer: Observer[Any] | None,
        chance: Random,
        listener: Listener,
        buzzer: Buzzer | None = None,
    ) -> None:
        self.game = game
        self.match = match
        self.observer = observer
        self.referee = game.referee(match, chance)
        self.record: list[Event] = []
        self._listener = listener
        self._buzzer = buzzer
        self._origin = 0.0
        self._alarm: Alarm | None = None
        self._newest: _SeenFrame | None = None
        self._earlier: deque[_SeenFrame] = deque(maxlen=ceil(self.referee.looks_back / _KEEP_EVERY_SECONDS))

    def begin(self, now: float, *, sighted: bool) -> None:
        self._origin = now
        self.referee.sighted = sighted and self.observer is not None
        self.referee.on_begin(0.0)
        self._publish()

    def resume(self, record: Sequence[Event], now: float, *, sighted: bool) -> None:
        self.record = [replace(event, seq=seq) for seq, event in enumerate(record, 1)]
        t = record[-1].t if record else 0.0
        self._origin = now - t
        self.referee.sighted = sighted and self.observer is not None
        self.referee.restore(standing(self.record))
        self.referee.on_resume(t)
        self._publish()

    def see(self, frame: Frame) -> None:
        if self.observer is None:
            return
        if is_covered(frame.image):
            self.lose_sight()
            return
        seen = _SeenFrame(frame.time - self._origin, frame.image, self.observer.watch(frame))
        self._newest = seen
        if not self._earlier or seen.t - self._earlier[-1].t >= _KEEP_EVERY_SECONDS:
            self._earlier.append(seen)
        if not self.referee.sighted:
            self.referee.on_sight(True, seen.t)
        self.referee.on_sighting(seen.sighting, seen.t)
        self._publish()

    def lose_sight(self) -> None:
        if self.referee.sighted:
            self.referee.on_sight(False, self._newest.t if self._newest else self._last_event_time)
            self._publish()

    def obey(self, command: Command, now: float) -> None:
        if command.name == UNDO:
            self._undo(command, now - self._origin)
        else:
            self.referee.on_command(command, now - self._origin)
        self._publish()

    @property
    def wakes_at(self) -> float | None:
        due = self.referee.wakes_at
        return None if due is None else due + self._origin

    def tick(self, now: float) -> None:
        due = self.referee.wakes_at
        if due is not None and now >= due + self._origin:
            # Rounding between the two clocks must not leave the referee just short of its time.
            self.referee.on_time(max(due, now - self._origin))
            self._publish()

    def recover(self) -> None:
        """After a crash in vision or the referee: trust only the record, and claim to have seen nothing."""
        self._fall_back_on_record()
        self.lose_sight()

    def close(self) -> None:
        if self._buzzer:
            self._buzzer.cancel()

    def overrules(self, call: Event) -> list[Choice]:
        return [*self.referee.overrules(call), Choice("Go back to before this", Command(UNDO, {"from": call.seq}))]

    def annotated(self, frame: Frame) -> Image:
        """The frame, marked with what was seen in it if it is the one last seen."""
        if self.observer is None or self._newest is None or self._newest.image is not frame.image:
            return frame.image.copy()
        return self.observer.annotate(frame.image, self._newest.sighting)

    def evidence(self, call: Event) -> list[Image]:
        """The pictures that a call just made rests on, oldest first."""
        if self.observer is None or self._newest is None or not self.referee.sighted:
            return []
        kept = self._earlier or [self._newest]
        earlier = [min(kept, key=lambda seen: abs(seen.t - t)) for t in call.also_seen_at]
        shown = dict.fromkeys([*earlier, self._newest])
        return [self.observer.annotate(seen.image, seen.sighting) for seen in shown]

    @property
    def _last_event_time(self) -> float:
        return self.record[-1].t if self.record else 0.0

    def _undo(self, command: Command, t: float) -> None:
        calls = {event.seq: event for event in standing(self.record) if event.call}
        if not calls:
            raise CompanionError("There is nothing to undo yet.")
        seq = command.number("from", range(1, len(self.record) + 1)) if "from" in command.args else max(calls)
        if seq not in calls:
            raise CompanionError("That call no longer stands. Choose one from the list.")
        undo = Event(t, UNDO, f"Taken back: {calls[seq].text}", {"from": seq})
        self.referee.restore(standing([*self.record, undo]))
        self.referee.announce(undo)
        self.referee.on_undo(t)
        if "then" in command.args:
            self._obey_instead(command, t)

    def _obey_instead(self, undo: Command, t: float) -> None:
        args = undo.args.get("args")
        try:
            self.referee.on_command(Command(undo.text("then"), args if isinstance(args, dict) else {}), t)
        except CompanionError:
            self._fall_back_on_record()
            raise

    def _fall_back_on_record(self) -> None:
        self.referee.take_events()
        self.referee.restore(standing(self.record))

    def _publish(self) -> None:
        if self.referee.match is not self.match:
            # The players switched to another game from the same box, or undid that.
            self.match = self.referee.match
            self.game = game_named(self.match.game)
        self._set_alarm()
        announced = self.referee.take_events()
        if not announced:
            return
        events = [replace(event, seq=seq) for seq, event in enumerate(announced, len(self.record) + 1)]
        self.record += events
        self._listener(self, events)
        if self._buzzer:
            for sound in dict.fromkeys(event.sound for event in events if event.sound):
                self._buzzer.play(TUNES[sound])

    def _set_alarm(self) -> None:
        alarm = self.referee.alarm
        if alarm == self._alarm or self._buzzer is None:
            return
        self._alarm = alarm
        if alarm:
            self._buzzer.schedule(TUNES[alarm.sound], alarm.at + self._origin)
        else:
            self._buzzer.cancel()
