"""The journal as play sees it: a disk that fails brings a warning, and never stops a game."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.core.events import Event
from companion.errors import CompanionError
from companion.play.table import Table
from companion.service.notices import Notices
from companion.storage.history import History, PastGame
from companion.storage.journal import Journal, Status, is_damage, set_aside
from companion.vision.pictures import to_jpeg

_EVIDENCE_SIDE = 800


class SafeJournal:
    def __init__(self, path: Path, notices: Notices, *, picture_bytes: int) -> None:
        self.path = path
        self.history = History(path)
        self.game_id: int | None = None
        """The game being followed, once any of it is on disk."""
        self.picture_ids: dict[int, list[int]] = {}
        self._notices = notices
        self._picture_bytes = picture_bytes
        self._journal: Journal | None = None
        self._saved = 0

    def open(self) -> None:
        self._attempt(lambda journal: None)

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def unfinished(self) -> PastGame | None:
        with suppress(CompanionError):
            return next((past for past in self.history.games(limit=1) if past.status is Status.PLAYING), None)
        return None

    def follow(self, game_id: int | None = None, saved: int = 0) -> None:
        """Turn to a new game, or to a stored one that has `saved` events."""
        self.game_id, self._saved = game_id, saved
        self._list_pictures()

    def save(self, table: Table, events: Sequence[Event]) -> None:
        """Also writes whatever an earlier failure left unsaved."""
        pictures = {
            call.seq: [to_jpeg(image, longest_side=_EVIDENCE_SIDE) for image in table.evidence(call)]
            for call in events
            if call.call
        }

        def write(journal: Journal) -> None:
            unsaved = table.record[self._saved :]
            self.game_id = journal.write(self.game_id, table.match, unsaved, table.referee.outcome, pictures)
            self._saved = len(table.record)

        self._attempt(write)
        if pictures:
            self._list_pictures()

    def put_away(self) -> None:
        self._attempt(Journal.put_away)

    def delete(self, game_id: int | None) -> None:
        if not self._attempt(lambda journal: journal.delete(game_id)):
            raise CompanionError(self._notices.warnings["disk"])

    def replace_damaged(self) -> None:
        self.close()
        with self._warning_on_failure():
            aside = set_aside(self.path)
            self.follow()
            self._notices.warn(
                "journal", f"The history was damaged, so a new one was begun. The old one is kept as {aside}."
            )

    def _attempt(self, work: Callable[[Journal], None]) -> bool:
        with self._warning_on_failure():
            try:
                work(self._opened())
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self.replace_damaged()
                work(self._opened())
            self._notices.clear("disk")
            return True
        return False

    def _opened(self) -> Journal:
        self._journal = self._journal or Journal(self.path, picture_bytes=self._picture_bytes)
        return self._journal

    @contextmanager
    def _warning_on_failure(self) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            self._notices.warn("disk", f"Play goes on, but games are not being saved. {error}")
        except (sqlite3.Error, OSError) as error:
            # Reopened at the next event, as a disk that was read-only needs.
            self.close()
            self._notices.warn(
                "disk",
                f"Play goes on, but games are not being saved: {error}. "
                f"Free some space, or make {self.path.parent} writable.",
            )

    def _list_pictures(self) -> None:
        self.picture_ids = {}
        if self.game_id is not None:
            with suppress(CompanionError):
                self.picture_ids = self.history.picture_ids(self.game_id)
