from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.arrays import project
from calibration.dittle import CORNERS, similarity
from calibration.errors import CalibrationError
from companion.vision.base import Hints
from companion.vision.dittle.learner import CUT_OFF, TOO_FAR, DittleLearner
from companion.vision.dittle.observer import DittleObserver
from companion.vision.dittle.sighting import START
from tests.vision.dittle.boards import Watched


def learn(image, corners=()):
    hints = Hints(corners={"start": corners} if corners else {})
    return DittleLearner().learn({"start": image}, hints, lambda _: None)


def warped(image, **motion):
    height, width = image.shape[:2]
    warp = similarity(about=(width / 2, height / 2), **motion)[:2]
    return cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


def through_a_wide_lens(image):
    height, width = image.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32) - np.float32([height / 2, width / 2])[:, None, None]
    stretch = 1 + 0.2 * (x * x + y * y) / (width / 2) ** 2
    return cv2.remap(image, x * stretch + width / 2, y * stretch + height / 2, cv2.INTER_LINEAR)


def test_one_picture_is_asked_for():
    learner, pictures = DittleLearner(), {"start": Watched().scene.picture()}
    step = learner.next_step({}, Hints())
    assert (step.picture, step.hand_outline.name) == ("start", "the 7x7 grid")
    assert learner.next_step(pictures, Hints()) is None
    learned_set = learner.learn(pictures, Hints(), lambda _: None)
    assert learned_set.summary.endswith("White sits at the bottom of the picture.")
    assert learned_set.overlay.shape == pictures["start"].shape
    with pytest.raises(CalibrationError, match=r"start\.jpg"):
        learner.learn({}, Hints(), lambda _: None)


@pytest.mark.parametrize(
    "camera",
    [
        lambda image: np.rot90(image).copy(),
        lambda image: warped(image, scale=0.75, degrees=140),
        through_a_wide_lens,
    ],
    ids=["turned 90 degrees", "turned 140 degrees", "wide lens"],
)
def test_the_camera_may_be_turned_any_way_and_have_a_wide_lens(camera):
    table = Watched()
    observer = DittleObserver(learn(camera(table.scene.picture())).profile)
    assert table.scattered() == observer.read(camera(table.scene.picture())).cells


def test_the_camera_may_lean_25_degrees():
    table = Watched()
    table.scene.room = replace(table.scene.room, lens=replace(table.scene.room.lens, lean=25))
    observer = DittleObserver(learn(table.scene.picture()).profile)
    assert table.scattered() == observer.read(table.scene.picture()).cells


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (1, 0, 3, 2), (3, 0, 1, 2)])
def test_roughly_dragged_corners_serve_in_any_order(order):
    table = Watched()
    corners = project(table.placement.floor, CORNERS + np.array([(0.15, 0), (0, -0.15), (0.1, 0.1), (0, 0.15)]))
    image = table.scene.picture()
    assert DittleObserver(learn(image, tuple(map(tuple, corners[list(order)]))).profile).read(image).cells == START


@pytest.mark.parametrize(
    ("corners", "fault"),
    [
        (((0, 0), (500, 500), (500, 0), (0, 500)), "do not outline"),
        (((5, 5),) * 4, "do not outline"),
        (((0, 0), (30, 0), (30, 30), (0, 30)), "too small"),
        (((0, 0), (200, 0), (200, 200), (0, 200)), "of the 14 dice"),
    ],
)
def test_corners_that_miss_the_board_are_refused(corners, fault):
    with pytest.raises(CalibrationError, match=fault):
        learn(Watched().scene.picture(), corners)


def turn_one(pieces):
    pieces["W c1"] = pieces["W c1"].showing(5)


def swap_two(pieces):
    pieces["W c1"], pieces["B c7"] = (
        replace(pieces["W c1"], at=pieces["B c7"].at),
        replace(pieces["B c7"], at=pieces["W c1"].at),
    )


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (dict.clear, "No dice are in view"),
        (turn_one, "The die on c1 shows 1"),
        (lambda pieces: pieces.pop("B d7"), "Only 13 of the 14"),
        (lambda pieces: pieces.pop("B a7"), "Only 13 of the 14"),
        (
            lambda pieces: [pieces.pop(f"B {file}7") for file in "abc"],
            "11 dice are in view, but not two facing rows",
        ),
        (swap_two, "c7 is not as a game starts"),
    ],
)
def test_a_failed_set_up_says_what_is_wrong(spoil, fault):
    scene = Watched().scene
    spoil(scene.pieces)
    with pytest.raises(CalibrationError, match=fault):
        DittleLearner().next_step({"start": scene.picture()}, Hints())


def test_an_arm_in_the_set_up_picture_is_refused():
    table = Watched()
    with pytest.raises(CalibrationError, match="Something hides"):
        learn(table.with_arm(table.scene.picture(), "c4", (120, 150, 200)))


@pytest.mark.parametrize(
    ("motion", "advice"), [({}, []), ({"scale": 0.4}, [TOO_FAR]), ({"shift": (350, 0)}, [CUT_OFF])]
)
def test_aiming_advice(motion, advice):
    assert DittleLearner().aim(warped(Watched().scene.picture(), **motion), Hints()) == advice
