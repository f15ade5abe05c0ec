"""Decides when the camera meters and focuses.

Metering interrupts nothing, but shifts every colour. Focusing blinds the table for seconds. So both are done
before a game's first call and a set-up's first picture, and after that only to cure a fault.
"""

from math import inf

from companion.core.events import TAP, Command
from companion.service.controller import Controller, Mode
from companion.service.feed import Adjustment, CameraFeed
from companion.service.guided import GuidedSetUp
from companion.vision.baseline import Baseline, poorly_lit
from companion.vision.summary import Summary
from hardware.camera import Frame, Image

_LOOK_SECONDS = 0.5
_FOCUS_LOOK_SECONDS = 3.0  # measuring sharpness costs as much as judging a frame
_LASTING_SECONDS = 1.0  # a passing sleeve or shadow is gone sooner
_CATCH_UP_SECONDS = 0.4  # for vision to see the adjusted table before anything is judged
_FIRST_REST_SECONDS, _LONGEST_REST_SECONDS = 4.0, 300.0  # doubles while faults keep coming, as by a television
_CALM_SECONDS = 30.0  # without a fault, after which the rest is short again

_STARTS = (TAP.name, "start", "resume", "load")
_NEED_NO_PICTURE = ("put_away", "shut_down", "set", "test_voice", "repeat")


class Adjuster:
    """Serves one opening of a camera, from its first frame. Runs on the loop's thread."""

    def __init__(self, feed: CameraFeed, controller: Controller, first: Frame) -> None:
        self._feed = feed
        self._controller = controller
        self._baseline = Baseline(first.image)
        self._latest = Summary(first.image)
        self._readied_for: object = None
        self._looked_at = self._adjusted_at = first.time
        self._focus_looked_at = -inf
        self._faulty_since: float | None = None
        self._rest = 0.0
        self._was_burnt = False

    @property
    def busy(self) -> bool:
        return self._feed.adjustment is not None

    def see(self, frame: Frame) -> None:
        if order := self._feed.adjustment:
            if order.ended_at is not None and frame.time >= order.ended_at + _CATCH_UP_SECONDS:
                self._finish(order, frame)
        elif not self._ready_a_new_game(frame.image) and frame.time - self._looked_at >= _LOOK_SECONDS:
            self._look(frame)

    def prepare_for(self, command: Command) -> bool:
        """Begin any adjustment that should come before a command, and say whether the command must wait."""
        controller = self._controller
        if controller.frame is None or not self._rests_on_the_picture(command):
            return False
        if not self.busy:
            if controller.mode is Mode.PLAYING:
                self._prepare_to_play(controller.frame.image)
            elif setup := self._setup:
                self._prepare_to_photograph(controller.frame.image, setup)
            else:
                self._prepare_to_start(controller.frame.image, by_sight=command.name == TAP.name)
        return self.busy

    @property
    def _setup(self) -> GuidedSetUp | None:
        """The set-up that still takes pictures."""
        setup = self._controller.setup
        return setup if setup and setup.step else None

    @property
    def _watched_against_time(self) -> bool:
        """A round or a reveal is under way, and a gap in the frames could lose it."""
        table = self._controller.table
        return table is not None and (table.referee.alarm is not None or table.wakes_at is not None)

    @property
    def _colours_must_hold(self) -> bool:
        if self._setup:
            return self._setup is self._readied_for
        table = self._controller.table
        return table is not None and table.referee.alarm is not None

    def _rests_on_the_picture(self, command: Command) -> bool:
        controller = self._controller
        if controller.table and controller.mode is Mode.PLAYING:
            return (
                controller.table.observer is not None
                and not self._watched_against_time
                and command.name not in _NEED_NO_PICTURE
            )
        if self._setup:
            return command.name == TAP.name
        return command.name in _STARTS and any(game["set_up"] for game in controller.catalogue.catalogue)

    def _prepare_to_start(self, image: Image, *, by_sight: bool) -> None:
        """A game is recognised in its first pictures, and what they show is taken to have lain there before.

        So a poor picture is put right first. With a good one the game starts at once, and is then readied.
        """
        now, baseline = Summary(image), self._baseline
        baseline.allow_more_scans()
        if (
            baseline.badly_lit(now)
            or poorly_lit(now)
            or baseline.out_of_focus(image, now, expecting_pieces=by_sight)
        ):
            self._order(meter=True, focus=True)

    def _ready_a_new_game(self, image: Image) -> bool:
        table = self._controller.table
        if not (table and table.observer) or table is self._readied_for or self._watched_against_time:
            return False
        self._begin_afresh(table, Summary(image))
        return self.busy

    def _prepare_to_play(self, image: Image) -> None:
        if not self._ready_a_new_game(image) and self._faulty_since is not None:
            self._order(meter=self._baseline.badly_lit(Summary(image)), focus=False)

    def _prepare_to_photograph(self, image: Image, setup: GuidedSetUp) -> None:
        now, shown = Summary(image), setup.view()
        if not shown["taken"] or setup is not self._readied_for:
            self._begin_afresh(setup, now)
        if not self.busy:
            refused = bool(shown["problem"])
            self._order(
                meter=self._baseline.badly_lit(now) or (refused and poorly_lit(now)),
                focus=self._baseline.out_of_focus(image, now, expecting_pieces=refused),
            )

    def _begin_afresh(self, purpose: object, now: Summary) -> None:
        self._readied_for, self._rest = purpose, 0.0
        if not self._baseline.is_for(now):
            self._baseline.allow_more_scans()
            self._order(meter=True, focus=True)

    def _look(self, frame: Frame) -> None:
        t, now, baseline = frame.time, Summary(frame.image), self._baseline
        at_leisure = now.same_as(self._latest) and not self._colours_must_hold
        self._latest, self._looked_at = now, t
        rested = t - self._adjusted_at >= self._rest
        if at_leisure:
            baseline.note_rest(now)
        if baseline.badly_lit(now) and (at_leisure or baseline.relit(now)):
            self._faulty_since = t if self._faulty_since is None else self._faulty_since
            burnt = baseline.burnt(now)
            # Brightening the picture must never leave the next white card waiting out the rest.
            if t - self._faulty_since >= _LASTING_SECONDS and (rested or (burnt and not self._was_burnt)):
                self._cure(t, meter=True, focus=False)
                self._was_burnt = burnt
            return
        self._faulty_since = None
        if at_leisure and rested and not self._watched_against_time:
            self._look_at_focus(frame, now)

    def _look_at_focus(self, frame: Frame, now: Summary) -> None:
        if frame.time - self._focus_looked_at >= _FOCUS_LOOK_SECONDS:
            self._focus_looked_at = frame.time
            if self._baseline.out_of_focus(frame.image, now):
                self._cure(frame.time, meter=False, focus=True)

    def _cure(self, t: float, *, meter: bool, focus: bool) -> None:
        calm = t - self._adjusted_at > 2 * self._rest + _CALM_SECONDS
        self._rest = min(max(0.0 if calm else 2 * self._rest, _FIRST_REST_SECONDS), _LONGEST_REST_SECONDS)
        self._order(meter=meter, focus=focus)

    def _order(self, *, meter: bool, focus: bool) -> None:
        if meter or focus:
            self._feed.adjustment, self._was_burnt = Adjustment(meter, focus), False

    def _finish(self, order: Adjustment, frame: Frame) -> None:
        self._feed.adjustment, self._faulty_since, self._adjusted_at = None, None, frame.time
        self._latest = Summary(frame.image)
        if order.metered is not None:
            self._baseline.note_metering(order.metered)
        if order.focus:
            self._baseline.note_focusing(frame.image)
