"""What a phone may ask of the table, and the counters that hold it to that."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from companion.storage.texts import MAX_BYTES

MAX_STRANGER_BODY_BYTES = 1_000
# Room for the longest game text, with JSON's escapes.
MAX_BODY_BYTES = 2 * MAX_BYTES
MAX_CONNECTIONS = 128
MAX_CONNECTIONS_PER_ADDRESS = 32
MAX_STREAMS_PER_PHONE = 6
QUIET_SECONDS = 40.0
_ADDRESSES_REMEMBERED = 1024

Clock = Callable[[], float]


@dataclass(frozen=True)
class Rate:
    burst: int
    per_second: float


REQUESTS = Rate(burst=300, per_second=40)
COMMANDS = Rate(burst=40, per_second=10)
UPLOADS = Rate(burst=40, per_second=0.5)
DOWNLOADS = Rate(burst=5, per_second=0.2)
JOINS = Rate(burst=10, per_second=0.2)


class Throttle:
    """A token bucket for each asker."""

    def __init__(self, rate: Rate, clock: Clock) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def allows(self, asker: object) -> bool:
        now = self._clock()
        left, then = self._buckets.pop(asker, (self._rate.burst, now))
        left = min(self._rate.burst, left + (now - then) * self._rate.per_second)
        self._buckets[asker] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _ADDRESSES_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class Connections:
    """Counts connections from the moment they open, since one that never sends a request also costs a socket."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._heard_at: dict[asyncio.Transport, float] = {}
        self._kept: list[asyncio.Transport | None] = []

    def accept(self, transport: asyncio.Transport) -> bool:
        self.drop_quiet()
        alike = sum(_address(other) == _address(transport) for other in self._heard_at)
        if len(self._heard_at) >= MAX_CONNECTIONS or alike >= MAX_CONNECTIONS_PER_ADDRESS:
            return False
        self._heard_at[transport] = self._clock()
        return True

    def renew(self, transport: asyncio.Transport | None) -> None:
        """A whole request came in, or a stream took another event."""
        if transport in self._heard_at:
            self._heard_at[transport] = self._clock()

    @contextmanager
    def keeping(self, transport: asyncio.Transport | None) -> Iterator[None]:
        """For a long transfer, which must itself give up on a phone that has stalled."""
        self._kept.append(transport)
        try:
            yield
        finally:
            self._kept.remove(transport)
            self.renew(transport)

    def any_open(self) -> bool:
        return bool(self._heard_at)

    def drop_quiet(self) -> None:
        for transport, heard_at in list(self._heard_at.items()):
            if self._clock() - heard_at > QUIET_SECONDS and transport not in self._kept:
                hang_up(transport)
            if _is_closed(transport):
                del self._heard_at[transport]

    def drop_all(self) -> None:
        for transport in self._heard_at:
            hang_up(transport)


class ConnectionLimit(asyncio.Protocol):
    """Hands a new connection to the web server, if there is room for it."""

    def __init__(self, connections: Connections, serve: Callable[[], asyncio.Protocol]) -> None:
        self._connections = connections
        self._serve = serve

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport = cast(asyncio.Transport, transport)
        if not self._connections.accept(transport):
            transport.abort()
            return
        handler = self._serve()
        transport.set_protocol(handler)
        handler.connection_made(transport)


def hang_up(transport: asyncio.Transport) -> None:
    """At once, where `close` would wait for a stalled phone to read what is left."""
    if not _is_closed(transport):
        transport.abort()


def _is_closed(transport: asyncio.Transport) -> bool:
    return transport.is_closing() and not transport.get_write_buffer_size()


def _address(transport: asyncio.Transport) -> object:
    peer = transport.get_extra_info("peername")
    return peer and peer[0]
