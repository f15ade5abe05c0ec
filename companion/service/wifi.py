"""Keeps the table within a phone's reach: on a network that it knows, or else on a hotspot of its own."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Self

from companion.core.events import Json
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.storage.hotspot import own_hotspot
from companion.storage.paths import Home
from hardware.network_manager import Link, Radio, Security, WifiNetwork, open_radio

BUS_VARIABLE = "COMPANION_WIFI_BUS"
CHECK_SECONDS = 10
# How long NetworkManager is left to connect by itself. With a wrong password it may stay "joining" for ever.
PATIENCE_SECONDS = {Link.APART: 30, Link.JOINING: 90}
# The radio cannot search while it is a hotspot, so an idle hotspot stops for a moment this often.
SEARCH_SECONDS = 300
MAX_NAME_BYTES = 32
# For the answer to reach the phone before the network goes.
_REPLY_SECONDS = 1

_log = logging.getLogger("companion")


class WifiKeeper:
    """Works on a thread of its own inside `with`. Orders are carried out there, since they take up to a minute."""

    def __init__(
        self,
        home: Home,
        bus_address: str,
        *,
        clock: Callable[[], float] = time.monotonic,
        pause: Callable[[float], object] = time.sleep,
    ) -> None:
        self.users: list[Callable[[], bool]] = []
        """Each says whether it would miss the hotspot just now."""
        self._home = home
        self._radio = partial(open_radio, bus_address, pause)
        self._clock = clock
        self._pause = pause
        self._needed_at = clock()
        self._last_seen: list[WifiNetwork] = []
        self._order: Callable[[Radio], None] | None = None
        self._ordering = threading.Lock()
        self._problem = self._logged = ""
        self._woken = threading.Event()
        self._stopping = False

    @classmethod
    def from_environment(cls, home: Home) -> Self | None:
        """Only the installed service names a bus, so a laptop's Wi-Fi is never touched."""
        bus_address = os.environ.get(BUS_VARIABLE)
        return cls(home, bus_address) if bus_address else None

    def __enter__(self) -> Self:
        # Made now, so that the first card has it. A failure is met again when the hotspot is needed.
        with suppress(CompanionError):
            own_hotspot(self._home)
        threading.Thread(target=self._run, name="wifi", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._woken.set()

    def status(self) -> Json:
        busy = self._order is not None
        with self._radio() as radio:
            link, saved = radio.link(), {network.ssid for network in radio.saved()}
            current = radio.current() if link == Link.JOINED else None
            networks = [
                {
                    "name": network.name,
                    "strength": network.strength,
                    "locked": network.security != Security.OPEN,
                    "saved": network.ssid in saved,
                }
                for network in self._in_reach(radio)
            ]
        return {
            "link": link.value,
            "network": current and current.name,
            "networks": networks,
            "hotspot": asdict(own_hotspot(self._home)),
            "busy": busy,
            "problem": self._problem,
        }

    def search(self) -> None:
        self._give(self._search)

    def join(self, name: str, password: str) -> None:
        """With no password, a saved network is joined with the one that it has."""
        with self._radio() as radio:
            seen = next((network for network in self._in_reach(radio) if network.name == name), None)
            network = seen or _hidden_network(name, password)
            saved = next((each for each in radio.saved() if each.ssid == network.ssid and not password), None)
        if not saved:
            _check_password(network, password)

        def order(radio: Radio) -> None:
            if not (radio.rejoin(saved) if saved else radio.join(network, password)):
                self._problem = phrase(
                    "The table could not join {name}. Check the password, and that the router is near.", name=name
                )
                self._search(radio)

        self._give(order)

    def step(self) -> None:
        order = self._order
        try:
            with self._radio() as radio:
                if order:
                    self._pause(_REPLY_SECONDS)
                (order or self._check)(radio)
        except CompanionError as error:
            if order:
                self._problem = str(error)
            if str(error) != self._logged:
                self._logged = str(error)
                _log.warning("%s", error)
        finally:
            if order:
                self._order = None

    def _run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                self.step()
            except Exception:
                _log.exception("Checking the Wi-Fi failed")
            self._woken.wait(CHECK_SECONDS)

    def _give(self, order: Callable[[Radio], None]) -> None:
        with self._ordering:
            if self._order:
                raise CompanionError(phrase("The table is still busy with its Wi-Fi. Try again in a minute."))
            self._problem, self._order = "", order
        self._woken.set()

    def _check(self, radio: Radio) -> None:
        link = radio.link()
        if link in (Link.OFF, Link.JOINED) or (link == Link.HOTSPOT and any(user() for user in self.users)):
            self._needed_at = self._clock()
        elif self._clock() - self._needed_at >= PATIENCE_SECONDS.get(link, SEARCH_SECONDS):
            self._needed_at = self._clock()
            if link != Link.HOTSPOT or radio.saved():
                self._search(radio)

    def _search(self, radio: Radio) -> None:
        """Ends on a known network if one will have the table, and otherwise on the hotspot."""
        if radio.link() == Link.HOTSPOT:
            radio.stop_hotspot()
        radio.scan()
        self._last_seen = radio.in_reach()
        if radio.link() != Link.JOINED and not self._rejoin(radio):
            hotspot = own_hotspot(self._home)
            if not radio.start_hotspot(hotspot.name, hotspot.password):
                raise CompanionError(phrase("The table's own Wi-Fi did not start. The table will try again."))
        self._needed_at = self._clock()

    def _rejoin(self, radio: Radio) -> bool:
        # Asked for by name, because NetworkManager gives up for good on a network that once refused its password.
        strength = {network.ssid: network.strength for network in self._last_seen}
        likely = [saved for saved in radio.saved() if saved.hidden or saved.ssid in strength]
        return any(map(radio.rejoin, sorted(likely, key=lambda saved: -strength.get(saved.ssid, 0))))

    def _in_reach(self, radio: Radio) -> list[WifiNetwork]:
        return self._last_seen if radio.link() == Link.HOTSPOT else radio.in_reach()


def _hidden_network(name: str, password: str) -> WifiNetwork:
    if not (name.isprintable() and 0 < len(name.encode()) <= MAX_NAME_BYTES):
        raise CompanionError(phrase("Type the network's name, in at most {most} characters.", most=MAX_NAME_BYTES))
    return WifiNetwork(name.encode(), Security.WPA if password else Security.OPEN, hidden=True)


def _check_password(network: WifiNetwork, password: str) -> None:
    if network.security == Security.UNSUPPORTED:
        raise CompanionError(
            phrase("The table cannot join a network that asks for a user name, or uses WEP. Choose another.")
        )
    fits = password.isprintable() and (
        8 <= len(password.encode()) <= 63 or re.fullmatch("[0-9a-fA-F]{64}", password)
    )
    if network.security != Security.OPEN and not fits:
        raise CompanionError(phrase("A Wi-Fi password has 8 to 63 characters. Check it and type it again."))
