"""The journal as play sees it: a disk that fails brings a warning, and never stops a game."""

import sqlite3
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from random import Random

from companion.core.events import Event, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import phrase, sentences
from companion.play.table import Table
from companion.referee.base import GameResult
from companion.service.notices import Notices
from companion.storage.damage import mended_copy_of, salvage, swap_in_mended
from companion.storage.database import DamageError, is_damage, is_full
from companion.storage.history import History
from companion.storage.journal import Journal, delete_every_game, delete_on_full_disk, timestamp
from companion.storage.paths import Home
from companion.storage.rows import PastGame, Status, blaming
from companion.vision.pictures import to_jpeg

MAX_UNSAVED_GAMES = 100
_EVIDENCE_SIDE = 800
_RETRY_SECONDS = 5.0
_SALVAGE_RETRY_SECONDS = 60.0
_FAULTS = (CompanionError, sqlite3.Error, OSError, UnicodeDecodeError)


@dataclass(eq=False)
class _FollowedGame:
    """A game, and how much of it is on disk."""

    id: int | None = None
    saved: int = 0
    started: str = field(default_factory=timestamp)
    match: Match | None = None
    record: Sequence[Event] = ()
    outcome: GameResult = field(default_factory=GameResult)


class SafeJournal:
    def __init__(self, home: Home, notices: Notices, worker: Executor, *, picture_bytes: int) -> None:
        self.path = home.journal
        self.history = History(self.path)
        self.picture_ids: dict[int, list[int]] = {}
        self.changes = 0
        """Counts the times that games were added, ended, put away, deleted or mended."""
        self._home = home
        self._notices = notices
        self._worker = worker
        self._picture_bytes = picture_bytes
        self._journal: Journal | None = None
        self._current = _FollowedGame()
        self._unsaved: deque[_FollowedGame] = deque(maxlen=MAX_UNSAVED_GAMES)
        self._put_away_due = False
        self._damaged = False
        self._salvage: Future[None] | None = None
        self._retry_at = 0.0

    @property
    def game_id(self) -> int | None:
        """The game being followed, once any of it is on disk."""
        return self._current.id

    def open(self) -> None:
        self._catch_up()

    def close(self) -> None:
        if self._unsaved or self._put_away_due:
            self._catch_up()
        self._disconnect()

    def unfinished(self) -> PastGame | None:
        """The last game, if it can be resumed."""
        with suppress(CompanionError):
            for past in self.history.games(limit=1):
                if past.status is Status.PLAYING and not self._put_away_due:
                    self._check_rebuilds(past)
                    return past
        return None

    def follow(self, game_id: int | None = None, saved: int = 0) -> None:
        """Turn to a new game, or to a stored one that has `saved` events."""
        self._current = _FollowedGame(game_id, saved)
        if game_id is not None:
            with suppress(CompanionError):
                self._current.started = self.history.game(game_id).started or self._current.started
        self._list_pictures()

    def save(self, table: Table, events: Sequence[Event]) -> None:
        """Also writes whatever an earlier failure left unsaved, but for its pictures."""
        pictures = {
            call.seq: [to_jpeg(image, longest_side=_EVIDENCE_SIDE) for image in table.evidence(call)]
            for call in events
            if call.call
        }
        entry, outcome = self._current, table.referee.outcome
        listing_changed = (entry.match, entry.outcome.over, entry.outcome.winners) != (
            table.match,
            outcome.over,
            outcome.winners,
        )
        entry.match, entry.record, entry.outcome = table.match, table.record, outcome
        if entry not in self._unsaved:
            self._unsaved.append(entry)
        # Adding a game puts the one before it away.
        self._put_away_due = False
        self._catch_up(pictures)
        self.changes += listing_changed
        if pictures:
            self._list_pictures()

    def put_away(self) -> None:
        self._put_away_due = True
        self._catch_up()
        self.follow()
        self.changes += 1

    def delete(self, game_id: int | None) -> None:
        """One game; or with None every game, and every copy of the journal in the data folder."""
        if self._salvage or (self._damaged and game_id is not None):
            raise CompanionError(phrase("The history is being mended. Try again in a minute."))
        try:
            self._delete_all() if game_id is None else self._delete_one(game_id)
        except _FAULTS as error:
            self._fail(error)
            raise CompanionError(sentences(phrase("That could not be deleted."), self._explain(error))) from error
        for entry in [entry for entry in self._unsaved if game_id in (None, entry.id)]:
            self._unsaved.remove(entry)
        if game_id in (None, self.game_id):
            self.follow()
        self._catch_up()
        self.changes += 1

    def mend(self) -> None:
        """The file is damaged. Play goes on from memory while a worker salvages it."""
        self._damaged = True
        self._disconnect()
        self._salvage = self._salvage or self._worker.submit(salvage, self.path, mended_copy_of(self.path))

    def poll(self, now: float) -> bool:
        """Tries again after a fault. True if a mended journal has just taken the damaged one's place."""
        if self._salvage:
            return self._salvage.done() and self._finish_salvage(self._salvage, now)
        if now >= self._retry_at:
            if self._damaged or self.history.met_damage:
                self.mend()
            elif "disk" in self._notices.warnings:
                self._retry_at = now + _RETRY_SECONDS
                self.changes += self._catch_up()
        return False

    def _finish_salvage(self, job: Future[None], now: float) -> bool:
        self._salvage = None
        self._retry_at = now + _SALVAGE_RETRY_SECONDS
        try:
            job.result()
        except _FAULTS as error:
            self._warn(error)
            return False
        self._damaged = self.history.met_damage = False
        # All that memory still holds is written again, in case it was among what was lost.
        if self._current.match and self._current not in self._unsaved:
            self._unsaved.append(self._current)
        for entry in (*self._unsaved, self._current):
            entry.saved = 0
        self._catch_up()
        self._list_pictures()
        self.changes += 1
        return True

    def _catch_up(self, pictures: Mapping[int, Sequence[bytes]] | None = None) -> bool:
        if self._damaged:
            return False
        with self._surviving_faults():
            journal = self._opened()
            while self._unsaved:
                self._write(journal, self._unsaved[0], pictures if self._unsaved[0] is self._current else None)
                self._unsaved.popleft()
            if self._put_away_due:
                journal.put_away()
                self._put_away_due = False
            self._notices.clear("disk")
            return True
        return False

    def _write(
        self, journal: Journal, entry: _FollowedGame, pictures: Mapping[int, Sequence[bytes]] | None
    ) -> None:
        assert entry.match
        unsaved = entry.record[entry.saved :]
        entry.id = journal.write(entry.id, entry.match, unsaved, entry.outcome, pictures or {}, entry.started)
        entry.saved = len(entry.record)

    def _delete_one(self, game_id: int) -> None:
        try:
            self._opened().delete(game_id)
        except sqlite3.OperationalError as error:
            if not is_full(error):
                raise
            self._disconnect()
            delete_on_full_disk(self.path, game_id)

    def _delete_all(self) -> None:
        self._disconnect()
        for copy in self._home.journal_copies():
            copy.unlink()
        delete_every_game(self.path)
        self._damaged = self.history.met_damage = False
        self._notices.clear("journal")

    def _opened(self) -> Journal:
        if self._journal is None:
            if aside := swap_in_mended(self.path):
                mended = phrase(
                    "The history was damaged. Every game that could still be read was kept, "
                    "and so was the old file, as {file}. If games are missing, restore a backup.",
                    file=aside,
                )
                self._notices.warn("journal", mended)
            self._journal = Journal(self.path, picture_bytes=self._picture_bytes)
        return self._journal

    def _disconnect(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        # Opened again at the next try, as a disk that was read-only needs.
        self._disconnect()
        if is_damage(error):
            self._damaged = True
        else:
            self._warn(error)

    def _warn(self, error: Exception) -> None:
        self._notices.warn(
            "disk", sentences(phrase("Play goes on, but games are not being saved."), self._explain(error))
        )

    def _explain(self, error: Exception) -> str:
        if isinstance(error, CompanionError):
            return str(error)
        if is_full(error):
            return phrase("The disk is full. Free some space, or delete old games from the history.")
        return phrase(
            "The disk says: {cause}. Free some space, or make {folder} writable.",
            cause=error,
            folder=self.path.parent,
        )

    def _check_rebuilds(self, past: PastGame) -> None:
        """Events from before there were checksums can be wrong in ways that only their referee notices."""
        game = game_named(past.match.game)
        try:
            with blaming(past.id):
                referee = game.referee(game.stored_match(past.match.players, past.match.rules), Random(0))
                referee.restore(standing(self.history.record(past.id)))
        except DamageError as error:
            self._notices.warn("journal", str(error))
            raise

    def _list_pictures(self) -> None:
        self.picture_ids = {}
        if self.game_id is not None:
            with suppress(CompanionError):
                self.picture_ids = self.history.picture_ids(self.game_id)
