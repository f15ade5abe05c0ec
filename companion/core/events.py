"""What flows in and out of a referee."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, TypeAlias

from calibration.schema import Between, converter, json_fields, parse, wanted
from companion.errors import CompanionError

Json: TypeAlias = dict[str, Any]


class Sound(StrEnum):
    READY = "ready"
    START = "start"
    TURN = "turn"
    UNSEEN = "unseen"
    TIME_UP = "time_up"
    TICK = "tick"
    FOUL = "foul"
    COUNTDOWN = "countdown"
    QUESTION = "question"
    WIN = "win"
    ACCEPTED = "accepted"
    ERROR = "error"
    GOODBYE = "goodbye"


@dataclass(frozen=True)
class Event:
    """One entry in a game's record. `kind` and `data` are stored, so their meaning never changes."""

    t: float
    """Seconds on the game's clock, which reads 0 when the game begins."""
    kind: str
    text: str
    """A sentence for the players, shown and spoken."""
    data: Mapping[str, Any] = field(default_factory=dict)
    sound: Sound | None = None
    call: bool = False
    """A decision: it keeps its pictures, can be overruled, and is one step of undo."""
    also_seen_at: tuple[float, ...] = ()
    """Capture times, within its referee's `looks_back`, of earlier frames to keep beside the newest one."""
    seq: int = 0
    """Its place in the game, from 1. The table numbers it."""


converter.register_unstructure_hook(
    Event, lambda event: {"t": round(event.t, 3), "event": event.kind, **event.data, "text": event.text}
)


@dataclass(frozen=True)
class Command:
    """A request from the button or the page. Its `args` are untrusted: read them through the methods."""

    name: str
    args: Mapping[str, Any] = field(default_factory=dict)

    def arg(self, key: str, kind: Any, described: str = "", default: object = None) -> Any:
        try:
            return parse(self.args.get(key, default), kind)
        except ValueError:
            raise CompanionError(f'"{self.name}" needs "{key}" to be {described or wanted(kind)}.') from None

    def number(self, key: str, allowed: range) -> int:
        return int(self.arg(key, Annotated[int, Between(allowed.start, allowed.stop - 1)]))

    def word(self, key: str, allowed: Iterable[str]) -> str:
        return str(self.arg(key, Annotated[str, tuple(allowed)]))

    def text(self, key: str) -> str:
        return str(self.arg(key, str))


TAP = Command("tap")
HOLD = Command("hold")


@json_fields("label", command="command.name", args="command.args")
@dataclass(frozen=True)
class Choice:
    """A command that players can send as it is, and the words on its button."""

    label: str
    command: Command


class QuestionError(CompanionError):
    """A command that would lose something, and was not obeyed. Each choice is a way on."""

    def __init__(self, text: str, choices: Iterable[Choice]) -> None:
        super().__init__(text)
        self.choices = tuple(choices)


UNDO = "undo"


def instead_of(call: Event, command: Command) -> Command:
    """Take back a call and all after it, then obey `command`: both or neither."""
    return Command(UNDO, {"from": call.seq, "then": command.name, "args": dict(command.args)})


def standing(record: Iterable[Event]) -> list[Event]:
    """The events that still count. An undo strikes out the event numbered `from` and all after it."""
    kept: list[Event] = []
    for event in record:
        if event.kind != UNDO:
            kept.append(event)
            continue
        while kept and kept[-1].seq >= event.data["from"]:
            kept.pop()
    return kept
