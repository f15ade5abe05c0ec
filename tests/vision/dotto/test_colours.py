from dataclasses import replace

import numpy as np
import pytest

from calibration.colour import linear
from calibration.dotto import DottoSet
from calibration.dotto_names import renamed, swatches
from calibration.errors import CalibrationError
from companion.vision.dotto.colours import with_colours, with_known_colours, with_wrong_dice

INKS = linear([(b, g, r) for b in (40, 220) for g in (40, 130, 220) for r in (40, 220)])


def samples(inks, seed=1):
    """Three of each, on a die and on a card."""
    return np.repeat(np.stack([inks, inks], axis=1), 3, axis=0) * np.random.default_rng(seed).normal(
        1, 0.02, (3 * len(inks), 2, 3)
    )


@pytest.fixture
def learned(learned_set):
    return DottoSet.from_profile(learned_set.profile)


@pytest.mark.parametrize("count", [2, 6, 9, 10, 12])
def test_as_many_colours_are_learned_as_there_are(learned, count):
    assert len(set(with_colours(learned, samples(INKS[:count])).names)) == count


def test_a_die_of_another_known_colour_is_noticed():
    wrong = np.array([(INKS[0], INKS[0]), (INKS[1], INKS[2])])
    assert with_wrong_dice({"a": samples(INKS[:4]), "b": wrong, "c": samples(INKS[2:], 2)}) == {"b"}


def test_learning_again_keeps_names_and_colours_met_in_play(learned):
    known = replace(with_colours(learned, samples(INKS[:3])), names=("Ada's", "red", "Cy's"))
    merged = with_known_colours(with_colours(learned, samples(INKS[1:5], 2)), known)
    assert merged.names[:3] == known.names and len(set(merged.names)) == 5
    assert merged.dice.tints[:3] == pytest.approx(known.dice.tints, abs=0.05)


def test_two_colours_can_swap_names(learned_set):
    before, after = (
        swatches(learned_set.profile),
        swatches(renamed(learned_set.profile, {"Red": "pink", "pink": " red "})),
    )
    assert (after["red"], after["pink"]) == (before["pink"], before["red"])


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ({"puce": "x"}, "No colour is called"),
        ({"red": "PINK"}, "same name"),
        ({"red": "White"}, "already means"),
        ({"red": " "}, "1 to 20"),
        ({"red": "a\x1b"}, "printable"),
    ],
)
def test_a_name_that_would_confuse_is_refused(learned_set, names, said):
    with pytest.raises(CalibrationError, match=said):
        renamed(learned_set.profile, names)
