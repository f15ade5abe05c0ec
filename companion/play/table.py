"""One game in progress: the loop body that live play, replay and the demo all run.

frame -> observer -> sighting -> referee -> events -> listener, then buzzer
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from random import Random
from typing import Any

from companion.core.events import CORRECT, REDO, UNDO, Choice, Command, Event, Timeline, correcting, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import game_named
from companion.games.game import Game
from companion.phrases import phrase
from companion.play.corrections import ask_before_losing, linked
from companion.play.misreadings import CalledFrames, Misreading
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
        self.misreading: Misreading | None = None
        """What the latest correction showed the camera to have misread, until that is undone."""
        self._timeline = Timeline()
        self._called_frames = CalledFrames()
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
        self._restore(record, sighted=sighted)
        t = self._last_event_time
        self._origin = now - t
        self.referee.on_resume(t)
        self._publish()

    def rejoin(self, record: Sequence[Event], t: float, alarms: Sequence[float]) -> None:
        """Replay from the middle of a game, with later times given on the game's own clock."""
        self._restore(record, sighted=True)
        self._origin = 0.0
        self.referee.on_rejoin(t, alarms)
        self._publish()

    def game_time(self, now: float) -> float:
        return now - self._origin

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
        t = now - self._origin
        if command.name == UNDO:
            self._undo(command, t)
        elif command.name == REDO:
            self._redo(t)
        elif command.name == CORRECT:
            self._correct(command, t)
        elif call := self.referee.call_corrected_by(command, self._timeline.standing):
            self._correct(correcting(call, command), t)
        else:
            self._pass_on(command, t)

    @property
    def can_undo(self) -> bool:
        return self._latest_doing is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._timeline.redoable)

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
        go_back = Choice(phrase("Go back to before this"), Command(UNDO, {"from": call.seq}))
        return [*self.referee.overrules(call), go_back]

    def annotated(self, frame: Frame) -> Image:
        """The frame, marked with what was seen in it if it is the one last seen."""
        if self.observer is None or self._newest is None or self._newest.image is not frame.image:
            return frame.image.copy()
        return self.observer.annotate(frame.image, self._newest.sighting)

    def evidence(self, call: Event) -> list[Image]:
        """The pictures that a call just made rests on, oldest first. A correction keeps the old ones."""
        if self.observer is None or self._newest is None or not self.referee.sighted or call.first_seq != call.seq:
            return []
        kept = self._earlier or [self._newest]
        earlier = [min(kept, key=lambda seen: abs(seen.t - t)) for t in call.also_seen_at]
        shown = dict.fromkeys([*earlier, self._newest])
        return [self.observer.annotate(seen.image, seen.sighting) for seen in shown]

    @property
    def _latest_doing(self) -> Event | None:
        """The call that a plain Undo goes back to before."""
        calls = (event for event in reversed(self._timeline.standing) if event.call)
        return next((call for call in calls if not self.referee.follows_by_itself(call)), None)

    @property
    def _last_event_time(self) -> float:
        return max((event.t for event in self.record), default=0.0)

    def _restore(self, record: Sequence[Event], *, sighted: bool) -> None:
        self.record = [replace(event, seq=seq) for seq, event in enumerate(record, 1)]
        self._timeline = Timeline(self.record)
        self.referee.sighted = sighted and self.observer is not None
        self.referee.restore(self._timeline.standing)

    def _pass_on(self, command: Command, t: float) -> None:
        known = len(self.record)
        self.referee.on_command(command, t)
        self._publish()
        call = next((event for event in self.record[known:] if event.call), None)
        seen = self._newest if self.referee.sighted else None
        if call and seen and (truth := self.referee.truth_now(command, seen.sighting)):
            self.misreading = Misreading.of(call, seen.image, truth)

    def _call_named_by(self, command: Command) -> Event:
        calls = {event.seq: event for event in self._timeline.standing if event.call}
        if "from" not in command.args and (latest := self._latest_doing):
            return latest
        if "from" not in command.args or not calls:
            raise CompanionError(phrase("There is nothing to undo yet."))
        seq = command.number("from", range(1, len(self.record) + 1))
        if seq not in calls:
            raise CompanionError(phrase("That call no longer stands. Choose one from the list."))
        return calls[seq]

    def _undo(self, command: Command, t: float) -> None:
        call = self._call_named_by(command)
        instead = _then(command) if "then" in command.args else None
        self.referee.restore(standing([*self.record, _taking_back(call, t)]))
        self.referee.on_undo(t)
        if instead:
            try:
                self.referee.on_command(instead, t)
            except CompanionError:
                self._fall_back_on_record()
                self.referee.on_redo(t)
                self._publish()
                raise
        self.misreading = None
        self._publish_in_place_of(call, self.referee.take_events(), t, redoable=True)

    def _redo(self, t: float) -> None:
        if not self.can_redo:
            raise CompanionError(phrase("There is nothing to redo."))
        redo = Event(t, REDO, phrase("Brought back: {call}", call=self._timeline.redoable[0].text))
        self.referee.restore(standing([*self.record, redo]))
        self.referee.on_redo(t)
        self.misreading = None
        self._publish([redo])

    def _correct(self, command: Command, t: float) -> None:
        call, instead, events = self._call_named_by(command), _then(command), self._timeline.standing
        earlier = [event for event in events if event.seq < call.seq]
        later = events[len(earlier) + 1 :]
        spare = self.game.referee(self.match, Random(0))
        # The whole record first, which tells it what game this began as.
        spare.restore(events)
        spare.restore(earlier)
        lost = [event for event in spare.correct(call, instead, later, t) if event.call]
        ask_before_losing(lost, command)
        retold = linked(spare.take_events(), call, later)
        self.misreading = self._called_frames.misreading(call, instead, self.referee)
        self.referee.restore([*earlier, *retold])
        self.referee.on_correction(t)
        self._publish_in_place_of(call, retold, t, redoable=bool(lost))

    def _publish_in_place_of(self, call: Event, events: Sequence[Event], t: float, *, redoable: bool) -> None:
        undo = _taking_back(call, t)
        if redoable and any(event.call for event in events):
            undo = replace(undo, data={**undo.data, "through": len(self.record) + 1 + len(events)})
        self._publish([undo, *events])

    def _fall_back_on_record(self) -> None:
        self.referee.take_events()
        self.referee.restore(self._timeline.standing)

    def _publish(self, first: Sequence[Event] = ()) -> None:
        if self.referee.match is not self.match:
            # The players switched to another game from the same box, or undid that.
            self.match = self.referee.match
            self.game = game_named(self.match.game)
        self._set_alarm()
        announced = [*first, *self.referee.take_events()]
        if not announced:
            return
        events = [replace(event, seq=seq) for seq, event in enumerate(announced, len(self.record) + 1)]
        self.record += events
        self._timeline.extend(events)
        self._listener(self, events)
        if self._buzzer:
            for sound in dict.fromkeys(event.sound for event in events if event.sound):
                self._buzzer.play(TUNES[sound])
        if self._newest and self.referee.sighted:
            self._called_frames.keep(events, self._newest.image, self._newest.sighting)

    def _set_alarm(self) -> None:
        alarm = self.referee.alarm
        if alarm == self._alarm or self._buzzer is None:
            return
        self._alarm = alarm
        if alarm:
            self._buzzer.schedule(TUNES[alarm.sound], alarm.at + self._origin)
        else:
            self._buzzer.cancel()


def _taking_back(call: Event, t: float) -> Event:
    return Event(t, UNDO, phrase("Taken back: {call}", call=call.text), {"from": call.seq})


def _then(command: Command) -> Command:
    args = command.args.get("args")
    return Command(command.text("then"), args if isinstance(args, dict) else {})
