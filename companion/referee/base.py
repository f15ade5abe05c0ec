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

    def on_undo(self, t: float) -> None:
        """The record was restored without its last calls. The table may still look as it did."""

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
