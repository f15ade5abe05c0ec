"""The settings as the page shows them: what each is called, and what it may be."""

from typing import get_args

from calibration.schema import Between
from companion.core.events import Json
from companion.games import game_named
from companion.phrases import phrase, phrase_in
from companion.service.catalogue import shown_match
from companion.service.upkeep import AT_ONCE
from companion.storage.settings import KEYS, Settings, is_file_only

_LABELS = {
    "table.language": phrase("The table's language"),
    "button.pin": phrase("The button's GPIO pin"),
    "button.hold_overrides": phrase("A hold may abandon a round or allow a foul"),
    "buzzer.pin": phrase("The buzzer's GPIO pin"),
    "buzzer.kind": phrase("Kind of buzzer"),
    "led.pin": phrase("The LED's GPIO pin, or -1 for none"),
    "gpio.chip": phrase("The GPIO chip, or -1 to find it"),
    "voice.volume": phrase("Volume"),
    "voice.muted": phrase("Mute the table's voice"),
    "voice.device": phrase("Sound device"),
    "voice.piper_model": phrase("Piper's voice file"),
    "camera.source": phrase("Which camera"),
    "camera.fps": phrase("Frames a second"),
    "camera.mains_hz": phrase("Mains frequency, in Hz"),
    "page.port": phrase("The page's port"),
    "journal.pictures_mb": phrase("Room for the history's pictures, in MB"),
}
_CHOICE_TITLES = {
    "active": phrase_in("kind of buzzer", "Active"),
    "passive": phrase_in("kind of buzzer", "Passive"),
    "auto": phrase_in("which camera", "Automatic"),
    "pi": phrase("Pi camera"),
    "usb": phrase("USB camera"),
    "none": phrase("No camera"),
}


def settings_form(settings: Settings) -> Json:
    return {
        "settings": [_field(key, settings.value(key)) for key in KEYS],
        "matches": {name: shown_match(game_named(name), match) for name, match in settings.matches.items()},
        "problems": list(settings.problems),
    }


def _field(key: str, value: object) -> Json:
    field = {"key": key, "label": _LABELS[key], "needs_restart": key not in AT_ONCE}
    if is_file_only(key, value):
        # Not even part of a camera's address, since some take the password in its path.
        return {
            **field,
            "type": "file_only",
            "value": phrase("Network camera") if key == "camera.source" else value,
        }
    match get_args(KEYS[key]):
        case _, Between(low, high):
            return {**field, "type": "whole", "value": value, "limits": [low, high]}
        case _, choices:
            titled = [{"value": choice, "title": _CHOICE_TITLES.get(choice, str(choice))} for choice in choices]
            return {**field, "type": "choice", "value": value, "choices": titled}
    return {**field, "type": "flag", "value": value}
