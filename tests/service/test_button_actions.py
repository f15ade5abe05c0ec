import pytest

from companion.core.events import Sound
from companion.storage.settings import Settings
from tests.support import Family


def dotto(folder, **settings):
    family = Family(folder, settings=Settings(**settings))
    family.ask("start", game="dotto", rules={"tokens": 2})
    return family


@pytest.mark.parametrize("taps", [2, 4, 5])
def test_a_series_during_a_round_is_ignored_and_does_not_sound_like_success(tmp_path, taps):
    family = dotto(tmp_path)
    family.controller.shut_down = pytest.fail
    family.tap()
    family.wait(3)
    family.taps_then_hold(taps)
    assert (family.kinds, family.buzzer.played[-1]) == (["start"], Sound.ERROR)


def test_a_slow_series_shuts_down_between_games(tmp_path):
    family, done = Family(tmp_path), []
    family.controller.shut_down = lambda: done.append("off")
    for _ in range(5):
        family.press(0.1)
        family.wait(0.6)
    family.press(1.2)
    assert (family.page["mode"], done) == ("idle", ["off"])


@pytest.mark.parametrize("losses", [1, 2])
def test_three_taps_and_a_hold_take_back_the_last_call_and_start_no_round(tmp_path, losses):
    family = dotto(tmp_path)
    for _ in range(losses):
        family.lose_round(2)
    family.taps_then_hold(3)
    assert (family.tokens, family.page["mode"], family.buzzer.scheduled) == ([2, 3 - losses], "playing", None)


def test_with_the_switch_off_only_the_page_abandons_a_round(tmp_path):
    family = dotto(tmp_path, button_hold_overrides=False)
    family.tap()
    family.press(1.2)
    assert (family.kinds, family.page["notice"]["error"]) == (["start"], True)
    family.ask("hold")
    assert family.kinds == ["start", "abandoned"]


def test_the_page_learns_of_the_buzzer_when_it_sounds_and_no_sooner(tmp_path):
    family = dotto(tmp_path)
    family.tap()
    family.wait(family.buzzer.scheduled[1] - family.now - 0.3)
    assert family.page["sound"]["name"] == "start"
    family.wait(0.5)
    assert family.page["sound"]["name"] == "time_up"
