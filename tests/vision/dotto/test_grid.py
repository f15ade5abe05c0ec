import numpy as np
import pytest

from companion.vision.dotto.grid import leads_out

MIDDLE = [80, 60]


@pytest.fixture
def area():
    area = np.zeros((120, 160), np.uint8)
    area[40:80, 60:100] = 255
    return area


@pytest.fixture
def arm(area):
    small = np.full((*area.shape, 3), 2.0, np.float32)
    small[56:64, :84] = 0.9
    return small


def test_an_arm_leads_out_of_the_grid_and_a_walled_cell_does_not(arm, area):
    cell = arm.copy()
    cell[:, 74:76] = 2.0
    assert leads_out(arm, MIDDLE, area, area * 0)
    assert not leads_out(cell, MIDDLE, area, area * 0)


def test_the_way_out_does_not_cross_what_has_not_changed(arm, area):
    unchanged = area.copy()
    unchanged[:, 70:] = 0
    assert not leads_out(arm, MIDDLE, area, unchanged)


def test_a_slow_fade_into_the_table_is_not_an_arm(arm, area):
    arm[56:64, 60:80] = np.linspace(1.9, 0.9, 20)[:, None]
    arm[56:64, :60] = 1.95
    assert not leads_out(arm, MIDDLE, area, area * 0)
