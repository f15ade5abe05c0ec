"""The table as it is now: its snapshot, its commands and its camera."""

import asyncio
from concurrent.futures import Executor

from aiohttp import web

from calibration.schema import parse
from companion.core.events import Command
from companion.phrases import phrase
from companion.play.gestures import GESTURES
from companion.service.loop import Loop
from companion.service.moment import Moment
from companion.storage.texts import decode_text
from companion.vision.pictures import to_jpeg
from companion.web import limits
from companion.web.guards import LOAD_PATH, TOO_FAST
from companion.web.limits import Clock, Throttle
from companion.web.messages import RefusedError, jpeg_reply, json_in, reply
from companion.web.shared_work import SharedWork
from companion.web.streams import Streams
from hardware.power import can_shut_down

API_VERSION = 1
LIVE_SECONDS = 0.2
ADVICE_SECONDS = 1.0
_LIVE_SIDE = 640


class TableRoutes:
    def __init__(
        self, loop: Loop, streams: Streams, clock: Clock, *, encoder: Executor, adviser: Executor
    ) -> None:
        self._loop = loop
        self._streams = streams
        self._commands = Throttle(limits.COMMANDS, clock)
        self._downloads = Throttle(limits.DOWNLOADS, clock)
        self._advice = SharedWork(loop.advice, ADVICE_SECONDS, adviser, clock)
        self._live = SharedWork(self._encode_live, LIVE_SECONDS, encoder, clock)

    def for_guests(self) -> list[web.RouteDef]:
        return [
            web.get("/api/about", self._about),
            web.get("/api/snapshot", self._snapshot),
            web.get("/api/events", self._streams.serve, allow_head=False),
        ]

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.post("/api/command", self._command),
            web.post(LOAD_PATH, self._load),
            web.get("/api/wrong-call.zip", self._wrong_call),
            web.get("/api/advice", self._advise),
            web.get("/api/live.jpg", self._live_picture),
        ]

    async def _about(self, request: web.Request) -> web.Response:
        gestures = [{"gesture": gesture, "when": when, "does": does} for gesture, when, does in GESTURES]
        return reply(request, {"api": API_VERSION, "gestures": gestures, "can_shut_down": can_shut_down()})

    async def _snapshot(self, request: web.Request) -> web.Response:
        return reply(request, self._loop.snapshot)

    async def _command(self, request: web.Request) -> web.Response:
        if not self._commands.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        match {"args": {}, "answers": {}, **await json_in(request)}:
            case {"command": str(name), "args": dict(args), "answers": answers}:
                await asyncio.wrap_future(self._loop.ask(Command(name, args), _moment_in(answers)))
                return await self._snapshot(request)
        raise RefusedError(400, phrase('Send "command" as text, and any "args" as an object.'))

    async def _load(self, request: web.Request) -> web.Response:
        if not self._commands.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        text = await asyncio.to_thread(decode_text, await request.read())
        await asyncio.wrap_future(self._loop.ask(Command("load", {"text": text})))
        return await self._snapshot(request)

    async def _wrong_call(self, request: web.Request) -> web.FileResponse:
        if not self._downloads.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        recent_play = self._loop.controller.recent_play
        if recent_play is None:
            raise RefusedError(404, phrase("There is no call to save. The camera has not watched this game."))
        path = await asyncio.shield(asyncio.wrap_future(recent_play.saved()))
        return web.FileResponse(path, headers={"Content-Disposition": 'attachment; filename="wrong-call.zip"'})

    async def _advise(self, request: web.Request) -> web.Response:
        return reply(request, {"advice": await self._advice.result()})

    async def _live_picture(self, request: web.Request) -> web.Response:
        return jpeg_reply(
            await self._live.result(), phrase("The camera has no picture. Check that it is connected.")
        )

    def _encode_live(self) -> bytes | None:
        image = self._loop.live_picture()
        return None if image is None else to_jpeg(image, longest_side=_LIVE_SIDE)


def _moment_in(answers: object) -> Moment:
    try:
        moment: Moment = parse(parse(answers, dict[str, str | None]), Moment)
    except ValueError:
        raise RefusedError(
            400, phrase('Send "answers" as the snapshot gave it in "now", or leave it out.')
        ) from None
    return moment
