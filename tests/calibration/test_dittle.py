from dataclasses import replace

import numpy as np
import pytest

from calibration.arrays import project
from calibration.dittle import FLOOR_PIXELS, DittleSet, Lens, Placement, similarity
from calibration.errors import CalibrationError
from calibration.profile import Profile, load_profile, save_profile

# Every later release must load this.
VERSION_1 = Profile(
    "dittle",
    {
        "version": 1,
        "picture": [1280, 960],
        "bend": -0.06,
        "floor": [[100.0, 0.0, 290.0], [0.0, 100.0, 130.0], [0.0, 0.0, 1.0]],
        "nadir": [640.0, 480.0],
        "rise": 1.1,
        "die": 0.8,
        "shades": [[-1.1, 5.3, 5.4, 5.4], [1.2, 4.0, 4.0, 4.0]],
    },
    {"board": np.zeros((FLOOR_PIXELS, FLOOR_PIXELS, 3), np.uint8)},
)


def test_a_profile_round_trips_through_its_file(tmp_path):
    save_profile(DittleSet.from_profile(VERSION_1).to_profile({}), tmp_path / "dittle")
    assert load_profile(tmp_path / "dittle", "dittle").facts == VERSION_1.facts


def test_tops_spread_away_from_the_point_under_the_camera():
    placement = DittleSet.from_profile(VERSION_1).placement
    assert np.allclose(project(placement.tops, [(3.5, 3.5), (4.5, 3.5)]), [(640, 480), (750, 480)])


def test_a_placement_follows_the_resolution():
    placement = Placement(similarity(100), np.zeros(2), 1.1, 0.8, Lens(1280, 960))
    assert placement.in_picture(640, 480).square_pixels == pytest.approx(50)


@pytest.mark.parametrize("bend", [-0.18, 0, 0.03])
def test_straightening_undoes_a_lens(bend):
    lens, pixels = Lens(1280, 960, bend), [(200, 100), (640, 480), (1000, 900)]
    assert np.allclose(lens.straightened(lens.bent(pixels)), pixels, atol=0.1)


@pytest.mark.parametrize(
    "damage",
    [{"floor": [[0] * 3] * 3}, {"floor": "x"}, {"rise": 9}, {"die": None}, {"shades": []}, {"picture": [0, 0]}],
)
def test_a_damaged_profile_gets_one_line(damage):
    with pytest.raises(CalibrationError, match="damaged"):
        DittleSet.from_profile(replace(VERSION_1, facts={**VERSION_1.facts, **damage}))


def test_a_newer_profile_asks_for_an_upgrade():
    with pytest.raises(CalibrationError, match="Upgrade"):
        DittleSet.from_profile(replace(VERSION_1, facts={"version": 2}))
