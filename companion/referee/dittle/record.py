"""The state that a game's events build."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace

from companion.core.events import Event, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.referee.dittle.position import Layout, Position, Transition
from companion.rules.dittle import DittleRules, Side
from companion.vision.dittle.sighting import SQUARES, UNKNOWN, BoardSighting

SEATS = {Side.WHITE: 1, Side.BLACK: 2}
DRAW = "draw"
_SWITCHES = {"dittle": ("turning_hops", "no_blocking"), "clash": ("arrival_wins",)}
_SIDES = {side.name.lower(): side for side in Side}


@dataclass(frozen=True)
class Checkpoint:
    """A position on the line of play."""

    ply: int
    """How many moves led here. A pass is not one."""
    position: Position
    step: Transition | None = None
    """None at the start, and for an adopted board."""
    seen_at: float | None = None

    @property
    def adopted(self) -> bool:
        return self.step is None


def side_named(letter: str | None) -> Side | None:
    return Side(letter) if letter in tuple(Side) else None


def other_match(match: Match) -> Match:
    """The same players at the box's other game, under its standard rules."""
    game = next(name for name in _SWITCHES if name != match.game)
    shared = {name: value for name, value in match.rules.items() if name not in _SWITCHES[match.game]}
    return Match(game, match.players, shared | dict.fromkeys(_SWITCHES[game], False))


def as_begun(match: Match, events: Iterable[Event]) -> Match:
    """A match is stored as the game that it became, but its events start from the one that it was."""
    was = next((event.data["was"] for event in events if event.kind == "switched"), None)
    return replace(match, **was) if was else match


class DittleRecord:
    def __init__(self, match: Match) -> None:
        self.match = match
        switches = {name: value for name, value in match.rules.items() if name in _SWITCHES[match.game]}
        self.table_side = _SIDES.get(match.rules.get("table_plays", ""))
        self.seed = 0
        """For the table's choices."""
        self._suggestions: dict[Position, Event] = {}
        first = _SIDES.get(match.rules["first"])
        if self.table_side and match.rules["first"] == "anyone":
            first = Side.WHITE
        self.checkpoints = [
            Checkpoint(0, Position.start(DittleRules(clash=match.game == "clash", **switches), first))
        ]
        self.rolling = match.rules["first"] == "roll"
        self.roll: Event | None = None
        self.leaving: Layout = {}
        """Losers of a clash that still stand on the board."""
        self.complaint: Event | None = None
        """The `foul`, `lost` or `question` that the players have yet to deal with."""
        self.fouling_die: tuple[str, str] | None = None
        """Its square and its top, until the foul is cured."""
        self.game_confirmed = False
        """The players have said which of the two games this is."""
        self.result: Event | None = None
        self.verdict = ""
        """What the latest call said, until the board has moved on from it."""

    @property
    def foul(self) -> Event | None:
        return self.complaint if self.complaint and self.complaint.kind == "foul" else None

    @property
    def lost(self) -> Event | None:
        return self.complaint if self.complaint and self.complaint.kind == "lost" else None

    @property
    def question(self) -> Event | None:
        """Asks whether this is the other game. A foul that the other game allows asks it too."""
        asks = self.complaint and "other_game" in self.complaint.data and not self.game_confirmed
        return self.complaint if asks else None

    @property
    def may_roll(self) -> bool:
        return self.rolling or (len(self.checkpoints) == 1 and self.position.turn is None)

    @property
    def position(self) -> Position:
        return self.checkpoints[-1].position

    @property
    def ply(self) -> int:
        return self.checkpoints[-1].ply

    @property
    def suggestion(self) -> Event | None:
        """The move that the table has asked for in this position, or on a person's turn its hint."""
        return self._suggestions.get(self.position)

    def adopting(self, layout: Layout, turn: Side | None) -> Position:
        """Against the table, a turn that is in doubt is the person's."""
        return self.position.adopting(layout, turn or (self.table_side and self.table_side.opponent))

    def before(self, ply: int) -> list[Checkpoint]:
        return self.checkpoints[: bisect_left(self.checkpoints, ply, key=lambda checkpoint: checkpoint.ply)]

    def as_told(self, seen: BoardSighting) -> BoardSighting:
        """The sighting, with the top that a person gave each die that still stands where it stood."""
        if not self.position.told:
            return seen
        dice = {**self.leaving, **self.position.layout}
        # An arm covers more than those squares. On them alone, it is the odd face that looks like a cover.
        covered = seen.covered if seen.covered - self.position.told else frozenset()
        told = {at: dice[at] for at in self.position.told - covered if at in dice}
        cells = (
            told[at] if at in told and cell[0] in (told[at][0], UNKNOWN) else cell
            for at, cell in zip(SQUARES, seen.cells, strict=True)
        )
        return replace(seen, cells=tuple(cells), covered=covered)

    def played_as(self, match: Match) -> "DittleRecord | None":
        """The same line of play under other rules, if they allow it."""
        twin = DittleRecord(match)
        checkpoints = [Checkpoint(0, replace(twin.position, turn=self.checkpoints[0].position.turn))]
        for checkpoint in self.checkpoints[1:]:
            position = checkpoints[-1].position
            if not checkpoint.step:
                checkpoints.append(
                    replace(
                        checkpoint,
                        position=position.adopting(checkpoint.position.layout, checkpoint.position.turn),
                    )
                )
            elif step := position.step_like(checkpoint.step):
                checkpoints.append(replace(checkpoint, position=step.after, step=step))
            else:
                return None
        if self.position.told:
            checkpoints[-1] = replace(
                checkpoints[-1], position=replace(checkpoints[-1].position, told=self.position.told)
            )
        twin._arrive(checkpoints, checkpoints[-1].step.losers if checkpoints[-1].step else {})
        return twin

    def apply(self, event: Event) -> None:
        if event.call or event.kind in ("cured", "removed", "lost", "question"):
            self.verdict = event.text if event.call else ""
        match event.kind:
            case "start":
                self.seed = event.data.get("seed", 0)
            case "table_move" | "hint":
                self._suggestions = {**self._suggestions, self.position: event}
            case "roll":
                self._roll(event)
            case "move":
                self._move(event)
            case "takeback":
                self._take_back(event)
            case "adopted":
                layout = BoardSighting.from_rows(event.data["board"]).dice
                position = self.adopting(layout, side_named(event.data["turn"]))
                self._arrive([*self.checkpoints, Checkpoint(self.ply, position)], {})
            case "top":
                told = replace(self.checkpoints[-1], position=self.position.with_told(event.data["square"]))
                rolling = self.rolling
                self._arrive([*self.checkpoints[:-1], told], self.leaving)
                self.rolling = rolling
            case "removed":
                self.leaving = {at: cell for at, cell in self.leaving.items() if at not in event.data["squares"]}
                if self.complaint and not self.complaint.data["squares"]:
                    self.complaint = None
            case "foul":
                square, layout = event.data["to"], BoardSighting.from_rows(event.data["board"]).dice
                self.complaint, self.fouling_die = event, square and (square, layout[square])
            case "lost" | "question":
                self.complaint = event
            case "cured":
                self.complaint = self.fouling_die = None
            case "switched":
                self._switch(event)
            case "kept":
                self.complaint, self.game_confirmed = self.foul, True
            case "game_over":
                self.result, self.complaint = event, None

    def _switch(self, event: Event) -> None:
        match = Match(event.data["game"], self.match.players, event.data["rules"])
        if not (twin := self.played_as(match)):
            raise CompanionError(phrase("This game's record is damaged. Start a new game."))
        self.match, self.game_confirmed = match, True
        self._arrive(twin.checkpoints, event.data["leaving"])

    def _roll(self, event: Event) -> None:
        self.roll, self.rolling, self.complaint = event, True, None
        if first := side_named(event.data["first"]):
            self._arrive([Checkpoint(0, Position.start(self.position.rules, first))], {})

    def _move(self, event: Event) -> None:
        data = event.data
        earlier = self.before(data["ply"])
        step = earlier[-1].position.find_step(data["from"], data["to"], data["top"])
        if step is None:
            raise CompanionError(
                phrase("Move {ply} of this game's record is not legal. Start a new game.", ply=data["ply"])
            )
        after = step.after.with_told(data["to"]) if data.get("told") else step.after
        earlier.append(Checkpoint(data["ply"], after, step, event.t))
        self._arrive(earlier, data["leaving"])

    def _take_back(self, event: Event) -> None:
        checkpoints, layout = self.before(event.data["ply"] + 1), BoardSighting.from_rows(event.data["board"]).dice
        while len(checkpoints) > 1 and checkpoints[-1].position.layout != layout:
            checkpoints.pop()
        self._arrive(checkpoints, {})

    def _arrive(self, checkpoints: list[Checkpoint], leaving: Layout) -> None:
        self.checkpoints, self.leaving, self.rolling = checkpoints, dict(leaving), False
        self.complaint = self.fouling_die = None


def record_of(match: Match, events: Iterable[Event]) -> DittleRecord:
    """A stored game, as it stands."""
    events = standing(events)
    record = DittleRecord(as_begun(match, events))
    for event in events:
        record.apply(event)
    return record
