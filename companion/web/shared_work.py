"""Slow work that every phone wants the same result of."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Generic, TypeVar

from companion.web.limits import Clock

T = TypeVar("T")


class SharedWork(Generic[T]):
    """Done on a worker, only when asked for. Its result then serves everyone who asks for `seconds`."""

    def __init__(self, work: Callable[[], T], seconds: float, worker: Executor, clock: Clock) -> None:
        self._work = work
        self._seconds = seconds
        self._worker = worker
        self._clock = clock
        self._job: asyncio.Future[T] | None = None
        self._stale_at = 0.0

    async def result(self) -> T:
        if self._job is None or (self._job.done() and self._clock() >= self._stale_at):
            self._job = asyncio.wrap_future(self._worker.submit(self._run))
        # One phone that hangs up must not cancel the work for the others.
        return await asyncio.shield(self._job)

    def _run(self) -> T:
        try:
            return self._work()
        finally:
            self._stale_at = self._clock() + self._seconds
