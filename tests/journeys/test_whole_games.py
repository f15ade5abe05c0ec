"""From simulated pictures to the winner, through the real set-up, vision, referee, journal and mock pins."""

import pytest

from companion.cli import main
from companion.core.events import Sound
from companion.simulator.sets.dittle import FOULS
from tests.journeys.checks import (
    assert_calls_match_the_players,
    assert_finished_and_remembered,
    kinds,
    times_sounded,
)


def test_dotto_with_skips_and_reverses(set_up, home):
    simulation = set_up("dotto", 0, fps=8, timer_seed=2)
    simulation.play(["Ada", "Ben", "Cleo"], {"tokens": [2, 1, 1], "timer_min": 15, "timer_max": 25})
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert {turn.data["because"] for turn in kinds(simulation, "turn")} == {"complete", "skip", "reverse"}
    assert times_sounded(simulation, Sound.TIME_UP) == len(kinds(simulation, "buzz")) >= 2


def test_dotto_on_a_larger_grid_and_another_day(set_up, home):
    simulation = set_up("dotto", 1, grid=4, fps=8)
    simulation.scene.move_house(7)
    simulation.play(["Ada", "Ben"], {"tokens": 1, "timer_min": 20, "timer_max": 25})
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert "complete" in {turn.data["because"] for turn in kinds(simulation, "turn")}


def test_dittle_battle_with_every_foul_cured(set_up, home):
    simulation = set_up("dittle", 4, fps=5)
    simulation.play()
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert {foul.data["reason"] for foul in kinds(simulation, "foul")} == FOULS.keys()
    assert times_sounded(simulation, Sound.FOUL) == len(FOULS)
    assert any(len(move.data["path"]) > 2 for move in kinds(simulation, "move"))
    assert kinds(simulation, "game_over")[0].data["because"] == "all_home"


def test_dittle_clash_with_fouls_and_dice_taken_off(set_up, home):
    simulation = set_up("clash", 3, fps=5)
    simulation.play()
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert times_sounded(simulation, Sound.FOUL) == len(kinds(simulation, "foul")) >= 3
    taken_off = [square for event in kinds(simulation, "removed") for square in event.data["squares"]]
    assert taken_off
    assert sorted(taken_off) == sorted(
        square for move in kinds(simulation, "move") for square in move.data["removed"]
    )


def test_three_player_ditto_on_another_day_needs_no_press_after_the_start(set_up, home, monkeypatch):
    simulation = set_up("ditto", 2, fps=4)
    scene, panel = simulation.scene, simulation.panel
    scene.move_house(5)
    scene.folding_chance = 0
    simulation.run(scene.start(panel, scene.family, {}))
    for touch in ("press", "ask"):
        monkeypatch.setattr(panel, touch, lambda *args, **_: pytest.fail(f"The players had to send {args}."))
    simulation.run(scene.play(panel))
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert {len(reveal.data["duellists"]) for reveal in kinds(simulation, "reveal")} == {0, 2, 3}
    opened = [wager.data for wager in kinds(simulation, "wager") if wager.call]
    assert {wager["player"] for wager in opened} == {1, 2, 3}
    assert {wager["cards"] for wager in opened} >= {1, 2}


def test_ditto_asks_who_folded_and_plays_on(set_up, home):
    simulation = set_up("ditto", 0, fps=4)
    simulation.scene.cards_each, simulation.scene.folding_chance = 8, 1
    simulation.play()
    assert_calls_match_the_players(simulation)
    assert_finished_and_remembered(simulation, home)
    assert kinds(simulation, "who_folded")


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
