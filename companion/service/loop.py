"""The one thread that touches the controller. Camera, button and page only leave things in its inbox."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import median

from companion.core.events import TAP, Command, Json, Sound
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.play.gestures import Gesture
from companion.service.adjuster import Adjuster
from companion.service.controller import Controller, Mode
from companion.service.feed import CameraFeed
from companion.service.moment import ANY_MOMENT, Moment
from companion.service.snapshot import Snapshots
from companion.storage.damage import is_sound
from companion.vision.light import advise
from hardware.camera import Camera, Frame, Image
from hardware.errors import CameraError, CameraStuckError
from hardware.watchdog import Watchdog

MAX_WAITING_COMMANDS = 32
_FRAMES_WAITING = 3
_FRAMES_TIMED = 15
_LONGEST_WAIT_SECONDS = 1.0
_PAUSE_AFTER_CRASH_SECONDS = 0.1
_ATTENTION_SECONDS = 5.0
_CAMERA_CLOSE_SECONDS = 10.0
_UNNOTICED_WAIT_SECONDS = 0.2
_ADJUSTING = phrase("One moment: the camera is adjusting. Keep your hands away until the next sound.")
_CRASHED = phrase("Something went wrong inside the companion, and it carried on. Check the last call on the page.")

_log = logging.getLogger("companion")


@dataclass(frozen=True)
class _Asked:
    """What comes with a command from the page."""

    answer: Future[None]
    meant_for: Moment


class Loop:
    """All but `run`, `step` and `judge_frames` is safe from any thread."""

    def __init__(
        self,
        controller: Controller,
        open_camera: Callable[[], Camera] | None,
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.controller = controller
        self.feed = CameraFeed(open_camera, self._receive) if open_camera else None
        self._adjuster: Adjuster | None = None
        self._held: deque[tuple[Command, _Asked | None]] = deque()
        """Commands that wait for the camera to be adjusted, with the page's answer if they came from it."""
        self._say_why_at: float | None = None
        controller.button.relay = self._relay
        self.camera_stuck = False
        """The camera hung while closing, and only a new process can try it again."""
        self.watchers: list[Callable[[Json], None]] = []
        """Given each new snapshot, on the loop's thread: they must not block."""
        self._clock = clock
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._frames: deque[Frame | CameraError] = deque(maxlen=_FRAMES_WAITING)
        self._frame_gaps: deque[float] = deque(maxlen=_FRAMES_TIMED)
        self._last_frame_at: float | None = None
        self._command_slots = threading.BoundedSemaphore(MAX_WAITING_COMMANDS)
        self._snapshots = Snapshots(controller)
        self.snapshot = self._snapshots.take()
        self._attended_until = 0.0
        self.stopping = False

    def ask(self, command: Command, meant_for: Moment = ANY_MOMENT) -> Future[None]:
        """The future ends, with an owner's error if refused, once `snapshot` shows the result."""
        answer: Future[None] = Future()
        if self._command_slots.acquire(blocking=False):
            self._inbox.put(partial(self._relay, command, self._clock(), _Asked(answer, meant_for)))
        else:
            answer.set_exception(CompanionError(phrase("The table is busy. Try again in a moment.")))
        return answer

    def button(self, down: bool) -> None:
        self._inbox.put(partial(self.controller.feel_button, down, self._clock()))
        self._attend()

    def admit(self) -> None:
        """The admitting gesture, for the keyboard of a machine that has no button."""
        self._inbox.put(partial(self.controller.button.perform, [Gesture.ADMIT], self._clock()))

    def stop(self) -> None:
        """Also safe in a signal handler."""
        self.stopping = True
        self.wake()

    def wake(self) -> None:
        """Something that the snapshot shows has changed on another thread."""
        self._inbox.put(_nothing)

    def say(self, text: str, sound: Sound | None = None) -> None:
        self._inbox.put(partial(self.controller.notices.say, text, sound))

    @property
    def frames_a_second(self) -> float | None:
        """When the camera was last awake."""
        gaps = self._frame_gaps.copy()
        return 1 / max(median(gaps), 1e-3) if len(gaps) == _FRAMES_TIMED else None

    def live_picture(self) -> Image | None:
        self._attend()
        frame = self.controller.frame
        return frame.image if frame else None

    def advice(self) -> list[str]:
        """On light, focus and, during a set-up, framing. Slow: keep it off the loop's thread."""
        image, setup = self.live_picture(), self.controller.setup
        if image is None:
            return []
        return advise(image) or (setup.aim(image) if setup else [])

    def run(self, watchdog: Watchdog | None = None) -> None:
        """Until `stop`."""
        capturing = threading.Thread(target=self.feed.run if self.feed else _nothing, name="camera", daemon=True)
        capturing.start()
        threading.Thread(target=self.check_journal, name="journal check", daemon=True).start()
        self.controller.greet()
        if watchdog:
            watchdog.ready()
        try:
            wait = 0.0
            while not self.stopping:
                wait = self.step(wait)
                if watchdog:
                    watchdog.feed()
        finally:
            if watchdog:
                watchdog.stopping()
            self.controller.close()
            if self.feed:
                self.feed.stop()
            capturing.join(_CAMERA_CLOSE_SECONDS)
            self.camera_stuck |= capturing.is_alive()

    def step(self, wait: float = 0.0) -> float:
        """Deal with all that has arrived, waiting for it if need be. Returns how long the next may wait."""
        jobs = []
        with suppress(queue.Empty):
            jobs.append(self._inbox.get(timeout=wait))
            while True:
                jobs.append(self._inbox.get_nowait())
        # Read first: every frame that had arrived by then is judged before time is allowed to pass.
        now = self._clock()
        jobs = [self.judge_frames, *jobs, partial(self.controller.tick, now), self._release, self._show]
        went_well = [self._guard(job) for job in jobs]
        self._pace_camera(now)
        if (stops_at := self.controller.upkeep.stops_at) is not None and now >= stops_at:
            self.stop()
        due = self.controller.wakes_at
        wait = _LONGEST_WAIT_SECONDS if due is None else min(due - self._clock(), _LONGEST_WAIT_SECONDS)
        return max(wait, 0.0 if all(went_well) else _PAUSE_AFTER_CRASH_SECONDS)

    def judge_frames(self) -> None:
        for _ in range(len(self._frames)):
            self._see(self._frames.popleft())

    def check_journal(self) -> None:
        if not is_sound(self.controller.journal.path):
            self._inbox.put(self.controller.journal.mend)

    def _receive(self, item: Frame | CameraError) -> None:
        taken_at = item.time if isinstance(item, Frame) and self.feed and not self.feed.resting else None
        if taken_at is not None and self._last_frame_at is not None:
            self._frame_gaps.append(taken_at - self._last_frame_at)
        self._last_frame_at = taken_at
        self._frames.append(item)
        self.wake()

    def _attend(self) -> None:
        self._attended_until = self._clock() + _ATTENTION_SECONDS
        if self.feed:
            self.feed.rest(False)

    def _see(self, item: Frame | CameraError) -> None:
        if isinstance(item, Frame):
            if self._adjuster:
                self._adjuster.see(item)
            elif self.feed and self.feed.adjustable:
                self._adjuster = Adjuster(self.feed, self.controller, item)
            self.controller.see(item)
            return
        if self.feed:
            # It meters and focuses as it opens again.
            self._adjuster = self.feed.adjustment = None
        self.controller.lose_camera(str(item))
        if isinstance(item, CameraStuckError):
            self.camera_stuck = True

    @property
    def _adjusting(self) -> bool:
        return self._adjuster is not None and self._adjuster.busy

    def _relay(self, command: Command, now: float, asked: _Asked | None = None) -> None:
        """Obey, unless the camera must be adjusted first. Commands keep their order."""
        if not self._held and not (self._adjuster and self._adjuster.prepare_for(command)):
            self._obey(partial(self.controller.obey, command, now), asked)
        elif command == TAP and self.controller.mode is not Mode.PLAYING and any(c == TAP for c, _ in self._held):
            # An impatient second tap would start what the players are not ready for.
            self._obey(_nothing, asked)
        elif asked or len(self._held) < MAX_WAITING_COMMANDS:
            if not self._held:
                self._say_why_at = now + _UNNOTICED_WAIT_SECONDS
            self._held.append((command, asked))

    def _release(self) -> None:
        while self._held and not self._adjusting:
            command, asked = self._held.popleft()
            self._obey(partial(self.controller.obey, command, self._clock()), asked)
        if self._held and self._say_why_at is not None and self._clock() >= self._say_why_at:
            self._say_why_at = None
            self.controller.notices.say(_ADJUSTING, Sound.TICK)

    def _obey(self, action: Callable[[], None], asked: _Asked | None) -> None:
        if asked is None:
            try:
                action()
            except CompanionError as refusal:
                self.controller.notices.say(str(refusal), Sound.ERROR)
            return
        self._command_slots.release()
        answer = asked.answer
        if not answer.set_running_or_notify_cancel():
            return
        try:
            asked.meant_for.check_is(self.controller.moment)
            action()
            self._show()
        except CompanionError as refusal:
            answer.set_exception(refusal)
        except Exception:
            answer.set_exception(CompanionError(_CRASHED))
            raise
        else:
            answer.set_result(None)

    def _guard(self, job: Callable[[], None]) -> bool:
        try:
            job()
        except Exception:
            if "crash" not in self.controller.notices.warnings:
                _log.exception("Unexpected error")
            self.controller.notices.warn("crash", _CRASHED)
            with suppress(Exception):
                if self.controller.table:
                    self.controller.table.recover()
            return False
        return True

    def _show(self) -> None:
        snapshot = self._snapshots.take()
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            for watcher in self.watchers:
                watcher(snapshot)

    def _pace_camera(self, now: float) -> None:
        controller = self.controller
        if self.feed:
            self.feed.rest(controller.between_games and now > self._attended_until and not self._adjusting)
        # Restarting frees a stuck camera, but it can wait until the game in hand is over.
        if self.camera_stuck and controller.mode is not Mode.PLAYING:
            self.stop()


def _nothing() -> None:
    pass
