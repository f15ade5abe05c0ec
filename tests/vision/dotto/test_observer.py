import json
from dataclasses import replace
from math import dist

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.profile import load_profile, save_profile
from calibration.schema import to_json
from companion.games.dotto import DOTTO
from companion.rules.dotto import judge
from companion.simulator.artwork import rgb
from companion.simulator.scene import scene_for
from companion.simulator.surfaces import Cloth
from companion.vision.base import Hints
from companion.vision.core.plane import similarity
from companion.vision.dotto.ground import whiteness
from companion.vision.dotto.lattice import Lattice

FAULTS = {
    "half size": lambda image: cv2.resize(image, None, fx=0.55, fy=0.55, interpolation=cv2.INTER_AREA),
    "double size": lambda image: cv2.resize(image, None, fx=2, fy=2),
    "on its side": lambda image: cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE),
    "warm and dim": lambda image: (image * (0.35, 0.5, 0.62)).astype(np.uint8),
    "burnt out": lambda image: cv2.convertScaleAbs(image, alpha=1.4),
    "blurred": lambda image: cv2.GaussianBlur(image, (0, 0), 2),
    "compressed": lambda image: cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 30])[1], 1),
}


def assert_read_rightly(observer, scene):
    sighting, truth = observer.read(scene.picture()), scene.truth()
    assert (sighting.card.kind, sighting.complete) == (truth["card"], truth["complete"])
    assert judge(truth["grid"], sighting.grid.cells).complete


@pytest.mark.parametrize("fault", FAULTS)
def test_a_finished_pattern_and_a_special_card_survive_a_poor_picture(observer, pictures, fault):
    assert observer.read(FAULTS[fault](pictures["done-2"])).complete
    assert observer.read(FAULTS[fault](pictures["reverse"])).card.kind == "reverse"


@pytest.mark.parametrize("day", [1, 2, 3])
def test_the_profile_serves_on_another_day_table_and_camera(observer, scene, day):
    scene.move_house(day)
    for _ in range(2):
        scene.scatter()
        assert_read_rightly(observer, scene)


def test_a_larger_grid_that_the_table_shows_through():
    scene = scene_for("dotto", 5, 4)
    observer = DOTTO.observer(DOTTO.learner().learn(scene.setup_pictures(), Hints(grid=4), lambda _: None).profile)
    for _ in range(3):
        scene.scatter()
        assert_read_rightly(observer, scene)


def test_a_hole_over_a_white_table_is_never_a_white_face():
    scene = scene_for("dotto", 5, 4)
    scene.room = replace(scene.room, tabletop=Cloth(rgb("eceae4")))
    observer = DOTTO.observer(DOTTO.learner().learn(scene.setup_pictures(), Hints(grid=4), lambda _: None).profile)
    for _ in range(3):
        scene.scatter()
        assert not judge(scene.truth()["grid"], observer.read(scene.picture()).grid.cells).wrong


def test_white_cells_on_a_pale_card_are_told_from_empty_ones_in_uneven_light():
    lattice, step = Lattice(similarity(40 + 0j, 60 + 60j)), np.full(3, 1.04)
    light = np.linspace(180, 220, 200)[None, :, None] * np.ones((200, 1, 3))
    is_white = np.array([1, 0, 0, 0, 1, 0, 1, 0, 0])
    cores = np.tile(light[0, [60, 100, 140]], (3, 1)) * step ** is_white[:, None]
    assert whiteness(light.round().astype(np.uint8), lattice, 3, cores, step) == pytest.approx(is_white, abs=0.1)


def test_a_wrong_and_a_missing_die_are_pointed_out(observer, scene):
    scene.pose("empty")
    spare = scene.pieces
    scene.pose("done-1")
    wrong, missing = [key for key in scene.loose() if scene.pieces[key].z][:2]
    scene.pieces |= {wrong: scene.poked(wrong), missing: spare[missing]}
    sighting = observer.read(scene.picture())
    assert sighting.comparison.marks.count("wrong") == 2
    assert sighting.grid.cells.count("empty") == 1
    assert sighting.describe().count("should be") == 2


@pytest.mark.parametrize("skin", [None, "f2f0ea"], ids=["any hand", "as white as a die"])
@pytest.mark.parametrize("reach", [(-30, -25), (10, -30), (0, -20)])
def test_cells_under_a_hand_are_unknown_and_the_rest_are_read(observer, scene, skin, reach):
    scene.pose("done-1")
    hand = scene.hand(1, tuple(np.add(scene.pieces["walls"].at, reach)), 25)
    scene.pieces["hand"] = replace(hand, skin=rgb(skin)) if skin else hand
    marks = observer.read(scene.picture()).comparison.marks
    assert set(marks) == {"right", "unknown"}
    assert marks.count("right") >= 5


@pytest.mark.parametrize("degrees", [10, 75, 130])
@pytest.mark.parametrize("edge", [-0.8, -0.1, 0.3])
def test_the_edge_of_a_sunbeam_may_cross_any_face(observer, pictures, degrees, edge):
    image = pictures["done-2"]
    clear = observer.read(image)
    (x, y), turn = np.indices(image.shape[:2], np.float32)[::-1], np.radians(degrees)
    for part in (clear.grid, clear.card):
        (middle_x, middle_y), cell = np.mean(part.corners, axis=0), dist(*part.corners[:2]) / 3
        across = (x - middle_x) * np.cos(turn) + (y - middle_y) * np.sin(turn) - edge * cell
        assert observer.read((image * np.clip(0.85 + across / 30, 0.7, 1)[..., None]).astype(np.uint8)).complete


def test_a_card_alone_is_not_taken_for_the_grid(observer, scene):
    scene.pose("done-1")
    scene.pieces = {key: piece for key, piece in scene.pieces.items() if key.startswith("card")}
    sighting = observer.read(scene.picture())
    assert (sighting.card.kind, sighting.grid) == ("pattern", None)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (480, 640)])
def test_a_picture_of_nothing_shows_nothing(observer, shape):
    noise = np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)
    for image in (noise, noise * 0):
        sighting = observer.read(image)
        assert (sighting.card, sighting.grid, observer.recognises(image)) == (None, None, False)


def test_the_set_is_recognised_and_other_games_are_not(observer, pictures):
    assert observer.recognises(pictures["empty"])
    assert not any(observer.recognises(scene_for(game).picture()) for game in ("dittle", "ditto"))


def test_annotating_leaves_the_picture_alone(observer, pictures):
    image = pictures["done-1"].copy()
    assert (observer.annotate(image, observer.read(image)) != image).any()
    assert (image == pictures["done-1"]).all()


def test_a_saved_profile_reads_as_before(learned_set, observer, pictures, tmp_path):
    save_profile(learned_set.profile, tmp_path / "profile")
    loaded = DOTTO.observer(load_profile(tmp_path / "profile", "dotto"))
    assert to_json(loaded.read(pictures["done-3"])) == to_json(observer.read(pictures["done-3"]))


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"grid": 4}, "damaged"),
        ({"dice": None}, "damaged"),
        ({"colours": []}, "damaged"),
    ],
)
def test_a_profile_that_does_not_fit_together_is_refused(learned_set, facts, cause):
    with pytest.raises(CalibrationError, match=cause):
        DOTTO.observer(replace(learned_set.profile, facts=learned_set.profile.facts | facts))


@pytest.mark.parametrize("table", ["dotto-3", "dotto-4"])
def test_rendered_tables_on_another_day(shared, table):
    folder = shared / "tables" / table
    truth = json.loads((folder / "truth.json").read_text())
    pictures = {path.stem: cv2.imread(str(path)) for path in sorted((folder / "setup").iterdir())}
    observer = DOTTO.observer(
        DOTTO.learner().learn(pictures, Hints(grid=int(truth["grid"][0])), lambda _: None).profile
    )
    for name, want in truth["stills"].items():
        if want["condition"] == "another day":
            got = to_json(observer.read(cv2.imread(str(folder / "stills" / name))))
            assert (got["card"], got["complete"]) == (want["card"], want["complete"]), name
