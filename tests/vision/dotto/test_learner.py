from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from companion.games.dotto import DOTTO
from companion.simulator.scene import scene_for
from companion.vision.base import Hints
from companion.vision.dotto.aiming import CUT_OFF, NO_DICE, TOO_FAR
from companion.vision.dotto.analysis import analysis
from companion.vision.dotto.cells import read_cells
from companion.vision.dotto.faults import WRONG_DICE
from companion.vision.dotto.practice import find_practice
from companion.vision.dotto.styles import learn_styles
from companion.vision.photos.photo import Photo


def only(pictures, *names):
    return {name: pictures[name] for name in names}


def learn(pictures, hints=None):
    return DOTTO.learner().learn(pictures, hints or Hints(), lambda _: None)


def test_guided_steps_ask_for_cards_until_every_colour_is_seen(pictures, learned_set):
    learner, taken, steps = DOTTO.learner(), {}, []
    while step := learner.next_step(taken, Hints()):
        steps.append(step)
        taken[step.picture] = pictures[step.picture]
    assert list(taken)[:3] == ["empty", "done-1", "done-2"] and list(taken)[-2:] == ["skip", "reverse"]
    assert "been seen" in steps[2].instruction
    assert learner.learn(taken, Hints(), lambda _: None).summary == learned_set.summary


def test_the_colours_get_their_everyday_names(learned_set):
    assert {"red", "orange", "yellow", "pink", "purple", "black"} < set(learned_set.profile.facts["colours"])


def test_only_the_colours_in_the_pictures_are_learned(pictures, learned_set):
    colours = learn(only(pictures, "empty", "done-1", "skip", "reverse")).profile.facts["colours"]
    assert "black" not in colours and set(colours) < set(learned_set.profile.facts["colours"])


def test_a_missing_picture_is_named(pictures):
    with pytest.raises(CalibrationError, match='"skip" is missing'):
        learn(only(pictures, "empty", "done-1", "reverse"))


def test_one_picture_in_which_the_card_was_taken_for_the_grid_spoils_nothing(pictures):
    done = {name: Photo.beside(pictures[name], pictures["empty"]) for name in ("done-1", "done-2", "done-3")}
    looks = {name: find_practice(photo, 3, None) for name, photo in done.items()}
    rightly = analysis(done, looks, 3).learned
    looks["done-1"] = replace(looks["done-1"], grid=looks["done-1"].card, card=looks["done-1"].grid)
    assert analysis(done, looks, 3).learned.dice.span == pytest.approx(rightly.dice.span, rel=0.01)


def test_the_wrong_size_of_grid_is_refused(pictures):
    with pytest.raises(CalibrationError, match="4x4"):
        learn(only(pictures, "empty", "done-1", "done-2", "skip", "reverse"), Hints(grid=4))


@pytest.mark.parametrize(
    ("name", "shown", "cause"),
    [
        ("done-4", "empty", "No card with its finished grid"),
        ("skip", "done-1", "shows a pattern card"),
        ("skip", "empty", "No sign could be made out"),
    ],
)
def test_a_useless_picture_is_refused_with_a_cure(pictures, name, shown, cause):
    taken = only(pictures, "empty", "done-1", "done-2", "done-3") | {name: pictures[shown]}
    with pytest.raises(CalibrationError, match=cause):
        DOTTO.learner().next_step(taken, Hints())


def test_one_card_cannot_be_both_special_cards(pictures):
    with pytest.raises(CalibrationError, match="looks like the skip card"):
        learn(only(pictures, "empty", "done-1", "done-2", "done-3", "skip") | {"reverse": pictures["skip"]})


@pytest.mark.parametrize("earlier", [(), ("done-1",)])
@pytest.mark.parametrize("missing", [False, True])
def test_one_wrong_or_missing_die_is_named_as_the_cause(pictures, scene, earlier, missing):
    scene.pose("done-2")
    die = next(key for key in scene.loose() if scene.pieces[key].z)
    scene.pieces[die] = scene.poked(die)
    if missing:
        del scene.pieces[die]
    with pytest.raises(CalibrationError, match=f'"done-2": {WRONG_DICE}'):
        DOTTO.learner().next_step(only(pictures, "empty", *earlier) | {"done-2": scene.picture()}, Hints())


@pytest.mark.parametrize("size", [4, 5])
def test_the_size_of_the_grid_is_found(size):
    scene, learner, taken = scene_for("dotto", 1, size), DOTTO.learner(), {}
    for name in ("empty", "done-1"):
        scene.pose(name)
        taken[name] = scene.picture()
    assert (learner.next_step(taken, Hints()).picture, learner.grid_found()) == ("done-2", size)


def test_an_arm_over_the_empty_grid_is_blamed_on_that_picture(pictures, observer):
    empty, (x, y) = pictures["empty"].copy(), np.mean(observer.read(pictures["done-1"]).grid.corners, axis=0)
    cv2.line(empty, (int(x), int(y)), (int(x), len(empty)), (150, 60, 40), len(empty) // 7)
    with pytest.raises(CalibrationError, match='"empty": A hand'):
        DOTTO.learner().next_step({"empty": empty, "done-1": pictures["done-1"]}, Hints())


def test_dots_too_faint_to_measure_still_leave_a_colour_to_sample(pictures):
    photo = Photo.beside(pictures["done-1"], pictures["empty"])
    faint = Photo.beside(np.random.default_rng(1).integers(8, 12, photo.image.shape, np.uint8), pictures["empty"])
    practice = replace(find_practice(photo, 3, None), photo=faint)
    for style in learn_styles([practice], 3):
        assert not read_cells(faint.image, practice.grid, 3, style).coloured.any()
        assert style.core.sum() >= 4


def test_photos_may_be_taken_from_anywhere_at_any_size(pictures, learned_set):
    def from_a_phone(name, degrees, zoom):
        height, width = pictures[name].shape[:2]
        move = 1.2 * cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom)
        size = round(1.2 * width), round(1.2 * height)
        return cv2.warpAffine(pictures[name], move, size, borderMode=cv2.BORDER_REPLICATE)

    taken = only(pictures, "empty", "done-2", "reverse")
    taken |= {"done-1": from_a_phone("done-1", 9, 0.8), "skip": np.rot90(from_a_phone("skip", -7, 0.9)).copy()}
    taken["done-3"] = from_a_phone("done-3", 175, 0.95)
    learned = learn(taken)
    assert (learned.summary, learned.left_out) == (learned_set.summary, {})
    observer = DOTTO.observer(learned.profile)
    assert observer.read(pictures["done-5"]).complete and observer.read(pictures["skip"]).card.kind == "skip"


def test_the_empty_picture_must_be_lit_and_show_no_pattern(pictures):
    for image, cause in ((pictures["empty"] // 100, "Nothing can be made out"), (pictures["done-1"], "A pattern")):
        with pytest.raises(CalibrationError, match=cause):
            DOTTO.learner().next_step({"empty": image}, Hints())


def test_dragged_corners_say_which_is_the_grid(pictures, observer):
    taken, grid = only(pictures, "empty", "done-1"), np.array(observer.read(pictures["done-1"]).grid.corners)

    def step(corners):
        return DOTTO.learner().next_step(taken, Hints(corners={"done-1": tuple(map(tuple, corners))}))

    assert step(grid + np.array([(-9, -12), (14, -5), (8, 11), (-6, 9)])).picture == "done-2"
    with pytest.raises(CalibrationError, match="could be made out"):
        step(grid / 5)


def test_dragged_corners_say_where_a_special_card_is(pictures, scene, observer):
    scene.pose("skip")
    scene.pieces["card 0"] = replace(scene.pieces["card 0"], at=(-150, -100))
    scene.pieces["card 1"] = replace(scene.pieces["card 1"], flip=180)
    taken = only(pictures, "empty", "done-1", "done-2", "done-3", "reverse") | {"skip": scene.picture()}
    profile = learn(taken, Hints(corners={"skip": observer.read(taken["skip"]).card.corners})).profile
    assert DOTTO.observer(profile).read(pictures["skip"]).card.kind == "skip"


def test_aiming_advice(pictures, observer):
    image, learner = pictures["done-1"], DOTTO.learner()
    middle = int(np.mean(observer.read(image).grid.corners, axis=0)[1])
    far = cv2.resize(image, None, fx=0.33, fy=0.33, interpolation=cv2.INTER_AREA)
    advice = [
        learner.aim(view, Hints()) for view in (image, pictures["empty"], far, image[: middle + 60], far * 0)
    ]
    assert advice == [[], [], [TOO_FAR], [CUT_OFF], [NO_DICE]]
