"""The table between games and during them. Every command, from the button or the page, lands in `obey`."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from enum import StrEnum
from random import Random
from typing import Any

from companion.core.events import HOLD, TAP, Command, Event, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.languages.translator import Translator
from companion.phrases import phrase, sentences
from companion.play.recent_play import RecentPlay
from companion.play.table import Listener, Table
from companion.service.button_actions import ButtonActions
from companion.service.catalogue import Catalogue, live_match, resumed_match
from companion.service.guided import GuidedSetUp
from companion.service.last_sound import LastSound
from companion.service.lessons import Lessons
from companion.service.moment import Moment
from companion.service.notices import Notices
from companion.service.safe_journal import SafeJournal
from companion.service.upgrades import Upgrades
from companion.service.upkeep import UPKEEP_COMMANDS, Upkeep
from companion.service.voice import Voice
from companion.storage.export import from_text
from companion.storage.history import MAX_ID
from companion.storage.paths import Home
from companion.storage.rows import PastGame
from companion.storage.settings import Settings
from companion.vision.light import COVERED, is_covered
from hardware.buzzer import Buzzer
from hardware.camera import Frame
from hardware.memory import give_back_free_memory
from hardware.speaker import Speaker


class Mode(StrEnum):
    IDLE = "idle"
    OFFER = "offer"
    SETUP = "setup"
    PLAYING = "playing"
    OVER = "over"


def _cannot_shut_down() -> None:
    raise CompanionError(
        phrase("Only the installed service can shut the machine down. Stop this program with Ctrl-C.")
    )


class Controller:
    """Single-threaded, and given every time, so that tests drive it exactly as the loop does."""

    def __init__(
        self,
        home: Home,
        settings: Settings,
        *,
        buzzer: Buzzer,
        chance: Random,
        worker: Executor,
        speaker: Speaker | None = None,
    ) -> None:
        self.settings = settings
        self.voice = Voice(speaker, settings)
        self.buzzer = LastSound(buzzer)
        self.notices = Notices(self.buzzer, self.voice)
        self.journal = SafeJournal(home, self.notices, worker, picture_bytes=settings.journal_pictures_mb * 10**6)
        self.journal.open()
        self.catalogue = Catalogue(home, settings, self.journal.history, self.notices)
        self.upgrades = Upgrades(home, worker)
        self.lessons = Lessons(home, worker, self.notices)
        self.offer: PastGame | None = self.journal.unfinished()
        self.table: Table | None = None
        self.setup: GuidedSetUp | None = None
        self.frame: Frame | None = None
        """The newest frame, while the camera works."""
        self.listeners: list[Listener] = []
        """Told of events once they are on disk."""
        self.shut_down: Callable[[], None] = _cannot_shut_down
        self.make_table: Callable[..., Table] = Table
        self.recent_play: RecentPlay | None = None
        self._home = home
        self.button = ButtonActions(self)
        self.upkeep = Upkeep(self, home)
        self.phones_changed = 0
        """A counter, by which every phone knows to fetch that list again."""
        self._chance = chance
        self._worker = worker
        self._tables_cleared = self._obeyed = 0
        if settings.problems:
            self.notices.warn(
                "settings", sentences(settings.problems[0], phrase("Until then, the default is used."))
            )

    @property
    def history_changed(self) -> int:
        return self.journal.changes

    @property
    def mode(self) -> Mode:
        if self.setup:
            return Mode.SETUP
        if self.table:
            return Mode.OVER if self.table.referee.outcome.over else Mode.PLAYING
        return Mode.OFFER if self.offer else Mode.IDLE

    @property
    def between_games(self) -> bool:
        return self.mode not in (Mode.PLAYING, Mode.SETUP)

    @property
    def has_nothing_under_way(self) -> bool:
        return self.mode in (Mode.IDLE, Mode.OVER)

    @property
    def translator(self) -> Translator:
        return self.voice.translator

    def keep_recent_play(self, recent_play: RecentPlay) -> None:
        self.recent_play, self.make_table = recent_play, recent_play.make_table
        self.listeners.append(recent_play.note_events)

    def greet(self) -> None:
        self.notices.sound(Sound.READY)
        self.voice.say(
            phrase("A game is unfinished. Tap to go on with it, or hold to put it away.")
            if self.offer
            else phrase("Ready. Tap to play what is on the table, or hold to choose.")
        )

    @property
    def moment(self) -> Moment:
        stored = self.journal.game_id if self.table else self.offer and self.offer.id
        events = len(self.table.record) if self.table else 0
        return Moment(f"{stored or 0}-{self._tables_cleared}", f"{self._obeyed}-{events}")

    def see(self, frame: Frame) -> None:
        self.frame = frame
        self.buzzer.tick(frame.time)
        # An idle table in a dark room is not a fault.
        if not self.between_games and is_covered(frame.image):
            self.notices.warn("camera", COVERED)
        else:
            self.notices.clear("camera")
        if self.setup:
            self.setup.see(frame)
        if self.table and self.mode is Mode.PLAYING:
            self.table.see(frame)
            if self.table.observer and (profile := self.table.observer.take_refreshed_profile()):
                self.catalogue.keep_refreshed(self.table.game, profile)

    def lose_camera(self, reason: str) -> None:
        self.frame = None
        self.notices.warn("camera", reason)
        if self.table:
            self.table.lose_sight()

    @property
    def wakes_at(self) -> float | None:
        times = (self.button.wakes_at, self.upkeep.wakes_at, self.table.wakes_at if self.table else None)
        return min((t for t in times if t is not None), default=None)

    def feel_button(self, down: bool, now: float) -> None:
        if not self.upkeep.button_trial.takes(down, now):
            self.button.edge(down, now)

    def tick(self, now: float) -> None:
        self.buzzer.tick(now)
        self.upkeep.tick(now)
        self.button.tick(now)
        if self.table:
            self.table.tick(now)
        if self.setup and self.setup.poll(now):
            self.catalogue.take_stock()
            self.notices.clear(f"profile-{self.setup.game.set_name}")
        if self.journal.poll(now) and not self.table:
            self.offer = self.journal.unfinished()
            self.catalogue.recall()
        if self.lessons.poll(self.table) or (self.between_games and self.upgrades.poll()):
            self.catalogue.take_stock()
        self.voice.speak(self.buzzer.seconds_left(now))

    def obey(self, command: Command, now: float) -> None:
        """Raises an owner's error, having changed nothing, if the command cannot be followed."""
        self._follow(command, now)
        self._obeyed += 1

    def _follow(self, command: Command, now: float) -> None:
        match self.mode, command.name:
            case _, "shut_down":
                self.shut_down()
                self.notices.say(
                    phrase("Shutting down. Unplug the Pi when its green light stays off."), Sound.GOODBYE
                )
            case _, name if name in UPKEEP_COMMANDS:
                self.upkeep.obey(command, now)
            case _, "repeat":
                self.voice.repeat()
            case _, "delete":
                self._delete(command)
            case Mode.PLAYING, "start" | "setup" | "load" | "rename_colours" | "previous_setup":
                raise CompanionError(phrase("A game is being played. Finish it, or put it away first."))
            case _, "rename_colours":
                game = game_named(command.word("game", GAME_NAMES))
                names = command.arg("names", dict[str, str], "an object, from each old name to its new one")
                self.catalogue.rename_colours(game, names)
            case Mode.SETUP, _:
                self._obey_in_setup(command, now)
            case _, "learn":
                self.lessons.learn(self.table)
            case _, "unlearn":
                self.lessons.unlearn(game_named(command.word("game", GAME_NAMES)), self.table)
                self.catalogue.take_stock()
            case _, "previous_setup":
                self.catalogue.go_back(game_named(command.word("game", GAME_NAMES)))
            case Mode.PLAYING | Mode.OVER, "put_away":
                self._put_away()
            case Mode.OFFER, "decline" | "hold" | "put_away":
                self._put_away()
            case Mode.OFFER, "resume" | "tap":
                self._resume(now)
            case Mode.IDLE | Mode.OVER, "tap":
                self._start_what_lies_there(now)
            case Mode.IDLE | Mode.OVER, "hold":
                pass
            case _, "start":
                self._start_as_asked(command, now)
            case _, "load":
                match, events = from_text(command.text("text"))
                self._start(match, now, events)
            case _, "setup":
                self._begin_setup(command)
            case _ if self.table:
                recorded = len(self.table.record)
                self.table.obey(command, now)
                if command in (TAP, HOLD) and len(self.table.record) == recorded:
                    self.voice.repeat()
            case _:
                raise CompanionError(
                    phrase(
                        "{command} means nothing between games. Start a game first.",
                        command=repr(command.name[:40]),
                    )
                )

    def close(self) -> None:
        self._clear_table()
        self.journal.close()

    @property
    def _sighted(self) -> bool:
        return self.frame is not None and not is_covered(self.frame.image)

    def _start_as_asked(self, command: Command, now: float) -> None:
        game = game_named(command.word("game", GAME_NAMES))
        rules = command.arg("rules", dict[str, Any], "an object of house rules", default={})
        self._start(live_match(game, command.args.get("players"), rules), now)

    def _start_what_lies_there(self, now: float) -> None:
        game = self.catalogue.game_on_table(self.frame.image if self.frame else None)
        self._start(self.catalogue.usual_match(game), now)
        for command in game.opening:
            self.button.relay(command, now)

    def _start(self, match: Match, now: float, record: Sequence[Event] = ()) -> Table:
        table = self._lay_table(match)
        if record:
            table.resume(record, now, sighted=self._sighted)
        else:
            table.begin(now, sighted=self._sighted)
        # Saved even before its first event, so that the players' names outlast a power cut.
        self.journal.save(table, [])
        return table

    def _resume(self, now: float) -> None:
        assert self.offer
        past, record = self.offer, self.journal.history.record(self.offer.id)
        table = self._lay_table(resumed_match(past.match))
        self.journal.follow(past.id, len(record))
        table.resume(record, now, sighted=self._sighted)

    def _lay_table(self, match: Match) -> Table:
        game = game_named(match.game)
        observer = self.catalogue.observer(game)
        self._clear_table()
        table = self.make_table(
            game, match, observer=observer, chance=self._chance, listener=self._tell, buzzer=self.buzzer
        )
        self.table, self.offer = table, None
        self.journal.follow()
        self.catalogue.note_played(match)
        self.notices.clear("crash")
        if observer is None:
            self.notices.say(
                phrase("{game} has not been set up, so the camera will not judge this game.", game=game.title)
            )
        return table

    def _tell(self, table: Table, events: Sequence[Event]) -> None:
        self.journal.save(table, events)
        self.voice.tell(events)
        self.catalogue.note_played(table.match)
        for listener in self.listeners:
            listener(table, events)

    def _clear_table(self) -> None:
        if self.table:
            self.table.close()
        if self.recent_play:
            self.recent_play.forget()
        watched, self.table = bool(self.table and self.table.observer), None
        self._tables_cleared += 1
        if watched:
            give_back_free_memory()

    def _put_away(self) -> None:
        self._clear_table()
        self.offer = None
        self.journal.put_away()
        self.notices.say(phrase("The game was put away."), Sound.ACCEPTED)

    def _delete(self, command: Command) -> None:
        game_id = None if command.args.get("all") is True else command.number("id", range(1, MAX_ID))
        current = game_id in (None, self.journal.game_id)
        if current and self.mode is Mode.PLAYING:
            raise CompanionError(phrase("That game is being played. Put it away first."))
        self.journal.delete(game_id)
        if current:
            self._clear_table()
        if self.offer and game_id in (None, self.offer.id):
            self.offer = None

    def _begin_setup(self, command: Command) -> None:
        game = game_named(command.word("game", GAME_NAMES))
        grid = command.number("grid", range(1, 100)) if command.args.get("grid") is not None else None
        self.setup = GuidedSetUp(game, grid, self._home.profile(game.set_name), self.notices, self._worker)
        self._clear_table()
        if self.setup.step:
            self.notices.say(self.setup.step.instruction, Sound.QUESTION)

    def _obey_in_setup(self, command: Command, now: float) -> None:
        assert self.setup
        match command.name:
            case "hold" if self.setup.in_doubt:
                self.setup.use_anyway()
            case "hold" if self.setup.step and self.setup.step.way_past:
                self.setup.go_past()
            case "hold" | "leave_setup":
                if self.setup.step:
                    self.notices.say(phrase("The set-up was left, and nothing has changed."))
                self.setup = None
                self.catalogue.take_stock()
            case "retake" if "picture" in command.args:
                self.setup.choose(command.text("picture"))
            case "upload":
                self.setup.upload(command.args.get("image"), command.args.get("picture"))
            case _ if self.setup.step is None:
                self.setup = None
                self.obey(command, now)
            case "tap" if self.frame:
                self.setup.take(self.frame.image, now)
            case "tap":
                raise CompanionError(
                    self.notices.warnings.get("camera", phrase("Set-up needs a camera. Connect one."))
                )
            case "outline":
                self.setup.outline(command)
            case "retake":
                self.setup.back()
            case "keep":
                self.setup.keep()
            case "enough":
                self.setup.go_past()
            case "use_anyway":
                self.setup.use_anyway()
            case _:
                raise CompanionError(phrase("A set-up is under way. Finish it, or leave it first."))
