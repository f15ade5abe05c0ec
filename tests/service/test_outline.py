import pytest

from companion.core.events import Command
from companion.errors import CompanionError
from companion.service.guided import _fractions

SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]


def test_crossed_corners_are_put_in_order():
    crossed = [[1, 1], [0, 0], [0, 0.5], [1, 0]]
    assert _fractions(Command("outline", {"corners": crossed})) == [(0, 0), (1, 0), (1, 1), (0, 0.5)]


@pytest.mark.parametrize("corners", [None, SQUARE[:3], SQUARE * 2, [[0, 2]] * 4, [[0, True]] * 4, ["01"] * 4])
def test_anything_but_four_corners_in_the_picture_is_refused(corners):
    with pytest.raises(CompanionError, match=r'"corners" to be four \[x, y\] pairs, each from 0 to 1'):
        _fractions(Command("outline", {"corners": corners}))
