"""Reviews of past games. They are worked out in short slices, so that neither play nor the history waits."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field

from aiohttp import web

from companion.core.events import Event, Json
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import phrase
from companion.storage.history import History
from companion.storage.rows import PastGame, Status
from companion.web.guards import TOO_FAST
from companion.web.limits import Clock, Rate, Throttle
from companion.web.messages import RefusedError, reply
from companion.web.routes.history import GAME_PATH, id_in

NEW_REVIEWS = Rate(burst=10, per_second=0.1)
REVIEWS_KEPT = 8
_PATIENCE_SECONDS = 1.0
_SLICE_SECONDS = 0.004
_REST_IN_PLAY = 4
"""Times as long as the slice took. Python runs one thread at a time, so working flat out would starve vision."""


@dataclass
class _Review:
    work: Iterator[Json | None]
    answer: Json = field(default_factory=lambda: {"steps": [], "shortened": False, "turning_points": []})
    ready: bool = False
    refusal: str = ""

    def advance(self) -> float:
        """Does one slice, and gives the processor seconds that it took."""
        began = time.thread_time()
        try:
            while time.thread_time() - began < _SLICE_SECONDS:
                if (fuller := next(self.work)) is not None:
                    self.answer = fuller
        except StopIteration:
            self.ready = True
        except CompanionError as error:
            self.ready, self.refusal = True, str(error)
        return time.thread_time() - began


class ReviewRoutes:
    """`worker` is the history's own, so a query waits for one slice at most and then runs alone."""

    def __init__(self, history: History, worker: Executor, clock: Clock, in_play: Callable[[], bool]) -> None:
        self._history = history
        self._worker = worker
        self._in_play = in_play
        self._starts = Throttle(NEW_REVIEWS, clock)
        self._one_at_a_time = asyncio.Lock()
        self._kept: dict[object, tuple[_Review, asyncio.Task[None]]] = {}
        """The one that was last asked for comes last."""

    def guarded(self) -> list[web.RouteDef]:
        return [web.get(f"{GAME_PATH}/review", self._review)]

    async def _review(self, request: web.Request) -> web.Response:
        past, record = await asyncio.wrap_future(self._worker.submit(self._read, id_in(request)))
        # A record only ever grows, so its length tells whether the game was corrected since.
        key = past.id, past.started, len(record)
        found = self._kept.pop(key) if key in self._kept else self._begin(request, past, record)
        review, task = self._kept[key] = found
        if len(self._kept) > REVIEWS_KEPT:
            _, oldest = self._kept.pop(next(iter(self._kept)))
            oldest.cancel()
        await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
        if task.done() and not task.cancelled():
            task.result()
        if review.refusal:
            raise RefusedError(400, review.refusal)
        return reply(request, {"ready": review.ready, "players": list(past.match.players), **review.answer})

    def _read(self, game_id: int) -> tuple[PastGame, list[Event]]:
        return self._history.game(game_id), self._history.record(game_id)

    def _begin(
        self, request: web.Request, past: PastGame, record: list[Event]
    ) -> tuple[_Review, asyncio.Task[None]]:
        review_game = game_named(past.match.game).review
        if not review_game:
            raise RefusedError(404, phrase("This game has no review. Choose another from the history."))
        if past.status is Status.PLAYING:
            raise RefusedError(409, phrase("This game is still being played. Review it when it is over."))
        if not self._starts.allows(request.remote):
            raise RefusedError(429, TOO_FAST)
        review = _Review(review_game(past.match, record))
        return review, asyncio.create_task(self._work_on(review))

    async def _work_on(self, review: _Review) -> None:
        async with self._one_at_a_time:
            while not review.ready:
                seconds = await asyncio.wrap_future(self._worker.submit(review.advance))
                if self._in_play():
                    await asyncio.sleep(_REST_IN_PLAY * seconds)
