import numpy as np
import pytest

from calibration.ditto import CardSet
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.reader import CardReader
from tests.vision.ditto.learned import names_at, observer_for, profile_of
from tests.vision.ditto.tabletop import Laid, Scene, artwork, shaded, with_reflection

SIZE, MIDDLE = (640, 480), (320, 240)


def read(style, card, spoil=lambda picture: picture, **view):
    scene = Scene(style, size=SIZE, across=320).but(**view)
    return names_at(observer_for(style).read(spoil(scene.picture([card]))), scene, [card])[0]


LIGHTS = {
    "hard shadow": lambda picture: shaded(picture, [(0, 0), (420, 0), (230, 480), (0, 480)]),
    "shadow of a bar": lambda picture: shaded(picture, [(0, 190), (640, 230), (640, 280), (0, 240)]),
    "sheen": lambda picture: with_reflection(picture, (335, 225), 45, 0.55),
    "lamp": lambda picture: with_reflection(picture, (345, 280), 14, 1.3),
}


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("style", ["bordered", "pictured"])
def test_a_glossy_card_is_named_in_uneven_light_and_an_untaught_one_is_not(style, light):
    assert read(style, Laid("3", degrees=15), LIGHTS[light]) == "3"
    assert read(style, Laid("8", degrees=15), LIGHTS[light]) in (None, "-")


def test_a_card_with_one_more_mark_is_not_named(monkeypatch):
    """Beside cards of other colours it is far more like the 3 than like any rival."""
    marked = artwork("bordered", "3").copy()
    marked[130:225, 72:98] = 238
    observer_for("bordered")
    monkeypatch.setattr("tests.vision.ditto.tabletop.artwork", lambda *_: marked)
    assert read("bordered", Laid("3")) is None


@pytest.mark.parametrize("strength", [0.7, 0.9, 1.5])
def test_five_pips_with_glare_on_the_middle_one_are_not_a_four(strength):
    assert read("pips", Laid("5"), lambda picture: with_reflection(picture, MIDDLE, 26, strength)) in ("5", None)


def test_a_card_seen_from_the_side_is_named():
    assert read("bordered", Laid("2"), tilt=52) == "2"


def test_a_change_that_touches_only_a_corner_reads_the_whole_card():
    scene, changed = Scene("bordered", size=(800, 600), across=400), np.zeros((60, 80), np.uint8)
    changed[37:39, 64:66] = 1
    reader = CardReader(CardSet.from_profile(profile_of("bordered")))
    found = reader.read(Pyramid(scene.picture([Laid("4", 100), Laid("1", -100)])), [], changed)
    assert [(one.fit.name, one.sure) for one in found] == [("4", True)]
