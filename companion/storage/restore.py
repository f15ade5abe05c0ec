"""Puts a backup in the place of the history, profiles and settings, and keeps those.

A backup is unpacked and checked in a draft folder, and one rename then commits to it. All that follows is more
renames, which `finish_restore` can take up again after a kill.
"""

import io
import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.phrases import phrase
from companion.storage import database, texts
from companion.storage.backup import (
    FORMAT_NAME,
    FORMAT_VERSION,
    MANIFEST,
    MAX_BYTES,
    MEMBER_NAMES,
    damaged_profiles,
)
from companion.storage.damage import is_sound, mended_copy_of
from companion.storage.lock import sole_use
from companion.storage.paths import Home

_DRAFT, _READY, _ARRIVING, _REPLACED = ".restore-draft", "restore-ready", "restore-arriving", "replaced"
_MAX_FILES = 100
_MAX_READ_BYTES = 2_000_000
_SPARE_BYTES = 1_000_000
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError)


@contextmanager
def staged_restore(home: Home, backup: Path) -> Iterator[Home]:
    """Yields the checked contents. Unless the block raises, the next `finish_restore` puts them in place.

    The caller holds `sole_use`. The table may be running, since nothing that it uses is touched yet.
    """
    draft = Home(home.folder / _DRAFT)
    shutil.rmtree(draft.folder, ignore_errors=True)
    try:
        draft.folder.mkdir()
        _unpack(backup, draft.folder)
        _check(draft)
        yield draft
        _commit_to(draft.folder, home)
    except OSError as error:
        raise CompanionError(
            phrase(
                "Cannot restore {file}: {cause}. Nothing was changed. Check the file and the free space.",
                file=backup.name,
                cause=error.strerror,
            )
        ) from error
    finally:
        shutil.rmtree(draft.folder, ignore_errors=True)


def stage_undo(home: Home) -> None:
    """The next `finish_restore` brings back what the last one replaced. The caller holds `sole_use`."""
    if not (number := _restores_made(home)):
        raise CompanionError(phrase("No restore has been made, so there is none to undo."))
    _commit_to(home.before_restore(number), home)


def can_undo_restore(home: Home) -> bool:
    return _restores_made(home) > 0


def finish_restore(home: Home) -> Path | None:
    """Call before reading the data folder. Returns where it kept what it replaced, if a restore was waiting."""
    ready, arriving = home.folder / _READY, home.folder / _ARRIVING
    if not (os.path.lexists(ready) or os.path.lexists(arriving)):
        return None
    parts = [*database.files_of(home.journal), mended_copy_of(home.journal), home.settings, home.profiles]
    # A disk that has turned read-only meanwhile must not keep the table from starting.
    with sole_use(home), suppress(OSError):
        if ready.exists():
            (ready / _REPLACED).mkdir(exist_ok=True)
            for part in parts:
                _move(part, ready / _REPLACED / part.name)
            _move(ready, arriving)
        for part in parts:
            _move(arriving / part.name, part)
        _move(arriving / _REPLACED, home.before_restore(_restores_made(home) + 1))
        shutil.rmtree(arriving)
        return home.before_restore(_restores_made(home))
    return None


def _restores_made(home: Home) -> int:
    numbers = (path.name.rpartition("-")[2] for path in home.folder.glob("before-restore-*"))
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def _commit_to(folder: Path, home: Home) -> None:
    if (home.folder / _READY).exists():
        raise CompanionError(phrase("Another restore is waiting. Start the table again to finish it."))
    _move(folder, home.folder / _READY)


def _move(source: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        source.rename(target)
        _sync(target.parent)


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class _ModestReader(io.BufferedReader):
    """zipfile reads an archive's whole table of contents at once, however large that claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MAX_READ_BYTES:
            raise ValueError("too long a table of contents")
        return super().read(size)


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with _ModestReader(io.FileIO(backup)) as file, zipfile.ZipFile(file) as archive:
            members = _members(archive)
            check_size(max(sum(member.file_size for member in members), backup.stat().st_size), folder)
            for member in members:
                target = folder / member.filename
                target.parent.mkdir(exist_ok=True)
                with archive.open(member) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except _UNREADABLE as error:
        raise _not_a_backup() from error
    for path in [*folder.rglob("*"), folder]:
        _sync(path)


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    # zipfile bounds its memory for these two methods only.
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in archive.infolist()):
        raise _not_a_backup()
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(texts.MAX_BYTES))
    if manifest["format"] == FORMAT_NAME and manifest["version"] > FORMAT_VERSION:
        raise CompanionError(phrase("That backup was made by a newer companion. Upgrade this one to restore it."))
    names = manifest["files"]
    if manifest["format"] != FORMAT_NAME or len(names) > _MAX_FILES or not all(map(MEMBER_NAMES.fullmatch, names)):
        raise _not_a_backup()
    if sorted(archive.namelist()) != sorted({MANIFEST, *names}):
        raise _not_a_backup()
    return [archive.getinfo(name) for name in names]


def check_size(size: int, folder: Path) -> None:
    if size > MAX_BYTES:
        raise CompanionError(
            phrase(
                "That file is over the limit of {most} MB for a backup. Choose another.", most=MAX_BYTES // 10**6
            )
        )
    if (missing := size + _SPARE_BYTES - shutil.disk_usage(folder).free) > 0:
        raise CompanionError(
            phrase("There is no room to restore that backup. Free {size} MB first.", size=missing // 10**6 + 1)
        )


def _check(draft: Home) -> None:
    for error in damaged_profiles(draft).values():
        raise CompanionError(
            phrase(
                "A set-up in that backup is damaged, or too new. Upgrade this companion, or choose another backup."
            )
        ) from error
    if not draft.journal.exists():
        return
    try:
        with database.reading(draft.journal) as db:
            only_ours = database.schema_of(db) == database.expected_schema(
                database.schema_version(db, draft.journal)
            )
    except (sqlite3.Error, UnicodeDecodeError, database.DamageError) as error:
        raise _not_a_backup() from error
    if not (only_ours and is_sound(draft.journal)):
        raise _not_a_backup()


def _not_a_backup() -> CompanionError:
    return CompanionError(
        phrase("That file is damaged, or is not a backup of the companion. Nothing was changed. Choose another.")
    )
