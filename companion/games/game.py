"""What the rest of the program needs to know about a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from calibration.profile import Profile
from companion.core.events import Command, Event, Json
from companion.core.match import Match, Switch
from companion.core.names import MAX_NAME_LENGTH, is_allowed_name, name_key, tidy_name
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.phrases import phrase, phrase_in, sentences
from companion.referee.base import Referee
from companion.vision.base import Learner, Observer

TABLE_NAME = phrase_in("the name of the table as a player", "Table")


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
class Division:
    """Matches of one game that have standings of their own."""

    name: str = ""
    title: str = ""
    table_seat: int | None = None
    """The seat that no person sits in, from 1."""


def against_the_table(match: Match) -> Division:
    seat = {"white": 1, "black": 2}.get(str(match.rules.get("table_plays")))
    if seat is None:
        return Division()
    level = match.rules.get("level", 1)
    return Division(f"table-{level}", phrase("Against the table, level {level}", level=level), seat)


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
    """Without one it can be played only on the page, and not with the button or in a terminal."""
    opening: tuple[Command, ...] = ()
    """Sent at once when a tap or a replay starts the game, so that one press is enough."""
    replay_ends_on: str = ""
    """The kind of event after which a replay stops."""
    notation: Notation | None = None
    review: Callable[[Match, Sequence[Event]], Iterator[Json | None]] | None = None
    """Looks over a stored game in short slices. Each gives None, or a fuller answer than the last."""
    colours: Colours | None = None
    check: Callable[[Match], None] = lambda match: None
    """Raises CompanionError if house rules contradict each other. Only new matches are checked."""
    division: Callable[[Match], Division] = against_the_table

    def match(self, players: object = None, rules: Mapping[str, Any] | None = None) -> Match:
        """Check players, given as a count or a list of names, and house rules; fill in the defaults."""
        match = self._with_the_table_seated(self._filled_in(players, rules or {}))
        if len(set(map(name_key, match.players))) < len(match.players):
            raise CompanionError(phrase("Two players have the same name. Give each a name of their own."))
        self.check(match)
        return match

    def stored_match(self, players: object, rules: Mapping[str, Any]) -> Match:
        """A match as it was played, perhaps before some of today's switches and checks."""
        earlier = {switch.name: switch.earlier for switch in self.switches if switch.earlier is not None}
        return self._filled_in(players, {**earlier, **rules})

    def _with_the_table_seated(self, match: Match) -> Match:
        seat = self.division(match).table_seat
        if seat is None:
            return match
        names = [
            self.default_name(player) if name_key(name) == name_key(TABLE_NAME) else name
            for player, name in enumerate(match.players, 1)
        ]
        names[seat - 1] = TABLE_NAME
        return replace(match, players=tuple(names))

    def _filled_in(self, players: object, rules: Mapping[str, Any]) -> Match:
        names = self._names(max(2, self.players.start) if players is None else players)
        switches = {switch.name: switch for switch in self.switches}
        for key in rules:
            if key not in switches:
                unknown = phrase("{game} has no house rule {rule}.", game=self.title, rule=repr(key[:40]))
                raise CompanionError(sentences(unknown, cure_for(key, switches)))
        values = {
            key: switch.parse(rules.get(key, switch.default), len(names)) for key, switch in switches.items()
        }
        return Match(self.name, names, values)

    def default_name(self, player: int) -> str:
        return self.seats[player - 1] if self.seats else phrase("Player {number}", number=player)

    def shown_name(self, name: str) -> str:
        """A default name is stored in English, and becomes a phrase again here."""
        defaults = [*map(self.default_name, self._seat_numbers), TABLE_NAME]
        return next((default for default in defaults if default == name), name)

    def is_person(self, name: str) -> bool:
        """Anybody may sit down as "White" or "Player 2"."""
        return name_key(name) not in {name_key(self.default_name(player)) for player in self._seat_numbers}

    @property
    def _seat_numbers(self) -> range:
        return range(1, self.players.stop)

    def _names(self, players: object) -> tuple[str, ...]:
        if not isinstance(players, int | list | tuple):
            raise CompanionError(phrase('Give "players" as a number or as a list of names.'))
        count = players if isinstance(players, int) else len(players)
        if count not in self.players:
            low, high, game = self.players[0], self.players[-1], self.title
            raise CompanionError(
                phrase("{game} is for {low} to {high} players, not {n}.", game=game, low=low, high=high, n=count)
                if low < high
                else phrase("{game} is for {low} players, not {n}.", game=game, low=low, n=count)
            )
        given = [""] * count if isinstance(players, int) else players
        return tuple(self._name(name, player) for player, name in enumerate(given, 1))

    def _name(self, given: object, player: int) -> str:
        if not isinstance(given, str):
            raise CompanionError(phrase("Give player {number}'s name as text.", number=player))
        name = tidy_name(given)
        if not is_allowed_name(name):
            raise CompanionError(
                phrase(
                    "Make player {number}'s name at most {most} printable characters.",
                    number=player,
                    most=MAX_NAME_LENGTH,
                )
            )
        return self.shown_name(name) if name else self.default_name(player)
