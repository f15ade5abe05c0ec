import numpy as np
import pytest

from calibration.colour import Palette, cluster, css, encode, linear, misfits, tint, veiled
from calibration.colour_labels import colour_label
from calibration.colour_names import _EVERYDAY, likely_missing, name_colours
from hardware.phrases import Phrase

INKS = {
    "red": (50, 40, 210),
    "orange": (45, 125, 240),
    "yellow": (50, 215, 245),
    "pink": (175, 120, 240),
    "dark blue": (165, 70, 50),
    "purple": (155, 60, 120),
    "brown": (45, 70, 110),
}
TINTS = linear(list(INKS.values()))
PALETTE = Palette(tuple(INKS), TINTS)


@pytest.mark.parametrize("white", [(235, 235, 235), (120, 175, 225), (210, 175, 150), (70, 72, 70)])
def test_the_light_cancels_out(white):
    assert PALETTE.match(tint(encode(TINTS, white).round(), white)) == list(INKS)


@pytest.mark.parametrize("glare", [0.05, 0.15, 0.3])
def test_red_under_glare_is_not_pink(glare):
    assert PALETTE.match((TINTS + glare) / (1 + glare)) == list(INKS)


def test_colours_beside_a_burnt_out_white():
    assert PALETTE.match(np.minimum(1.8 * TINTS, 1), burnt=True) == list(INKS)


def test_a_warm_lamp_may_burn_out_only_the_red():
    assert PALETTE.match(TINTS * (1, 1, 1.9), burnt=(False, False, True)) == list(INKS)


def test_colours_learned_under_glare_are_known_without_it():
    assert Palette(tuple(INKS), veiled(TINTS, 0.12)).match(TINTS) == list(INKS)


def test_glare_on_the_dice_alone_does_not_set_them_apart_from_their_card():
    assert misfits(veiled(TINTS, 0.15), TINTS).max() < 1
    assert misfits(veiled(TINTS, 0.15), TINTS[::-1]).max() > 30


def test_a_colour_between_two_or_unlike_all_is_in_doubt():
    blends = [TINTS[4] * (1 - share) + TINTS[5] * share for share in np.linspace(0, 1, 20)]
    names = [PALETTE.match([*TINTS[:4], blend])[-1] for blend in blends]
    assert list(dict.fromkeys(names)) == ["dark blue", None, "purple"]
    assert PALETTE.match([linear((60, 200, 60))]) == [None]


def test_samples_of_one_colour_are_grouped():
    samples = np.stack([np.vstack([TINTS, TINTS * 1.04])] * 2, axis=1)
    assert cluster(samples, 10, 8) == [[index, index + len(INKS)] for index in range(len(INKS))]


def test_colours_get_everyday_names_and_no_two_the_same():
    assert name_colours(TINTS) == tuple(INKS)
    assert len(set(name_colours(np.vstack([TINTS[0]] * 10)))) == 10


def test_what_is_missing_is_named():
    assert likely_missing(list(INKS)) == ["light green", "dark green", "light blue"]


def test_css_is_red_green_blue():
    assert css(TINTS[0]) == "#d22832"


def test_built_in_names_can_be_translated_and_an_owners_own_stay_as_typed():
    assert all(isinstance(colour_label(name), Phrase) and colour_label(name) == name for name in _EVERYDAY)
    assert type(colour_label("Cherry")) is str
