from dataclasses import replace
from itertools import compress
from random import Random

import cv2
import numpy as np
import pytest

from calibration.dotto import DottoSet
from companion.games.dotto import DOTTO
from companion.play.replay import replay_clip
from companion.play.table import Table
from companion.simulator.scene import scene_for
from companion.vision.base import Hints
from hardware.camera import Frame


@pytest.fixture
def watch(observer, scene):
    clock = iter(range(10**6))

    def watch(frames=3, image=None):
        image = scene.picture() if image is None else image
        return [observer.watch(Frame(image, next(clock) / 15)) for _ in range(frames)][-1]

    return watch


def push(scene, kinds, by):
    for key, piece in scene.pieces.items():
        if key.startswith(kinds) and (piece.z or not key.startswith("die")):
            scene.pieces[key] = replace(piece, at=(piece.at[0] + by[0], piece.at[1] + by[1]))


def test_an_unchanged_table_is_not_read_again(scene, watch):
    scene.pose("done-1")
    assert watch() is watch(10)


def test_a_game_that_starts_with_an_empty_grid_is_picked_up(scene, watch):
    assert watch().card is None
    scene.pose("done-1")
    assert watch(2).complete


def test_a_hand_hides_cells_and_they_are_read_in_the_frame_that_it_leaves(scene, watch):
    scene.pose("done-1")
    watch()
    scene.pieces["hand"] = scene.hand(1, scene.pieces["walls"].at, 25)
    assert None in watch().grid.cells
    del scene.pieces["hand"]
    assert watch(1).complete


def test_cells_come_back_after_a_hand_that_swept_past_and_touched_nothing(scene, watch):
    scene.pose("done-1")
    untouched = scene.picture()
    watch(3, untouched)
    scene.pieces["hand"] = scene.hand(1, scene.pieces["walls"].at, 25)
    assert None in watch(1).grid.cells
    assert watch(1, untouched).complete


def test_until_dice_reach_every_side_a_hand_beside_the_grid_hides_its_gaps(scene, watch):
    resting = scene.pieces
    scene.pose("done-1")
    watch()
    last_row = sorted(
        (key for key in scene.loose() if scene.pieces[key].z), key=lambda key: scene.pieces[key].at[1]
    )
    scene.pieces |= {key: resting[key] for key in last_row[:3]}
    image = cv2.resize(scene.picture(), (960, 720), interpolation=cv2.INTER_AREA)  # so that it starts afresh
    assert watch(3, image).grid.cells.count("empty") == 3
    x, y = (round(part) for part in np.max(watch(1, image).grid.corners, axis=0))
    beside = cv2.rectangle(image.copy(), (x + 15, y - 90), (960, y - 30), (120, 150, 200), cv2.FILLED)
    assert watch(1, beside).grid.cells.count(None) == 3
    assert watch(3, image).grid.cells.count("empty") == 3


def test_a_pushed_grid_is_found_at_once(scene, watch):
    scene.pose("done-1")
    watch()
    push(scene, ("walls", "floor", "die"), (17, -9))
    assert watch(1).complete


def test_a_second_skip_is_a_new_card(scene, watch):
    scene.pose("skip")
    first, top = watch().card, scene.pieces["card 0"]
    scene.pieces["card new"] = replace(top, z=top.top, angle=top.angle + 14)
    second = watch().card
    assert first.kind == second.kind == "skip"
    assert second.serial == first.serial + 1


@pytest.mark.parametrize("mishap", ["hidden", "pushed", "lamp", "resolution"])
def test_a_skip_that_is_only_disturbed_is_the_same_card(scene, watch, mishap):
    scene.pose("done-1")
    watch()
    scene.pose("skip")
    serial, image = watch().card.serial, None
    if mishap == "hidden":
        scene.pieces["hand"] = scene.hand(1, scene.pieces["card 0"].at, 5)
        assert watch(10).card is None
        del scene.pieces["hand"]
    elif mishap == "pushed":
        push(scene, ("card",), (9, 4))
    elif mishap == "lamp":
        scene.room = replace(scene.room, lamp=replace(scene.room.lamp, level=0.5, warmth=0.8))
    else:
        image = cv2.resize(scene.picture(), None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    assert watch(12, image).card.serial == serial


def test_a_moved_camera_heals(scene, watch):
    scene.pose("done-1")
    watch()
    scene.move_house(2)
    assert watch(10).complete


def test_loose_dice_that_pass_for_a_grid_do_not_hide_the_first_card():
    scene = scene_for("dotto", 7, 4)
    observer = DOTTO.observer(DOTTO.learner().learn(scene.setup_pictures(), Hints(grid=4), lambda _: None).profile)
    scene.move_house(27)
    observer.watch(Frame(scene.picture(), 0))
    resting = scene.pieces
    scene.pose("done-1")
    built = scene.pieces
    for start, scene.pieces in ((1, built | resting), (4, built)):
        image = scene.picture()
        sighting = [observer.watch(Frame(image, frame / 15)) for frame in range(start, start + 3)][-1]
        assert sighting.card.kind == "pattern"
    assert sighting.complete


def lay(scene, step, key, at, angle=0):
    """Add the top card of a set-up picture to the table as it is."""
    table = scene.pieces
    scene.pose(step)
    card = scene.pieces["card 0"]
    scene.pieces = table | {key: replace(card, at=at, angle=card.angle + angle, z=0.4 * len(table) / 10)}


LEFT, RIGHT = (-70, 88), (70, 88)


@pytest.fixture
def two_piles(scene, watch):
    scene.pose("done-1")
    scene.pieces = {
        key: piece for key, piece in scene.pieces.items() if not key.startswith(("card", "deck", "tok"))
    }
    watch()
    lay(scene, "skip", "left", LEFT)
    watch(6)
    lay(scene, "done-1", "right", RIGHT)
    assert (watch(6).complete, watch().card.serial) == (True, 2)


def test_the_newest_card_is_in_play_wherever_it_is_laid(two_piles, scene, watch):
    lay(scene, "done-2", "left again", LEFT, 20)
    assert (watch(6).card.serial, watch().comparison.wrong) == (3, True)
    lay(scene, "skip", "right again", RIGHT, 30)
    assert (watch(6).card.serial, watch().card.kind) == (4, "skip")


def test_a_skip_is_new_while_another_lies_on_another_pile(two_piles, scene, watch):
    scene.pieces["right again"] = replace(scene.pieces["left"], at=RIGHT, z=3)
    assert (watch(6).card.serial, watch().card.kind) == (3, "skip")


@pytest.mark.parametrize("key", ["left", "right"])
def test_a_card_that_is_slid_is_not_new(two_piles, scene, watch, key):
    x, y = scene.pieces[key].at
    scene.pieces[key] = replace(scene.pieces[key], at=(1.9 * x, y - 10), angle=scene.pieces[key].angle + 25)
    assert (watch(12).card.serial, watch().complete) == (2, True)


def test_collecting_a_card_and_so_uncovering_another_lays_neither(two_piles, scene, watch):
    lay(scene, "done-2", "collected", LEFT, 20)
    pattern = watch(6).card
    scene.pieces["collected"] = replace(scene.pieces["collected"], at=RIGHT)
    assert (watch(12).card.serial, sorted(watch().card.cells)) == (3, sorted(pattern.cells))


def test_cards_that_lay_there_from_the_start_never_count(scene, watch):
    scene.pose("done-1")
    del scene.pieces["deck"]
    lay(scene, "skip", "left", LEFT)
    assert watch().card.serial == 0
    for key, step in (("left", -25), ("card 0", 20)):
        scene.pieces[key] = replace(scene.pieces[key], at=(scene.pieces[key].at[0] + step, 88))
        assert watch(12).card.serial == 0


def test_a_wide_picture_is_followed(scene, watch):
    def wide():
        return cv2.copyMakeBorder(scene.picture(), 0, 0, 214, 214, cv2.BORDER_REPLICATE)

    watch(3, wide())
    scene.pose("done-1")
    assert watch(2, wide()).complete


def play(observer, scene, steps):
    """The record of a round, from seconds and what the table shows for them."""
    total = sum(seconds for seconds, _ in steps)
    table = Table(
        DOTTO,
        DOTTO.match(2, {"buzz_at": total - 1}),
        observer=observer,
        chance=Random(0),
        listener=lambda *_: None,
    )
    pictures = [picture for seconds, picture in steps for _ in range(5 * seconds)]
    list(replay_clip(table, (Frame(picture, number / 5) for number, picture in enumerate(pictures))))
    return [(event.kind, event.data.get("because")) for event in table.record[1:]]


def test_a_long_wait_beside_the_empty_grid_is_not_a_lost_camera(observer, scene):
    scene.pose("empty")
    empty = scene.picture()
    lay(scene, "done-1", "card", RIGHT)
    assert play(observer, scene, [(12, empty), (12, scene.picture())]) == [("buzz", "time")]


def test_a_camera_that_shows_no_grid_takes_no_token(observer, scene):
    scene.pose("empty")
    scene.pieces = {key: piece for key, piece in scene.pieces.items() if key not in ("walls", "floor")}
    assert play(observer, scene, [(12, scene.picture())]) == [("buzz", "unwatched")]


@pytest.mark.parametrize("colour", ["red", "yellow", "purple"])
def test_a_colour_first_met_in_play_is_learned(profile, scene, pictures, colour):
    learned = DottoSet.from_profile(profile)
    kept = [name != colour for name in learned.names]
    dice, cards = (replace(style, tints=style.tints[kept]) for style in (learned.dice, learned.cards))
    fewer = replace(learned, names=tuple(compress(learned.names, kept)), dice=dice, cards=cards)
    observer = DOTTO.observer(fewer.to_profile({"empty": b"kept"}))
    assert not observer.read(pictures["done-1"]).complete
    record = play(observer, scene, [(1, pictures["empty"]), (4, pictures["done-1"])])
    assert record == [("colour", None), ("turn", "complete"), ("buzz", "time")]
    refreshed = observer.take_refreshed_profile()
    assert (set(refreshed.facts["colours"]), refreshed.pictures) == (set(learned.names), {"empty": b"kept"})
    assert DOTTO.observer(refreshed).read(pictures["done-1"]).complete
