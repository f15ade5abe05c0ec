"""Pushes snapshots to phones as server-sent events. Nothing queues: a slow phone skips to the newest."""

import asyncio
import json
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from companion.core.events import Json
from companion.languages.translator import Translator
from companion.service.loop import Loop
from companion.web.limits import MAX_STREAMS_PER_PHONE, Connections, hang_up
from companion.web.messages import translator_for
from companion.web.phones import Phone

PING_SECONDS = 15.0
# The kernel would otherwise hold megabytes of stale snapshots for a phone that has stalled.
_SEND_BUFFER_BYTES = 32_000


@dataclass(eq=False)
class _Stream:
    phone: Phone | None
    transport: asyncio.Transport
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        hang_up(self.transport)
        self.news.set()


class Streams:
    def __init__(
        self, loop: Loop, connections: Connections, phone_of: Callable[[web.Request], Phone | None]
    ) -> None:
        self._loop = loop
        self._connections = connections
        self._phone_of = phone_of
        self._open: list[_Stream] = []
        self._encoded: dict[Translator, tuple[Json, bytes]] = {}

    @property
    def phones(self) -> set[Phone | None]:
        return {stream.phone for stream in self._open if not stream.transport.is_closing()}

    def wake(self) -> None:
        for stream in self._open:
            stream.news.set()

    def end(self, phone_id: str | None = None) -> None:
        """One phone's streams, or everyone's."""
        for stream in self._open:
            if phone_id is None or (stream.phone and stream.phone.id == phone_id):
                stream.end()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        if request.transport is None:
            return response
        stream = _Stream(self._phone_of(request), request.transport)
        request.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self._open.append(stream)
        # The oldest make way, because a phone that left the network never closed its streams.
        alike = [other for other in self._open if other.phone == stream.phone and not other.transport.is_closing()]
        for other in alike[:-MAX_STREAMS_PER_PHONE]:
            other.end()
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                await self._push(request, response, stream)
        finally:
            self._open.remove(stream)
        return response

    async def _push(self, request: web.Request, response: web.StreamResponse, stream: _Stream) -> None:
        sent, translator = None, translator_for(request)
        while self._phone_of(request) and not stream.transport.is_closing():
            stream.news.clear()
            newest = self._newest(translator)
            await response.write(_event("ping", {}) if newest is sent else newest)
            sent = newest
            self._connections.renew(stream.transport)
            with suppress(TimeoutError):
                await asyncio.wait_for(stream.news.wait(), PING_SECONDS)

    def _newest(self, translator: Translator) -> bytes:
        snapshot = self._loop.snapshot
        if translator not in self._encoded or snapshot is not self._encoded[translator][0]:
            self._encoded[translator] = (snapshot, _event("snapshot", translator.json(snapshot)))
        return self._encoded[translator][1]


def _event(name: str, data: Json) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()
