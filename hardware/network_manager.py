"""The Wi-Fi radio, through NetworkManager's D-Bus interface. `systemd/companion.rules` grants what it needs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from hardware.errors import HardwareError
from hardware.phrases import phrase

HOTSPOT_NUMBER = "10.42.0.1"
ANSWER_SECONDS = 10
SCAN_SECONDS = 15
ACTIVATION_SECONDS = 60

_NAME = "org.freedesktop.NetworkManager"
_ROOT = "/org/freedesktop/NetworkManager"
_WIRELESS, _SECURITY = "802-11-wireless", "802-11-wireless-security"
# NetworkManager's enumerations.
_WIFI_DEVICE = 2
_DEVICE_DISCONNECTED, _DEVICE_ACTIVATED = 30, 100
_MODE_ACCESS_POINT = 3
_ACTIVATED = 2
_PRIVACY, _KEY_PSK, _KEY_SAE = 0x1, 0x100, 0x400
_PMF_DISABLED = 1

Sections = dict[str, dict[str, tuple[str, Any]]]
"""A profile's settings, each with its D-Bus signature."""


class Link(StrEnum):
    OFF = auto()
    APART = auto()
    JOINING = auto()
    JOINED = auto()
    HOTSPOT = auto()


class Security(StrEnum):
    OPEN = "open"
    WPA = "wpa-psk"
    WPA3 = "sae"
    UNSUPPORTED = "unsupported"
    """WEP, or a log-in with a user name."""


@dataclass(frozen=True)
class WifiNetwork:
    ssid: bytes
    security: Security
    strength: int = 0
    hidden: bool = False

    @property
    def name(self) -> str:
        return self.ssid.decode(errors="replace")


@dataclass(frozen=True)
class SavedNetwork:
    path: str
    ssid: bytes
    hidden: bool


class Radio:
    """One conversation about the first Wi-Fi device. Get it from `open_radio`."""

    def __init__(self, bus: Any, pause: Callable[[float], object]) -> None:
        self._bus = bus
        self._pause = pause
        (devices,) = self._call(_ROOT, _NAME, "GetDevices")
        radios = [path for path in devices if self._properties(path, "Device")["DeviceType"] == _WIFI_DEVICE]
        if not radios:
            raise HardwareError(phrase("This table has no Wi-Fi. Connect it to the router with a cable."))
        self._device = radios[0]

    def link(self) -> Link:
        state = self._properties(self._device, "Device")["State"]
        if state < _DEVICE_DISCONNECTED:
            return Link.OFF
        if state == _DEVICE_ACTIVATED:
            return Link.HOTSPOT if self._wireless()["Mode"] == _MODE_ACCESS_POINT else Link.JOINED
        return Link.JOINING if _DEVICE_DISCONNECTED < state < _DEVICE_ACTIVATED else Link.APART

    def current(self) -> WifiNetwork | None:
        return self._network(self._wireless()["ActiveAccessPoint"])

    def in_reach(self) -> list[WifiNetwork]:
        """As of the last scan, strongest first, and each name once. The hotspot sees only itself."""
        found = filter(None, map(self._network, self._wireless()["AccessPoints"]))
        strongest: dict[bytes, WifiNetwork] = {}
        for network in sorted(found, key=lambda each: -each.strength):
            strongest.setdefault(network.ssid, network)
        return list(strongest.values())

    def saved(self) -> list[SavedNetwork]:
        networks = []
        for path in self._call(f"{_ROOT}/Settings", f"{_NAME}.Settings", "ListConnections")[0]:
            with suppress(DBusErrorResponse):  # just deleted, or private to another user
                wireless = _values(self._call_profile(path, "GetSettings")[0].get(_WIRELESS, {}))
                if wireless and wireless.get("mode", "infrastructure") == "infrastructure":
                    networks.append(SavedNetwork(path, wireless["ssid"], wireless.get("hidden", False)))
        return networks

    def scan(self) -> None:
        before = self._wireless()["LastScan"]
        with suppress(DBusErrorResponse):  # refused while a scan of its own is under way
            self._call(self._device, f"{_NAME}.Device.Wireless", "RequestScan", "a{sv}", {})
        self._wait(SCAN_SECONDS, lambda: self._wireless()["LastScan"] != before)

    def rejoin(self, network: SavedNetwork) -> bool:
        with suppress(DBusErrorResponse):  # deleted meanwhile, or tied to another radio
            (active,) = self._call(_ROOT, _NAME, "ActivateConnection", "ooo", network.path, self._device, "/")
            return self._comes_up(active)
        return False

    def join(self, network: WifiNetwork, password: str) -> bool:
        """Saved only once it works, so a wrong password never replaces a right one."""
        older = [saved for saved in self.saved() if saved.ssid == network.ssid]
        sections: Sections = {
            "connection": {"id": ("s", network.name), "type": ("s", _WIRELESS)},
            _WIRELESS: {"ssid": ("ay", network.ssid), "hidden": ("b", network.hidden)},
        }
        if network.security != Security.OPEN:
            sections[_SECURITY] = {"key-mgmt": ("s", network.security.value), "psk": ("s", password)}
        path, active = self._activate_unsaved(sections)
        if not self._comes_up(active):
            return False
        self._call_profile(path, "Save")
        for saved in older:
            with suppress(DBusErrorResponse):  # a read-only profile does no harm
                self._call_profile(saved.path, "Delete")
        return True

    def start_hotspot(self, name: str, password: str) -> bool:
        address = {"address": ("s", HOTSPOT_NUMBER), "prefix": ("u", 24)}
        sections: Sections = {
            "connection": {"id": ("s", name), "type": ("s", _WIRELESS), "autoconnect": ("b", False)},
            _WIRELESS: {"ssid": ("ay", name.encode()), "mode": ("s", "ap"), "band": ("s", "bg")},
            _SECURITY: {
                "key-mgmt": ("s", Security.WPA.value),
                "psk": ("s", password),
                "proto": ("as", ["rsn"]),
                "pairwise": ("as", ["ccmp"]),
                "group": ("as", ["ccmp"]),
                # The Pi's radio cannot protect management frames as a hotspot, and no phone gets in if it tries.
                "pmf": ("i", _PMF_DISABLED),
            },
            "ipv4": {"method": ("s", "shared"), "address-data": ("aa{sv}", [address])},
            "ipv6": {"method": ("s", "ignore")},
        }
        return self._comes_up(self._activate_unsaved(sections)[1])

    def stop_hotspot(self) -> None:
        self._deactivate(self._properties(self._device, "Device")["ActiveConnection"])
        self._wait(ANSWER_SECONDS, lambda: self._wireless()["Mode"] != _MODE_ACCESS_POINT)

    def _activate_unsaved(self, sections: Sections) -> tuple[str, str]:
        """NetworkManager deletes such a profile when it goes down."""
        arguments = sections, self._device, "/", {"persist": ("s", "volatile")}
        path, active, _ = self._call(_ROOT, _NAME, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments)
        return path, active

    def _comes_up(self, active: str) -> bool:
        def state() -> int:
            return int(self._properties(active, "Connection.Active")["State"])

        with suppress(DBusErrorResponse):  # a failed activation vanishes
            self._wait(ACTIVATION_SECONDS, lambda: state() >= _ACTIVATED)
            if state() == _ACTIVATED:
                return True
            self._deactivate(active)
        return False

    def _deactivate(self, active: str) -> None:
        self._call(_ROOT, _NAME, "DeactivateConnection", "o", active)

    def _wait(self, seconds: int, is_done: Callable[[], bool]) -> None:
        for _ in range(seconds):
            if is_done():
                return
            self._pause(1)

    def _network(self, path: str) -> WifiNetwork | None:
        with suppress(DBusErrorResponse):  # out of reach since it was listed
            point = self._properties(path, "AccessPoint")
            # A hidden network's name is empty, or all zeros.
            if point["Ssid"] and 0 not in point["Ssid"]:
                return WifiNetwork(point["Ssid"], _security(point), point["Strength"])
        return None

    def _wireless(self) -> dict[str, Any]:
        return self._properties(self._device, "Device.Wireless")

    def _properties(self, path: str, interface: str) -> dict[str, Any]:
        return _values(
            self._call(path, "org.freedesktop.DBus.Properties", "GetAll", "s", f"{_NAME}.{interface}")[0]
        )

    def _call_profile(self, path: str, method: str) -> Any:
        return self._call(path, f"{_NAME}.Settings.Connection", method)

    def _call(self, path: str, interface: str, method: str, signature: str | None = None, *body: object) -> Any:
        message = new_method_call(DBusAddress(path, _NAME, interface), method, signature, body)
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=ANSWER_SECONDS))


@contextmanager
def open_radio(bus_address: str, pause: Callable[[float], object]) -> Iterator[Radio]:
    try:
        with open_dbus_connection(bus_address) as bus:
            yield Radio(bus, pause)
    except (OSError, DBusErrorResponse) as error:
        raise HardwareError(
            phrase(
                "The table cannot control its Wi-Fi ({reason}). Restart it, or run the installer again.",
                reason=getattr(error, "name", type(error).__name__).rpartition(".")[2],
            )
        ) from error


def _values(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in variants.items()}


def _security(point: dict[str, Any]) -> Security:
    keys = point["WpaFlags"] | point["RsnFlags"]
    if keys & _KEY_PSK:
        return Security.WPA
    if keys & _KEY_SAE:
        return Security.WPA3
    return Security.UNSUPPORTED if point["Flags"] & _PRIVACY else Security.OPEN
