"""Backups to and from a phone. Each passes in small pieces, so its size costs no memory."""

import asyncio
import io
import shutil
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

from aiohttp import web

from companion.core.events import Command, Sound
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.service.loop import Loop
from companion.storage.backup import MAX_BYTES, write_backup
from companion.storage.paths import Home
from companion.storage.restore import can_undo_restore, check_size, stage_undo, staged_restore
from companion.storage.settings import keep_file_only, salvage_settings
from companion.web.guards import RESTORE_PATH
from companion.web.limits import QUIET_SECONDS, Connections, hang_up
from companion.web.messages import RefusedError, reply

T = TypeVar("T")
_PIECE_BYTES = 256_000


class BackupRoutes:
    def __init__(self, loop: Loop, home: Home, connections: Connections, worker: Executor) -> None:
        self._loop = loop
        self._home = home
        self._connections = connections
        self._worker = worker
        self._busy = asyncio.Lock()
        # What a power cut left there.
        shutil.rmtree(home.transfers, ignore_errors=True)

    def guarded(self) -> list[web.RouteDef]:
        return [
            web.get("/api/backup", self._back_up, allow_head=False),
            web.get(RESTORE_PATH, self._about_restoring),
            web.post(RESTORE_PATH, self._restore),
            web.delete(RESTORE_PATH, self._undo),
        ]

    async def _back_up(self, request: web.Request) -> web.StreamResponse:
        saved_as = f'attachment; filename="table-{date.today()}.backup"'
        response = web.StreamResponse(headers={"Content-Disposition": saved_as})
        try:
            remarks = await self._transfer(request, partial(self._write, _Wire(request, response)))
        except CompanionError as error:
            # A browser shows no reason for a download that failed.
            self._loop.say(str(error), Sound.ERROR)
            if not response.prepared:
                raise
            # An orderly end would pass half a backup off as a whole one.
            if request.transport:
                hang_up(request.transport)
            return response
        if remarks:
            self._loop.say(sentences(*remarks), Sound.ERROR)
        return response

    async def _about_restoring(self, request: web.Request) -> web.Response:
        can_undo = await asyncio.to_thread(can_undo_restore, self._home)
        return reply(request, {"can_undo": can_undo, "max_bytes": MAX_BYTES})

    async def _restore(self, request: web.Request) -> web.Response:
        return await self._replace(request, partial(self._stage, _Wire(request), request.content_length or 0))

    async def _undo(self, request: web.Request) -> web.Response:
        return await self._replace(request, self._stage_undo)

    async def _replace(self, request: web.Request, stage: Callable[[], None]) -> web.Response:
        upkeep = self._loop.controller.upkeep
        upkeep.check_between_games()

        def stage_and_restart() -> None:
            stage()
            upkeep.restore_waiting = True
            # Away from the service, or if a game has begun meanwhile, the page says that a restart is needed.
            with suppress(CompanionError):
                self._loop.ask(Command("restart")).result(QUIET_SECONDS)

        await self._transfer(request, stage_and_restart)
        self._loop.wake()
        return reply(request, {"restarting": upkeep.stops_at is not None})

    async def _transfer(self, request: web.Request, work: Callable[[], T]) -> T:
        if self._busy.locked():
            raise RefusedError(429, phrase("Another backup is on its way. Wait until it has arrived."))
        async with self._busy:
            with self._connections.keeping(request.transport):
                return await asyncio.wrap_future(self._worker.submit(work))

    def _write(self, wire: "_Wire") -> list[str]:
        with self._scratch() as folder:
            # A card that has turned read-only is the one that most needs a backup.
            return write_backup(
                self._home, cast(BinaryIO, wire), folder if folder.is_dir() else None, for_phone=True
            )

    def _stage(self, wire: "_Wire", size: int) -> None:
        with self._scratch() as folder, _naming_faults():
            check_size(size, self._home.folder)
            with (sent := folder / "backup").open("wb") as file:
                shutil.copyfileobj(wire, file, _PIECE_BYTES)
            with staged_restore(self._home, sent) as staged:
                keep_file_only(salvage_settings(self._home.settings), staged.settings)

    def _stage_undo(self) -> None:
        with _naming_faults():
            stage_undo(self._home)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with suppress(OSError):
            self._home.transfers.mkdir(exist_ok=True)
        try:
            yield self._home.transfers
        finally:
            shutil.rmtree(self._home.transfers, ignore_errors=True)


@contextmanager
def _naming_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fault = phrase(
            "Cannot restore: {cause}. Nothing was changed. Check the table's memory card.", cause=error.strerror
        )
        raise CompanionError(fault) from error


class _Wire(io.RawIOBase):
    """A request's body and its response as a file, for a worker thread. The first write begins the response."""

    def __init__(self, request: web.Request, response: web.StreamResponse | None = None) -> None:
        self._request = request
        self._response = response
        self._events = asyncio.get_running_loop()

    def read(self, size: int = -1, /) -> bytes:
        return self._wait_for(self._request.content.read(size))

    def write(self, piece: Any, /) -> int:
        self._wait_for(self._send(bytes(piece)))
        return len(piece)

    async def _send(self, piece: bytes) -> None:
        assert self._response is not None
        await self._response.prepare(self._request)
        await self._response.write(piece)

    def _wait_for(self, step: Coroutine[Any, Any, T]) -> T:
        try:
            return asyncio.run_coroutine_threadsafe(self._unless_stalled(step), self._events).result()
        except OSError as error:
            raise CompanionError(phrase("The backup was cut short. Stay on the page, and try again.")) from error

    async def _unless_stalled(self, step: Coroutine[Any, Any, T]) -> T:
        try:
            return await asyncio.wait_for(step, QUIET_SECONDS)
        except TimeoutError:
            if self._request.transport:
                hang_up(self._request.transport)
            raise
