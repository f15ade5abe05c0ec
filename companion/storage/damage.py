"""Finds damage in the journal, and copies all that is still sound into a new one."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.phrases import phrase, plural
from companion.storage.database import creating, files_of, is_damage, is_full, reading
from companion.storage.history import MAX_ID, History
from companion.storage.pages import Pages, pages_of
from companion.storage.rows import EventRow, GameRow, SeatRow, Status, is_intact

_IDS = range(1, 2**31)
_MOST_NAMED = 10
_PICTURES_A_COMMIT = 20
_NUMBER, _MAYBE_INT = int | float, int | None
# A page does not say whose it is, so rows are told apart by the types of their values.
_GAME = (int, str, str, str, str, str, _MAYBE_INT, _MAYBE_INT)
_EVENT = (int, int, _NUMBER, str, str, str, int, str | None, _MAYBE_INT)
_SEAT = (int, int, str, int, int, _NUMBER, _NUMBER | None, _MAYBE_INT)
_PICTURE = (int, int, int, int, bytes)


def is_sound(path: Path) -> bool:
    """Of the file, not of each game. It reads it whole, so it belongs off the loop's thread.

    Only proven damage is a no.
    """
    try:
        with reading(path) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except (sqlite3.Error, OSError, UnicodeDecodeError, CompanionError) as error:
        return not is_damage(error)


def find_damage(path: Path) -> str | None:
    """What is wrong with the journal and what to do about it, if anything is. It reads every game."""
    if not is_sound(path):
        return phrase(
            "{file} is damaged. Start the companion again: it keeps every game that can still be read.", file=path
        )
    try:
        damaged = list(_damaged_games(History(path)))
    except CompanionError as error:
        return str(error)
    if not damaged:
        return None
    return plural(
        "{count} game is damaged: number {numbers}. Delete it from the history, or restore a backup.",
        "{count} games are damaged, such as {numbers}. Delete them from the history, or restore a backup.",
        len(damaged),
        numbers=", ".join(map(str, damaged[:_MOST_NAMED])),
    )


def salvage(path: Path, new: Path) -> None:
    """Games keep their numbers. One that lost a row stays in the history, as damaged."""
    with pages_of(path) as pages, creating(new) as db:
        _copy_games(pages, db)
        _copy_events_and_seats(pages, db)
        db.commit()
        try:
            _copy_pictures(pages, db)
        except sqlite3.OperationalError as error:
            # The games matter more than the pictures that there is no room for.
            if not is_full(error):
                raise
            db.rollback()


def mended_copy_of(path: Path) -> Path:
    """Where a salvage waits to take the journal's place."""
    return path.with_stem(f"{path.stem}-mended")


def swap_in_mended(path: Path) -> Path | None:
    """Returns where the damaged journal is now kept, if a salvage was waiting. It can go on after a kill."""
    if not mended_copy_of(path).exists():
        return None
    aside = next(name for n in count(1) if not (name := path.with_stem(f"{path.stem}-damaged-{n}")).exists())
    for part, kept in zip(files_of(path), files_of(aside), strict=True):
        with suppress(FileNotFoundError):
            part.rename(kept)
    mended_copy_of(path).rename(path)
    return aside


def _damaged_games(history: History) -> Iterator[int]:
    before = MAX_ID
    while (games := history.games(before=before)) and games[-1].id < before:
        yield from (past.id for past in games if past.status is Status.DAMAGED)
        before = games[-1].id


def _shaped(values: Sequence[Any], shape: Sequence[Any]) -> list[Any] | None:
    """Padded, since a row from before a column was added lacks it."""
    padded = [*values, *[None] * (len(shape) - len(values))]
    return (
        padded if len(padded) == len(shape) and all(map(isinstance, padded, shape)) and values[0] in _IDS else None
    )


def _insert(db: sqlite3.Connection, table: str, row: Sequence[Any]) -> None:
    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _copy_games(pages: Pages, db: sqlite3.Connection) -> None:
    last_ids = {}
    for rowid, *values in pages.rows(with_rowid=True):
        # The rowid stands for the first column, which is stored as null.
        if (game := _shaped([rowid, *values[1:]], _GAME)) and is_intact(GameRow(*game)):
            _insert(db, "games", game)
        elif len(values) == 2 and values[0] in ("games", "pictures") and _shaped(values[1:], [int]):
            last_ids[values[0]] = values[1]
    for table, last in last_ids.items():
        if not db.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, table]).rowcount:
            _insert(db, "sqlite_sequence", [table, last])


def _copy_events_and_seats(pages: Pages, db: sqlite3.Connection) -> None:
    for values in pages.rows(with_rowid=False):
        if (event := _shaped(values, _EVENT)) and is_intact(EventRow(*event)):
            _insert(db, "events", event)
        elif (seat := _shaped(values, _SEAT)) and is_intact(SeatRow(*seat)):
            _insert(db, "seats", seat)
    db.execute(
        """INSERT OR IGNORE INTO games (id, game, players, rules, status, started)
           SELECT game_id, '', '', '', ?, '' FROM (SELECT game_id FROM seats UNION SELECT game_id FROM events)""",
        [Status.DAMAGED.value],
    )
    # Version 1 did not note how many events a game has.
    db.execute(
        """UPDATE games SET status = ? WHERE status = ? AND last_seq IS NULL
           AND NOT EXISTS (SELECT 1 FROM events WHERE game_id = games.id AND kind = 'game_over')""",
        [Status.DAMAGED.value, Status.FINISHED.value],
    )


def _copy_pictures(pages: Pages, db: sqlite3.Connection) -> None:
    game_ids = {game_id for (game_id,) in db.execute("SELECT id FROM games")}
    copied = count(1)
    for rowid, *values in pages.rows(with_rowid=True):
        picture = _shaped([rowid, *values[1:]], _PICTURE)
        if picture and picture[1] in game_ids and picture[3] == len(picture[4]):
            _insert(db, "pictures", picture)
            if next(copied) % _PICTURES_A_COMMIT == 0:
                db.commit()
