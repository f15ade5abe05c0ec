"""The table's settings, its health and its log. Changes and tests are commands."""

import asyncio
from concurrent.futures import Executor
from functools import partial

from aiohttp import web

from companion.service.check_up import check_up
from companion.service.findings import buzzer_unheard
from companion.service.loop import Loop
from companion.service.settings_form import settings_form
from companion.storage.log import read_log
from companion.storage.paths import Home
from companion.storage.settings import salvage_settings
from companion.web.limits import Clock
from companion.web.messages import reply
from companion.web.shared_work import SharedWork

CHECK_UP_SECONDS = 1.0


class UpkeepRoutes:
    def __init__(self, loop: Loop, home: Home, clock: Clock, worker: Executor) -> None:
        self._loop = loop
        self._home = home
        self._check_up = SharedWork(partial(check_up, loop, home), CHECK_UP_SECONDS, worker, clock)

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/settings", self._settings),
            web.get("/api/doctor", self._doctor),
            web.get("/api/log.txt", self._log),
        ]

    async def _settings(self, request: web.Request) -> web.Response:
        return reply(request, settings_form(await asyncio.to_thread(salvage_settings, self._home.settings)))

    async def _doctor(self, request: web.Request) -> web.Response:
        cure = buzzer_unheard(self._loop.controller.settings.buzzer_pin).text
        return reply(request, {"findings": await self._check_up.result(), "buzzer_cure": cure})

    async def _log(self, request: web.Request) -> web.Response:
        return web.Response(
            body=await asyncio.to_thread(read_log, self._home),
            content_type="text/plain",
            charset="utf-8",
            headers={"Content-Disposition": 'attachment; filename="companion-log.txt"'},
        )
