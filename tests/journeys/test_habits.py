"""Whole games as families play them: own piles, onlookers' hands and a moving shadow."""

import shutil

import pytest

from companion.simulator.habits import EVERY_HABIT
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from tests.journeys.checks import assert_calls_match_the_players, assert_finished_and_remembered, kinds


@pytest.fixture
def play(simulated_profiles, home):
    def play(scene, rules, **options):
        shutil.copytree(simulated_profiles(scene.game.name), home.profile(scene.game.set_name).parent)
        scene.habits = EVERY_HABIT
        with Simulation(scene, home, **options) as simulation:
            simulation.play(["Ada", "Ben"], rules)
            assert_calls_match_the_players(simulation)
            assert_finished_and_remembered(simulation, home)
        return simulation

    return play


def test_dotto(play):
    simulation = play(scene_for("dotto"), {"tokens": 1, "timer_min": 30, "timer_max": 32}, fps=8)
    assert len(kinds(simulation, "turn")) >= 4


@pytest.mark.parametrize("game", ["dittle", "clash"])
def test_dittle(play, game):
    scene = scene_for(game)
    scene.longest_game = 11
    assert len(kinds(play(scene, {}, fps=5), "foul")) == 2


def test_ditto(play):
    scene = scene_for("ditto")
    scene.cards_each = 4
    reveals = kinds(play(scene, {}, fps=4), "reveal")
    assert len(reveals) >= 4
    assert all(reveal.data["seen"] for reveal in reveals)
