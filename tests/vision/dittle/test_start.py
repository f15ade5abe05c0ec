from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import CalibrationError
from companion.vision.dittle import rows, tops
from companion.vision.dittle.observer import DittleObserver
from companion.vision.dittle.sighting import START, UNKNOWN
from companion.vision.dittle.start import learn_set
from companion.vision.pips.finder import find_dice
from tests.vision.dittle.boards import Watched
from tests.vision.dittle.rounded import starting_position


@pytest.mark.parametrize(("seed", "lean"), [(4, 19), (13, 19), (18, 15), (39, 15)])
def test_rounded_dice_with_fat_pips_are_learned_under_a_leaning_camera(seed, lean):
    image = starting_position(seed, lean)
    learned = learn_set(image)
    assert np.sign(learned.shades[:, 0]).tolist() == [-1, 1]
    assert DittleObserver(learned.to_profile({})).read(image).cells == START


@pytest.mark.parametrize("square", ["a1", "d1", "g7"])
def test_a_die_that_the_pip_reader_cannot_see_is_known_by_the_others_in_its_row(square, monkeypatch):
    table = Watched()
    image, pixel = table.scene.picture(), table.pixel(square)
    found = sorted(find_dice(image), key=lambda die: np.hypot(*np.subtract(die.at, pixel)))[1:]
    place = ("abcdefg".index(square[0]) + 0.5, 7.5 - int(square[1]))
    examine = tops.TopsView._examine

    def blind_there(view, centres):
        seen = examine(view, centres)
        there = np.abs(centres - place).max(axis=1, initial=0) < 0.5
        return replace(seen, chances=np.where(there[:, None], np.eye(7)[0], seen.chances))

    monkeypatch.setattr(rows, "find_dice", lambda picture: found if picture is image else [])
    monkeypatch.setattr(tops.TopsView, "_examine", blind_there)
    assert DittleObserver(learn_set(image).to_profile({})).read(image).cells == START


@pytest.mark.parametrize("squares", [[43], [1, 45], [1, 43, 45]])
def test_two_dice_that_are_hard_to_read_are_let_off_but_not_three(squares, monkeypatch):
    describe = tops.TopsView.describe

    def doubtful_there(view, centre, *rest):
        top = describe(view, centre, *rest)
        return replace(top, sureness=0.5) if 7 * int(centre[1]) + int(centre[0]) in squares else top

    monkeypatch.setattr(tops.TopsView, "describe", doubtful_there)
    image = Watched().scene.picture()
    if len(squares) > 2:
        with pytest.raises(CalibrationError, match="b7 cannot be read"):
            learn_set(image)
    else:
        cells = DittleObserver(learn_set(image).to_profile({})).read(image).cells
        assert cells == tuple(UNKNOWN if index in squares else cell for index, cell in enumerate(START))
