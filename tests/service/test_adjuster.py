"""Evenings under a Camera Module 3, from the fake's light and lens through the real driver, vision and referee."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from companion.core.events import Sound
from companion.simulator.artwork import rgb
from companion.simulator.scene import scene_for
from companion.simulator.surfaces import Cloth
from companion.vision.light import advise
from companion.vision.summary import Summary
from hardware import cameras, picamera, usb
from tests.hardware import fake_picamera2, fake_webcam
from tests.hardware.fake_optics import Room, chequered, plain
from tests.support import Family

FPS = 15
LAMP = 6.0
SHORT_ROUND = {"timer_min": 5, "timer_max": 5}


class Evening(Family):
    def __init__(self, monkeypatch, folder, room, **conditions):
        self.room = room
        self.bench = fake_picamera2.install(monkeypatch, room=room, clock=lambda: self.now, **conditions)
        clock = SimpleNamespace(monotonic=lambda: self.now, clock_gettime=lambda _: self.now, CLOCK_BOOTTIME=None)
        monkeypatch.setattr(picamera, "time", clock)
        super().__init__(folder, camera=lambda: cameras.open_camera("pi"))
        self.frame_seconds = 1 / FPS
        self.wait(0.2)
        self.bench.meterings = self.bench.scans = 0

    @property
    def adjustments(self):
        return self.bench.meterings, self.bench.scans

    @property
    def lens(self):
        return self.bench.opened[-1].lens

    @property
    def picture(self):
        return self.controller.frame.image

    def until(self, happened, seconds=15):
        for _ in range(seconds * FPS):
            if happened():
                return
            self.wait(1 / FPS)
        pytest.fail(f"It did not happen. The page says {self.page['notice']}.")

    def photograph(self, scene, pictures=99):
        """Follows the set-up, tapping at once at each step."""
        while (step := self.page["setup"]["picture"]) and (pictures := pictures - 1) >= 0:
            scene.pose(step)
            self.wait(0.6)
            self.ask("tap")
            self.wait(0.2)
            self.until(lambda: not self.page["setup"]["working"])
            assert self.page["setup"]["problem"] is None


def wide(game, tabletop=None):
    """With the camera high enough for the game to fit 16:9."""
    scene = scene_for(game)
    room = scene.room
    lens = replace(room.lens, span=room.lens.span * 4 / 3)
    scene.room = replace(room, lens=lens, tabletop=tabletop or room.tabletop)
    return scene


@pytest.fixture
def evening(monkeypatch, tmp_path):
    return lambda room, **conditions: Evening(monkeypatch, tmp_path, room, **conditions)


@pytest.fixture
def idle(evening, monkeypatch):
    """With no game to read, small frames will do."""
    monkeypatch.setattr(cameras, "FRAME_WIDTH", 320)
    return lambda room: evening(room, phase_detection=True)


@pytest.fixture
def dotto(evening, tmp_path, simulated_profiles):
    """The camera has opened on something else, and the game has only just been laid out."""
    shutil.copytree(simulated_profiles("dotto"), tmp_path / "profiles")
    scene = wide("dotto")
    scene.seat(2)
    scene.lay_out()
    family = evening(Room(chequered(150, 250), dioptres=2.2), phase_detection=True)
    family.room.table, family.room.dioptres, family.scene = scene.picture, 1.8, scene
    family.wait(0.1)
    return family


def start_a_round(family):
    family.scene.pose("done-1")
    family.wait(0.1)
    family.ask("start", game="dotto", rules=SHORT_ROUND)
    family.ask("tap")
    assert family.kinds == ["start"]


@pytest.mark.parametrize(("game", "cloth"), [("dotto", "dcd8cc"), ("dittle", "357a68"), ("ditto", "4b5563")])
def test_after_a_boot_over_a_plain_table_the_set_up_is_accepted(evening, game, cloth):
    scene = wide(game, Cloth(rgb(cloth)))
    scene.pieces = {}
    family = evening(Room(scene.picture, dioptres=3.4), phase_detection=True)
    assert family.lens == 2.0
    family.ask("setup", game=game)
    family.photograph(scene)
    assert family.page["setup"]["summary"]
    assert family.lens == 3.4
    assert max(family.adjustments) <= 2
    assert family.picture.shape == (720, 1280, 3)


@pytest.mark.parametrize(("game", "before_the_lamp"), [("dotto", 2), ("dittle", 0), ("ditto", 0)])
def test_after_a_lamp_is_switched_on_the_set_up_is_accepted(evening, game, before_the_lamp):
    scene = wide(game)
    family = evening(Room(scene.picture, light=0.3), phase_detection=True)
    family.ask("setup", game=game)
    family.photograph(scene, before_the_lamp)
    family.room.light, family.room.tint = 0.3 * LAMP, (0.8, 1, 1.15)
    family.wait(0.1)
    assert Summary(family.picture).clipped_share > 0.1
    family.photograph(scene, 1)
    meterings = family.bench.meterings
    family.photograph(scene)
    assert family.page["setup"]["summary"]
    assert Summary(family.controller.setup.newest).burnt_share < 0.005
    # Ditto!'s first picture is of the bare table, so its first card may be too bright.
    assert family.bench.meterings <= meterings + (game == "ditto")


def test_a_tap_readies_the_camera_before_the_first_round_begins(dotto):
    dotto.tap()
    dotto.tap()
    assert (dotto.page["mode"], dotto.kinds, dotto.buzzer.scheduled) == ("playing", [], None)
    assert "adjusting" in dotto.page["notice"]["text"]
    dotto.until(lambda: dotto.kinds)
    assert (dotto.kinds, dotto.buzzer.played) == (["start"], [Sound.TICK, Sound.START])
    assert (dotto.adjustments, dotto.lens) == ((1, 1), 1.8)


def test_a_card_laid_while_the_camera_focuses_is_in_play(dotto):
    dotto.tap()
    dotto.until(lambda: dotto.bench.scans)
    dotto.scene.pose("skip")
    dotto.until(lambda: dotto.kinds)
    dotto.wait(1)
    assert (dotto.kinds, dotto.view["turn"]) == (["start", "turn"], 2)


def test_a_tap_at_a_burnt_out_picture_finds_the_game_and_leaves_its_old_card_spent(dotto):
    dotto.scene.pose("skip")
    dotto.room.light = 4 * LAMP
    dotto.tap()
    dotto.tap()
    dotto.until(lambda: dotto.page["game"] and dotto.kinds)
    dotto.wait(1)
    assert (dotto.kinds, dotto.adjustments) == (["start"], (1, 1))


@pytest.mark.parametrize("light", [LAMP, 1 / LAMP])
def test_a_lamp_in_mid_round_is_metered_for_with_no_gap_so_the_round_counts(dotto, light):
    start_a_round(dotto)
    level = Summary(dotto.picture).median
    dotto.room.light = light
    dotto.wait(5.5)
    assert Summary(dotto.picture).median == pytest.approx(level, rel=0.1)
    dotto.scene.pose("skip")
    dotto.until(lambda: "buzz" in dotto.kinds)
    assert (dotto.kinds, dotto.tokens, dotto.adjustments) == (["start", "turn", "buzz"], [3, 2], (2, 1))


def test_a_soft_picture_waits_for_the_end_of_the_round(dotto):
    start_a_round(dotto)
    dotto.room.dioptres = 4.6
    dotto.until(lambda: "buzz" in dotto.kinds)
    assert (dotto.tokens, dotto.lens) == ([2, 3], 1.8)
    dotto.until(lambda: dotto.lens == 4.6)


def test_a_webcam_too_is_readied_for_a_set_up(monkeypatch, tmp_path):
    scene = scene_for("dittle")
    room = Room(plain(), light=0.2)
    fake_webcam.no_devices(monkeypatch, tmp_path)
    webcam = fake_webcam.plug_in(monkeypatch, room=room, sizes=[(1280, 960)])
    family = Family(tmp_path / "home", camera=lambda: cameras.open_camera("usb"))
    monkeypatch.setattr(usb, "time", SimpleNamespace(monotonic=lambda: family.now))
    family.wait(0.2)
    room.table, room.light = scene.picture(), 1
    family.ask("setup", game="dittle")
    family.wait(0.1)
    assert advise(family.controller.frame.image)
    family.ask("tap")
    family.wait(1)
    assert (family.page["setup"]["problem"], webcam.lens) == (None, room.dioptres)
    assert family.page["setup"]["summary"]


def test_a_camera_that_dies_while_a_tap_waits_leaves_the_timer(dotto):
    dotto.tap()
    dotto.bench.frozen = True
    dotto.wait(0.2)
    assert (dotto.kinds, "stopped sending" in dotto.warnings["camera"]) == (["start"], True)


@pytest.mark.parametrize("light", [LAMP, 1 / LAMP])
def test_between_games_the_picture_follows_a_lamp_even_over_a_bare_table(idle, light):
    family = idle(Room(plain()))
    level = family.picture.mean()
    family.room.light = light
    family.wait(8)
    assert (family.picture.mean(), family.adjustments) == (pytest.approx(level, rel=0.05), (1, 0))


def test_a_lamp_switched_on_just_as_the_metering_ends_is_not_taken_for_incurable(idle):
    family = idle(Room())
    family.room.light = 1 / LAMP
    family.until(lambda: family.bench.meterings)
    family.until(lambda: family.bench.opened[0].applied["ExposureTime"])
    family.room.light = 1
    family.wait(10)
    assert (family.adjustments, Summary(family.picture).burnt_share) == ((2, 0), 0)


def test_a_passing_shadow_changes_nothing(idle):
    family = idle(Room())
    for light in (0.2, 1) * 5:
        family.room.light = light
        family.wait(0.8)
    assert family.adjustments == (0, 0)


@pytest.mark.parametrize(("fault", "tries"), [({"light": 1e-4}, (2, 0)), ({"smear": 60}, (0, 1))])
def test_a_fault_with_no_cure_is_soon_left_to_the_advice(idle, fault, tries):
    family = idle(Room())
    vars(family.room).update(fault)
    family.wait(90, step=0.25)
    assert (family.adjustments, len(advise(family.picture))) == (tries, 1)


def test_a_light_that_keeps_changing_is_followed_less_and_less(idle):
    family = idle(Room())
    for light in (LAMP, 1 / LAMP, 1) * 20:
        family.room.light = light
        family.wait(10, step=0.4)
    assert 3 <= family.bench.meterings <= 15
