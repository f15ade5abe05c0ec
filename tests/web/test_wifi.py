"""The table's Wi-Fi, against python-dbusmock on a bus that these tests start for themselves."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from jeepney import DBusAddress, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from companion.errors import CompanionError
from companion.service.wifi import BUS_VARIABLE, SEARCH_SECONDS, WifiKeeper
from companion.storage.hotspot import own_hotspot, stored_hotspot
from companion.storage.paths import Home
from tests.conftest import lacking
from tests.web.client import PATIENCE, Phone

TEMPLATE = Path(__file__).parents[1] / "hardware/fake_network_manager.py"
MOCK = DBusAddress("/org/freedesktop", "org.freedesktop.NetworkManager", "org.freedesktop.DBus.Mock")
BUS = """<busconfig><listen>unix:path={}/bus</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""
HOME_ROUTER = {"Home": {"password": "right one"}}


@pytest.fixture(scope="module")
def private_bus():
    if not (shutil.which("dbus-daemon") and Path("/usr/lib/python3/dist-packages/dbusmock").exists()):
        lacking("needs dbus and python3-dbusmock")
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, text=True, **options))
            stack.callback(process.terminate)
            return process

        folder = Path(stack.enter_context(TemporaryDirectory()))
        (folder / "bus.conf").write_text(BUS.format(folder))
        daemon = start(
            "dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address", stdout=subprocess.PIPE
        )
        address = daemon.stdout.readline().strip()
        bus = stack.enter_context(open_dbus_connection(address))
        arrival = MatchRule(member="NameOwnerChanged")
        arrival.add_arg_condition(0, MOCK.bus_name)
        bus.send_and_get_reply(message_bus.AddMatch(arrival))
        with bus.filter(arrival) as arrivals:
            only_ours = {"DBUS_SESSION_BUS_ADDRESS": address, "DBUS_SYSTEM_BUS_ADDRESS": address}
            start(
                "/usr/bin/python3",
                "-B",
                "-m",
                "dbusmock",
                "-t",
                TEMPLATE,
                env=only_ours,
                stdout=subprocess.DEVNULL,
            )
            bus.recv_until_filtered(arrivals, timeout=PATIENCE)
        yield address, bus


class Room:
    def __init__(self, address, bus, folder):
        self.bus, self.now = bus, 0
        self.act("reset")
        self.keeper = WifiKeeper(Home(folder), address, clock=lambda: self.now, pause=self.pause)
        hotspot = own_hotspot(Home(folder))
        self.hotspot = [hotspot.name, hotspot.password]

    def act(self, what, *arguments):
        call = new_method_call(MOCK, "Act", "ss", (what, json.dumps(arguments)))
        return json.loads(unwrap_msg(self.bus.send_and_get_reply(call, timeout=PATIENCE))[0])

    def pause(self, seconds):
        self.now += seconds
        self.act("tick")

    def after(self, seconds):
        """The name and password of the network that the radio is then on."""
        self.now += seconds
        self.keeper.step()
        return self.act("report")["on"]

    def join(self, name, password=""):
        self.keeper.join(name, password)
        return self.after(0)

    @property
    def saved(self):
        return self.act("report")["saved"]


@pytest.fixture
def room(private_bus, tmp_path):
    return Room(*private_bus, tmp_path)


def test_the_hotspot_stands_in_for_a_router_until_it_is_back_and_nobody_would_miss_it(room):
    room.act("remember", "Home", "right one")
    assert [room.after(20), room.after(20), room.after(SEARCH_SECONDS)] == [False, room.hotspot, room.hotspot]
    room.act("set_routers", HOME_ROUTER)
    room.keeper.users.append(lambda: True)
    assert room.after(10 * SEARCH_SECONDS) == room.hotspot
    room.keeper.users.clear()
    assert [room.after(10), room.after(SEARCH_SECONDS)] == [room.hotspot, ["Home", "right one"]]
    room.act("set_routers", {})
    assert [room.after(10), room.after(30)] == [False, room.hotspot]
    assert room.saved == [["Home", "right one"]]


def test_a_hotspot_is_not_interrupted_when_there_is_nothing_to_look_for(room):
    room.after(30)
    before = room.act("report")
    assert (room.after(SEARCH_SECONDS), room.act("report")) == (room.hotspot, before)


@pytest.mark.parametrize("hangs", [False, True])
def test_a_wrong_password_brings_the_hotspot_back_and_is_not_kept(room, hangs):
    room.act("set_routers", {"Home": {"password": "right one", "hangs": hangs}})
    room.after(30)
    assert (room.join("Home", "wrong one"), room.saved) == (room.hotspot, [])
    assert "could not join Home" in room.keeper.status()["problem"]
    room.act("set_routers", HOME_ROUTER)
    assert (room.join("Home", "right one"), room.saved) == (["Home", "right one"], [["Home", "right one"]])
    assert (room.keeper.status()["problem"], room.keeper.status()["network"]) == ("", "Home")


def test_a_wrong_password_spares_the_saved_one_and_a_new_one_replaces_it(room):
    room.act("remember", "Home", "right one")
    room.act("set_routers", HOME_ROUTER)
    assert room.join("Home") == room.join("Home", "wrong one") == ["Home", "right one"]
    room.act("set_routers", {})
    room.act("set_routers", {"Home": {"password": "changed one"}})
    assert room.after(100) == room.hotspot
    room.join("Home", "changed one")
    assert room.saved == [["Home", "changed one"]]


@pytest.mark.parametrize(
    "router", [{"keys": 0}, {"keys": 0x400, "password": " spaces kept "}, {"hidden": True, "password": "12345678"}]
)
def test_open_wpa3_and_hidden_networks_can_be_joined(room, router):
    room.act("set_routers", {"Café <b>": router})
    assert room.join("Café <b>", router.get("password", "")) == ["Café <b>", router.get("password")]


@pytest.mark.parametrize(
    ("name", "password", "words"),
    [
        ("Home", "short", "8 to 63"),
        ("Home", "", "8 to 63"),
        ("Home", "null\0inside", "8 to 63"),
        ("School", "password", "user name"),
        ("", "password", "network's name"),
        ("\ud800", "password", "network's name"),
        ("n" * 33, "password", "network's name"),
    ],
)
def test_what_cannot_work_is_refused_before_the_hotspot_stops(room, name, password, words):
    room.act("set_routers", HOME_ROUTER | {"School": {"keys": 0x200}})
    room.after(30)
    with pytest.raises(CompanionError, match=words):
        room.keeper.join(name, password)
    assert not room.keeper.status()["busy"]


def test_a_radio_that_is_off_is_left_alone(room):
    room.act("switch_off")
    assert (room.after(1000), room.keeper.status()["link"]) == (False, "off")


def test_a_missing_permission_is_logged_once_and_shown(room, caplog):
    room.act("forbid")
    room.after(100)
    room.keeper.search()
    room.after(100)
    assert "PermissionDenied" in room.keeper.status()["problem"]
    assert caplog.messages == [room.keeper.status()["problem"]]


def test_a_bus_that_is_gone_is_one_message(tmp_path):
    with pytest.raises(CompanionError, match="cannot control its Wi-Fi"):
        WifiKeeper(Home(tmp_path), f"unix:path={tmp_path}/no").status()


def test_only_the_installed_service_manages_wifi(monkeypatch, tmp_path):
    monkeypatch.delenv(BUS_VARIABLE, raising=False)
    assert WifiKeeper.from_environment(Home(tmp_path)) is None


def test_each_table_has_its_own_password_and_keeps_it(tmp_path):
    ours, theirs = Home(tmp_path / "ours"), Home(tmp_path / "theirs")
    assert stored_hotspot(ours) is None
    assert own_hotspot(ours) == own_hotspot(ours) == stored_hotspot(ours)
    assert own_hotspot(ours).password != own_hotspot(theirs).password
    assert not (ours.folder / "hotspot.json").stat().st_mode & 0o007
    (ours.folder / "hotspot.json").write_text('{"name": 3}')
    assert len(own_hotspot(ours).password) == 14


def test_an_owner_picks_a_network_from_the_phone(room, build):
    room.act("set_routers", {"Weak": {"strength": 20}, **HOME_ROUTER, "\0\0": {}})
    room.after(30)
    phone = build(wifi=room.keeper).admitted()
    status = phone.get("/api/wifi").json
    assert (status["link"], [each["name"] for each in status["networks"]]) == ("hotspot", ["Home", "Weak"])
    assert phone.post("/api/wifi/join", {"name": 3}).status == 400
    assert phone.post("/api/wifi/join", {"name": "Home", "password": "right one"}).status == 202
    assert "still busy" in phone.post("/api/wifi/search", {}).json["error"]
    assert room.after(0) == ["Home", "right one"]


@pytest.mark.parametrize("path", ["/api/wifi", "/card"])
def test_the_password_is_shown_to_owners_only(room, build, path):
    house, password = build(wifi=room.keeper), room.hotspot[1].encode()
    assert password in house.admitted().get(path).body
    for other, status in ((Phone(house), 401), (house.admitted("Guest", guest=True), 403)):
        assert other.get(path).status == other.post("/api/wifi/search", {}).status == status


def test_a_laptop_says_that_it_has_no_wifi_to_choose(phone):
    assert (phone.get("/api/wifi").json, phone.post("/api/wifi/search", {}).status) == ({"link": None}, 404)
