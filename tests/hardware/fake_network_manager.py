"""A python-dbusmock template: its NetworkManager, with a radio that misbehaves as a real one does.

Activations take time and can fail or hang. The hotspot neither scans nor gives way by itself. Nothing
connects unasked, as when NetworkManager has given up on a profile. Run by Debian's Python, not imported.
"""

import itertools
import json

import dbus
import dbusmock
from dbusmock.templates import networkmanager as stock
from dbusmock.templates.networkmanager import (  # noqa: F401 - dbusmock looks for these here
    BUS_NAME,
    IS_OBJECT_MANAGER,
    MAIN_OBJ,
    AddAccessPoint,
    AddEthernetDevice,
    AddWiFiDevice,
    RemoveAccessPoint,
)

SYSTEM_BUS = False
NUMBERS = itertools.count()
SECURITY = "802-11-wireless-security"
ASLEEP, DISCONNECTED, CONFIGURING, ACTIVATED = 20, 30, 50, 100


def refusal(name):
    return dbus.exceptions.DBusException(name, name=f"{BUS_NAME}.{name}")


class Air:
    def __init__(self, mock):
        self.mock, self.routers, self.profiles, self.volatile = mock, {}, {}, set()
        self.active = self.profile = None
        self.allowed, self.seconds = True, 0
        AddEthernetDevice(mock, "0", "eth0", ASLEEP)
        self.path = AddWiFiDevice(mock, "1", "wlan0", DISCONNECTED)
        self.device = dbusmock.get_object(self.path)
        self.radio, self.state = (
            self.device.props[name] for name in (stock.WIRELESS_DEVICE_IFACE, stock.DEVICE_IFACE)
        )
        self.radio.update(LastScan=dbus.Int64(-1), ActiveAccessPoint=dbus.ObjectPath("/"))
        self.serve(self.path, stock.WIRELESS_DEVICE_IFACE, "RequestScan", "a{sv}", "", "scan()")
        manager = stock.MANAGER_OBJ, stock.MANAGER_IFACE
        self.serve(*manager, "ActivateConnection", "ooo", "o", "activate(args[0])")
        self.serve(*manager, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", "ooa{sv}", "add_and_activate(*args)")
        self.serve(*manager, "DeactivateConnection", "o", "", "drop()")
        self.serve(stock.SETTINGS_OBJ, stock.SETTINGS_IFACE, "ListConnections", "", "ao", "profiles.keys()")

    def serve(self, path, interface, method, takes, gives, code):
        call = f"objects[{MAIN_OBJ!r}].air.{code}"
        dbusmock.get_object(path).AddMethod(interface, method, takes, gives, f"ret = {call}" if gives else call)

    def scan(self):
        if self.radio["Mode"] == 3:
            raise refusal("Device.NotAllowed")
        self.forget_points()
        for name, router in self.routers.items():
            if not router.get("hidden"):
                self.add_point(name)
        self.radio["LastScan"] = dbus.Int64(next(NUMBERS))

    def add_point(self, name):
        router = self.routers[name]
        facts = "00:00:5E:00:53:01", 2, 2412, 54000, router.get("strength", 70), router.get("keys", 0x100)
        path = dbus.ObjectPath(AddAccessPoint(self.mock, self.path, str(next(NUMBERS)), name, *facts))
        if self.state["State"] == ACTIVATED and name == self.name_of(self.profile):
            self.radio["ActiveAccessPoint"] = path
        return path

    def forget_points(self):
        for path in list(self.device.access_points):
            RemoveAccessPoint(self.mock, self.path, path)

    def add(self, settings):
        path = f"{stock.SETTINGS_OBJ}/{next(NUMBERS)}"
        self.profiles[path] = settings
        self.mock.AddObject(path, stock.CSETTINGS_IFACE, {}, [])
        self.serve(path, stock.CSETTINGS_IFACE, "GetSettings", "", "a{sa{sv}}", f"profiles[{path!r}]")
        self.serve(path, stock.CSETTINGS_IFACE, "Save", "", "", f"volatile.discard({path!r})")
        self.serve(path, stock.CSETTINGS_IFACE, "Delete", "", "", f"delete({path!r})")
        return path

    def delete(self, path):
        del self.profiles[path]
        self.mock.RemoveObject(path)

    def add_and_activate(self, settings, device, point, options):
        if not self.allowed:
            raise refusal("PermissionDenied")
        path = self.add(settings)
        if options.get("persist") == "volatile":
            self.volatile.add(path)
        return path, self.activate(path), {}

    def activate(self, path):
        self.drop()
        self.profile, self.active, self.seconds = path, f"{stock.MANAGER_OBJ}/ActiveConnection/{next(NUMBERS)}", 0
        self.mock.AddObject(self.active, stock.ACTIVE_CONNECTION_IFACE, {"State": dbus.UInt32(1)}, [])
        self.state.update(State=dbus.UInt32(CONFIGURING), ActiveConnection=dbus.ObjectPath(self.active))
        return self.active

    def drop(self):
        if self.active:
            self.mock.RemoveObject(self.active)
            if self.profile in self.volatile:
                self.delete(self.profile)
        self.active = self.profile = None
        self.state.update(State=dbus.UInt32(DISCONNECTED), ActiveConnection=dbus.ObjectPath("/"))
        self.radio.update(Mode=dbus.UInt32(2), ActiveAccessPoint=dbus.ObjectPath("/"))

    def name_of(self, path):
        return bytes(self.profiles[path]["802-11-wireless"]["ssid"]).decode()

    def tick(self):
        self.seconds += 1
        if self.state["State"] != CONFIGURING or self.seconds < 2:
            return
        wireless, security = self.profiles[self.profile]["802-11-wireless"], self.security()
        router = self.routers.get(self.name_of(self.profile))
        if wireless.get("mode") == "ap":
            if security.get("pmf") != 1:
                self.drop()
                return
            self.radio["Mode"] = dbus.UInt32(3)
            self.forget_points()
        elif router and router.get("hangs"):
            return
        elif not (router and self.admits(router, wireless, security)):
            self.drop()
            return
        else:
            self.radio["ActiveAccessPoint"] = self.add_point(self.name_of(self.profile))
        self.state["State"] = dbus.UInt32(ACTIVATED)
        dbusmock.get_object(self.active).props[stock.ACTIVE_CONNECTION_IFACE]["State"] = dbus.UInt32(2)

    def security(self):
        return self.profiles[self.profile].get(SECURITY, {}) if self.profile else {}

    @staticmethod
    def admits(router, wireless, security):
        kind = {0: None, 0x100: "wpa-psk", 0x400: "sae"}[router.get("keys", 0x100)]
        found = wireless.get("hidden") or not router.get("hidden")
        return found and (security.get("key-mgmt"), security.get("psk")) == (kind, router.get("password"))

    # What the tests call.

    def set_routers(self, routers):
        self.routers = routers
        if self.radio["Mode"] != 3:
            if self.profile and self.name_of(self.profile) not in routers:
                self.drop()
            self.scan()

    def remember(self, name, password):
        wireless = {"ssid": dbus.ByteArray(name.encode())}
        self.add({"802-11-wireless": wireless, SECURITY: {"key-mgmt": "wpa-psk", "psk": password}})

    def forbid(self):
        self.allowed = False

    def switch_off(self):
        self.state["State"] = dbus.UInt32(ASLEEP)

    def report(self):
        on = self.state["State"] == ACTIVATED and [self.name_of(self.profile), self.security().get("psk")]
        saved = [
            [self.name_of(path), settings.get(SECURITY, {}).get("psk")]
            for path, settings in self.profiles.items()
            if path not in self.volatile
        ]
        return {"on": on, "saved": saved, "activation": self.active}


def load(mock, parameters):
    stock.load(mock, parameters)
    mock.air = Air(mock)


@dbus.service.method(dbusmock.MOCK_IFACE, in_signature="ss", out_signature="s")
def Act(self, what, arguments):  # noqa: N802 - a D-Bus method
    if what == "reset":
        self.air.drop()
        for path in list(self.air.profiles):
            self.air.delete(path)
        self.air.allowed = True
        return json.dumps(self.air.set_routers({}))
    return json.dumps(getattr(self.air, what)(*json.loads(arguments)))
