import cv2
import numpy as np
import pytest

from companion.games import GAME_NAMES
from companion.simulator.habits import Habits
from companion.simulator.lens import HEIGHT, WIDTH
from companion.simulator.scene import scene_for


def picture_at(scene, t):
    scene.now = t
    return cv2.blur(scene.picture(), (5, 5)).astype(int)


def changed(one, other):
    return np.abs(one - other).max(axis=2) > 20


def run(scene, script):
    for _ in script:
        scene.now += 0.1


@pytest.mark.parametrize("game", GAME_NAMES)
def test_onlookers_keep_to_the_edges_where_one_rests_and_one_fidgets(game):
    scene = scene_for(game)
    plain = picture_at(scene, 0)
    scene.habits = Habits(onlookers=True)
    first, second = picture_at(scene, 2), picture_at(scene, 2.3)
    left, middle, right = np.split(changed(plain, first), [WIDTH // 4, 3 * WIDTH // 4], axis=1)
    assert (left.mean() > 0.01, middle.any(), right.mean() > 0.01) == (True, False, True)
    moved = changed(first, second)
    assert (moved[:, : WIDTH // 2].any(), moved[:, WIDTH // 2 :].any()) == (False, True)


def test_the_shadow_is_soft_and_moves():
    scene = scene_for("ditto")
    plain = picture_at(scene, 0)[..., 2]
    scene.habits = Habits(shadow=True)
    first, later = (cv2.resize(picture_at(scene, t)[..., 2] / plain, (WIDTH // 20, HEIGHT // 20)) for t in (0, 7))
    assert (first.min(), first.max()) == pytest.approx((0.68, 1), abs=0.06)
    assert np.abs(np.diff(first)).max() < 0.1
    assert np.abs(first - later).max() > 0.25


@pytest.mark.parametrize("players", [2, 5])
def test_each_player_has_a_pile_in_view_and_slides_or_uncovers_its_cards(players):
    scene = scene_for("dotto")
    scene.habits = Habits(own_piles=True)
    scene.seat(players)
    scene.lay_out()
    for player in range(1, players + 1):
        run(scene, scene._lay(player, "pattern"))
    tops = [scene.pieces[f"card 0 of player {player}"] for player in range(1, players + 1)]
    pixels = scene.room.lens.project([[*card.at, 0] for card in tops])
    assert (np.abs(pixels - (WIDTH / 2, HEIGHT / 2)) < (WIDTH / 2 - 100, HEIGHT / 2 - 100)).all()

    run(scene, scene._tidy(1, "Ada"))
    slid = scene.pieces["card 0 of player 1"]
    assert (slid.face is tops[0].face, slid.at == tops[0].at) == (True, False)
    run(scene, scene._lay(1, "skip"))
    run(scene, scene._tidy(1, "Ada"))
    assert scene.pieces["card 0 of player 1"] == slid
    assert "card 1 of player 1" not in scene.pieces
