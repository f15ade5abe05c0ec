"""A value that one thread keeps replacing, and that others wait on. Nothing queues."""

from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self, value: T) -> None:
        self._newest = 0, value, _promise()

    @property
    def numbered(self) -> tuple[int, T]:
        return self._newest[:2]

    def publish(self, value: T) -> None:
        number, _, replaced = self._newest
        self._newest = number + 1, value, _promise()
        replaced.set_result(None)

    def other_than(self, seen: int) -> Future[None]:
        """Ends once the value's number is not `seen`."""
        number, _, replaced = self._newest
        if number == seen:
            return replaced
        already = _promise()
        already.set_result(None)
        return already


def _promise() -> Future[None]:
    future: Future[None] = Future()
    # Running, so that a waiter who gives up cannot cancel it for the others.
    future.set_running_or_notify_cancel()
    return future
