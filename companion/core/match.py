"""Who plays what, under which house rules."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, get_args

from calibration.schema import Between, json_fields, parse
from companion.errors import CompanionError
from companion.phrases import phrase, sentences

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_setting(name: str, given: object, kind: Any) -> Any:
    """Settings and house rules are typed by people, so "22" is a number here and "Yes" is true."""
    word = str(given).strip().lower()
    readings: list[object] = [word, _FLAGS.get(word)]
    with suppress(ValueError):
        readings.append(int(number) if (number := float(word)).is_integer() else number)
    for reading in readings:
        with suppress(ValueError):
            return parse(reading, kind)
    refusal = phrase('"{name}" cannot be {value}.', name=name, value=repr(str(given)[:40]))
    raise CompanionError(sentences(refusal, _cure(kind)))


def _cure(kind: Any) -> str:
    match get_args(kind):
        case base, Between(low, high) if base is int:
            return phrase("Make it a whole number from {low} to {high}.", low=low, high=high)
        case _, Between(low, high):
            return phrase("Make it a number from {low:g} to {high:g}.", low=low, high=high)
        case _, choices:
            return phrase("Make it one of {choices}.", choices=", ".join(map(str, choices)))
    return phrase("Make it true or false.") if kind is bool else phrase("Make it text.")


@json_fields("name", "label", "type", "default", "choices", "limits", "per_player")
@dataclass(frozen=True)
class Switch:
    """A house rule. It becomes a settings key, a command-line flag and a field on the page."""

    name: str
    label: str
    default: bool | int | float | str
    """Its type is the switch's type. A word needs `choices`, and a number needs `limits`."""
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] = (0, 0)
    per_player: bool = False
    """Each player has a value, so a match holds a list in seat order."""
    replay_only: bool = False
    earlier: bool | int | float | str | None = None
    """Its value in games stored before it existed, where that is not the default."""

    @property
    def type(self) -> str:
        return {bool: "flag", int: "whole", float: "number", str: "choice"}[type(self.default)]

    def parse(self, given: object, players: int) -> Any:
        """Check a value from the page, the settings or a flag."""
        base = type(self.default)
        kind = bool if base is bool else Annotated[base, self.choices or Between(*self.limits)]
        if not self.per_player:
            return parse_setting(self.name, given, kind)
        if isinstance(given, str) and "," in given:
            given = given.split(",")
        if not isinstance(given, list | tuple):
            given = [given] * players
        if len(given) != players:
            raise CompanionError(
                phrase('"{name}" needs one value for each of the {n} players.', name=self.name, n=players)
            )
        return [parse_setting(self.name, value, kind) for value in given]


@dataclass(frozen=True)
class Match:
    game: str
    players: tuple[str, ...]
    """Names in seat order. Events and commands number the players from 1."""
    rules: Mapping[str, Any]
    """A checked value for every one of the game's switches."""

    def name(self, player: int) -> str:
        return self.players[player - 1]

    @property
    def is_practice(self) -> bool:
        """Played alone, so nobody wins or loses it."""
        return len(self.players) == 1
