"""An evening's accidents, seen through the real vision."""

import shutil
from dataclasses import replace

from companion.rules.ditto import Card
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from tests.journeys.checks import kinds


def stunt(simulation, name):
    simulation.run(simulation.scene.stunts(simulation.panel)[name]())
    simulation.run(simulation.scene.wait(1.5))


def tap_between_games(simulation):
    simulation.run(simulation.scene.wait(0.5))
    simulation.run(simulation.panel.tap(simulation.scene))
    simulation.run(simulation.scene.wait(1.5))


def assert_in_step(simulation, plies):
    assert (simulation.panel.view["ply"], simulation.panel.view["board"]) == (
        plies,
        simulation.scene.truth()["board"],
    )
    assert not kinds(simulation, "foul")


def test_a_game_begun_by_a_tap_outlasts_a_wave_a_bump_a_blackout_and_a_power_cut(home):
    scene = scene_for("dittle", 2)
    with Simulation(scene, home) as simulation:
        simulation.set_up()
        tap_between_games(simulation)
        assert simulation.panel.shown["game"]["name"] == "dittle"
        stunt(simulation, "Make a move")
        simulation.run(scene.wave())
        assert_in_step(simulation, 1)

        room = scene.room
        room = scene.room = replace(
            room, lens=replace(room.lens, turn=room.lens.turn + 4, side=room.lens.side + 9)
        )
        simulation.run(scene.wait(3))
        stunt(simulation, "Make a move")
        assert_in_step(simulation, 2)

        scene.room = replace(room, lamp=replace(room.lamp, level=0.02))
        stunt(simulation, "Make a move")
        assert not simulation.panel.shown["game"]["sighted"]
        scene.room = replace(room, lamp=replace(room.lamp, level=0.6, warmth=1))
        simulation.run(scene.wait(3))
        assert_in_step(simulation, 3)

    with Simulation(scene, home) as simulation:
        assert simulation.panel.shown["mode"] == "offer"
        tap_between_games(simulation)
        stunt(simulation, "Make a move")
        assert_in_step(simulation, 4)


def test_a_visitor_to_the_demo_plays_a_ditto_duel_with_its_buttons(simulated_profiles, home):
    scene = scene_for("ditto")
    shutil.copytree(simulated_profiles("ditto"), home.profile("ditto").parent)
    with Simulation(scene, home, fps=4) as simulation:
        simulation.run(scene.start(simulation.panel, scene.family, {}))
        simulation.run(scene.wait(1))
        simulation.run(scene.lay_cards({1: Card.FOUR, 2: Card.DITTO, 3: Card.TWO}))
        simulation.run(scene.wait(1))
        for name in ("Wager a card", "Wager a card", "Count and reveal"):
            stunt(simulation, name)
        assert [wager.data["cards"] for wager in kinds(simulation, "wager")] == [2, 2]
        assert kinds(simulation, "reveal")[1].data["cards"][2] is None
        stunt(simulation, "Lay cards")
        assert len(kinds(simulation, "reveal")) == 3
