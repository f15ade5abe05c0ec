"""Set-up: one picture of the starting position."""

from collections.abc import Mapping

import cv2
import numpy as np

from calibration.arrays import Array, Point
from calibration.dittle import DittleSet, examples_as_arrays
from calibration.errors import CalibrationError, PictureError
from calibration.profile import Profile
from companion.phrases import phrase, sentences
from companion.vision.base import Check, HandOutline, Hints, LearnedSet, Learner, Progress, Step, Truth
from companion.vision.dittle.lessons import Marker
from companion.vision.dittle.overlay import draw
from companion.vision.dittle.sighting import START, BoardSighting, rows_of
from companion.vision.dittle.start import learn_set, locate
from companion.vision.dittle.thresholds import SMALLEST_DIE
from companion.vision.pips.finder import find_dice
from hardware.camera import Image

PICTURE = "start"
TOO_FAR = phrase("The board looks small. Bring the camera closer, until the board nearly fills the picture.")
CUT_OFF = phrase("The board is cut off. Move it toward the middle of the picture, or raise the camera.")
_STEP = Step(
    PICTURE,
    phrase("Starting position"),
    phrase("Put each side's dice on its base row, 6 up and 3 toward their owner. Then take your hands away."),
    HandOutline(phrase("the 7x7 grid"), phrase("Drag the four rings onto the corners of the 7x7 grid.")),
)
_COMFORTABLE_DIE = 1.4 * SMALLEST_DIE
_COMFORTABLE_SHARE = 0.042  # of the picture's shorter side


def profile_of(learned: DittleSet, image: Image) -> Profile:
    return learned.to_profile({PICTURE: cv2.imencode(".jpg", image)[1].tobytes()})


class DittleLearner(Learner):
    edition = 1

    def __init__(self) -> None:
        self._last: tuple[Image, tuple[Point, ...], DittleSet] | None = None

    def step_for(self, picture: str) -> Step | None:
        return _STEP if picture == PICTURE else None

    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        if PICTURE not in pictures:
            return _STEP
        self._study(pictures[PICTURE], hints)
        return None

    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
        if PICTURE not in pictures:
            raise CalibrationError(f"There is no picture of the starting position. Add one named {PICTURE}.jpg.")
        progress(phrase("Finding the dice and the grid"))
        image = pictures[PICTURE]
        learned = self._study(image, hints)
        placement = learned.placement
        corners = np.array(placement.corners)
        x, y = corners[2:].mean(axis=0) - corners[:2].mean(axis=0)
        pixels = round(placement.die * placement.square_pixels)
        found = phrase("Found the board and all 14 dice, each about {pixels} pixels across.", pixels=pixels)
        summary = sentences(found, _where_white_sits(x, y))
        overlay = draw(image, BoardSighting(START, corners=placement.corners))
        return LearnedSet(profile_of(learned, image), summary, overlay)

    def study(self, profile: Profile, image: Image, truth: Truth) -> Mapping[str, Array]:
        return examples_as_arrays(Marker(DittleSet.from_profile(profile)).examples(image, _position(truth)))

    def checker(self, profile: Profile) -> Check:
        marker = Marker(DittleSet.from_profile(profile))
        return lambda image, truth: marker.mistakes(image, _position(truth))

    def truth_of(self, picture: str) -> Truth:
        return {"board": rows_of(BoardSighting(START).dice)}

    def aim(self, image: Image, hints: Hints) -> list[str]:
        dice = find_dice(image)
        if not dice:
            return [
                phrase(
                    "No dice are in view. Set out the starting position, and bring the camera closer if it is far."
                )
            ]
        size, frame = float(np.median([die.size for die in dice])), np.array(image.shape[1::-1])
        if size < max(_COMFORTABLE_DIE, _COMFORTABLE_SHARE * frame.min()):
            return [TOO_FAR]
        try:
            points, room = np.array(locate(image, dice).corners), 0.0
        except CalibrationError as error:
            points, room = np.array([die.at for die in dice]), 1.5 * size
            if ((points > room) & (points < frame - room)).all():
                return [str(error)]
        return [] if ((points > room) & (points < frame - room)).all() else [CUT_OFF]

    def _study(self, image: Image, hints: Hints) -> DittleSet:
        corners = hints.corners.get(PICTURE, ())
        if self._last is None or self._last[0] is not image or self._last[1] != corners:
            try:
                self._last = image, corners, learn_set(image, corners)
            except CalibrationError as error:
                raise PictureError(PICTURE, str(error)) from error
        return self._last[2]


def _position(truth: Truth) -> BoardSighting:
    return BoardSighting.from_rows(truth["board"])


def _where_white_sits(x: float, y: float) -> str:
    if abs(x) > abs(y):
        return (
            phrase("White sits at the right of the picture.")
            if x > 0
            else phrase("White sits at the left of the picture.")
        )
    return (
        phrase("White sits at the bottom of the picture.")
        if y > 0
        else phrase("White sits at the top of the picture.")
    )
