import json

import pytest

from companion.errors import CompanionError
from companion.games import game_named
from companion.play import recording
from companion.play.recording import Recorder, Recording
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from companion.storage.paths import Home
from tests.support import Family

DOTTO = game_named("dotto")


def replayed(folder, game=DOTTO):
    again = Recording(folder, game, lambda table, events: None)
    frames = sum(1 for _ in again.replay())
    return again.table.record, frames


def test_a_recorded_game_replays_to_the_very_same_events(tmp_path, simulated_profiles):
    profile = simulated_profiles("dotto") / "dotto.profile"
    recorder = Recorder(tmp_path / "game", profile, pytest.fail)
    with Simulation(scene_for("dotto"), Home(tmp_path, {"dotto": profile}), fps=6) as simulation:
        simulation.controller.make_table = recorder.make_table
        simulation.play(["Ann", "Bob"], {"tokens": 1, "timer_min": 18, "timer_max": 20})
        recorder.close()
    record, frames = replayed(tmp_path / "game")
    assert record == simulation.events
    assert {"start", "turn", "buzz", "game_over"} <= {event.kind for event in record}
    assert frames > 100


@pytest.fixture
def recorded(tmp_path):
    """A round with no camera, and the warnings that recording it gave."""

    def record():
        family, warnings = Family(tmp_path), []
        recorder = Recorder(tmp_path / "game", tmp_path / "none", warnings.append)
        family.controller.make_table = recorder.make_table
        family.ask("start", game="dotto")
        family.lose_round(2)
        recorder.close()
        return family, warnings

    return record


def test_a_recording_cut_off_mid_line_replays_up_to_there(tmp_path, recorded):
    recorded()
    inputs = tmp_path / "game/inputs.jsonl"
    inputs.write_bytes(inputs.read_bytes()[:-9])
    assert [event.kind for event in replayed(tmp_path / "game")[0]] == ["start", "buzz"]


def test_at_its_limit_recording_stops_and_play_goes_on(recorded, monkeypatch):
    monkeypatch.setattr(recording, "MAX_INPUTS", 3)
    family, warnings = recorded()
    assert (family.tokens, len(warnings)) == ([3, 2], 1)
    assert "limit" in warnings[0]


def test_a_recording_is_never_overwritten(recorded):
    recorded()
    with pytest.raises(CompanionError, match="already holds"):
        recorded()


@pytest.mark.parametrize(
    ("line", "replacement", "said"),
    [(0, {"version": 99}, "newer"), (0, [], "damaged"), (2, {"input": "frame", "t": 1, "bytes": -1}, "damaged")],
)
def test_a_bad_recording_is_explained(tmp_path, recorded, line, replacement, said):
    recorded()
    inputs = tmp_path / "game/inputs.jsonl"
    lines = inputs.read_text().splitlines()
    lines[line] = json.dumps(replacement)
    inputs.write_text("\n".join([*lines, ""]))
    with pytest.raises(CompanionError, match=said):
        replayed(tmp_path / "game")
