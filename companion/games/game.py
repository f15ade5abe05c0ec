"""What the rest of the program needs to know about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from calibration.profile import Profile
from companion.core.events import Command, Event
from companion.core.match import Match, Switch
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.referee.base import Referee
from companion.vision.base import Learner, Observer

MAX_NAME_LENGTH = 24


@dataclass(frozen=True)
class Notation:
    """A game as readable text. `read` raises CompanionError, naming the line at fault."""

    write: Callable[[Match, Sequence[Event]], str]
    read: Callable[[str], tuple[Match, list[Event]]]


@dataclass(frozen=True)
class Colours:
    """For a game whose colours have names. `swatches` gives each one's CSS colour, by name."""

    swatches: Callable[[Profile], dict[str, str]]
    renamed: Callable[[Profile, Mapping[str, str]], Profile]


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    set_name: str
    """The box that it is played with. Games from one box share a profile and a view on the page."""
    players: range
    switches: tuple[Switch, ...]
    referee: Callable[[Match, Random], Referee[Any]]
    observer: Callable[[Profile], Observer[Any]]
    learner: Callable[[], Learner]
    seats: tuple[str, ...] = ()
    """Default names, where seats have them."""
    grids: tuple[int, ...] = ()
    """The sizes of grid that set-up can be told of, if that matters to this game."""
    needs_camera: bool = False
    opening: tuple[Command, ...] = ()
    """Sent at once when a tap or a replay starts the game, so that one press is enough."""
    replay_ends_on: str = ""
    """The kind of event after which a replay stops."""
    notation: Notation | None = None
    colours: Colours | None = None

    def match(self, players: object = None, rules: Mapping[str, Any] | None = None) -> Match:
        """Check players, given as a count or a list of names, and house rules; fill in the defaults."""
        if players is None:
            players = max(2, self.players.start)
        if not isinstance(players, int | list | tuple):
            raise CompanionError('Give "players" as a number or as a list of names.')
        count = players if isinstance(players, int) else len(players)
        if count not in self.players:
            low, high = self.players[0], self.players[-1]
            allowed = f"{low} to {high}" if low < high else low
            raise CompanionError(f"{self.title} is for {allowed} players, not {count}.")
        given = [""] * count if isinstance(players, int) else players
        names = tuple(self._name(name, seat) for seat, name in enumerate(given))
        if len({name.casefold() for name in names}) < count:
            raise CompanionError("Two players have the same name. Give each a name of their own.")
        switches, rules = {switch.name: switch for switch in self.switches}, rules or {}
        for key in rules:
            if key not in switches:
                raise CompanionError(f"{self.title} has no house rule {key[:40]!r}. {cure_for(key, switches)}")
        values = {name: switch.parse(rules.get(name, switch.default), count) for name, switch in switches.items()}
        return Match(self.name, names, values)

    def _name(self, given: object, seat: int) -> str:
        if not isinstance(given, str):
            raise CompanionError(f"Give player {seat + 1}'s name as text.")
        name = " ".join(given.split())
        # Joiners are unprintable, but hold emoji and several scripts together.
        if len(name) > MAX_NAME_LENGTH or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
            raise CompanionError(f"Make player {seat + 1}'s name at most {MAX_NAME_LENGTH} printable characters.")
        return name or (self.seats[seat] if self.seats else f"Player {seat + 1}")
