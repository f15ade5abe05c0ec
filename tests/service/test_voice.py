import pytest

from companion.core.events import Sound
from companion.errors import CompanionError
from companion.storage.settings import load_settings
from tests.support import Family, ListeningSpeaker


@pytest.fixture
def speaker():
    return ListeningSpeaker()


@pytest.fixture
def family(tmp_path, speaker):
    return Family(tmp_path, speaker=speaker)


@pytest.fixture
def in_a_round(family):
    family.ask("start", game="dotto", players=["Ada", "Ben"])
    family.tap()
    family.wait(3)
    return family


def choose(family, speaker, wanted):
    for _ in range(12):
        if speaker.last.startswith(wanted):
            return family.press(1.2)
        family.tap()
    pytest.fail(f"{wanted} was never offered")


def test_a_call_is_said_by_name_once_its_tone_has_ended(in_a_round, speaker):
    in_a_round.ask("pass")
    assert ("Ben" in speaker.last, in_a_round.buzzer.played[-1]) == (True, Sound.TURN)
    assert speaker.said[-1].delay == pytest.approx(0.12)


def test_the_verdict_waits_for_the_long_buzz(in_a_round, speaker):
    in_a_round.wait(in_a_round.buzzer.scheduled[1] - in_a_round.now + 0.2)
    assert speaker.last == in_a_round.controller.table.record[-1].text
    assert speaker.said[-1].delay > 1.2


def test_a_press_that_has_nothing_else_to_do_repeats_the_last_call(in_a_round, speaker):
    in_a_round.ask("pass")
    in_a_round.tap()
    assert speaker.said[-1].text == speaker.said[-2].text
    in_a_round.wait(65, step=1)
    in_a_round.ask("set_loser", round=1, player=1)
    in_a_round.press(1.2)
    assert speaker.said[-1].text == speaker.said[-2].text
    assert "Ada" in speaker.last


def test_play_goes_on_when_the_speaker_is_pulled_out(in_a_round, speaker):
    speaker.present = False
    in_a_round.ask("pass")
    in_a_round.wait(0.2)
    assert (in_a_round.view["turn"], in_a_round.warnings) == (2, {})
    assert "No speaker" in in_a_round.page["voice"]["fault"]


def test_volume_and_mute_take_effect_at_once_and_are_stored(family, speaker, tmp_path):
    family.ask("set", values={"voice.volume": 30})
    family.ask("test_voice")
    assert speaker.said[-1].volume == 30
    family.ask("set", values={"voice.muted": True})
    with pytest.raises(CompanionError, match="muted"):
        family.ask("test_voice")
    family.tap()
    assert len(speaker.said) == 1
    assert load_settings(tmp_path / "settings.toml").voice_muted


def test_a_game_and_its_number_of_players_are_chosen_by_button_and_voice(family, speaker):
    family.press(1.2)
    choose(family, speaker, "Play Ditto!")
    choose(family, speaker, "4 players")
    assert (family.page["game"]["name"], len(family.page["game"]["players"])) == ("ditto", 4)


def test_a_set_up_is_started_by_button_and_voice(family, speaker):
    family.press(1.2)
    choose(family, speaker, "Set up Dittle")
    assert (family.page["setup"]["game"], speaker.last) == ("dittle", family.page["setup"]["instruction"])


def test_a_menu_that_is_left_closes_and_a_tap_plays_again(family):
    family.press(1.2)
    family.wait(16, step=1)
    family.tap()
    assert family.page["mode"] == "playing"


def test_with_no_speaker_there_is_no_menu_to_be_lost_in(family, speaker):
    speaker.present = False
    family.press(1.2)
    family.tap()
    assert family.page["mode"] == "playing"
