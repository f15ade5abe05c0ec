import json
import shutil
from zipfile import ZipFile

import pytest

from companion.cli import main
from companion.core.events import Command
from companion.games import game_named
from companion.play import recent_play
from companion.play.recent_play import RecentPlay
from companion.simulator.at_once import AtOnce
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from companion.storage.paths import Home


@pytest.fixture
def played(tmp_path, simulated_profiles):
    """Plays until a call of this kind is made after so many seconds, undoes it, and saves that."""

    def played(game, kind, seconds, rules=None):
        set_name = game_named(game).set_name
        home = Home(tmp_path, {set_name: simulated_profiles(set_name) / f"{set_name}.profile"})
        scene, recent = scene_for(game), RecentPlay(home, tmp_path, AtOnce())
        with Simulation(scene, home, fps=8) as simulation:
            simulation.controller.keep_recent_play(recent)
            simulation.run(scene.start(simulation.panel, scene.family, rules or {}))
            for _ in scene.play(simulation.panel):
                simulation.step()
                if any(event.kind == kind and event.t > seconds for event in simulation.events):
                    break
            alarm = simulation.controller.table.referee.alarm
            simulation.loop.ask(Command("undo"))
            simulation.step()
            return simulation.events, shutil.copy(recent.saved().result(), tmp_path / "call.zip"), alarm

    return played


def replayed(game, path, capsys):
    assert main(["replay", game, str(path), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def assert_ends_alike(again, events):
    live = events[: max(n for n, event in enumerate(events, 1) if event.kind == "undo")]
    assert 2 <= len(again) < len(live)
    assert [(event["event"], event.get("player"), event.get("board"), event.get("cards")) for event in again] == [
        (event.kind, *map(event.data.get, ("player", "board", "cards"))) for event in live[-len(again) :]
    ]


@pytest.mark.parametrize(("game", "kind"), [("clash", "move"), ("ditto", "reveal")])
def test_a_saved_call_replays_with_its_correction(played, capsys, game, kind):
    events, path, _ = played(game, kind, 24)
    assert_ends_alike(replayed(game, path, capsys), events)


def test_a_dotto_call_replays_within_the_bound_and_gives_no_deadline_away(played, capsys, monkeypatch):
    monkeypatch.setattr(recent_play, "MAX_BYTES", 12_000_000)
    events, path, alarm = played("dotto", "turn", 26, {"timer_min": 55, "timer_max": 60})
    with ZipFile(path) as archive:
        assert archive.getinfo("clip.mjpeg").file_size <= 12_000_000
        lines = [json.loads(line) for line in archive.read("inputs.jsonl").splitlines()]
    assert alarm
    assert (lines[0]["seed"], [line["alarms"] for line in lines if "alarms" in line]) == (0, [[]])
    assert_ends_alike(replayed("dotto", path, capsys), events)


def test_a_damaged_download_is_explained(tmp_path, capsys):
    (tmp_path / "call.zip").write_bytes(b"PK\3\4")
    assert main(["replay", "dotto", str(tmp_path / "call.zip")]) == 1
    assert "damaged or cut short" in capsys.readouterr().err
