"""Runs the scene control on a thread, in real time, and publishes what the camera and the browser see."""

import logging
import queue
import threading
import time
from collections import deque
from concurrent.futures import Future
from itertools import count
from typing import Self

from companion.core.events import Command, Json
from companion.demo.latest import Latest
from companion.demo.scene_control import SceneControl
from companion.errors import CompanionError
from companion.simulator.panel import SETTINGS, Panel
from hardware.camera import Frame, Image

_NOTES_KEPT = 16
_CRASHED = "Something went wrong on the simulated table. Choose a game to start again."

_log = logging.getLogger("companion")


class DemoRunner:
    """`ask` and the published values are safe from any thread."""

    def __init__(self, panel: Panel, frames: Latest[Frame | None], game: str, *, watching: bool) -> None:
        self._scene_control = SceneControl(panel, game, watching=watching)
        self._frames = frames
        self._inbox: queue.SimpleQueue[tuple[Command, Future[None]]] = queue.SimpleQueue()
        self._notes: deque[Json] = deque(maxlen=_NOTES_KEPT)
        self._note_numbers = count(1)
        self._painted: tuple[object, int] = None, 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)
        self.picture: Latest[Image] = Latest(self._scene_control.scene.picture())
        """Unlike the camera's frames, it changes only when something has moved."""
        self.state = Latest(self._state())
        panel.listen(self._hear)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._frames.publish(None)

    def ask(self, control: Command) -> Future[None]:
        answer: Future[None] = Future()
        answer.set_running_or_notify_cancel()
        self._inbox.put((control, answer))
        return answer

    def _run(self) -> None:
        due = time.monotonic()
        while not self._stopping.wait(max(due - time.monotonic(), 0)):
            now = time.monotonic()
            due = max(due + 1 / SETTINGS.camera_fps, now)
            try:
                self._obey_controls()
                self._scene_control.step(now)
            except Exception:
                _log.exception("The simulated table failed")
                self._scene_control.give_up(_CRASHED)
            self._publish(now)

    def _obey_controls(self) -> None:
        while not self._inbox.empty():
            control, answer = self._inbox.get()
            try:
                self._scene_control.obey(control)
            except CompanionError as refusal:
                answer.set_exception(refusal)
            finally:
                if not answer.done():
                    answer.set_result(None)

    def _publish(self, now: float) -> None:
        scene = self._scene_control.scene
        image = scene.picture()
        self._frames.publish(Frame(image, now))
        if self._painted != (painted := (scene.painter, scene.painter.changes)):
            self._painted = painted
            self.picture.publish(image)
        if (state := self._state()) != self.state.numbered[1]:
            self.state.publish(state)

    def _state(self) -> Json:
        return self._scene_control.view() | {"notes": list(self._notes)}

    def _hear(self, hertz: float) -> None:
        self._notes.append({"number": next(self._note_numbers), "t": round(time.monotonic(), 3), "hertz": hertz})
