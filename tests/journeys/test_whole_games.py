"""From simulated pictures to the winner, through the real set-up, vision, referee, journal and mock pins."""

import pytest

from companion.cli import main
from companion.events import Sound
from companion.simulator.sets.dittle import FOULS
from tests.journeys.checks import (
    assert_calls_match_the_players,
    assert_finished_and_remembered,
    kinds,
    times_sounded,
)


def test_dotto_with_skips_and_reverses(set_up, home):
    rig = set_up("dotto", 0, fps=8, timer_seed=2)
    rig.play(["Ada", "Ben", "Cleo"], {"tokens": [2, 1, 1], "timer_min": 15, "timer_max": 25})
    assert_calls_match_the_players(rig)
    assert_finished_and_remembered(rig, home)
    assert {turn.data["because"] for turn in kinds(rig, "turn")} == {"complete", "skip", "reverse"}
    assert times_sounded(rig, Sound.TIME_UP) == len(kinds(rig, "buzz")) >= 2


def test_dotto_on_a_larger_grid_and_another_day(set_up, home):
    rig = set_up("dotto", 1, grid=4, fps=8)
    rig.scene.move_house(7)
    rig.play(["Ada", "Ben"], {"tokens": 1, "timer_min": 20, "timer_max": 25})
    assert_calls_match_the_players(rig)
    assert_finished_and_remembered(rig, home)
    assert "complete" in {turn.data["because"] for turn in kinds(rig, "turn")}


def test_dittle_battle_with_every_foul_cured(set_up, home):
    rig = set_up("dittle", 4, fps=5)
    rig.play()
    assert_calls_match_the_players(rig)
    assert_finished_and_remembered(rig, home)
    assert {foul.data["reason"] for foul in kinds(rig, "foul")} == FOULS.keys()
    assert times_sounded(rig, Sound.FOUL) == len(FOULS)
    assert any(len(move.data["path"]) > 2 for move in kinds(rig, "move"))
    assert kinds(rig, "game_over")[0].data["because"] == "all_home"


def test_dittle_clash_with_fouls_and_dice_taken_off(set_up, home):
    rig = set_up("clash", 3, fps=5)
    rig.play()
    assert_calls_match_the_players(rig)
    assert_finished_and_remembered(rig, home)
    assert times_sounded(rig, Sound.FOUL) == len(kinds(rig, "foul")) >= 3
    taken_off = [square for event in kinds(rig, "removed") for square in event.data["squares"]]
    assert taken_off
    assert sorted(taken_off) == sorted(square for move in kinds(rig, "move") for square in move.data["removed"])


def test_three_player_ditto_with_duels_on_another_day(set_up, home):
    rig = set_up("ditto", 2, fps=4)
    rig.scene.move_house(5)
    rig.play(["Ada", "Ben", "Cleo"])
    assert_calls_match_the_players(rig)
    assert_finished_and_remembered(rig, home)
    assert all(reveal.data["seen"] for reveal in kinds(rig, "reveal"))
    assert {len(reveal.data["duellists"]) for reveal in kinds(rig, "reveal")} == {0, 2, 3}
    assert kinds(rig, "wager")
    assert kinds(rig, "fold")
    assert times_sounded(rig, Sound.COUNTDOWN) == len(kinds(rig, "reveal"))


def test_the_terminal_demo_prints_a_whole_game_and_keeps_nothing(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(["demo", "--terminal", "Clash"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert any("Clash!" in line for line in lines)
    assert "wins" in lines[-1]
    assert not list(tmp_path.iterdir())


def test_the_terminal_demo_names_the_games(capsys):
    with pytest.raises(SystemExit):
        main(["demo", "--terminal", "chess"])
    assert "dotto" in capsys.readouterr().err
