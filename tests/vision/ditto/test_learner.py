import math

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from companion.vision.base import Hints
from companion.vision.ditto.framing import CUT_OFF, TOO_FAR, TOO_NEAR
from companion.vision.ditto.learner import DittoLearner
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.shown_cards import find_shown_cards
from tests.vision.ditto.tabletop import FACES, Laid, Scene, shaded

SCENE = Scene("framed", size=(800, 600), across=420)


@pytest.fixture(scope="module")
def pictures():
    return SCENE.set_up_pictures()


def learn(pictures):
    return DittoLearner().learn(pictures, Hints(), lambda _: None)


def assert_outlines(found, scene, card):
    (quad,) = found
    assert max(min(math.dist(corner, other) for other in quad) for corner in scene.corners(card)) < 12


def test_the_guided_set_up_asks_for_each_picture_once(pictures):
    learner, taken = DittoLearner(), {}
    while step := learner.next_step(taken, Hints()):
        assert bool(step.hand_outline) == (step.picture != "empty")
        taken[step.picture] = pictures[step.picture]
    assert list(taken) == ["empty", *FACES, "back"]
    learned_set = learner.learn(taken, Hints(), lambda _: None)
    assert learned_set.overlay.shape == pictures["1"].shape


@pytest.mark.parametrize(
    ("cards", "hand", "complaint"),
    [
        ([], None, "No card"),
        ([Laid("2", -60), Laid("3", 60)], None, "More than one"),
        ([Laid("1", 30, 20, 170)], None, "same card as in “The 1”"),
        ([Laid("2", 200)], None, "cut off"),
        ([Laid("2")], (10, 10, 30, 50), "hand"),
    ],
)
def test_a_useless_picture_is_refused_with_its_cure(pictures, cards, hand, complaint):
    taken = {"empty": pictures["empty"], "1": pictures["1"], "2": SCENE.picture(cards, hand, seed=40)}
    with pytest.raises(CalibrationError, match=complaint):
        DittoLearner().next_step(taken, Hints())


def test_a_card_left_in_the_picture_of_the_empty_table_does_no_harm(pictures):
    taken = {"empty": SCENE.picture([Laid("4", 140, 90)]), "1": pictures["1"], "2": pictures["2"]}
    assert DittoLearner().next_step(taken, Hints()).picture == "3"


def test_a_hand_in_the_empty_picture_is_blamed_on_that_picture(pictures):
    empty = pictures["empty"].copy()
    cv2.line(empty, (400, 300), (450, 600), (20, 20, 160), 110)
    with pytest.raises(CalibrationError, match='"empty": A hand'):
        DittoLearner().next_step({"empty": empty, "1": pictures["1"]}, Hints())


PHONE_SHADOW = [(90, 330), (240, 300), (280, 520), (130, 550)]


@pytest.mark.parametrize("softness", [1, 9])
def test_a_shadow_is_refused_as_one_and_a_card_beside_it_is_found(pictures, softness):
    alone = shaded(SCENE.picture(seed=5), PHONE_SHADOW, softness)
    with pytest.raises(CalibrationError, match='"1": Only a shadow'):
        DittoLearner().next_step({"empty": pictures["empty"], "1": alone}, Hints())
    card = Laid("1", -50, 40, 10)
    beside = shaded(SCENE.picture([card]), PHONE_SHADOW, softness)
    assert_outlines(find_shown_cards(Pyramid(beside), Pyramid(pictures["empty"])), SCENE, card)


@pytest.mark.parametrize("style", ["bordered", "plain"])
def test_a_card_on_wood_is_found_although_the_phone_has_moved(pictures, style):
    scene, card = SCENE.but(style=style, roll=25, tilt=18, across=330), Laid("3", 10, 5, -25)
    picture = shaded(scene.picture([card]), [(350, 0), (560, 0), (480, 300), (300, 280)], 12, 0.7)
    assert_outlines(find_shown_cards(Pyramid(picture), Pyramid(pictures["empty"])), scene, card)


def test_a_folder_that_lacks_or_repeats_a_card_is_refused(pictures):
    with pytest.raises(CalibrationError, match="no picture of: 3 and back"):
        learn({name: image for name, image in pictures.items() if name not in ("3", "back")})
    with pytest.raises(CalibrationError, match=r'"2".*same card as in “The 5”'):
        learn({**pictures, "5": SCENE.picture([Laid("2", 20, 20, 100)])})
    with pytest.raises(CalibrationError, match='picture "boom": No card'):
        learn({**pictures, "boom": SCENE.picture(seed=3)})


@pytest.mark.parametrize("way", [1, -1])
def test_dragged_corners_pick_a_card_that_could_not_be_found(pictures, way):
    card = Laid("2", -60, 0, 100)
    taken = {"empty": pictures["empty"], "1": pictures["1"], "2": SCENE.picture([card, Laid("1", 60)])}
    assert DittoLearner().next_step(taken, Hints(corners={"2": SCENE.corners(card)[::way]})).picture == "3"


@pytest.mark.parametrize("corners", [((5, 5),) * 4, ((0, 0), (90, 120), (90, 0), (0, 120)), ((0, 0), (9, 9))])
def test_corners_that_outline_no_card_are_refused(pictures, corners):
    with pytest.raises(CalibrationError, match="corners"):
        DittoLearner().next_step({"empty": pictures["empty"], "1": pictures["1"]}, Hints(corners={"1": corners}))


@pytest.mark.parametrize(
    ("style", "cloth"), [("bordered", "pale"), ("plain", "pale"), ("dark", "black"), ("bordered", "checked")]
)
def test_a_faint_edge_is_found_although_the_exposure_and_the_camera_shifted(style, cloth):
    scene, card = Scene(style, cloth), Laid("4", 20, -10, 35)
    empty = np.roll(scene.but(light=(0.8, 0.8, 0.8)).picture(seed=1), 2, axis=1)
    assert_outlines(find_shown_cards(Pyramid(scene.picture([card])), Pyramid(empty)), scene, card)


@pytest.mark.parametrize(
    ("scene", "cards", "advice"),
    [
        (Scene(), [Laid("1", degrees=20)], []),
        (Scene(cloth="checked"), [], []),
        (Scene(), [], []),
        (Scene(across=2100), [Laid("1", degrees=20)], [TOO_FAR]),
        (Scene(across=220), [Laid("1", degrees=20)], [TOO_NEAR]),
        (Scene(), [Laid("1", 270, 0, 20)], [CUT_OFF]),
    ],
)
def test_aiming(scene, cards, advice):
    assert DittoLearner().aim(scene.picture(cards), Hints()) == advice
