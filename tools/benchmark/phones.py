"""Five busy phones, in a process of their own: each follows the events, the live picture and the history."""

import asyncio
from contextlib import suppress

from aiohttp import ClientError, ClientSession, ClientTimeout, TCPConnector

PHONES = 5
_POLL_SECONDS = 0.2


def pester(port: int, seconds: float) -> None:
    with suppress(TimeoutError):
        asyncio.run(asyncio.wait_for(_all(port), seconds))


async def _all(port: int) -> None:
    await asyncio.gather(*(_phone(port, number) for number in range(1, PHONES + 1)))


async def _phone(port: int, number: int) -> None:
    # Each has its own loopback address, since the server limits each address's rate.
    connector = TCPConnector(local_addr=(f"127.0.0.{number}", 0))
    # aiohttp would otherwise end the event stream after five minutes.
    endless = ClientTimeout(total=None)
    async with ClientSession(f"http://127.0.0.1:{port}", connector=connector, timeout=endless) as session:
        with suppress(ClientError):
            await asyncio.gather(_listen(session), _poll(session))


async def _listen(session: ClientSession) -> None:
    async with session.get("/api/events") as stream:
        async for _ in stream.content.iter_any():
            pass


async def _poll(session: ClientSession) -> None:
    while True:
        for route in ("/api/live.jpg", "/api/snapshot", "/api/standings"):
            async with session.get(route) as reply:
                await reply.read()
        await asyncio.sleep(_POLL_SECONDS)
