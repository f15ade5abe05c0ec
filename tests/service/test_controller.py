"""The table with no camera: starting, undoing, resuming and the gestures between games."""

import json

import pytest

from companion.core.events import Command, Sound
from companion.errors import CompanionError
from companion.service.loop import MAX_WAITING_COMMANDS
from tests.support import Family


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path)


@pytest.fixture
def playing(family):
    family.ask("start", game="dotto", players=["Ann", "Bob", "Cy"], rules={"tokens": 2})
    return family


def test_one_tap_starts_a_random_timer_on_a_table_with_no_camera(family):
    family.tap()
    sound, at = family.buzzer.scheduled
    assert family.buzzer.played == [Sound.START]
    assert sound is Sound.TIME_UP
    assert 21 < at - family.now < 62


def test_the_page_is_the_same_whatever_the_deadline(tmp_path):
    families = [Family(tmp_path / str(seed), seed=seed) for seed in (1, 2)]
    for family in families:
        family.ask("start", game="dotto", rules={"buzz_at": 5})
        family.tap()
        family.wait(15)
    assert families[0].buzzer.scheduled != families[1].buzzer.scheduled
    assert json.dumps(families[0].page) == json.dumps(families[1].page)


def test_a_hold_abandons_the_round_and_its_buzzer(playing):
    playing.tap()
    playing.press(1.2)
    assert (playing.kinds, playing.buzzer.scheduled) == (["start", "abandoned"], None)


def test_undo_gives_the_token_back(playing):
    playing.lose_round(2)
    assert playing.tokens == [2, 1, 2]
    playing.ask("undo")
    assert playing.tokens == [2, 2, 2]


def test_the_call_that_ended_a_game_can_be_overruled(playing):
    for loser in (1, 1, 2, 2):
        playing.lose_round(loser)
    assert (playing.page["mode"], playing.page["game"]["winners"]) == ("over", [3])
    call = [event for event in playing.page["game"]["events"] if event["call"]][-1]
    nobody = next(choice for choice in call["overrules"] if "Nobody" in choice["label"])
    playing.ask(nobody["command"], **nobody["args"])
    assert (playing.page["mode"], playing.tokens) == ("playing", [0, 1, 2])
    assert playing.controller.journal.history.standings() == []


def test_an_overrule_that_is_refused_undoes_nothing(playing):
    playing.lose_round(2)
    before = playing.page
    with pytest.raises(CompanionError):
        playing.ask("undo", then="set_loser", args={"round": 1, "player": 99})
    playing.wait(0.1)
    assert playing.page == before


def test_after_a_power_cut_the_game_resumes_and_the_cut_round_costs_nothing(playing, tmp_path):
    playing.lose_round(2)
    playing.tap()
    later = Family(tmp_path)
    assert (later.page["mode"], later.page["offer"]["players"]) == ("offer", ["Ann", "Bob", "Cy"])
    later.tap()
    later.wait(70, step=1)
    assert (later.tokens, later.kinds[-1]) == ([2, 1, 2], "abandoned")
    assert len(later.controller.journal.history.games()) == 1


def test_players_may_decline_to_resume_and_a_tap_then_brings_the_same_players(playing, tmp_path):
    later = Family(tmp_path)
    later.press(1.2)
    assert later.page["mode"] == Family(tmp_path).page["mode"] == "idle"
    later.tap()
    assert (later.page["game"]["players"], later.tokens) == (["Ann", "Bob", "Cy"], [2, 2, 2])


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ({"game": "chess"}, "one of dotto"),
        ({"game": "dotto", "players": ["Ann", "ann"]}, "same name"),
        ({"game": "dotto", "players": ["A" * 25, "B"]}, "at most 24"),
        ({"game": "dotto", "players": ["\x1b[2J", "B"]}, "printable"),
        ({"game": "dotto", "players": [1, 2]}, "as text"),
        ({"game": "dotto", "players": {}}, "list of names"),
        ({"game": "dotto", "rules": []}, "house rules"),
        ({"game": "dotto", "rules": {"tokens": float("nan")}}, "1 to 9"),
    ],
)
def test_a_bad_start_is_explained_and_starts_nothing(family, args, said):
    with pytest.raises(CompanionError, match=said):
        family.ask("start", **args)
    assert (family.page["mode"], family.warnings) == ("idle", {})


def test_a_game_in_play_cannot_be_replaced_or_deleted(playing):
    for name, args in [("start", {"game": "ditto"}), ("delete", {"all": True}), ("setup", {"game": "dotto"})]:
        with pytest.raises(CompanionError, match="being played"):
            playing.ask(name, **args)
    playing.ask("put_away")
    playing.ask("delete", all=True)
    assert playing.controller.journal.history.games() == []


def test_waiting_commands_are_limited(playing):
    answers = [playing.loop.ask(Command("hold")) for _ in range(MAX_WAITING_COMMANDS + 1)]
    playing.loop.step()
    assert [answer.exception(0) is None for answer in answers] == [True] * MAX_WAITING_COMMANDS + [False]
    playing.ask("hold")


def test_dittle_starts_on_the_page_with_no_set_up_but_the_button_keeps_to_the_timer(tmp_path):
    family = Family(tmp_path)
    family.ask("start", game="dittle", players=["Ann", "Bo"], rules={"table_plays": "white"})
    family.wait(2)
    assert (family.view["ply"], family.page["game"]["typed_names"]) == (1, ["", "Bo"])
    family.ask("put_away")
    family.tap()
    assert family.page["game"]["name"] == "dotto"
