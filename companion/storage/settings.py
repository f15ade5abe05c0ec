"""The owner's settings file: pins, camera, page and default house rules."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from calibration.schema import Between
from companion.core.match import Match, parse_setting
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.games.game import Game
from companion.storage.texts import load_text

FORMAT_VERSION = 1
CAMERAS = ("auto", "pi", "usb", *(f"usb:{index}" for index in range(10)), "none")
_SHOUTED_FLAG = re.compile(r"=[ \t]*(true|false)[ \t]*(?=#|$)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Settings:
    """Each field but the last two is a key of the file: `button_pin` is `pin` under `[button]`."""

    button_pin: Annotated[int, Between(0, 27)] = 17
    button_hold_overrides: bool = True
    """Whether a hold may abandon a round or allow a foul."""
    buzzer_pin: Annotated[int, Between(0, 27)] = 18
    buzzer_kind: Annotated[str, ("active", "passive")] = "active"
    gpio_chip: Annotated[int, Between(-1, 99)] = -1
    """Below zero, the header's chip is found by its label."""
    camera_source: Annotated[str, CAMERAS] = "auto"
    camera_fps: Annotated[int, Between(5, 30)] = 15
    camera_mains_hz: Annotated[int, (50, 60)] = 50
    page_port: Annotated[int, Between(1024, 65535)] = 8080
    journal_pictures_mb: Annotated[int, Between(0, 2000)] = 100
    matches: Mapping[str, Match] = field(default_factory=dict)
    """Players and house rules, for the games that have a section."""
    problems: tuple[str, ...] = ()
    """What was wrong in the file. Each of those values has its default instead."""

    def match(self, game: Game) -> Match:
        return self.matches.get(game.name) or game.match()


_KEYS = {key.name.replace("_", ".", 1): key.type for key in fields(Settings)[:-2]}
_SECTIONS = (*dict.fromkeys(key.partition(".")[0] for key in _KEYS), *GAME_NAMES)


def load_settings(path: Path) -> Settings:
    """For commands at a terminal: the first problem is an error. A missing file means the defaults."""
    settings = salvage_settings(path)
    if settings.problems:
        raise CompanionError(settings.problems[0])
    return settings


def salvage_settings(path: Path) -> Settings:
    """For the service, which must start whatever the file holds: keeps every value that is sound."""
    reader = _Reader(path)
    if os.path.lexists(path):
        reader.read()
    return Settings(**reader.values, matches=reader.matches, problems=tuple(reader.problems))


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, Any] = {}
        self.matches: dict[str, Match] = {}
        self.problems: list[str] = []

    @contextmanager
    def _noting(self, prefix: str) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            self.problems.append(f"{prefix}{error}")

    def read(self) -> None:
        document: dict[str, Any] = {}
        with self._noting(""):
            document = self._parse()
        for section, table in document.items():
            with self._noting(f"{self.path}: "):
                self._read_section(section, table)
        if self.values.get("button_pin", Settings.button_pin) == self.values.get(
            "buzzer_pin", Settings.buzzer_pin
        ):
            self.problems.append(f"{self.path}: The button and the buzzer share a pin. Give each its own.")
            self.values = {name: value for name, value in self.values.items() if not name.endswith("_pin")}

    def _parse(self) -> dict[str, Any]:
        text = load_text(self.path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
        try:
            document = _plain_keys(_parse_toml(text))
        except (ValueError, RecursionError) as error:
            raise CompanionError(f"{self.path} is not valid TOML: {error}. Correct it or delete it.") from error
        version = document.pop("version", FORMAT_VERSION)
        if version != FORMAT_VERSION:
            raise CompanionError(
                f"{self.path} has version {version!r}, and this companion reads version {FORMAT_VERSION}. "
                "Upgrade the companion, or correct that line."
            )
        return document

    def _read_section(self, section: str, table: object) -> None:
        if not isinstance(table, dict):
            raise CompanionError(f"{section!r} stands outside any section. Put it under one, such as [button].")
        if section not in _SECTIONS:
            raise CompanionError(f"There is no section {section!r}. {cure_for(section, _SECTIONS)}")
        entries = _plain_keys(table)
        if section in GAME_NAMES:
            players = entries.pop("players", None)
            self.matches[section] = game_named(section).match(players, entries)
            return
        for key, value in entries.items():
            with self._noting(f"{self.path}: "):
                self._read_key(section, key, value)

    def _read_key(self, section: str, key: str, value: object) -> None:
        if (dotted := f"{section}.{key}") not in _KEYS:
            known = [name.partition(".")[2] for name in _KEYS if name.startswith(f"{section}.")]
            raise CompanionError(f"[{section}] has no key {key!r}. {cure_for(key, known)}")
        self.values[f"{section}_{key}"] = parse_setting(dotted, value, _KEYS[dotted])


def _parse_toml(text: str) -> dict[str, Any]:
    """TOML allows only `true` and `false`, but people also write `True` and `FALSE`."""
    return tomllib.loads(_SHOUTED_FLAG.sub(lambda flag: flag[0].lower(), text))


def _plain_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    plain = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(plain) < len(table):
        raise CompanionError("A key is given twice, in two spellings. Keep one of them.")
    return plain
