"""Live set-up: one picture for each press, until the game's learner has enough."""

import logging
import math
from collections.abc import Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from calibration.arrays import Point
from calibration.errors import PictureError
from calibration.profile import save_profile
from calibration.schema import Between, to_json
from calibration.versions import replace_profile
from companion.core.events import Choice, Command, Json, Sound
from companion.errors import CompanionError
from companion.games.game import Game
from companion.phrases import listed, phrase, sentences
from companion.service.notices import Notices
from companion.service.picture_set import DoubtError, PictureSet
from companion.storage import profiles
from companion.vision.base import Hints, LearnedSet, Step
from companion.vision.light import COVERED, is_covered
from companion.vision.photos.steadiness import MOVING, Steadiness
from hardware.camera import Frame, Image

_PATIENCE_SECONDS = 4.0  # for the hand that tapped the button to leave the picture
_NOT_UNDERSTOOD = phrase("That picture could not be understood. Check the light and take it again.")

_log = logging.getLogger("companion")


@dataclass(frozen=True, eq=False)
class _Job:
    picture_set: PictureSet
    newest: str | None
    result: Future[Step | LearnedSet]


class GuidedSetUp:
    """Learning takes seconds, so it runs on a worker while the loop goes on; `poll` collects the result."""

    def __init__(self, game: Game, grid: int | None, path: Path, notices: Notices, worker: Executor) -> None:
        self.game = game
        self.picture_set = PictureSet(profiles.hints_for(game, grid))
        self.newest: Image | None = None
        """The picture last taken, accepted or not, or an earlier one that has turned out to be at fault."""
        self.learned_set: LearnedSet | None = None
        """The last one saved."""
        self._learner = game.learner()
        # Aiming is asked about from another thread, so it shares nothing with the learning.
        self._aimer = game.learner()
        self._path = path
        self._notices = notices
        self._worker = worker
        self._asked = self._learner.next_step({}, self.hints)
        self._chosen: Step | None = None
        self._job: _Job | None = None
        self._steadiness = Steadiness()
        self._tapped: tuple[float, Image] | None = None
        self._grid = self.hints.grid or next(iter(game.grids), None)
        self._progress = self._problem = self._doubt = ""
        self._faults: Mapping[str, str] = {}
        self._attempts = 0
        self._taken_at: dict[str, int] = {}

    @property
    def hints(self) -> Hints:
        return self.picture_set.hints

    @property
    def step(self) -> Step | None:
        """What the next picture is of. None once the set is learned."""
        return self._chosen or self._asked

    def aim(self, image: Image) -> list[str]:
        return self._aimer.aim(image, replace(self.hints, grid=self._grid))

    def see(self, frame: Frame) -> None:
        self._steadiness.see(frame)
        if self._tapped:
            self._tapped = self._tapped[0], frame.image

    def take(self, image: Image, now: float) -> None:
        """As soon as nothing is moving."""
        step = self._waiting_step()
        if is_covered(image):
            raise CompanionError(COVERED)
        if self._steadiness.moving:
            self._tapped = now, image
        else:
            self._submit(step, image)

    def upload(self, image: object, picture: object) -> None:
        if not isinstance(image, np.ndarray):
            raise CompanionError(phrase("A command cannot carry a photo. Send it to /api/setup/upload."))
        self._check_idle()
        self._submit(self._waiting_step() if picture is None else self._step_to_choose(picture), image)

    def outline(self, command: Command) -> None:
        """Try the rejected picture again, with its corners given as fractions of its width and height."""
        step = self._waiting_step()
        if not self._may_outline or self.newest is None:
            raise CompanionError(phrase("There is nothing to outline. Take the picture first."))
        height, width = self.newest.shape[:2]
        self._submit(step, self.newest, tuple((x * width, y * height) for x, y in _fractions(command)))

    def use_anyway(self) -> None:
        step = self._waiting_step()
        if not self._doubt or self.newest is None:
            raise CompanionError(phrase("No picture is in doubt. Take the next one."))
        self.picture_set = replace(self.picture_set, waived=self.picture_set.waived | {self._doubt})
        self._submit(step, self.newest)

    @property
    def in_doubt(self) -> bool:
        """The newest picture looks poor, but may be used anyway."""
        return bool(self._doubt)

    def go_past(self) -> None:
        if not self._waiting_step().way_past:
            raise CompanionError(phrase("This picture is needed. Take it, or leave the set-up."))
        self._start(replace(self.picture_set, hints=replace(self.hints, enough=True)))

    def back(self) -> None:
        """Drop the last accepted picture, to take it again."""
        self._waiting_step()
        if not self.picture_set.pictures:
            raise CompanionError(phrase("This is the first step already."))
        self._start(self.picture_set.without(list(self.picture_set.pictures)[-1]))

    def choose(self, picture: str) -> None:
        """Take this picture next. One that it replaces stays until the new one is accepted."""
        self._check_idle()
        self._chosen, self._problem, self._doubt = self._step_to_choose(picture), "", ""
        self._notices.say(self._chosen.instruction, Sound.QUESTION)

    def keep(self) -> None:
        """Give up a `choose`."""
        self._check_idle()
        self._chosen, self._problem, self._doubt = None, "", ""
        if self._asked:
            self._notices.say(self._asked.instruction, Sound.QUESTION)

    def poll(self, now: float) -> bool:
        """True at the moment when a new profile has been saved."""
        self._take_when_still(now)
        if self._job is None or not self._job.result.done():
            return False
        job, self._job = self._job, None
        try:
            self._accept(job, job.result.result())
        except PictureError as error:
            self._blame(job, error)
        except CompanionError as error:
            self._refuse(str(error))
        except Exception:
            _log.exception("Set-up failed")
            self._refuse(_NOT_UNDERSTOOD)
        else:
            return self.step is None
        return False

    def view(self) -> Json:
        step = self.step
        by_hand = step.hand_outline if step and self._may_outline else None
        working = (
            phrase("Waiting for hands to leave")
            if self._tapped
            else self._job and (self._progress or phrase("Looking"))
        )
        return {
            "game": self.game.name,
            "title": self.game.title,
            "grid": self._grid,
            "taken": len((self._job or self).picture_set.pictures),
            "attempt": self._attempts,
            "picture": step and step.picture,
            "picture_title": step and step.title,
            "instruction": step and step.instruction,
            "working": working,
            "problem": self._problem or None,
            "corners_of": by_hand and by_hand.name,
            "how_to_outline": by_hand and by_hand.instruction,
            "summary": self.learned_set.summary if self.learned_set and not step else None,
            "pictures": [
                {"name": name, "title": self._title(name), "attempt": attempt, "problem": self._faults.get(name)}
                for name, attempt in self._taken_at.items()
            ],
            "choices": [] if working else to_json(self._choices()),
        }

    def _choices(self) -> list[Choice]:
        step, choices = self.step, []
        if self._doubt:
            choices.append(Choice(phrase("Use it anyway"), Command("use_anyway")))
        if self._chosen:
            choices.append(Choice(phrase("Keep the pictures as they are"), Command("keep")))
        elif step and step.way_past:
            choices.append(Choice(step.way_past, Command("enough")))
        elif not (step and step.spare):
            extras = self._learner.extra_steps(self.picture_set.pictures)
            choices += [Choice(extra.offer, Command("retake", {"picture": extra.picture})) for extra in extras]
        return choices

    @property
    def _may_outline(self) -> bool:
        idle = not (self._job or self._tapped or self._doubt)
        return bool(self._problem and idle and self.step and self.step.hand_outline)

    def _title(self, picture: str) -> str:
        return step.title if (step := self._learner.step_for(picture)) else picture

    def _check_idle(self) -> None:
        if self._job or self._tapped:
            raise CompanionError(phrase("Wait: the last picture is being studied."))

    def _waiting_step(self) -> Step:
        self._check_idle()
        if self.step is None:
            raise CompanionError(phrase("Set-up is complete."))
        return self.step

    def _step_to_choose(self, picture: object) -> Step:
        taken = map(self._learner.step_for, self.picture_set.pictures)
        for step in (self.step, *taken, *self._learner.extra_steps(self.picture_set.pictures)):
            if step and step.picture == picture:
                return step
        raise CompanionError(phrase("This set-up has no such picture. Choose one of those taken so far."))

    def _take_when_still(self, now: float) -> None:
        if not (self._tapped and self.step):
            return
        tapped_at, image = self._tapped
        if self._steadiness.moving and now - tapped_at < _PATIENCE_SECONDS:
            return
        self._tapped = None
        if self._steadiness.moving and MOVING not in self.picture_set.waived:
            self.newest, self._doubt = image, MOVING
            self._attempts += 1
            self._refuse(_about(self.step.title, MOVING))
        else:
            self._submit(self.step, image)

    def _submit(self, step: Step, image: Image, corners: tuple[Point, ...] | None = None) -> None:
        if step != self.step:
            self._chosen = step
        self.newest, self._steadiness = image, Steadiness()
        self._attempts += 1
        self._start(self.picture_set.with_picture(step.picture, image, corners), step.picture)

    def _start(self, picture_set: PictureSet, newest: str | None = None) -> None:
        self._problem = self._doubt = self._progress = ""
        self._job = _Job(
            picture_set, newest, self._worker.submit(picture_set.study, self._learner, newest, self._report)
        )

    def _report(self, progress: str) -> None:
        self._progress = progress

    def _accept(self, job: _Job, result: Step | LearnedSet) -> None:
        if isinstance(result, Step):
            self._adopt(job, result, {})
            way_past = (
                phrase("Or hold the button to say: {answer}.", answer=result.way_past) if result.way_past else ""
            )
            self._asked = replace(result, instruction=sentences(result.instruction, way_past))
            self._notices.say(self._asked.instruction, Sound.ACCEPTED)
            return
        # Saved here and not on the worker, so that a set-up that was left changes nothing.
        # Only its first profile makes a previous one: the owner's way back is to before this set-up.
        (save_profile if self.learned_set else replace_profile)(result.profile, self._path)
        self._adopt(job, None, result.left_out)
        titles = listed(map(self._title, result.left_out))
        left_out = phrase("Left out: {pictures}.", pictures=titles) if result.left_out else ""
        self.learned_set = replace(result, summary=sentences(result.summary, left_out))
        self._notices.say(self.learned_set.summary, Sound.READY)

    def _blame(self, job: _Job, error: PictureError) -> None:
        if error.picture != job.newest:
            # The newest did nothing wrong, so it stays, and the one at fault is asked for again.
            self._adopt(job, self._learner.step_for(error.picture), {error.picture: error.reason})
            self.newest = job.picture_set.pictures[error.picture]
        self._doubt = error.reason if isinstance(error, DoubtError) else ""
        self._refuse(_about(self._title(error.picture), error.reason))

    def _adopt(self, job: _Job, asked: Step | None, faults: Mapping[str, str]) -> None:
        self.picture_set, self._asked, self._chosen, self._faults = job.picture_set, asked, None, faults
        self._grid = self._learner.grid_found() or self._grid
        taken_at = self._taken_at | ({job.newest: self._attempts} if job.newest else {})
        self._taken_at = {name: attempt for name, attempt in taken_at.items() if name in job.picture_set.pictures}

    def _refuse(self, problem: str) -> None:
        self._problem = problem
        ways_on = phrase("Tap to take it again, or hold to use it anyway.") if self._doubt else ""
        self._notices.say(sentences(problem, ways_on), Sound.ERROR)


def _about(title: str, fault: str) -> str:
    return phrase("{picture}: {fault}", picture=title, fault=fault)


def _fractions(command: Command) -> list[Point]:
    share = Annotated[float, Between(0, 1)]
    corner = tuple[share, share]
    points = command.arg("corners", tuple[corner, corner, corner, corner], "four [x, y] pairs, each from 0 to 1")
    middle_x, middle_y = (sum(axis) / 4 for axis in zip(*points, strict=True))
    # Sorted clockwise, so that handles dragged across each other still outline a quadrilateral.
    return sorted(points, key=lambda point: math.atan2(point[1] - middle_y, point[0] - middle_x))
