from collections import Counter

import cv2
import numpy as np
import pytest

from companion.games import GAME_NAMES
from companion.simulator.scene import scene_for
from companion.simulator.sets.dotto_art import COLOURS, DICE, WHITE


def finish(scene, script):
    for _ in script:
        scene.now += 0.2


def stunt(scene, name):
    finish(scene, scene.stunts(None)[name]())


def drop(scene, key, at):
    scene.pieces[key] = scene.dropped(key, scene.pieces[key], at)


def square(scene, name):
    return scene.truth()["board"][7 - int(name[1])].split()["abcdefg".index(name[0])]


def centre(scene, name):
    return ("abcdefg".index(name[0]) - 3) * scene.set.pitch, (int(name[1]) - 4) * scene.set.pitch


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_game_has_a_scene_that_its_seed_decides(game):
    first, again, other = (scene_for(game, seed).picture() for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert cv2.absdiff(first, other).mean() > 5


@pytest.mark.parametrize("game", ["dotto", "dittle", "ditto"])
def test_each_set_up_step_has_a_picture_of_its_own(game):
    scene = scene_for(game)
    poses = set()
    for step in scene.setup_steps:
        scene.pose(step)
        poses.add(frozenset(scene.pieces.values()))
    assert len(poses) == len(scene.setup_steps)


@pytest.mark.parametrize("game", ["dotto", "dittle", "ditto"])
@pytest.mark.parametrize("seed", range(6))
def test_every_loose_piece_is_in_view(game, seed):
    scene = scene_for(game, seed)
    scene.scatter()
    pixels = scene.room.lens.project([(*scene.pieces[key].at, scene.pieces[key].top) for key in scene.loose()])
    assert ((pixels > 40) & (pixels < (1240, 920))).all()


def test_dottos_dice_have_two_white_faces_and_each_colour_four_times():
    assert all(die.count(WHITE) == 2 and len(set(die)) == 5 for die in DICE)
    assert Counter(face for die in DICE for face in die if face != WHITE) == dict.fromkeys(COLOURS, 4)


@pytest.mark.parametrize("grid", [3, 4, 5])
def test_every_dotto_card_can_be_built_over_the_last(grid):
    scene = scene_for("dotto", grid=grid)
    for _ in range(8):
        stunt(scene, "Lay a pattern")
        stunt(scene, "Build all but one")
        assert not scene.truth()["complete"]
        stunt(scene, "Build it")
        assert scene.truth()["complete"]
        assert len(scene.truth()["grid"]) == grid**2


def test_a_dotto_die_drops_into_a_free_cell_only():
    scene = scene_for("dotto")
    scene.pose("done-1")
    spare = next(key for key in scene.loose() if not scene.pieces[key].z)
    placed = next(key for key in scene.loose() if scene.pieces[key].z)
    cell, before = scene.pieces[placed].at, scene.pieces[spare]
    drop(scene, spare, cell)
    assert scene.pieces[spare] == before
    drop(scene, placed, (190, 0))
    assert scene.truth()["grid"].count("empty") == 1
    drop(scene, spare, (cell[0] + 6, cell[1] - 6))
    assert "empty" not in scene.truth()["grid"]


def test_clicks_bring_up_every_face_of_a_dotto_die():
    scene, seen = scene_for("dotto"), set()
    for _ in range(5):
        scene.pieces["die 0"] = scene.poked("die 0")
        seen.add(DICE[0][scene.pieces["die 0"].facing()])
    assert seen == set(DICE[0])


def test_a_dragged_dittle_die_tilts_hops_or_slides():
    scene = scene_for("dittle")
    drop(scene, "W b1", centre(scene, "b2"))
    assert (square(scene, "b1"), square(scene, "b2")) == (".", "W3")
    drop(scene, "W d1", centre(scene, "b1"))
    assert square(scene, "b1") == "W6"
    drop(scene, "W g1", centre(scene, "f2"))
    assert square(scene, "f2") == "W6"
    drop(scene, "W a1", centre(scene, "b2"))
    assert square(scene, "a1") == "W6"
    stunt(scene, "Put it back")
    assert (square(scene, "f2"), square(scene, "g1")) == (".", "W6")


def test_a_dittle_box_mixes_left_and_right_handed_dice():
    scene, tops = scene_for("dittle"), set()
    for file, to_the_right in zip("abcdef", "bcdefg", strict=True):
        scene.lay_out()
        drop(scene, f"W {file}1", centre(scene, f"{file}2"))
        drop(scene, f"W {file}1", centre(scene, f"{to_the_right}2"))
        tops.add(square(scene, f"{to_the_right}2"))
    assert tops == {"W2", "W5"}


def test_a_click_changes_a_ditto_card():
    scene = scene_for("ditto")
    scene.scatter()
    before = scene.truth()["cards"]
    scene.pieces["card 1"] = scene.poked("card 1")
    after = scene.truth()["cards"]
    assert after[0]["card"] != before[0]["card"]
    assert after[1:] == before[1:]
