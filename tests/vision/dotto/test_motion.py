import numpy as np
import pytest

from companion.vision.dotto.motion import reached_from_outside

MIDDLE = np.array([80 + 60j])


@pytest.fixture
def area():
    area = np.zeros((120, 160), np.uint8)
    area[40:80, 60:100] = 255
    return area


@pytest.fixture
def arm(area):
    small = np.full((*area.shape, 3), 200, np.uint8)
    small[56:64, :84] = 90
    return small


def test_an_arm_leads_out_of_the_grid_and_a_walled_cell_does_not(arm, area):
    cell = arm.copy()
    cell[:, 74:76] = 200
    assert reached_from_outside(arm, area * 0, area, MIDDLE, arm).all()
    assert not reached_from_outside(cell, area * 0, area, MIDDLE, cell).any()


def test_the_way_out_does_not_cross_what_has_not_changed(arm, area):
    unchanged = area.copy()
    unchanged[:, 70:] = 0
    assert not reached_from_outside(arm, unchanged, area, MIDDLE, arm).any()


def test_a_slow_fade_into_the_table_is_not_an_arm(arm, area):
    arm[56:64, 60:80] = np.linspace(190, 90, 20).astype(np.uint8)[:, None]
    arm[56:64, :60] = 195
    assert not reached_from_outside(arm, area * 0, area, MIDDLE, arm).any()
