"""The table as it is now: its snapshot, its commands and its camera."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor

from aiohttp import web

from companion.events import Command
from companion.gestures import GESTURES
from companion.pictures import to_jpeg
from companion.service.loop import Loop
from companion.web import limits
from companion.web.guards import TOO_FAST
from companion.web.limits import Clock, Throttle
from companion.web.messages import RefusedError, jpeg_reply, json_in
from companion.web.shared_work import SharedWork
from companion.web.streams import Streams
from hardware.camera import Image
from hardware.power import can_shut_down

API_VERSION = 1
LIVE_SECONDS = 0.2
ADVICE_SECONDS = 1.0
_LIVE_SIDE = 640
_STILL_SIDE = 1280


class TableRoutes:
    def __init__(
        self, loop: Loop, streams: Streams, clock: Clock, *, encoder: Executor, adviser: Executor
    ) -> None:
        self._loop = loop
        self._streams = streams
        self._encoder = encoder
        self._clock = clock
        self._commands = Throttle(limits.COMMANDS, clock)
        self._advice = SharedWork(loop.advice, ADVICE_SECONDS, adviser, clock)
        self._live = self._shared_jpeg(loop.live_picture, _LIVE_SIDE, LIVE_SECONDS)
        # A still must never be the previous one, so only those who ask at the same moment share it.
        self._taken = self._shared_jpeg(self._newest_of_setup, _STILL_SIDE, 0)
        self._overlay = self._shared_jpeg(self._overlay_of_setup, _STILL_SIDE, 0)

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/about", self._about),
            web.get("/api/snapshot", self._snapshot),
            web.get("/api/events", self._streams.serve, allow_head=False),
            web.post("/api/command", self._command),
            web.get("/api/advice", self._advise),
            _picture_route("/api/live.jpg", self._live, "The camera has no picture. Check that it is connected."),
            _picture_route("/api/setup/taken.jpg", self._taken, "No set-up picture has been taken. Take one."),
            _picture_route("/api/setup/overlay.jpg", self._overlay, "Nothing has been learned. Finish a set-up."),
        ]

    async def _about(self, request: web.Request) -> web.Response:
        gestures = [{"gesture": gesture, "when": when, "does": does} for gesture, when, does in GESTURES]
        return web.json_response({"api": API_VERSION, "gestures": gestures, "can_shut_down": can_shut_down()})

    async def _snapshot(self, request: web.Request) -> web.Response:
        return web.json_response(self._loop.snapshot)

    async def _command(self, request: web.Request) -> web.Response:
        if not self._commands.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        match {"args": {}, **await json_in(request)}:
            case {"command": str(name), "args": dict(args)}:
                await asyncio.wrap_future(self._loop.ask(Command(name, args)))
                return await self._snapshot(request)
        raise RefusedError(400, 'Send "command" as text, and any "args" as an object.')

    async def _advise(self, request: web.Request) -> web.Response:
        return web.json_response({"advice": await self._advice.result()})

    def _shared_jpeg(
        self, find: Callable[[], Image | None], side: int, seconds: float
    ) -> SharedWork[bytes | None]:
        def encode() -> bytes | None:
            image = find()
            return None if image is None else to_jpeg(image, longest_side=side)

        return SharedWork(encode, seconds, self._encoder, self._clock)

    def _newest_of_setup(self) -> Image | None:
        setup = self._loop.station.setup
        return setup.newest if setup else None

    def _overlay_of_setup(self) -> Image | None:
        setup = self._loop.station.setup
        return setup.lesson.overlay if setup and setup.lesson else None


def _picture_route(path: str, jpeg: SharedWork[bytes | None], missing: str) -> web.RouteDef:
    async def picture(request: web.Request) -> web.Response:
        return jpeg_reply(await jpeg.result(), missing)

    return web.get(path, picture)
