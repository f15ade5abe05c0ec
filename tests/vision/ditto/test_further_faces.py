"""Other decks and the rules cards, shown at set-up or taught by a correction."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.profile import Lesson, load_profile, save_profile
from companion.vision.base import Hints
from companion.vision.ditto.learner import DittoLearner
from companion.vision.ditto.observer import DittoObserver
from companion.vision.pictures import to_jpeg
from tests.vision.ditto.learned import names_at, profile_of
from tests.vision.ditto.tabletop import FACES, Laid, Scene, with_reflection

SCENE = Scene("framed", "wood", size=(640, 480), across=400)
OTHER_DAY = SCENE.but(cloth="black", light=(0.6, 0.7, 0.85), roll=40)


@pytest.fixture(scope="module")
def pictures():
    return SCENE.set_up_pictures()


@pytest.fixture(scope="module")
def learner():
    """One for all, since it remembers the cards that it has found."""
    return DittoLearner()


def test_other_decks_are_read_and_the_rules_cards_ignored(learner, pictures, tmp_path):
    further = {
        "3-2": SCENE.picture([Laid("3", -70, 0, 10, "borderless"), Laid("3", 70, 10, 80, "dark")]),
        "back-(2)": SCENE.picture([Laid("back", style="plain")]),
        "rules": SCENE.picture([Laid("rules", -60), Laid("back", 60)]),
        "4-2": pictures["4"],
        "5-2": pictures["2"],
    }
    learned = learner.learn(pictures | further, Hints(), lambda _: None)
    assert "3 more faces and backs. The rules cards will be ignored." in learned.summary
    assert list(learned.left_out) == ["5-2"] and "“The 2”" in learned.left_out["5-2"]
    save_profile(learned.profile, tmp_path / "ditto")
    cards = [
        Laid("3", -110, 0, 30, "borderless"),
        Laid("3", 0, 0, 200, "dark"),
        Laid("3", 110),
        Laid("5", 0, 100, 90, "dark"),
    ]
    others = [Laid("rules", -40, -100, 90), Laid("back", 70, -100, 80, "plain")]
    seen = DittoObserver(load_profile(tmp_path / "ditto", "ditto")).read(OTHER_DAY.picture(cards + others))
    assert names_at(seen, OTHER_DAY, cards[:3] + others) == ["3", "3", "3", "-", "-"]
    assert names_at(seen, OTHER_DAY, cards[3:]) in ([None], ["-"], ["5"])
    assert len(seen.backs) == 1


def test_the_live_set_up_offers_further_pictures_and_then_asks_for_a_whole_deck(learner, pictures):
    assert not learner.extra_steps({"empty": pictures["empty"]})
    assert [step.picture for step in learner.extra_steps(pictures)] == ["back-2", "1-2", "rules"]
    taken = pictures | {"1-2": SCENE.picture([Laid("1", style="dark")])}
    asked = learner.next_step(taken, Hints())
    assert asked.picture == "2-2" and asked.way_past
    assert learner.next_step(taken, Hints(enough=True)) is None
    with pytest.raises(CalibrationError, match=r'"2-2".*“The 4”'):
        learner.next_step(taken | {"2-2": pictures["4"]}, Hints())


def corrected(card, picture):
    profile = profile_of("framed")
    shown = {name: to_jpeg(SCENE.picture([Laid(name)])) for name in FACES[1:3]}
    truth = {"cards": [{"card": card, "at": [320, 240]}]}
    return DittoLearner().teach(replace(profile, pictures=shown), picture, truth)


@pytest.mark.parametrize("style", ["pictured", "dark"])
def test_a_corrected_card_is_read_from_then_on(style):
    card = Laid("boom", 30, 20, 140, style)
    later = OTHER_DAY.but(cloth="wood").picture([card])
    assert names_at(DittoObserver(profile_of("framed")).read(later), OTHER_DAY, [card]) != ["boom"]
    taught = corrected("boom", SCENE.picture([Laid("boom", degrees=20, style=style)]))
    assert names_at(DittoObserver(taught).read(later), OTHER_DAY, [card]) == ["boom"]


@pytest.mark.parametrize(
    "picture",
    [
        lambda: SCENE.picture([Laid("2")]),
        SCENE.picture,
        lambda: with_reflection(SCENE.picture([Laid("4")]), (320, 240), 30, 4),
    ],
    ids=["another card", "no card", "washed out"],
)
def test_a_correction_that_would_mislead_teaches_nothing(picture):
    with pytest.raises(CalibrationError, match=r"Nothing could be learned|not kept"):
        corrected("4", picture())


def test_a_damaged_lesson_is_reported():
    lesson = Lesson(b"", {}, {"4": np.zeros((1, 3, 3), np.uint8)})
    with pytest.raises(CalibrationError, match="damaged"):
        DittoObserver(replace(profile_of("framed"), lessons=(lesson,)))
