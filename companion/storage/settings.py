"""The owner's settings: pins, camera, voice, page and default house rules."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from calibration.files import write_atomically
from calibration.schema import Between
from companion.core.events import Command
from companion.core.match import Match, parse_setting
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.games.game import Game
from companion.languages.translator import ENGLISH, LANGUAGES
from companion.phrases import phrase, sentences
from companion.storage.texts import load_text
from companion.storage.typed_toml import TypedToml, plain_key, without_addresses
from hardware.cameras import is_stream_address

FORMAT_VERSION = 1
CAMERAS = ("auto", "pi", "usb", *(f"usb:{index}" for index in range(10)), "none")
NO_PIN = -1


@dataclass(frozen=True)
class Settings:
    """Each field but the last two is a key of the file: `button_pin` is `pin` under `[button]`."""

    table_language: Annotated[str, LANGUAGES] = ENGLISH
    button_pin: Annotated[int, Between(0, 27)] = 17
    button_hold_overrides: bool = True
    """Whether a hold may abandon a round or allow a foul."""
    buzzer_pin: Annotated[int, Between(0, 27)] = 18
    buzzer_kind: Annotated[str, ("active", "passive")] = "active"
    led_pin: Annotated[int, Between(NO_PIN, 27)] = NO_PIN
    gpio_chip: Annotated[int, Between(-1, 99)] = -1
    """Below zero, the header's chip is found by its label."""
    voice_volume: Annotated[int, Between(0, 100)] = 100
    voice_muted: bool = False
    voice_device: str = "auto"
    """An ALSA name."""
    voice_piper_model: str = ""
    """With a path here, Piper speaks in place of espeak-ng."""
    camera_source: Annotated[str, CAMERAS] = "auto"
    """Or, from the file alone, a stream's address, which may hold a password."""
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

    def value(self, key: str) -> Any:
        return getattr(self, key.replace(".", "_"))


KEYS = {key.name.replace("_", ".", 1): key.type for key in fields(Settings)[:-2]}
FILE_ONLY = ("voice.device", "voice.piper_model")
"""These name files or programs, which no phone may choose."""
_SECTIONS = (*dict.fromkeys(key.partition(".")[0] for key in KEYS), *GAME_NAMES)
_PINS = ("button_pin", "buzzer_pin", "led_pin")


def load_settings(path: Path) -> Settings:
    """For commands at a terminal: the first problem is an error. A missing file means the defaults."""
    settings = salvage_settings(path)
    if settings.problems:
        raise CompanionError(settings.problems[0])
    return settings


def salvage_settings(path: Path) -> Settings:
    """For the service, which must start whatever the file holds: keeps every value that is sound."""
    try:
        return _Reader(path).read(_open(path))
    except CompanionError as error:
        return Settings(problems=(str(error),))


def change_settings(path: Path, changes: Mapping[str, object]) -> Settings:
    """As a phone may. Changes all or nothing, and keeps the file's comments.

    A key is such as "voice.volume", or is a game's name, with `{players, rules}` or with None to have no section.
    """
    document = _open(path)
    before = _Reader(path).read(document)
    for key, value in changes.items():
        if key in GAME_NAMES:
            document = _with_match(document, game_named(key), value)
        elif key in KEYS and not (is_file_only(key, value) or is_file_only(key, before.value(key))):
            document = _with_key(document, key, _parse(key, value))
        else:
            raise _not_for_the_page(key)
    after = _Reader(path).read(document)
    if new_problems := [problem for problem in after.problems if problem not in before.problems]:
        raise CompanionError(new_problems[0])
    _save(path, document)
    return after


def is_file_only(key: str, value: object) -> bool:
    return key in FILE_ONLY or (key == "camera.source" and is_stream_address(str(value)))


def text_without_addresses(path: Path) -> str:
    """For a file that leaves the table. An old address in a comment goes too."""
    document = TypedToml(load_text(path))
    if is_stream_address(_Reader(path).read(document).camera_source):
        document = _with_key(document, "camera.source", Settings.camera_source)
    return without_addresses(document.text)


def keep_file_only(present: Settings, path: Path) -> None:
    """Make a file that came from a phone say what `present` does, wherever no phone may choose."""

    def differing(document: TypedToml) -> list[str]:
        sent = _Reader(path).read(document)
        return [
            key
            for key in KEYS
            if sent.value(key) != present.value(key)
            and (is_file_only(key, sent.value(key)) or is_file_only(key, present.value(key)))
        ]

    document = _open(path)
    if not (keys := differing(document)):
        return
    for key in keys:
        document = _with_key(document, key, present.value(key))
    for key in differing(document):
        raise _not_for_the_page(key)
    _save(path, document)


def _not_for_the_page(key: str) -> CompanionError:
    return CompanionError(phrase("The page cannot change {key}. Edit the settings file.", key=repr(key[:40])))


def _with_key(document: TypedToml, key: str, value: object) -> TypedToml:
    section, _, name = key.partition(".")
    return document.with_value(section, name, value)


def _with_match(document: TypedToml, game: Game, given: object) -> TypedToml:
    if given is None:
        return document.without_section(game.name)
    asked = Command("set", given if isinstance(given, dict) else {"rules": None})
    match = game.match(asked.args.get("players"), asked.arg("rules", dict[str, Any], "an object", default={}))
    names = [name if game.is_person(name) else "" for name in match.players]
    document = document.with_value(game.name, "players", names if any(names) else len(names))
    table = next(table for section, table in document.values.items() if plain_key(section) == game.name)
    written, usual = set(map(plain_key, table)), game.match(len(names))
    for switch in game.switches:
        value = match.rules[switch.name]
        if not switch.replay_only and (switch.name in written or value != usual.rules[switch.name]):
            document = document.with_value(game.name, switch.name, value)
    return document


def _save(path: Path, document: TypedToml) -> None:
    try:
        write_atomically(path, document.text.encode())
    except OSError as error:
        raise CompanionError(
            phrase(
                "Cannot write {path}: {reason}. Free some space, or make its folder writable.",
                path=path,
                reason=error.strerror,
            )
        ) from error


def _open(path: Path) -> TypedToml:
    document = TypedToml(load_text(path) if os.path.lexists(path) else f"version = {FORMAT_VERSION}\n")
    for key, value in document.values.items():
        if plain_key(key) == "version" and str(value).isdecimal() and float(value) > FORMAT_VERSION:
            raise CompanionError(phrase("{path} is from a newer companion. Upgrade this one.", path=path))
    return document


def _parse(key: str, value: object) -> Any:
    if isinstance(value, str) and (KEYS[key] is str or is_file_only(key, value)):
        return value.strip()
    # A refusal quotes the value.
    return parse_setting(key, without_addresses(str(value)), KEYS[key])


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._values: dict[str, Any] = {}
        self._matches: dict[str, Match] = {}
        self._problems: list[str] = []

    def read(self, document: TypedToml) -> Settings:
        for problem in document.problems:
            self._note(problem)
        for section, table in self._plain(document.values).items():
            with self._noting():
                self._read_section(section, table)
        pins = [self._values.get(name, getattr(Settings, name)) for name in _PINS]
        if pins[0] == pins[1]:
            self._note(phrase("The button and the buzzer share a pin. Give each its own."))
            self._values = {name: value for name, value in self._values.items() if name not in _PINS}
        elif pins[2] in pins[:2]:
            self._note(phrase("The light shares a pin with the button or the buzzer. Give it its own."))
            del self._values["led_pin"]
        return Settings(**self._values, matches=self._matches, problems=tuple(self._problems))

    def _note(self, problem: str) -> None:
        self._problems.append(phrase("{path}: {problem}", path=self._path, problem=problem))

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            self._note(str(error))

    def _plain(self, table: Mapping[str, Any]) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        for key, value in table.items():
            if plain.setdefault(plain_key(key), value) is not value:
                self._note(phrase("{key} is given twice, in two spellings. Keep one of them.", key=repr(key[:40])))
        return plain

    def _read_section(self, section: str, table: object) -> None:
        if section == "version":
            parse_setting(section, table, Annotated[int, (FORMAT_VERSION,)])
        elif not isinstance(table, dict):
            raise CompanionError(
                phrase("{key} stands outside any section. Put it under one, such as [button].", key=repr(section))
            )
        elif section not in _SECTIONS:
            unknown = phrase("There is no section {section}.", section=repr(section))
            raise CompanionError(sentences(unknown, cure_for(section, _SECTIONS)))
        elif section in GAME_NAMES:
            self._read_match(game_named(section), self._plain(table))
        else:
            for key, value in self._plain(table).items():
                with self._noting():
                    self._read_key(section, key, value)

    def _read_match(self, game: Game, entries: dict[str, Any]) -> None:
        match = game.match()
        with self._noting():
            match = game.match(entries.pop("players", None))
        # Twice, since a rule may be sound only beside a later one, as a shortest round beside a longest.
        kept: dict[str, Any] = {}
        for key in [*entries, *entries]:
            with suppress(CompanionError):
                match = game.match(match.players, {**kept, key: entries[key]})
                kept[key] = entries[key]
        for key in [key for key in entries if key not in kept]:
            with self._noting():
                game.match(match.players, {**kept, key: entries[key]})
        self._matches[game.name] = match

    def _read_key(self, section: str, key: str, value: object) -> None:
        if (dotted := f"{section}.{key}") not in KEYS:
            known = [name.partition(".")[2] for name in KEYS if name.startswith(f"{section}.")]
            unknown = phrase("[{section}] has no key {key}.", section=section, key=repr(key))
            raise CompanionError(sentences(unknown, cure_for(key, known)))
        self._values[f"{section}_{key}"] = _parse(dotted, value)
