"""An evening's accidents, seen through the real vision."""

from dataclasses import replace

from companion.simulator.rig import Rig
from companion.simulator.scene import scene_for
from tests.journeys.checks import kinds


def stunt(rig, name):
    rig.run(rig.scene.stunts(rig.panel)[name]())
    rig.run(rig.scene.wait(1.5))


def tap_between_games(rig):
    rig.run(rig.scene.wait(0.5))
    rig.run(rig.panel.tap(rig.scene))
    rig.run(rig.scene.wait(1.5))


def assert_in_step(rig, plies):
    assert (rig.panel.view["ply"], rig.panel.view["board"]) == (plies, rig.scene.truth()["board"])
    assert not kinds(rig, "foul")


def test_a_game_begun_by_a_tap_outlasts_a_wave_a_bump_a_blackout_and_a_power_cut(home):
    scene = scene_for("dittle", 2)
    with Rig(scene, home) as rig:
        rig.set_up()
        tap_between_games(rig)
        assert rig.panel.shown["game"]["name"] == "dittle"
        stunt(rig, "Make a move")
        rig.run(scene.wave())
        assert_in_step(rig, 1)

        room = scene.room
        room = scene.room = replace(
            room, lens=replace(room.lens, turn=room.lens.turn + 4, side=room.lens.side + 9)
        )
        rig.run(scene.wait(3))
        stunt(rig, "Make a move")
        assert_in_step(rig, 2)

        scene.room = replace(room, lamp=replace(room.lamp, level=0.02))
        stunt(rig, "Make a move")
        assert not rig.panel.shown["game"]["sighted"]
        scene.room = replace(room, lamp=replace(room.lamp, level=0.6, warmth=1))
        rig.run(scene.wait(3))
        assert_in_step(rig, 3)

    with Rig(scene, home) as rig:
        assert rig.panel.shown["mode"] == "offer"
        tap_between_games(rig)
        stunt(rig, "Make a move")
        assert_in_step(rig, 4)
