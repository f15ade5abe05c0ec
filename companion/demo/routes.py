"""The demo's own routes, served beside the phone page's and behind the same guards."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from companion.core.events import Command
from companion.demo.latest import Latest
from companion.demo.runner import DemoRunner
from companion.vision.pictures import to_jpeg
from companion.web.messages import RefusedError, json_in

_LONGEST_WAIT_SECONDS = 15.0
_LONGEST_NUMBER = 12
_JPEG_QUALITY = 85

T = TypeVar("T")


class DemoRoutes:
    def __init__(self, runner: DemoRunner) -> None:
        self._runner = runner

    def all(self) -> list[web.RouteDef]:
        return [
            web.get("/api/demo/state", self._state),
            web.get("/api/demo/picture", self._picture),
            web.post("/api/demo/control", self._control),
        ]

    @web.middleware
    async def yield_to_the_phone(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Scripted players cannot know of an undo or an overrule, so they leave when the phone is used."""
        if request.method == "POST" and request.path == "/api/command":
            await asyncio.wrap_future(self._runner.ask(Command("phone")))
        return await handler(request)

    async def _state(self, request: web.Request) -> web.Response:
        number, state = await _newer(self._runner.state, request)
        return web.json_response(state, headers={"X-Number": str(number)})

    async def _picture(self, request: web.Request) -> web.Response:
        number, image = await _newer(self._runner.picture, request)
        jpeg = await asyncio.to_thread(to_jpeg, image, quality=_JPEG_QUALITY)
        return web.Response(body=jpeg, content_type="image/jpeg", headers={"X-Number": str(number)})

    async def _control(self, request: web.Request) -> web.Response:
        body = await json_in(request)
        control = Command(Command("control", body).text("control"), body)
        await asyncio.wrap_future(self._runner.ask(control))
        return web.json_response({})


async def _newer(latest: Latest[T], request: web.Request) -> tuple[int, T]:
    """With `?after=N`, waits a while for a value other than that one."""
    if (after := request.query.get("after")) is not None:
        if not after.isdecimal() or len(after) > _LONGEST_NUMBER:
            raise RefusedError(400, 'Give "after" as the X-Number of an earlier reply.')
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.wrap_future(latest.other_than(int(after))), _LONGEST_WAIT_SECONDS)
    return latest.numbered
