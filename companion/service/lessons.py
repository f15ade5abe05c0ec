"""Learns from a corrected misreading on the worker's thread, while the game goes on."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from calibration.profile import Lesson, load_profile, packed, write_profile
from companion.core.events import Sound
from companion.errors import CompanionError
from companion.games.game import Game
from companion.phrases import phrase
from companion.play.table import Table
from companion.service.notices import Notices
from companion.storage import profiles
from companion.storage.paths import Home
from companion.vision.base import Truth
from hardware.camera import Image


@dataclass(frozen=True, eq=False)
class _Taught:
    written: object
    """When the profile that was taught had been written."""
    content: bytes
    lessons: Sequence[Lesson]


@dataclass(frozen=True, eq=False)
class _Teaching:
    game: Game
    image: Image
    truth: Truth
    result: Future[_Taught]


class Lessons:
    def __init__(self, home: Home, worker: Executor, notices: Notices) -> None:
        self._home = home
        self._worker = worker
        self._notices = notices
        self._teaching: _Teaching | None = None
        self._tried: object = None

    def can_learn(self, table: Table) -> bool:
        misreading = table.misreading if table.observer else None
        return misreading is not None and misreading is not self._tried and self._teaching is None

    def learn(self, table: Table | None) -> None:
        if not (table and table.misreading and self.can_learn(table)):
            raise CompanionError(phrase("There is nothing new to learn from. Correct a wrong call first."))
        self._tried = table.misreading
        self._notices.say(phrase("Learning from that picture. Play on."))
        self._begin(table.game, table.misreading.image, table.misreading.truth)

    def unlearn(self, game: Game, table: Table | None) -> None:
        _hand_over(profiles.unlearn(game, self._home.profile(game.set_name)).lessons, game, table)
        self._notices.say(phrase("The last lesson was taken back."))

    def poll(self, table: Table | None) -> bool:
        """Save a lesson that is ready, and say whether there was one."""
        teaching = self._teaching
        if not (teaching and teaching.result.done()):
            return False
        self._teaching, game = None, teaching.game
        try:
            taught = teaching.result.result()
            if taught.written != self._written(game):
                # Play has refreshed the profile meanwhile, and that must not be lost.
                self._begin(game, teaching.image, teaching.truth)
                return False
            write_profile(taught.content, self._home.profile(game.set_name))
        except CompanionError as error:
            self._notices.say(str(error), Sound.ERROR)
            return False
        _hand_over(taught.lessons, game, table)
        # With no sound, which in the middle of a round would pass for a call.
        self._notices.say(phrase("Learned. That picture now reads right."))
        return True

    def _begin(self, game: Game, image: Image, truth: Truth) -> None:
        self._teaching = _Teaching(game, image, truth, self._worker.submit(self._teach, game, image, truth))

    def _teach(self, game: Game, image: Image, truth: Truth) -> _Taught:
        written, profile = self._written(game), load_profile(self._home.profile(game.set_name), game.set_name)
        taught = game.learner().teach(profile, image, truth)
        return _Taught(written, packed(taught), taught.lessons)

    def _written(self, game: Game) -> object:
        """Each write makes a new file, so this differs however coarse the clock is."""
        try:
            status = self._home.profile(game.set_name).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size


def _hand_over(lessons: Sequence[Lesson], game: Game, table: Table | None) -> None:
    if table and table.observer and table.game.set_name == game.set_name:
        table.observer.take_lessons(lessons)
