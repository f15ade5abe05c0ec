import json
import math
from collections import Counter

import cv2
import numpy as np
import pytest

from companion.vision import drawing
from companion.vision.pips.finder import SeenDie, _one_for_each_place, annotate, find_dice
from tests.vision.pips.drawn import BLACK, IVORY, RED, draw_die, table
from tools.pips.chance import Chance
from tools.pips.scene import any_scene, glinting_scene


def values(image):
    return [die.value for die in find_dice(image)]


@pytest.mark.parametrize("size", [20, 28, 45, 64, 90, 130, 200, 290])
def test_finds_a_die_of_any_size(size):
    (die,) = find_dice(draw_die(table(), 5, (240, 180), size, turn=12))
    assert die.value == 5
    assert math.dist(die.at, (240, 180)) < 0.1 * size
    assert die.size == pytest.approx(size, rel=0.2)


def test_a_die_may_fill_the_picture():
    assert values(draw_die(table(320, 320), 3, (160, 160), 290)) == [3]


def test_a_large_picture_is_answered_in_its_own_pixels():
    (die,) = find_dice(draw_die(table(4000, 3000), 4, (3500, 2600), 120, turn=30))
    assert die.value == 4
    assert math.dist(die.at, (3500, 2600)) < 10
    assert die.size == pytest.approx(120, rel=0.2)


def test_a_die_where_the_search_tiles_meet_is_found_once():
    assert values(draw_die(table(800, 800), 2, (384, 384), 24)) == [2]


def two_touching_rows(lower_body):
    """Each reading as (row, column, value)."""
    image = table()
    for column in range(6):
        draw_die(image, column + 1, (100 + 52 * column, 154), 50)
        draw_die(image, 6 - column, (100 + 52 * column, 206), 50, body=lower_body, ink=IVORY)
    return sorted((int(die.at[1] > 180), round((die.at[0] - 100) / 52), die.value) for die in find_dice(image))


ROWS = [(0, column, column + 1) for column in range(6)] + [(1, column, 6 - column) for column in range(6)]


def test_touching_dice_are_told_apart():
    assert two_touching_rows(RED) == ROWS


def test_black_dice_that_merge_with_their_shadows_may_be_missed_but_are_not_misread():
    read = {reading for reading in two_touching_rows(BLACK) if reading[2]}
    assert read <= set(ROWS)
    assert len(read) >= 9


def test_a_glint_does_not_make_a_pip_into_a_die():
    image = draw_die(table(), 4, (240, 180), 200)
    for at in ((190, 130), (290, 130), (190, 230), (290, 230)):
        cv2.circle(image, at, 4, (255, 255, 255), -1, cv2.LINE_AA)
    assert values(image) == [4]


@pytest.mark.parametrize("roll", [(1, 6, 1), (5, 1, 4)])
def test_dice_lined_up_like_pips_on_a_square_tray_are_still_dice(roll):
    image = table(640, 640)
    cv2.rectangle(image, (140, 140), (500, 500), IVORY, -1)
    for value, place in zip(roll, (230, 320, 410), strict=True):
        draw_die(image, value, (place, place), 56, turn=place, body=BLACK, ink=IVORY)
    assert values(image) == list(roll)


def test_a_small_one_among_large_dice_is_read_only_if_it_is_plain():
    plain = draw_die(draw_die(table(), 5, (130, 180), 110), 1, (340, 180), 36)
    assert sorted(values(plain)) == [1, 5]
    glint = SeenDie(1, (340, 180), 36, 0.85)
    assert _one_for_each_place([glint]) == [glint]
    assert glint not in _one_for_each_place([glint, SeenDie(5, (130, 180), 110, 0.99)])


def test_pebbled_plastic_slate_and_pens_that_training_never_saw_hold_no_dice():
    scenes = [glinting_scene(Chance(99, number)) for number in range(60)]
    bare = [scene.image for scene in scenes if not len(scene.tops)]
    assert len(bare) > 20
    assert [value for image in bare for value in values(image) if value] == []


def test_a_fading_pip_passes_through_doubt():
    four, five = (draw_die(table(160, 160), value, (80, 80), 60) for value in (4, 5))
    readings = [values(cv2.addWeighted(four, 1 - ink, five, ink, 0)) for ink in np.linspace(0, 1, 41)]
    assert (readings[0], readings[-1]) == ([4], [5])
    assert [None] in readings


@pytest.mark.parametrize("shape", [(1, 1), (15, 900), (17, 17), (385, 389)])
def test_noise_of_any_shape_holds_no_dice(shape):
    assert find_dice(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)) == []


def test_annotating_marks_a_copy():
    image = table()
    marked = annotate(image, [SeenDie(3, (100, 100), 40, 0.99), SeenDie(None, (300, 200), 40, 0.5)])
    assert (image == table()).all()
    assert marked[100, 80].tolist() == pytest.approx(drawing.GOOD, abs=30)
    assert marked[200, 280].tolist() == pytest.approx(drawing.UNSURE, abs=30)


def test_generated_scenes_that_training_never_saw():
    """These are harsher than photos: some of their dice are illegible."""
    tally = Counter()
    for number in range(60):
        scene = any_scene(Chance(99, number))
        unmatched = [die for die in find_dice(scene.image) if die.value]
        for x, y, edge, value, in_view in scene.tops:
            hits = [die for die in unmatched if die.value == value and math.dist(die.at, (x, y)) < edge / 2]
            unmatched = [die for die in unmatched if die not in hits[:1]]
            if in_view == 1:
                tally.update(dice=1, right=bool(hits))
        tally.update(wrong=len(unmatched))
    assert tally["right"] >= 0.85 * tally["dice"] > 200
    assert tally["wrong"] <= 0.02 * tally["dice"]


@pytest.mark.parametrize(
    ("folder", "share"), [("dice-damiantab", 0.95), ("dice-kamilpiechowiak", 0.95), ("dice-nell-byler", 0.9)]
)
def test_real_photos(shared, folder, share):
    photos, tally = shared / "photos" / folder, Counter()
    for name, truth in json.loads((photos / "truth.json").read_text())["images"].items():
        unmatched = [die for die in find_dice(cv2.imread(str(photos / name))) if die.value]
        for wanted in truth["dice"]:
            left, top, right, bottom = wanted["box"]
            inside = [die for die in unmatched if left <= die.at[0] <= right and top <= die.at[1] <= bottom]
            hits = [die for die in inside if die.value == wanted["value"]]
            unmatched = [die for die in unmatched if die not in hits[:1]]
            tally.update(dice=1, right=bool(hits))
        tally.update(wrong=len(unmatched))
    assert tally["right"] >= share * tally["dice"] > 0
    assert tally["wrong"] <= 0.02 * tally["dice"]


def test_real_photos_without_dice(shared):
    photos = sorted(shared.glob("photos/cube-*/*.jpg"))
    assert photos
    assert [path.name for path in photos if any(values(cv2.imread(str(path))))] == []
