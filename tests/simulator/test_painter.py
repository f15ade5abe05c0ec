from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.simulator.artwork import Sheet
from companion.simulator.lens import HEIGHT, WIDTH, Lamp, Viewpoint
from companion.simulator.painter import Painter, Room
from companion.simulator.pieces import Cube, Slab
from companion.simulator.scene import scene_for
from companion.simulator.surfaces import Cloth

RED, GREEN, BLUE = (0, 0, 220), (0, 220, 0), (220, 0, 0)
ROOM = Room(Viewpoint(400, lean=20), Lamp(side=180), Cloth((150, 150, 150)))
CUBE = Cube(tuple(Sheet((30, 30), ink).finish() for ink in (RED, GREEN, *[BLUE] * 4)), at=(0, 0))


def pixel_at(picture, *point):
    x, y = ROOM.lens.project(point).round().astype(int)
    return picture[y, x].astype(int)


@given(st.floats(0, 25), st.floats(0, 360), st.floats(0, 360), st.floats(-200, 200), st.floats(0, 60))
def test_a_pixel_leads_back_to_its_spot(lean, side, turn, x, z):
    lens = Viewpoint(450, lean, side, turn)
    assert lens.spot_under(tuple(lens.project([x, 40, z])), z) == pytest.approx((x, 40), abs=1e-6)


def test_a_leaning_camera_sees_a_dies_top_and_near_side():
    picture = Painter().paint(ROOM, [CUBE])
    assert pixel_at(picture, 0, 0, 30).argmax() == np.argmax(RED)
    assert pixel_at(picture, 0, -15, 15).argmax() == np.argmax(GREEN)


def test_a_shadow_falls_away_from_the_lamp():
    picture = Painter().paint(ROOM, [CUBE])
    assert pixel_at(picture, 23, 0, 0).sum() < 0.8 * pixel_at(picture, -23, 0, 0).sum()


def test_a_card_turned_over_shows_its_back():
    card = Slab(Sheet((60, 80), RED).finish(), Sheet((60, 80), BLUE).finish(), at=(0, 0), flip=180)
    assert pixel_at(Painter().paint(ROOM, [card]), 0, 0, 0).argmax() == np.argmax(BLUE)


def test_the_lamp_sets_the_level_and_the_colour():
    painter = Painter()
    white, dim, warm = (
        np.array(cv2.mean(painter.paint(replace(ROOM, lamp=lamp), []))[:3])
        for lamp in (Lamp(), Lamp(level=0.5), Lamp(warmth=1))
    )
    assert dim == pytest.approx(white / 2, abs=1)
    assert warm[0] < 0.8 * white[0]
    assert warm[2] == pytest.approx(white[2], abs=1)


def test_a_still_table_is_not_repainted_and_differs_only_by_noise():
    painter = Painter()
    first, second = (painter.photograph(ROOM, [CUBE]) for _ in range(2))
    assert first.shape == (HEIGHT, WIDTH, 3)
    assert painter.changes == 1
    assert 0.5 < cv2.absdiff(first, second).mean() < 4


@pytest.mark.parametrize("game", ["dotto", "ditto"])
def test_repainting_what_moved_gives_the_same_picture_as_painting_afresh(game):
    scene = scene_for(game, seed=2)
    scene.scatter()
    key = scene.loose()[0]
    for _ in scene.carry(1, key, replace(scene.pieces[key], at=(-190, 140), angle=50)):
        scene.now += 0.1
        scene.picture()
    repainted = scene.painter.paint(scene.room, scene.pieces.values())
    assert np.array_equal(repainted, Painter().paint(scene.room, scene.pieces.values()))
