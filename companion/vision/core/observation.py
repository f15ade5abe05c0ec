"""A value with its doubt, and the one way in which referees confirm it over frames. No pixels."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

T = TypeVar("T")


class Visibility(Enum):
    SEEN = auto()
    HIDDEN = auto()
    """Something is in the way, so waiting will help."""
    UNSURE = auto()
    """It is in plain view and cannot be made out, so only asking will help."""


@dataclass(frozen=True)
class Observation(Generic[T]):
    visibility: Visibility
    value: T | None = None
    """None unless it is seen."""


class Streak(Generic[T]):
    """A value, and since when every frame has shown it."""

    def __init__(self) -> None:
        self.value: T | None = None
        self.since = 0.0

    def held(self, value: T | None, t: float) -> float:
        """Take in a frame's value, and say for how many seconds it has lasted."""
        if value != self.value:
            self.value, self.since = value, t
        return t - self.since
