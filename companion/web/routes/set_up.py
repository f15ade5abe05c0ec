"""A set-up's pictures: those taken so far, and photos sent from a phone."""

import asyncio
from concurrent.futures import Executor

from aiohttp import web

from companion.core.events import Command
from companion.phrases import phrase
from companion.service.loop import Loop
from companion.vision.pictures import from_upload, to_jpeg
from companion.web import limits
from companion.web.guards import TOO_FAST, UPLOAD_PATH
from companion.web.limits import Clock, Throttle
from companion.web.messages import RefusedError, jpeg_reply, reply
from hardware.camera import Image

_STILL_SIDE, _PREVIEW_SIDE = 1280, 640  # pixels. Photos are kept at the first, like the camera's own


class SetUpRoutes:
    def __init__(self, loop: Loop, clock: Clock, coder: Executor) -> None:
        self._loop = loop
        self._coder = coder
        self._uploads = Throttle(limits.UPLOADS, clock)
        self._uploading = asyncio.Lock()

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/setup/taken.jpg", self._taken),
            web.get("/api/setup/overlay.jpg", self._overlay),
            web.get("/api/setup/pictures/{name}.jpg", self._kept),
            web.post(UPLOAD_PATH, self._upload),
        ]

    async def _taken(self, request: web.Request) -> web.Response:
        setup = self._loop.controller.setup
        return await self._reply(
            setup.newest if setup else None, phrase("No set-up picture has been taken. Take one.")
        )

    async def _overlay(self, request: web.Request) -> web.Response:
        learned_set = setup.learned_set if (setup := self._loop.controller.setup) else None
        return await self._reply(
            learned_set.overlay if learned_set else None, phrase("Nothing has been learned. Finish a set-up.")
        )

    async def _kept(self, request: web.Request) -> web.Response:
        setup = self._loop.controller.setup
        image = setup.picture_set.pictures.get(request.match_info["name"]) if setup else None
        return await self._reply(image, phrase("This set-up has no such picture. Check the name."), _PREVIEW_SIDE)

    async def _reply(self, image: Image | None, missing: str, side: int = _STILL_SIDE) -> web.Response:
        if image is None:
            return jpeg_reply(None, missing)
        return jpeg_reply(
            await asyncio.wrap_future(self._coder.submit(to_jpeg, image, longest_side=side)), missing
        )

    async def _upload(self, request: web.Request) -> web.Response:
        if not self._uploads.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        if self._loop.controller.setup is None:
            raise RefusedError(400, phrase("No set-up is under way. Begin one, and send the photo again."))
        # One at a time, for the memory's sake.
        if self._uploading.locked():
            raise RefusedError(429, phrase("Another photo is on its way. Wait a moment."))
        async with self._uploading:
            content = await request.content.read()
            image = await asyncio.wrap_future(self._coder.submit(from_upload, content, _STILL_SIDE))
        command = Command("upload", {"image": image, "picture": request.query.get("picture")})
        await asyncio.wrap_future(self._loop.ask(command))
        return reply(request, self._loop.snapshot)
