"""Each fault is injected into a game seen through the real vision. None may cost a token or a game."""

import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from companion.core.events import Command, Sound
from companion.service import devices
from companion.simulator.scene import scene_for
from companion.storage.paths import Home
from companion.storage.settings import Settings
from hardware.camera import Frame
from hardware.errors import CameraError, CameraStuckError, HardwareError
from tests.support import Family

UNPLUGGED = "The camera stopped sending pictures. Check its cable."
SHORT_ROUND = {"timer_min": 4, "timer_max": 4}


class Webcam:
    """The camera's edge: it shows a scene, unless it has a fault to raise or another picture to show."""

    def __init__(self, scene):
        self.scene, self.fault, self.picture, self.closing_fault = scene, None, None, None
        self.opened = 0

    def open(self):
        if self.fault:
            raise self.fault
        self.opened += 1
        return self

    def capture(self):
        if self.fault:
            raise self.fault
        return Frame(self.scene.picture() if self.picture is None else self.picture, self.clock())

    def close(self):
        if self.closing_fault:
            raise self.closing_fault


@pytest.fixture
def sit_down(tmp_path, simulated_profiles):
    def sit(game, **start):
        shutil.copytree(simulated_profiles(game), tmp_path / "profiles", dirs_exist_ok=True)
        camera = Webcam(scene_for(game))
        family = Family(tmp_path, camera=camera.open)
        camera.clock = lambda: family.now
        family.wait(0.2)
        if start:
            family.ask("start", game=game, **start)
            family.wait(1)
        return family, camera

    return sit


@pytest.fixture
def mid_round(sit_down):
    family, camera = sit_down("dotto", rules=SHORT_ROUND)
    family.tap()
    return family, camera


def test_with_no_fault_the_buzzer_costs_a_token(mid_round):
    family, _ = mid_round
    family.wait(7)
    assert (family.tokens, family.warnings) == ([2, 3], {})


@pytest.mark.parametrize("game", ["dotto", "dittle", "ditto"])
def test_a_tap_starts_the_game_that_lies_on_the_table(sit_down, game):
    for other in ("dotto", "dittle", "ditto"):
        sit_down(other)[0].controller.close()
    family, _ = sit_down(game)
    family.tap()
    assert family.page["game"]["name"] == game


def test_a_tap_at_a_table_with_another_game_on_it_says_so(sit_down):
    family, camera = sit_down("dittle")
    camera.scene = scene_for("dotto")
    family.tap()
    assert (family.page["mode"], family.buzzer.played) == ("idle", [Sound.ERROR])
    assert "Lay one out" in family.page["notice"]["text"]


@pytest.mark.parametrize("fault", [CameraError(UNPLUGGED), RuntimeError("driver bug")], ids=["told", "unforeseen"])
def test_a_camera_that_fails_mid_round_costs_no_token_and_the_buzzer_still_goes(mid_round, fault):
    family, camera = mid_round
    camera.fault = fault
    family.wait(1)
    assert "Check its cable" in family.warnings["camera"]
    assert family.buzzer.scheduled[0] is Sound.TIME_UP
    family.wait(6)
    assert (family.tokens, family.view["phase"]) == ([3, 3], "asking")
    assert family.buzzer.played.count(Sound.ERROR) == 1


def test_a_camera_plugged_back_is_used_again(mid_round):
    family, camera = mid_round
    camera.fault = CameraError(UNPLUGGED)
    family.wait(2)
    camera.fault = None
    family.wait(5)
    assert (family.tokens, family.warnings, camera.opened) == ([3, 3], {}, 2)
    family.tap()
    family.wait(7)
    assert family.tokens == [2, 3]


def test_a_camera_that_freezes_before_it_can_say_so_costs_no_token(mid_round):
    family, _ = mid_round
    family.wait(4.5)
    family.loop.feed = None
    family.wait(3)
    assert (family.tokens, family.view["phase"]) == ([3, 3], "asking")


def test_a_covered_camera_costs_no_token(mid_round):
    family, camera = mid_round
    camera.picture = np.full((960, 1280, 3), 9, np.uint8)
    family.wait(7)
    assert family.tokens == [3, 3]
    assert "Uncover the lens" in family.warnings["camera"]


def test_dittle_goes_on_through_a_camera_fault_with_no_foul(sit_down):
    family, camera = sit_down("dittle", players=2)
    before = family.kinds
    camera.fault = CameraError(UNPLUGGED)
    family.wait(3)
    camera.fault = None
    family.wait(3)
    assert (family.kinds, family.view["phase"], family.warnings) == (before, "play", {})


def test_a_stuck_camera_restarts_the_service_only_once_the_game_is_away(mid_round):
    family, camera = mid_round
    camera.fault, camera.closing_fault = CameraError(UNPLUGGED), CameraStuckError("Reboot the Pi.")
    family.wait(0.1)
    assert (family.warnings["camera"], family.loop.stopping) == ("Reboot the Pi.", False)
    family.ask("put_away")
    assert family.loop.stopping


def test_the_camera_rests_between_games_until_someone_looks(sit_down):
    family, _ = sit_down("dotto")
    assert family.loop.feed.resting
    family.loop.live_picture()
    family.wait(1)
    assert not family.loop.feed.resting


def test_a_bouncing_button_starts_one_round(sit_down):
    family, _ = sit_down("dotto", rules=SHORT_ROUND)
    for down, seconds in [(True, 0.002), (False, 0.001), (True, 0.1), (False, 0.002), (True, 0.001), (False, 0)]:
        family.loop.button(down)
        family.now += seconds
    family.wait(1)
    assert family.kinds == ["start"]


def test_a_stuck_button_costs_nothing_and_the_page_still_plays(mid_round):
    family, _ = mid_round
    family.loop.button(True)
    family.wait(25, step=0.5)
    assert "use the buttons on the page" in family.warnings["stuck"]
    family.ask("tap")
    family.loop.button(False)
    family.wait(0.5)
    assert (family.tokens, family.kinds, family.warnings) == ([3, 3], ["start", "abandoned", "start"], {})


def test_vision_that_raises_costs_no_token(mid_round, monkeypatch):
    family, _ = mid_round
    with monkeypatch.context() as patch:
        patch.setattr(family.controller.table.observer, "watch", lambda frame: 1 / 0)
        family.wait(1)
    family.wait(6)
    assert (family.tokens, family.view["phase"]) == ([3, 3], "asking")
    assert "carried on" in family.warnings["crash"]


def test_a_listener_that_raises_loses_no_event(mid_round):
    family, _ = mid_round
    family.controller.listeners.append(lambda table, events: 1 / 0)
    family.press(1.2)
    stored = family.controller.journal.history.record(family.page["game"]["id"])
    assert ([event.kind for event in stored], family.buzzer.scheduled) == (["start", "abandoned"], None)


@pytest.mark.parametrize("jump", [-(10**9), 10**9])
def test_a_wall_clock_jump_moves_no_deadline(mid_round, monkeypatch, jump):
    family, _ = mid_round
    scheduled, true_time = family.buzzer.scheduled, time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + jump)
    family.wait(4)
    assert (family.buzzer.scheduled, family.tokens) == (scheduled, [3, 3])
    family.wait(3)
    assert family.tokens == [2, 3]


def test_without_pins_a_phone_still_starts_a_game(tmp_path, monkeypatch):
    def no_chip(chip):
        raise HardwareError("No GPIO chip. Set it under [gpio].")

    monkeypatch.setattr(devices, "is_pi", lambda: True)
    monkeypatch.setattr(devices, "open_pins", no_chip)
    with devices.live_loop(Home(tmp_path), Settings(), None) as loop:
        loop.ask(Command("start", {"game": "dotto"}))
        loop.step()
        assert loop.snapshot["mode"] == "playing"
        assert "No GPIO chip" in loop.snapshot["warnings"][0]["text"]


def test_sigterm_ends_with_the_buzzer_silent_and_the_watchdog_told(tmp_path, mock_pins):
    told = []

    class Watchdog:
        def ready(self):
            told.append("ready")

        def feed(self):
            told.append("fed")
            signal.raise_signal(signal.SIGTERM)

        def stopping(self):
            told.append("stopping")

    with devices.live_loop(Home(tmp_path), Settings(), None, pins=mock_pins) as loop:
        loop.run(Watchdog())
    states = [state for _, state in mock_pins.pin(Settings.buzzer_pin).states]
    assert told == ["ready", "fed", "stopping"]
    assert any(states)
    assert not states[-1]


@pytest.mark.parametrize("killer", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_mid_round_loses_no_turn_and_costs_no_token(tmp_path, monkeypatch, killer):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    command = [sys.executable, "-m", "companion", "play", "dotto", "--players", "3", "--camera", "none"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:
        for awaited, key in (("1: Start the round", ""), ("1: Next player", "1")):
            assert any(awaited in line for line in game.stdout)
            print(key, file=game.stdin, flush=True)
        assert any("Player 2's turn" in line for line in game.stdout)
        game.send_signal(killer)
        assert game.wait() == (0 if killer == signal.SIGTERM else -killer)
    family = Family(tmp_path)
    family.tap()
    assert (family.kinds, family.tokens, family.view["turn"]) == (["start", "turn", "abandoned"], [3, 3, 3], 2)
