"""Past games. The journal is read on a worker, so a slow card holds up no stream."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import date
from functools import partial
from typing import TypeVar

from aiohttp import web

from calibration.schema import to_json
from companion.phrases import phrase
from companion.storage.export import FORMATS, export_game, export_standings
from companion.storage.history import MAX_ID, PAGE_SIZE, History
from companion.storage.rows import Status
from companion.web.messages import RefusedError, jpeg_reply, reply, translator_for

T = TypeVar("T")
_ID = "{id:[0-9]{1,18}}"
GAME_PATH = f"/api/games/{_ID}"
_TYPES = {"txt": "text/plain", "csv": "text/csv", "json": "application/json"}


class HistoryRoutes:
    def __init__(self, history: History, worker: Executor) -> None:
        self._history = history
        self._worker = worker

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/games", self._games),
            web.get(GAME_PATH, self._game),
            web.get(f"{GAME_PATH}/export.{{format}}", self._export),
            web.get(f"/api/pictures/{_ID}.jpg", self._picture),
            web.get("/api/standings", self._standings),
            web.get("/api/standings.{format}", self._export_standings),
        ]

    async def _games(self, request: web.Request) -> web.Response:
        before = request.query.get("before", str(MAX_ID))
        if not (before.isascii() and before.isdecimal() and len(before) <= len(str(MAX_ID))):
            raise RefusedError(400, phrase('Give "before" as the number of a game.'))
        games = await self._read(partial(self._history.games, before=int(before), limit=PAGE_SIZE + 1))
        return reply(request, {"games": to_json(games[:PAGE_SIZE]), "more": len(games) > PAGE_SIZE})

    async def _game(self, request: web.Request) -> web.Response:
        past = await self._read(partial(self._history.game, id_in(request)))
        if past.status is Status.DAMAGED:
            return reply(request, {**to_json(past), "events": [], "exports": []})
        events = await self._read(partial(self._history.events, past.id))
        return reply(request, {**to_json(past), "events": events, "exports": FORMATS})

    async def _export(self, request: web.Request) -> web.Response:
        past = await self._read(partial(self._history.game, id_in(request)))
        name = f"{past.match.game}-{past.date}-game-{past.id}"
        return await self._download(request, partial(export_game, self._history, past.id), name)

    async def _export_standings(self, request: web.Request) -> web.Response:
        return await self._download(request, partial(export_standings, self._history), f"standings-{date.today()}")

    async def _download(self, request: web.Request, export: Callable[..., str], name: str) -> web.Response:
        file_format, separator = request.match_info["format"], request.query.get("separator")
        text = await self._read(
            partial(export, file_format, separator=separator, translate=translator_for(request).text)
        )
        saved_as = {"Content-Disposition": f'attachment; filename="{name}.{file_format}"'}
        return web.Response(text=text, content_type=_TYPES[file_format], headers=saved_as)

    async def _picture(self, request: web.Request) -> web.Response:
        jpeg = await self._read(partial(self._history.picture, id_in(request)))
        return jpeg_reply(jpeg, phrase("That picture is no longer kept."))

    async def _standings(self, request: web.Request) -> web.Response:
        return reply(request, {"standings": await self._read(self._history.standings), "exports": FORMATS})

    async def _read(self, query: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._worker.submit(query))


def id_in(request: web.Request) -> int:
    return int(request.match_info["id"])
