"""Past games. The journal is read on a worker, so a slow card holds up no stream."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from aiohttp import web

from calibration.schema import to_json
from companion.storage.export import FORMATS, export_game
from companion.storage.history import MAX_ID, PAGE_SIZE, History
from companion.web.messages import RefusedError, jpeg_reply

T = TypeVar("T")
_ID = "{id:[0-9]{1,18}}"
_TYPES = {"txt": "text/plain", "csv": "text/csv", "json": "application/json"}


class HistoryRoutes:
    def __init__(self, history: History, worker: Executor) -> None:
        self._history = history
        self._worker = worker

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/games", self._games),
            web.get(f"/api/games/{_ID}", self._game),
            web.get(f"/api/games/{_ID}/export.{{format}}", self._export),
            web.get(f"/api/pictures/{_ID}.jpg", self._picture),
            web.get("/api/standings", self._standings),
        ]

    async def _games(self, request: web.Request) -> web.Response:
        before = request.query.get("before", str(MAX_ID))
        if not (before.isascii() and before.isdecimal() and len(before) <= len(str(MAX_ID))):
            raise RefusedError(400, 'Give "before" as the number of a game.')
        games = await self._read(partial(self._history.games, before=int(before), limit=PAGE_SIZE + 1))
        return web.json_response({"games": to_json(games[:PAGE_SIZE]), "more": len(games) > PAGE_SIZE})

    async def _game(self, request: web.Request) -> web.Response:
        past = await self._read(partial(self._history.game, _id_in(request)))
        events = await self._read(partial(self._history.events, past.id))
        return web.json_response({**to_json(past), "events": events, "exports": FORMATS})

    async def _export(self, request: web.Request) -> web.Response:
        game_id, file_format = _id_in(request), request.match_info["format"]
        text = await self._read(partial(export_game, self._history, game_id, file_format))
        saved_as = {"Content-Disposition": f'attachment; filename="game-{game_id}.{file_format}"'}
        return web.Response(text=text, content_type=_TYPES[file_format], headers=saved_as)

    async def _picture(self, request: web.Request) -> web.Response:
        jpeg = await self._read(partial(self._history.picture, _id_in(request)))
        return jpeg_reply(jpeg, "That picture is no longer kept.")

    async def _standings(self, request: web.Request) -> web.Response:
        return web.json_response({"standings": await self._read(self._history.standings)})

    async def _read(self, query: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._worker.submit(query))


def _id_in(request: web.Request) -> int:
    return int(request.match_info["id"])
