"""Choosing the table's Wi-Fi. Even reading is for owners only, since it shows the hotspot's password."""

import asyncio

from aiohttp import web

from companion.phrases import phrase
from companion.service.wifi import WifiKeeper
from companion.web.address import url_for
from companion.web.guards import local_address
from companion.web.messages import RefusedError, json_in, reply
from hardware.network_manager import HOTSPOT_NUMBER


class WifiRoutes:
    def __init__(self, keeper: WifiKeeper | None) -> None:
        self._keeper = keeper

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/wifi", self._status),
            web.post("/api/wifi/search", self._search),
            web.post("/api/wifi/join", self._join),
        ]

    async def _status(self, request: web.Request) -> web.Response:
        if self._keeper is None:
            return reply(request, {"link": None})
        status = await asyncio.to_thread(self._keeper.status)
        address = url_for(HOTSPOT_NUMBER, local_address(request)[1])
        return reply(request, {**status, "hotspot": {**status["hotspot"], "address": address}})

    async def _search(self, request: web.Request) -> web.Response:
        self._needed_keeper().search()
        return reply(request, {}, 202)

    async def _join(self, request: web.Request) -> web.Response:
        keeper, body = self._needed_keeper(), await json_in(request)
        name, password = body.get("name"), body.get("password", "")
        if not (isinstance(name, str) and isinstance(password, str)):
            raise RefusedError(400, phrase("Send the network's name and its password as text."))
        await asyncio.to_thread(keeper.join, name, password)
        return reply(request, {}, 202)

    def _needed_keeper(self) -> WifiKeeper:
        if self._keeper is None:
            raise RefusedError(404, phrase("Only a table installed on a Pi can choose its Wi-Fi."))
        return self._keeper
