"""Settings, restarts, checks and the log, from a phone."""

import json
import socket
from types import SimpleNamespace

import pytest

from companion.core.events import Sound
from companion.games import game_named
from companion.storage.settings import FILE_ONLY, KEYS, load_settings
from hardware.camera import Frame
from tests.service.test_doctor import SHARP
from tests.web.client import Phone

ADDRESS = "rtsp://Ada:Secret@Camera.local/Live"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


def fields(phone):
    return {field["key"]: field for field in phone.get("/api/settings").json["settings"]}


def findings(phone):
    phone.house.now += 2
    return {each["check"]: "{result}: {text}".format(**each) for each in phone.get("/api/doctor").json["findings"]}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_every_setting_is_shown_and_can_be_sent_back(phone, file):
    shown = fields(phone)
    assert (list(shown), [key for key in shown if shown[key]["type"] == "file_only"]) == (
        list(KEYS),
        list(FILE_ONLY),
    )
    values = {key: field["value"] for key, field in shown.items() if key not in FILE_ONLY}
    assert not phone.send("set", values=values).json["restart"]["needed"]
    assert load_settings(file).problems == ()


def test_a_restart_is_needed_only_while_a_start_up_setting_differs(phone):
    def needed(values):
        return phone.send("set", values=values).json["restart"]["needed"]

    assert not needed({"voice.volume": 40, "button.hold_overrides": False})
    assert needed({"button.pin": 18, "buzzer.pin": 17})
    assert fields(phone)["button.pin"]["value"] == 18
    assert not needed({"button.pin": 17, "buzzer.pin": 18})


def test_a_games_defaults_apply_at_once_and_keep_the_comments(house, phone, file):
    file.write_text("[dotto]  # ours\ntimer_max = 50  # for Al\n\n# Wiring\n[button]\npin = 22\n")
    match = {"players": ['Zoë "Z"', "", "Al"], "rules": {"handicap": [5, 0, 0], "timer_max": 60}}
    assert phone.send("set", values={"dotto": match}).status == 200
    stored = load_settings(file).match(game_named("dotto"))
    assert (stored.players, stored.rules["handicap"]) == (('Zoë "Z"', "Player 2", "Al"), [5, 0, 0])
    assert ("timer_max = 60  # for Al" in file.read_text(), "timer_min" in file.read_text()) == (True, False)
    house.tap()
    assert house.page["game"]["players"][0] == 'Zoë "Z"'
    phone.send("set", values={"dotto": None})
    assert (phone.get("/api/settings").json["matches"], load_settings(file).button_pin) == ({}, 22)
    assert {"# ours", "# Wiring"} < set(file.read_text().splitlines())


@pytest.mark.parametrize(
    "values",
    [
        {"camera.source": ADDRESS},
        {"camera.source": f" {ADDRESS.upper()} "},
        {"camera.source": [ADDRESS]},
        {"voice.device": "default"},
        {"dotto": 3},
        {"dotto": {"players": 9}},
        {"dotto": {"rules": {"timer_min": None}}},
        {"page.port": ""},
    ],
    ids=str,
)
def test_what_no_phone_may_set_is_refused(phone, file, values):
    assert (phone.send("set", values=values).status, file.exists()) == (400, False)


@pytest.mark.parametrize(
    "line",
    [
        f'source = "{ADDRESS}"',
        f"source = {ADDRESS}",
        f'fps = "{ADDRESS}"',
        'source = "rtps://Ada:Secret@camera"',
        'source = "Ada:Secret@camera"',
        'source = "http://camera/password=Secret"',
    ],
)
def test_a_cameras_password_reaches_no_phone(phone, file, line):
    file.write_text(f"[camera]\n{line}\n")
    replies = [phone.get("/api/settings"), phone.get("/api/doctor"), phone.send("set", values={"camera.fps": 9})]
    assert [reply.status for reply in replies] == [200] * 3
    assert b"secret" not in b"".join(reply.body for reply in replies).lower()


def test_a_cameras_address_keeps_its_case_and_outlasts_the_page(phone, file):
    file.write_text(f'[camera]\nsource = "{ADDRESS}"\n')
    assert phone.send("set", values={"camera.source": "usb"}).status == 400
    phone.send("set", values={"camera.fps": 10})
    assert load_settings(file).camera_source == ADDRESS


def test_away_from_the_service_a_restart_says_what_to_do(house, phone):
    assert "Ctrl-C" in phone.send("restart").json["error"]
    house.wait(3)
    assert not house.loop.stopping


def test_a_restart_in_a_game_is_asked_about_and_then_announced(house, phone):
    house.controller.upkeep.can_restart = True
    house.ask("start", game="dotto")
    (choice,) = phone.send("restart").json["choices"]
    house.wait(3)
    assert not house.loop.stopping
    assert phone.send(choice["command"], **choice["args"]).json["restart"]["under_way"]
    assert not house.loop.stopping
    house.wait(2)
    assert house.loop.stopping


def test_the_old_port_answers_until_a_phone_has_reached_the_new(build):
    def start(port):
        house = build(port=port, keep_last_port=True)
        return house, [each.getsockname()[1] for each in house.server.ports.sockets]

    first, (old,) = start(0)
    cookie = first.admitted().cookie
    first.stack.close()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        blocked, ports = start(taken.getsockname()[1])
    assert (ports, "is taken" in str(blocked.server.ports.refusal)) == ([old], True)
    blocked.stack.close()
    second, (new, second.server.port) = start(free_port())
    assert Phone(second, cookie).get("/api/join").json["moved_to"] == f"http://127.0.0.1:{new}/"
    second.server.port = new
    assert Phone(second, cookie).get("/api/join").json == {"state": "admitted"}
    second.stack.close()
    assert start(new)[1] == [new]


def test_presses_during_the_buttons_test_start_nothing(house, phone):
    phone.send("test_button")
    house.tap()
    house.tap()
    house.press(1.5)
    house.wait(4)
    assert (house.page["button_test"]["result"], house.page["mode"]) == ("ok", "idle")
    house.tap()
    assert (house.page["mode"], phone.send("test_button").status) == ("playing", 400)


@pytest.mark.parametrize(("down", "words"), [(False, "No press was felt"), (True, "stuck down")])
def test_a_dead_or_stuck_button_is_found(house, phone, down, words):
    phone.send("test_button")
    house.loop.button(down)
    house.wait(16, step=1)
    assert (words in house.page["button_test"]["text"], house.page["mode"]) == (True, "idle")


def test_the_buzzer_sounds_for_its_test_but_never_in_a_game(house, phone):
    phone.send("test_buzzer")
    assert house.buzzer.played[-1] is Sound.READY
    house.ask("start", game="dotto")
    assert phone.send("test_buzzer").status == 400


def test_the_check_up_uses_the_running_camera(build):
    camera = SimpleNamespace(image=SHARP, opened=0)
    camera.capture = lambda: Frame(image=camera.image, time=house.now)

    def open_camera():
        camera.opened += 1
        return camera

    house = build(camera=open_camera)
    phone = house.admitted()
    found = findings(phone)
    assert (found["camera"], found["light"][:2]) == ("ok: 640x480, 10 frames a second.", "ok")
    camera.image = SHARP // 4
    house.wait(4, step=0.25)
    found = findings(phone)
    assert ("slow" in found["camera"], "too dark" in found["light"], camera.opened) == (True, True, 1)


def test_the_check_up_names_damage_but_leaves_a_game_in_peace(house, phone, file, tmp_path):
    file.write_text("[buzzer]\npn = 4")
    (tmp_path / "profiles").mkdir(exist_ok=True)
    (tmp_path / "profiles/dittle.profile").write_bytes(b"rubbish")
    assert {check for check, text in findings(phone).items() if text.startswith("problem")} == {
        "settings",
        "dittle",
    }
    house.ask("start", game="dotto")
    assert "dittle" not in findings(phone)


def test_the_log_downloads_oldest_first(phone, tmp_path):
    assert phone.get("/api/log.txt").body == b""
    (tmp_path / "companion.log.1").write_text("earlier\n")
    (tmp_path / "companion.log").write_text("later\n")
    assert phone.get("/api/log.txt").body == b"earlier\nlater\n"


@pytest.mark.parametrize("content", ["", "[]", json.dumps({"port": 10**9}), json.dumps({"port": "x"})])
def test_a_damaged_note_of_the_old_port_does_not_matter(build, tmp_path, content):
    (tmp_path / "last-port.json").write_text(content)
    assert build(keep_last_port=True).admitted().get("/api/snapshot").status == 200
