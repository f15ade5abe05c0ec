"""The contract between the table and each game's referee."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar

from companion.core.events import Choice, Command, Event, Json, Sound
from companion.core.match import Match

SightingT = TypeVar("SightingT")


@dataclass(frozen=True)
class Alarm:
    """A sound that the buzzer makes on time, however busy the loop is. It is never shown or stored."""

    at: float
    sound: Sound


@dataclass(frozen=True)
class GameResult:
    over: bool = False
    winners: tuple[int, ...] = ()
    """Empty for a draw, or while the game goes on."""
    times: Mapping[int, Sequence[float]] = field(default_factory=dict)
    """Each player's timed turns so far, in seconds, in games that time them."""


class Referee(ABC, Generic[SightingT]):
    """Turns sightings, commands and time into events.

    The game's state changes only in `apply`, so the events alone rebuild it: that is undo, resume and
    history. What is merely being watched (a half-confirmed sighting, a secret deadline) lives outside it.
    """

    looks_back = 0.0
    """How many seconds of frames the table must keep for the `also_seen_at` of this referee's calls."""

    def __init__(self, match: Match, chance: Random) -> None:
        self.match = match
        self.chance = chance
        self.sighted = False
        """Whether a working camera is watching. The table keeps it up to date through `on_sight`."""
        self._announced: list[Event] = []
        self.reset()

    @abstractmethod
    def reset(self) -> None:
        """Set everything that `apply` changes to the start of a game."""

    @abstractmethod
    def apply(self, event: Event) -> None:
        """Fold one event into the state. Kinds that this referee does not know are ignored."""

    def restore(self, events: Iterable[Event]) -> None:
        self.reset()
        for event in events:
            self.apply(event)

    def announce(self, event: Event) -> None:
        self.apply(event)
        self._announced.append(event)

    def take_events(self) -> list[Event]:
        events, self._announced = self._announced, []
        return events

    @abstractmethod
    def on_begin(self, t: float) -> None:
        """A new game starts."""

    @abstractmethod
    def on_sighting(self, sighting: SightingT, t: float) -> None:
        """Called for every frame, with its capture time, so it must be cheap when nothing changed."""

    @abstractmethod
    def on_command(self, command: Command, t: float) -> None:
        """A tap, a hold or a command of this game. Refuse with CompanionError, before announcing anything."""

    def on_resume(self, t: float) -> None:
        """The record was restored into a new referee, after a restart or from a game text."""

    def can_rejoin(self) -> bool:
        """Whether the record alone tells all that is being watched, so that a replay could begin here."""
        return True

    def on_rejoin(self, t: float, alarms: Sequence[float]) -> None:
        """A replay begins in the middle of a game. `alarms` are those that rang from then on."""
        self.on_resume(t)

    def on_undo(self, t: float) -> None:
        """The record was restored without its last calls. The table may still look as it did."""

    def on_redo(self, t: float) -> None:
        """The record was restored to what it was before an undo."""
        self.on_undo(t)

    def on_correction(self, t: float) -> None:
        """The record was restored with what `correct` announced."""
        self.on_undo(t)

    def on_sight(self, sighted: bool, t: float) -> None:
        """The camera began or ceased to see. When it ceased, `t` is the time of its last good frame."""
        self.sighted = sighted

    def on_time(self, t: float) -> None:
        """The clock passed `wakes_at`. Frames captured a moment before `t` may still arrive."""

    @property
    def wakes_at(self) -> float | None:
        """When `on_time` is next needed, whether or not frames come."""
        return None

    @property
    def alarm(self) -> Alarm | None:
        return None

    @property
    @abstractmethod
    def outcome(self) -> GameResult: ...

    @abstractmethod
    def view(self) -> Json:
        """What the page draws. It has a `headline` for the players, and changes only when they should care."""

    def sketch(self) -> str:
        """The game as a few lines for a terminal."""
        return str(self.view()["headline"])

    def choices(self) -> list[Choice]:
        """The commands worth a button right now."""
        return []

    def overrules(self, call: Event) -> list[Choice]:
        """Other decisions that could replace this standing call. The table adds taking it back."""
        return []

    def hold_overrides(self) -> bool:
        """Whether a hold just now would abandon a round, call off a reveal or accept a foul."""
        return False

    def counts_taps(self) -> bool:
        """Whether taps just now count toward an answer that a hold will give."""
        return False

    def follows_by_itself(self, call: Event) -> bool:
        """Whether nobody had a hand in this call, so that Undo goes back past it."""
        return False

    def call_corrected_by(self, command: Command, events: Sequence[Event]) -> Event | None:
        """The call among these standing events that a plain command puts right, if it does."""
        return None

    def correct(self, call: Event, command: Command, later: Sequence[Event], t: float) -> list[Event]:
        """Announce `command` in the place of `call`, then the later play again. Returns what cannot be kept.

        This runs on a spare referee that was restored to just before the call and watches nothing, so a
        refusal or a question leaves no trace. An event that is announced again keeps its old time, by which
        the table knows it. `t` is the time now.
        """
        self.on_command(command, call.t)
        return [event for event in later if not self.repeat(event)]

    def repeat(self, event: Event) -> bool:
        """Announce a later event again, as it now turns out. False if it is play that is no longer legal."""
        return False

    def truth(self, call: Event, command: Command, sighting: SightingT) -> Json | None:
        """If this correction shows that the call's frame was misread: what it held, shaped as `read --json`."""
        return None

    def truth_now(self, command: Command, sighting: SightingT) -> Json | None:
        """The same for the newest frame, if a command just obeyed told what the camera could not read in it."""
        return None
