"""The state that a game's events build."""

from dataclasses import dataclass, replace

from companion.errors import CompanionError
from companion.events import Event
from companion.match import Match
from companion.referee.dittle.position import Look, Position, Step
from companion.rules.dittle import Rules, Side
from companion.vision.dittle.sighting import BoardSighting

SEATS = {Side.WHITE: 1, Side.BLACK: 2}
DRAW = "draw"


@dataclass(frozen=True)
class Stage:
    """A position on the line of play."""

    ply: int
    """How many moves led here. A pass is not one."""
    position: Position
    step: Step | None = None
    """None at the start, and for an adopted board."""
    seen_at: float | None = None


def side_named(letter: str | None) -> Side | None:
    return Side(letter) if letter in tuple(Side) else None


class Record:
    def __init__(self, match: Match) -> None:
        switches = {name: value for name, value in match.rules.items() if name != "first"}
        first = {"white": Side.WHITE, "black": Side.BLACK}.get(match.rules["first"])
        self.stages = [Stage(0, Position.start(Rules(clash=match.game == "clash", **switches), first))]
        self.rolling = match.rules["first"] == "roll"
        self.roll: Event | None = None
        self.leaving: Look = {}
        """Losers of a clash that still stand on the board."""
        self.foul: Event | None = None
        self.result: Event | None = None

    @property
    def position(self) -> Position:
        return self.stages[-1].position

    @property
    def ply(self) -> int:
        return self.stages[-1].ply

    def before(self, ply: int) -> list[Stage]:
        return [stage for stage in self.stages if stage.ply < ply]

    def apply(self, event: Event) -> None:
        match event.kind:
            case "roll":
                self._roll(event)
            case "move":
                self._move(event)
            case "takeback":
                self._take_back(event)
            case "adopted":
                look = BoardSighting.from_rows(event.data["board"]).dice
                position = self.position.adopting(look, side_named(event.data["turn"]))
                self._arrive([*self.stages, Stage(self.ply, position)], {})
            case "removed":
                self.leaving = {at: cell for at, cell in self.leaving.items() if at not in event.data["squares"]}
            case "foul":
                self.foul = event
            case "cured":
                self.foul = None
            case "game_over":
                self.result, self.foul = event, None

    def _roll(self, event: Event) -> None:
        self.roll = event
        if first := side_named(event.data["first"]):
            self._arrive([Stage(0, replace(self.position, turn=first))], {})

    def _move(self, event: Event) -> None:
        data = event.data
        earlier = self.before(data["ply"])
        step = earlier[-1].position.find_step(data["from"], data["to"], data["top"])
        if step is None:
            raise CompanionError(f"Move {data['ply']} of this game's record is not legal. Start a new game.")
        self._arrive([*earlier, Stage(data["ply"], step.after, step, event.t)], data["leaving"])

    def _take_back(self, event: Event) -> None:
        stages, look = self.before(event.data["ply"] + 1), BoardSighting.from_rows(event.data["board"]).dice
        while len(stages) > 1 and stages[-1].position.look != look:
            stages.pop()
        self._arrive(stages, {})

    def _arrive(self, stages: list[Stage], leaving: Look) -> None:
        self.stages, self.leaving, self.foul, self.rolling = stages, dict(leaving), None, False
