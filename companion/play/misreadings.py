"""The unmarked frames of the latest calls, so that one which turns out to be misread can be learned from."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.core.events import Command, Event, Json
from companion.referee.base import Referee
from companion.vision.base import Sighting
from companion.vision.pictures import from_jpeg, to_jpeg
from hardware.camera import Image

MOST_FRAMES = 8  # about 2 MB in all
_QUALITY = 92


@dataclass(frozen=True, eq=False)
class Misreading:
    call: Event
    jpeg: bytes
    truth: Json
    """What the frame really showed, shaped as `read --json`."""

    @classmethod
    def of(cls, call: Event, image: Image, truth: Json) -> "Misreading":
        return cls(call, to_jpeg(image, quality=_QUALITY), truth)

    @property
    def image(self) -> Image:
        return from_jpeg(self.jpeg)


class CalledFrames:
    def __init__(self) -> None:
        self._frames: deque[tuple[set[int], bytes, Sighting]] = deque(maxlen=MOST_FRAMES)

    def keep(self, events: Sequence[Event], image: Image, sighting: Sighting) -> None:
        if calls := {event.seq for event in events if event.call and event.first_seq == event.seq}:
            self._frames.append((calls, to_jpeg(image, quality=_QUALITY), sighting))

    def misreading(self, call: Event, correction: Command, referee: Referee[Any]) -> Misreading | None:
        for calls, jpeg, sighting in self._frames:
            if call.first_seq in calls and (truth := referee.truth(call, correction, sighting)):
                return Misreading(call, jpeg, truth)
        return None
