"""What flows in and out of a referee."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, TypeAlias

from calibration.schema import Between, converter, json_fields, parse, wanted
from companion.errors import CompanionError
from companion.phrases import phrase

Json: TypeAlias = dict[str, Any]

UNDO, REDO, CORRECT = "undo", "redo", "correct"
REPEATS, CORRECTS = "repeats", "corrects"
"""Keys of `Event.data`, for the `first_seq` of the event that a correction kept, or put right."""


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

    @property
    def first_seq(self) -> int:
        """The number under which its pictures are kept: its own, unless a correction announced it again."""
        return int(self.data.get(REPEATS) or self.data.get(CORRECTS) or self.seq)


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
            refusal = phrase(
                '"{command}" needs "{key}" to be {wanted}.',
                command=self.name,
                key=key,
                wanted=described or wanted(kind),
            )
            raise CompanionError(refusal) from None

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


def instead_of(call: Event, command: Command) -> Command:
    """Take back a call and all after it, then obey `command`: both or neither."""
    return Command(UNDO, {"from": call.seq, "then": command.name, "args": dict(command.args)})


def correcting(call: Event, command: Command) -> Command:
    """Put `command` in the place of a call, and keep the play that followed it."""
    return Command(CORRECT, {"from": call.seq, "then": command.name, "args": dict(command.args)})


class Timeline:
    """What stands of a record that only ever grows.

    An undo strikes out the event numbered `from` and all after it. A redo brings back what stood before the
    latest undo, until a new call is made. The calls up to an undo's `through` came with it, and are not new.
    """

    def __init__(self, record: Iterable[Event] = ()) -> None:
        self.standing: list[Event] = []
        self._undone: list[tuple[Event, list[Event]]] = []
        """Each undo that can be redone, with the events that it struck out."""
        self.extend(record)

    @property
    def redoable(self) -> list[Event]:
        """The events that a redo would bring back."""
        return self._undone[-1][1] if self._undone else []

    def extend(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind == UNDO:
                self._undone.append((event, self._strike(event.data["from"])))
            elif event.kind == REDO:
                undo, struck = self._undone.pop()
                self._strike(undo.data["from"])
                self.standing += struck
            else:
                self.standing.append(event)
                if event.call and self._undone and event.seq > self._undone[-1][0].data.get("through", 0):
                    self._undone.clear()

    def _strike(self, first: int) -> list[Event]:
        struck = []
        while self.standing and self.standing[-1].seq >= first:
            struck.append(self.standing.pop())
        return struck[::-1]


def standing(record: Iterable[Event]) -> list[Event]:
    """The events that still count."""
    return Timeline(record).standing
