"""The name and password of the table's own Wi-Fi. They are made once, since they are printed on its card."""

import json
import re
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from calibration.files import write_atomically
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.storage.paths import Home

_VERSION = 1
# None that looks like another in print.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str


def stored_hotspot(home: Home) -> Hotspot | None:
    """None if this table has never had one, or its file is damaged."""
    try:
        stored = json.loads(_path(home).read_bytes())
        whole = re.fullmatch("[ -~]{1,32}", stored["name"]) and re.fullmatch("[ -~]{8,63}", stored["password"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return Hotspot(stored["name"], stored["password"]) if whole else None


def own_hotspot(home: Home) -> Hotspot:
    if stored := stored_hotspot(home):
        return stored
    made = Hotspot(f"Tabletop-{_drawn().upper()}", "-".join(_drawn() for _ in range(3)))
    try:
        write_atomically(_path(home), json.dumps({"version": _VERSION, **asdict(made)}).encode(), mode=0o660)
    except OSError as error:
        raise CompanionError(
            phrase("The table cannot save a password for its own Wi-Fi. Free some space on its memory card.")
        ) from error
    return made


def _drawn() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(4))


def _path(home: Home) -> Path:
    return home.folder / "hotspot.json"
