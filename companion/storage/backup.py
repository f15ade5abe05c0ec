"""The history, profiles and settings as one zip file. Phones are left out, so that no backup lets anyone in."""

import json
import re
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from calibration.errors import CalibrationError
from calibration.profile import load_profile
from companion.errors import CompanionError
from companion.games import all_games
from companion.phrases import phrase
from companion.storage.damage import is_sound, salvage
from companion.storage.database import DamageError, is_damage, reading
from companion.storage.journal import timestamp
from companion.storage.paths import Home
from companion.storage.settings import text_without_addresses

FORMAT_VERSION = 1
FORMAT_NAME = "tabletop companion backup"
MANIFEST = "backup.json"
MAX_BYTES = 3_000_000_000
"""Packed or unpacked. The settings allow 2,000 MB of pictures."""
MEMBER_NAMES = re.compile(r"settings\.toml|journal\.sqlite|profiles/[a-z]{1,20}\.profile(\.[a-z0-9-]{1,20})?")


def write_backup(home: Home, file: BinaryIO, scratch: Path | None = None, *, for_phone: bool = False) -> list[str]:
    """Safe while the table runs, and `file` need not seek. Returns a sentence for each thing that was damaged.

    The journal is first copied to a passing folder in `scratch`, or else in the system's.
    A phone gets the settings without a camera's address.
    """
    remarks, members = [], {"settings.toml": home.settings}
    members |= {f"profiles/{path.name}": path for path in sorted(home.profiles.glob("*"))}
    for set_name in damaged_profiles(home):
        name = f"profiles/{set_name}.profile"
        remarks.append(
            phrase("{file} is damaged, and was left out. Set that game up again.", file=members.pop(name))
        )
    try:
        with TemporaryDirectory(prefix=".companion-", dir=scratch) as folder:
            members["journal.sqlite"] = copy = Path(folder, "journal.sqlite")
            if home.journal.exists() and not _copy_journal(home.journal, copy):
                remarks.append(
                    phrase("The history is damaged. The backup holds all of it that can still be read.")
                )
            if for_phone and home.settings.is_file():
                members["settings.toml"] = Path(folder, "settings.toml")
                # Settings that cannot be read at all must not keep the history from being saved.
                with suppress(CompanionError):
                    members["settings.toml"].write_text(text_without_addresses(home.settings), "utf-8")
            _pack(
                {name: path for name, path in members.items() if MEMBER_NAMES.fullmatch(name) and path.is_file()},
                file,
            )
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CompanionError(
            phrase("Cannot make the backup: {cause}. Free some space, or choose another place.", cause=cause)
        ) from error
    return list(remarks)


def damaged_profiles(home: Home) -> dict[str, CalibrationError]:
    """By set name."""
    faults = {}
    for set_name in dict.fromkeys(game.set_name for game in all_games()):
        try:
            if home.profile(set_name).exists():
                load_profile(home.profile(set_name), set_name)
        except CalibrationError as error:
            faults[set_name] = error
    return faults


def _copy_journal(path: Path, copy: Path) -> bool:
    """False if it had to be salvaged."""
    try:
        with reading(path) as db, closing(sqlite3.connect(copy)) as target:
            db.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
    except (sqlite3.Error, UnicodeDecodeError, DamageError) as error:
        if not is_damage(error):
            raise
        salvage(path, copy)
        return False
    if is_sound(copy):
        return True
    damaged = copy.rename(copy.with_stem("damaged"))
    salvage(damaged, copy)
    return False


def _pack(members: dict[str, Path], file: BinaryIO) -> None:
    if sum(path.stat().st_size for path in members.values()) > MAX_BYTES * 0.99:
        raise CompanionError(
            phrase("A backup holds at most {most} MB. Delete some games first.", most=MAX_BYTES // 10**6)
        )
    # Most of it is JPEG, which harder packing would only slow down. A Pi with no network may think it is 1970.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        manifest = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "made": timestamp(), "files": list(members)}
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest, indent=1))
        for name, path in members.items():
            archive.write(path, name)
