import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.arrays import project
from calibration.dittle import CENTRE, CENTRES, DittleSet
from companion.vision.dittle.observer import DittleObserver
from companion.vision.dittle.picture import BoardPicture
from companion.vision.dittle.reader import BoardReader
from companion.vision.dittle.sighting import EMPTY, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.start import learn_set
from tests.once import once_a_run
from tests.vision.dittle.boards import Watched, profile

HOMES = ["dittle-home-1", "dittle-home-2"]
SKINS = [(1, 1, 1), (0.7, 0.75, 0.85), (0.38, 0.45, 0.55)]


@once_a_run
def learned_from(folder):
    return learn_set(cv2.imread(str(folder / "setup" / "start.jpg")))


def stills(folder):
    for name, truth in json.loads((folder / "truth.json").read_text())["stills"].items():
        yield cv2.imread(str(folder / "stills" / name)), BoardSighting.from_rows(truth["board"]).cells, truth


def misread(seen, cells):
    return {
        at: cell for at, cell, true in zip(SQUARES, seen.cells, cells, strict=True) if cell not in (true, UNKNOWN)
    }


def with_hand(image, placement, hand, at, chance):
    """A cut-out hand, two squares wide, that reaches over a point from the nearer side of the board."""
    outward = complex(*(at - CENTRE + 0.01)) * np.exp(1j * chance.normal(0, 0.6))
    tip, wrist = project(placement.tops, [at, at + np.array([outward.real, outward.imag]) / abs(outward)])
    x, y = (wrist - tip) * 2 / hand.shape[1]
    turn = np.array([(y, x), (-x, y)])
    warp = np.column_stack([turn, tip - turn @ (hand.shape[1] / 2, chance.uniform(10, 80))])
    laid = cv2.warpAffine(hand, warp, image.shape[1::-1])
    skin = cv2.transform(laid[..., :3], np.diag(SKINS[chance.integers(len(SKINS))]).astype(float))
    return cv2.copyTo(skin, (laid[..., 3] > 127).astype(np.uint8), image.copy())


@pytest.mark.parametrize("name", HOMES)
@pytest.mark.parametrize("rows", [slice(None), slice(120, 840)], ids=["4:3", "16:9"])
def test_hands_fingers_and_knots_are_never_misread(shared, name, rows):
    folder = shared / "homes" / "tables" / name
    observer = DittleObserver(learned_from(folder).to_profile({}))
    for image, cells, truth in stills(folder):
        seen = observer.read(image[rows])
        assert misread(seen, cells) == {}
        assert len(seen.unknown - set(truth.get("hidden", []))) <= 3 * ("hidden" in truth)


@pytest.mark.parametrize("name", HOMES)
def test_a_die_under_a_hand_of_any_skin_is_never_an_empty_square(shared, name):
    folder, chance = shared / "homes" / "tables" / name, np.random.default_rng(0)
    learned = learned_from(folder)
    reader, placement = BoardReader(learned), learned.placement
    image, cells, _ = next(stills(folder))
    dice, unknown = CENTRES[np.array(cells) != EMPTY], []
    for path in sorted((shared / "homes" / "hands").glob("*.png")) * 2:
        covered = with_hand(
            image, placement, cv2.imread(str(path), cv2.IMREAD_UNCHANGED), chance.choice(dice), chance
        )
        seen = reader.read(BoardPicture(covered, placement), placement).sighting
        assert misread(seen, cells) == {}
        unknown.append(len(seen.unknown))
    assert 2 < np.mean(unknown) < 12


def test_a_knot_that_the_starting_dice_hid_is_not_a_one():
    table = Watched()
    del table.scene.pieces["W d1"]
    placement = table.placement
    x, y = project(placement.floor, CENTRES[SQUARES.index("d1")])
    image = table.scene.picture()
    rows, columns = np.indices(image.shape[:2])
    knot = np.exp(-((np.hypot(columns - x, rows - y) / (0.09 * placement.square_pixels)) ** 4))
    image = (image * (1 - 0.6 * knot)[..., None]).astype(np.uint8)
    learned = DittleSet.from_profile(profile())
    wood = np.log(np.median(learned.board[120:150, 60:210], axis=(0, 1)) + 6)
    wooden_dice = replace(learned, shades=np.array([(-1.1, *(wood + 0.1)), learned.shades[1]]))
    reading = BoardReader(wooden_dice).read(BoardPicture(image, placement), placement)
    assert reading.tops[SQUARES.index("d1")].value == 1
    assert reading.sighting.cells[SQUARES.index("d1")] == EMPTY
