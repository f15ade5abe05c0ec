import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.dittle import similarity
from companion.vision.dittle import tops
from companion.vision.dittle.observer import DittleObserver
from companion.vision.dittle.sighting import NO_BOARD, SQUARES, START, UNKNOWN, BoardSighting
from companion.vision.dittle.start import learn_set
from hardware.clip import ClipCamera
from tests.vision.dittle.boards import Watched


def lit(image, gain):
    return np.clip(image * gain, 0, 255).astype(np.uint8)


def grid_of(image):
    return np.mgrid[: image.shape[0], : image.shape[1]]


def glare(image):
    y, x = grid_of(image)
    spot = np.exp(
        -((x - 0.45 * image.shape[1]) ** 2 + (y - 0.4 * image.shape[0]) ** 2) / (0.15 * image.shape[1]) ** 2
    )
    return lit(image * 0.8 + 60 * spot[..., None], 1)


def shadow(image):
    y, x = grid_of(image)
    return lit(image, cv2.blur(np.where(x + 0.4 * y > 0.65 * image.shape[1], 0.5, 1), (25, 25))[..., None])


def bumped_camera(image):
    height, width = image.shape[:2]
    warp = similarity(0.9, 12, (width / 2, height / 2), (0.05 * width, 0))[:2]
    return cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


CHANGES = {
    "warm lamp": lambda image: lit(image, np.array([0.55, 0.85, 1.15])),
    "dim and noisy": lambda image: lit(image + np.random.default_rng(0).normal(0, 10, image.shape), 0.35),
    "glare": glare,
    "shadow": shadow,
    "blur": lambda image: cv2.GaussianBlur(image, (0, 0), image.shape[1] / 700),
    "larger": lambda image: cv2.resize(image, None, fx=2.5, fy=2.5),
    "bumped camera": bumped_camera,
}


@pytest.mark.parametrize("seed", range(1, 6))
def test_other_sets_rooms_and_cameras_are_read(seed):
    table = Watched(seed)
    assert table.scattered() == table.observer.read(table.scene.picture()).cells


@pytest.mark.parametrize("change", CHANGES)
def test_a_lamp_glare_or_a_bump_heals_by_itself(change):
    table = Watched()
    cells = table.scattered()
    table.watch()
    changed = CHANGES[change](table.scene.picture())
    assert table.observer.read(changed).cells == table.watch(changed).cells == cells


@pytest.mark.parametrize(("shift", "degrees"), [((12, -8), 4), ((36, 0), 0), ((0, 0), 90), ((10, 0), 180)])
def test_a_board_pushed_or_turned_in_mid_game_is_found_again(shift, degrees):
    table = Watched()
    cells = table.scattered()
    table.watch()
    table.push(shift, degrees)
    assert table.watch().cells == cells


@pytest.mark.parametrize(
    "cloth", ["the wood's own colour", "pale skin", "dark skin", "black sleeve", "check sleeve"]
)
def test_a_square_under_an_arm_is_never_empty(cloth):
    table = Watched()
    cells, image = table.scattered(), table.scene.picture()
    y, x = grid_of(image)
    colours = {
        "the wood's own colour": np.median(image[len(image) // 3 : -len(image) // 3, len(image) // 2], axis=0),
        "pale skin": (170, 190, 235),
        "dark skin": (40, 58, 92),
        "black sleeve": (18, 18, 18),
        "check sleeve": np.where(((x + y) // 16 + (x - y) // 16)[..., None] % 2, (150, 70, 40), (210, 210, 210)),
    }
    seen = table.observer.read(table.with_arm(image, "d4", colours[cloth]))
    assert {"a4", "b4", "c4", "d4"} <= seen.covered
    assert all(cell in (wanted, UNKNOWN) for cell, wanted in zip(seen.cells, cells, strict=True))
    assert not seen.unknown & {square for square in SQUARES if square[0] == "g" or square[1] in "17"}


def test_half_of_a_six_under_a_dark_sleeve_is_no_three():
    table = Watched()
    image, (x, y) = table.scene.picture().copy(), table.pixel("a7")
    image[y - 50 : y + 50, : x + 2] = np.median(image[y - 5 : y + 5, x - 5 : x + 5], axis=(0, 1))
    assert table.observer.read(image).cells[0] == UNKNOWN


def test_a_board_without_lines_is_read_by_its_colour():
    table = Watched()
    scene, board = table.scene, table.scene.pieces["board"]
    plain = replace(board, face=replace(board.face, pixels=cv2.medianBlur(board.face.pixels, 15)))
    scene.pieces["board"] = plain
    observer = DittleObserver(learn_set(scene.picture()).to_profile({}))
    cells = table.scattered()
    scene.pieces["board"] = plain
    assert observer.read(scene.picture()).cells == cells
    assert "c4" in observer.read(table.with_arm(scene.picture(), "d4", (150, 70, 40))).covered


def test_untidy_dice_are_read():
    table = Watched()
    for index, key in enumerate(table.scene.loose()):
        die = table.scene.pieces[key]
        table.scene.pieces[key] = replace(die, at=(die.at[0], die.at[1] + 9 * (-1) ** index), angle=4 * index - 28)
    assert table.observer.read(table.scene.picture()).cells == START


def test_a_still_table_is_not_read_again(monkeypatch):
    table = Watched()
    seen, image = table.watch(), table.scene.picture()
    monkeypatch.setattr(tops, "examine", None)
    noise = np.random.default_rng(0).normal(0, 2, image.shape)
    assert all(table.watch(lit(image + sign * noise, 1 + sign / 50), frames=20) is seen for sign in (1, -1, 1))


def test_moving_squares_are_covered_and_the_rest_is_read_beside_a_fidgeting_arm():
    table = Watched()
    table.watch()
    cells, image = table.scattered(), table.scene.picture()
    poses = [table.with_arm(image, square, (120, 150, 200)) for square in ("a4", "b4")]
    seen = [table.watch(poses[frame % 2], frames=1) for frame in range(30)][-1]
    assert {"a4", "b4"} <= seen.covered
    assert all(cell == wanted for at, cell, wanted in zip(SQUARES, seen.cells, cells, strict=True) if at[0] > "d")


def test_with_no_board_nothing_is_claimed_and_it_is_found_when_it_returns():
    table = Watched()
    cells, pieces = table.scattered(), table.scene.pieces
    table.scene.pieces = {}
    bare = table.scene.picture()
    assert table.observer.read(bare) == table.watch(bare) == NO_BOARD
    assert not table.observer.recognises(bare)
    assert table.observer.annotate(bare, NO_BOARD).shape == bare.shape
    table.scene.pieces = pieces
    assert table.watch().cells == cells


def test_only_the_starting_position_is_recognised():
    table = Watched()
    assert table.observer.recognises(table.scene.picture())
    table.scattered()
    assert not table.observer.recognises(table.scene.picture())


def swap_seats(table):
    board = table.scene.pieces["board"]
    table.push(degrees=180)
    table.scene.pieces["board"] = board


@pytest.mark.parametrize(
    "since_set_up",
    [
        lambda table: None,
        swap_seats,
        lambda table: table.push(degrees=90),
        lambda table: table.scene.move_house(7),
    ],
    ids=["nothing", "seats swapped", "board turned 90 degrees", "another room"],
)
def test_a_new_game_refreshes_the_profile(since_set_up):
    table = Watched()
    since_set_up(table)
    assert table.observer.recognises(table.scene.picture())
    assert table.watch().cells == START
    refreshed = table.observer.take_refreshed_profile()
    assert DittleObserver(refreshed).read(table.scene.picture()).cells == START
    assert (list(refreshed.pictures), table.observer.take_refreshed_profile()) == (["start"], None)


@pytest.mark.parametrize(
    "places", [[(-60, 20), (-10, -25), (35, 30), (75, -10)], [(-175, y) for y in (-70, -20, 30, 80)]]
)
def test_the_opening_roll_is_read_on_the_board_or_beside_it(places):
    table = Watched()
    table.watch()
    pieces = table.scene.pieces
    for key, at in zip(["W a1", "W b1", "B a7", "B b7"], places, strict=True):
        die = pieces[key] if key == "W a1" else pieces[key].tilted((0, 1)).tilted((0, 1))
        pieces[key] = replace(die, at=at, angle=at[1])
    assert [die[:2] for die in table.watch().roll] == [("B", 1), ("B", 1), ("W", 1), ("W", 6)]


@pytest.mark.parametrize("name", ["dittle-3", "dittle-4", "dittle-5"])
def test_rendered_tables_with_chequers_grooves_knots_and_hands(shared, name):
    folder = shared / "tables" / name
    observer = DittleObserver(learn_set(cv2.imread(str(folder / "setup" / "start.jpg"))).to_profile({}))
    for still, truth in json.loads((folder / "truth.json").read_text())["stills"].items():
        seen = observer.read(cv2.imread(str(folder / "stills" / still)))
        assert seen.cells == BoardSighting.from_rows(truth["board"], seen.unknown).cells
        assert len(seen.unknown - set(truth.get("hidden", []))) <= 3 * ("hidden" in truth)


def test_a_vivid_camera_does_not_turn_the_dice_s_shadows_into_sleeves(shared):
    def vivid(name):
        image = cv2.imread(str(shared / "tables" / "dittle-5" / name))
        return lit(1.6 * image - 0.6 * image.mean(axis=2, keepdims=True), 1)

    observer = DittleObserver(learn_set(vivid("setup/start.jpg")).to_profile({}))
    assert not observer.read(vivid("stills/10.jpg")).unknown


def test_a_pale_one_on_a_pale_square_of_a_chequer_is_not_a_knot(shared):
    def washed_out(image):
        grey = image.mean(axis=2, keepdims=True)
        return lit(15 + 230 * ((0.75 * image + 0.25 * grey) / 255) ** 0.8, 1)

    folder = shared / "tables" / "dittle-3"
    observer = DittleObserver(
        learn_set(washed_out(cv2.imread(str(folder / "setup" / "start.jpg")))).to_profile({})
    )
    with ClipCamera(folder / "clips" / "clash.mp4") as clip:
        image = next(frame.image for frame in clip if frame.time >= 68)
    assert observer.read(washed_out(image)).dice["e3"] == "W1"


def test_a_board_that_stays_out_of_view_is_sought_seldom_but_found_when_it_returns(monkeypatch):
    table, searches = Watched(), []
    board = table.scene.picture()
    with monkeypatch.context() as patch:
        patch.setattr(table.observer._search, "find", lambda *_: searches.append(table.t))
        patch.setattr(table.observer, "_relearn", lambda *_: None)
        for _ in range(15):
            table.scattered()
            assert table.watch(frames=12).blind
    assert len([t for t in searches if t < 1.5]) >= 2 >= len([t for t in searches if t > 6])
    assert len(table.watch(board, frames=15 * 10).dice) == 14
