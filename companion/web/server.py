"""The page's server. It has a thread of its own, and the loop never waits for it."""

import asyncio
import errno
import logging
import socket
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Self

from aiohttp import web
from aiohttp.http import HttpProcessingError

from companion.core.events import Json
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.service.loop import Loop
from companion.service.wifi import WifiKeeper
from companion.storage.paths import Home
from companion.web.address import LOOPBACK, is_loopback, listening_socket, spoken_address, url_for
from companion.web.admission import Admission
from companion.web.guards import Guards, add_headers
from companion.web.limits import MAX_BODY_BYTES, QUIET_SECONDS, Clock, ConnectionLimit, Connections
from companion.web.phones import Phones
from companion.web.ports import Ports
from companion.web.routes.access import AccessRoutes
from companion.web.routes.backups import BackupRoutes
from companion.web.routes.history import HistoryRoutes
from companion.web.routes.review import ReviewRoutes
from companion.web.routes.set_up import SetUpRoutes
from companion.web.routes.shell import ShellRoutes
from companion.web.routes.table import TableRoutes
from companion.web.routes.upkeep import UpkeepRoutes
from companion.web.routes.wifi import WifiRoutes
from companion.web.streams import Streams

_CLOSE_SECONDS = 3.0

_log = logging.getLogger("companion.web")
# A malformed request is answered with 400. A traceback for each would let a stranger fill the log.
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class PageServer:
    """Takes its port when made, and serves inside `with`. Port 0 means any free one.

    `routes` are added behind the same guards, and `front_page` names the static file served at "/".
    `admit_all` skips admission, so it is allowed only on loopback.
    With `keep_last_port`, phones can still come by the port that they last used.
    """

    def __init__(
        self,
        loop: Loop,
        home: Home,
        *,
        host: str = LOOPBACK,
        port: int = 0,
        routes: Iterable[web.AbstractRouteDef] = (),
        front_page: str = "index.html",
        admit_all: bool = False,
        keep_last_port: bool = False,
        wifi: WifiKeeper | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        if admit_all and not is_loopback(host):
            raise ValueError("Only a server on loopback may admit everyone.")
        self.ports = Ports(partial(_listen, host), port, home.last_port if keep_last_port else None)
        self._loop = loop
        self._connections = Connections(clock)
        if wifi:
            wifi.users.append(self._connections.any_open)
        # One each: advice can take seconds, and the live view must not freeze while someone aims by it.
        jobs = ("pictures", "advice", "history", "backups")
        self._workers = [ThreadPoolExecutor(1, f"page {job}") for job in jobs]
        encoder, adviser, historian, archivist = self._workers
        phones = Phones(home.folder / "phones.json", self._on_phones_changed)
        guards = Guards(phones, self._connections, clock, host=host, admit_all=admit_all)
        self._admission = Admission(phones, clock)
        self._streams = Streams(loop, self._connections, guards.phone_of)
        access = AccessRoutes(
            self._admission,
            phones,
            guards,
            self._streams,
            clock,
            home,
            host=host,
            ports=self.ports,
            on_asking=loop.wake,
        )
        table = TableRoutes(loop, self._streams, clock, encoder=encoder, adviser=adviser)
        set_up = SetUpRoutes(loop, clock, encoder)
        history = HistoryRoutes(loop.controller.journal.history, historian)
        reviews = ReviewRoutes(
            loop.controller.journal.history, historian, clock, lambda: loop.snapshot["mode"] == "playing"
        )
        upkeep = UpkeepRoutes(loop, home, clock, adviser)
        backups = BackupRoutes(loop, home, self._connections, archivist)
        for_guests = table.for_guests()
        public = [*ShellRoutes(front_page).public(), *access.public()]
        self.app = web.Application(
            middlewares=[
                guards.middleware([route.handler for route in public], [route.handler for route in for_guests])
            ],
            client_max_size=MAX_BODY_BYTES + 1,
        )
        subjects = (access, table, set_up, history, reviews, upkeep, backups, WifiRoutes(wifi))
        guarded = [route for subject in subjects for route in subject.guarded()]
        self.app.add_routes([*public, *for_guests, *guarded, *routes])
        self.app.on_response_prepare.append(add_headers)
        self.port = self.ports.main
        self.url = url_for(host, self.port)
        loop.controller.button.menu.address = partial(spoken_address, host, self.port)

    def __enter__(self) -> Self:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._events = self._runner.get_loop()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="page", daemon=True)
        self._thread.start()
        self._loop.controller.button.joining = self._admission
        self._loop.watchers.append(self._on_snapshot)
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.watchers.remove(self._on_snapshot)
        with suppress(RuntimeError):
            self._events.call_soon_threadsafe(self._stopping.set)
        self._thread.join(_CLOSE_SECONDS)
        for worker in self._workers:
            worker.shutdown(wait=False, cancel_futures=True)

    def _on_phones_changed(self) -> None:
        self._loop.controller.phones_changed += 1
        self._loop.wake()

    def _on_snapshot(self, snapshot: Json) -> None:
        with suppress(RuntimeError):
            self._events.call_soon_threadsafe(self._streams.wake)

    def _run(self) -> None:
        with self._runner:
            self._runner.run(self._serve())

    async def _serve(self) -> None:
        runner = web.AppRunner(self.app, access_log=None, logger=_log, auto_decompress=False)
        await runner.setup()
        assert runner.server
        connection_limit = partial(ConnectionLimit, self._connections, runner.server)
        listeners = [await self._events.create_server(connection_limit, sock=each) for each in self.ports.sockets]
        while not self._stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), QUIET_SECONDS / 2)
            self._connections.drop_quiet()
        for listener in listeners:
            listener.close()
        self._streams.end()
        self._connections.drop_all()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listening_socket(host, port)
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CompanionError(
                phrase(
                    "Port {port} is taken. Choose another, in the settings or with --port.",
                    port=str(port),
                )
            ) from error
        raise CompanionError(
            f"Cannot listen on {host[:60]!r}, port {port}. Choose one of this machine's addresses, "
            "and a port from 1024 to 65535."
        ) from error
