"""Live set-up: one picture for each press, until the game's teacher has enough."""

import logging
import math
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion import lessons
from companion.errors import OWNER_ERRORS, CompanionError
from companion.events import Json, Sound
from companion.games.game import Game
from companion.service.notices import Notices
from companion.vision.base import Lesson, Point, Step
from companion.vision.light import COVERED, is_covered
from hardware.camera import Image

_log = logging.getLogger("companion")


class GuidedSetUp:
    """Learning takes seconds, so it runs on a worker while the loop goes on; `poll` collects the result."""

    def __init__(self, game: Game, grid: int | None, path: Path, notices: Notices, worker: Executor) -> None:
        self.game = game
        self._teacher = game.teacher()
        # Aiming is asked about from another thread, so it shares nothing with the learning.
        self._aimer = game.teacher()
        self.hints = lessons.hints_for(game, grid)
        self._path = path
        self._notices = notices
        self._worker = worker
        self._pictures: dict[str, Image] = {}
        self._job: Future[Step | Lesson] | None = None
        self._progress = ""
        self._problem = ""
        self._attempts = 0
        self._rejected = False
        self.step = self._teacher.next_step({}, self.hints)
        self.newest: Image | None = None
        """The picture last taken, accepted or not."""
        self.lesson: Lesson | None = None

    def aim(self, image: Image) -> list[str]:
        return self._aimer.aim(image, self.hints)

    def take(self, image: Image) -> None:
        step = self._waiting_step()
        if is_covered(image):
            raise CompanionError(COVERED)
        if len(self._pictures) >= lessons.MAX_PICTURES:
            raise CompanionError(
                f"Set-up takes {lessons.MAX_PICTURES} pictures at most. Start again in better light."
            )
        self._submit(step, image, None)

    def outline(self, corners: object) -> None:
        """Try the rejected picture again, with its corners given as fractions of its width and height."""
        step = self._waiting_step()
        if not self._may_outline or self.newest is None:
            raise CompanionError("There is nothing to outline. Take the picture first.")
        height, width = self.newest.shape[:2]
        self._submit(step, self.newest, tuple((x * width, y * height) for x, y in _fractions(corners)))

    def back(self) -> None:
        """Drop the last accepted picture, to take it again."""
        self._waiting_step()
        if not self._pictures:
            raise CompanionError("This is the first step already.")
        self._pictures.popitem()
        self._rejected = False
        self._start()

    def poll(self) -> bool:
        """True at the moment when the new profile is ready."""
        if self._job is None or not self._job.done():
            return False
        job, self._job = self._job, None
        try:
            result = job.result()
        except OWNER_ERRORS as error:
            self._reject(str(error))
        except Exception:
            _log.exception("Set-up failed")
            self._reject("That picture could not be understood. Check the light and take it again.")
        else:
            self._accept(result)
        return self.lesson is not None

    def to_json(self) -> Json:
        return {
            "game": self.game.name,
            "title": self.game.title,
            "grid": self.hints.grid if self.game.grids else None,
            "taken": len(self._pictures),
            "attempt": self._attempts,
            "picture": self.step.picture if self.step else None,
            "instruction": self.step.instruction if self.step else None,
            "working": (self._progress or "Looking") if self._job else None,
            "problem": self._problem or None,
            "corners_of": self.step.corners_of if self.step and self._may_outline else None,
            "summary": self.lesson.summary if self.lesson else None,
        }

    @property
    def _may_outline(self) -> bool:
        return self._rejected and self._job is None and self.step is not None and bool(self.step.corners_of)

    def _waiting_step(self) -> Step:
        if self._job or self.step is None:
            raise CompanionError(
                "Wait: the last picture is being studied." if self._job else "Set-up is complete."
            )
        return self.step

    def _submit(self, step: Step, image: Image, corners: tuple[Point, ...] | None) -> None:
        outlined = {name: points for name, points in self.hints.corners.items() if name != step.picture}
        self.hints = replace(self.hints, corners=outlined | ({step.picture: corners} if corners else {}))
        self._pictures[step.picture] = self.newest = image
        self._attempts += 1
        self._start()

    def _start(self) -> None:
        self._problem = self._progress = ""
        self._job = self._worker.submit(self._study, dict(self._pictures))

    def _study(self, pictures: dict[str, Image]) -> Step | Lesson:
        step = self._teacher.next_step(pictures, self.hints)
        return step or lessons.learn(self._teacher, pictures, self.hints, self._path, self._report)

    def _report(self, progress: str) -> None:
        self._progress = progress

    def _reject(self, problem: str) -> None:
        self._problem, self._rejected = problem, True
        if self.step:
            self._pictures.pop(self.step.picture, None)
        self._notices.say(problem, Sound.ERROR)

    def _accept(self, result: Step | Lesson) -> None:
        self._rejected = False
        if isinstance(result, Step):
            self.step = result
            self._notices.say(result.instruction, Sound.ACCEPTED)
        else:
            self.step, self.lesson, self._pictures = None, result, {}
            self._notices.say(result.summary, Sound.READY)


def _fractions(corners: Any) -> list[Point]:
    match corners:
        case [[_, _], [_, _], [_, _], [_, _]] if all(
            type(value) in (int, float) and 0 <= value <= 1 for point in corners for value in point
        ):
            points = [(float(x), float(y)) for x, y in corners]
            middle_x, middle_y = (sum(axis) / 4 for axis in zip(*points, strict=True))
            # Sorted clockwise, so that handles dragged across each other still outline a quadrilateral.
            return sorted(points, key=lambda point: math.atan2(point[1] - middle_y, point[0] - middle_x))
    raise CompanionError('Give "corners" as four [x, y] pairs, each from 0 to 1.')
