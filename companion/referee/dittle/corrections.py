"""A call is put right, and the play after it is told again from there as far as it is still legal."""

from collections.abc import Callable, Collection, Sequence
from copy import copy

from companion.core.events import Command, Event, Json
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.referee.dittle import calls
from companion.referee.dittle.fouls import WRONG_DIE, diagnose
from companion.referee.dittle.lines import Line, line_from
from companion.referee.dittle.position import Layout, Transition
from companion.referee.dittle.record import Checkpoint, DittleRecord, side_named
from companion.rules.dittle.dice import FACES
from companion.vision.dittle.sighting import SQUARES, UNKNOWN, BoardSighting, rows_of


def told_move(record: DittleRecord, command: Command, seen: BoardSighting, t: float) -> list[Event]:
    """The events of a `move` command. If the camera has a die of that side on the square, its top is settled."""
    ply = command.number("ply", range(1, record.ply + 2)) if "ply" in command.args else record.ply + 1
    origin, target, top = command.word("from", SQUARES), command.word("to", SQUARES), command.number("top", FACES)
    step = record.before(ply)[-1].position.find_step(origin, target, top)
    if step is None:
        raise CompanionError(
            phrase(
                "No legal move goes from {origin} to {target} and shows {top}. Choose another.",
                origin=origin,
                target=target,
                top=top,
            )
        )
    unreadable = target in seen.unknown - seen.covered or seen.covered == {target}
    told = unreadable or seen.dice.get(target, "").startswith(step.side)
    leaving = _leaving(record, ply, step, seen.dice)
    return calls.moved(record.match, ply, step, leaving, t, amended=ply <= record.ply, told=told)


def told_top(record: DittleRecord, command: Command, t: float) -> Event:
    square = command.word("square", SQUARES)
    if square not in record.position.layout:
        raise CompanionError(phrase("The game has no die on {square}. Choose another square.", square=square))
    return calls.top_told(record.match, square, record.position.layout[square], t)


def board_of(call: Event) -> BoardSighting:
    """What the camera took the board to be, with any losers of a clash that still stood on it."""
    board, leaving = BoardSighting.from_rows(call.data["board"]), call.data.get("leaving", {})
    return BoardSighting(tuple(leaving.get(at, cell) for at, cell in zip(SQUARES, board.cells, strict=True)))


def truth(record: DittleRecord, call: Event, command: Command, seen: BoardSighting) -> Json | None:
    """The frame's board, if the correction gives one of its dice another top. Doubtful squares are unknown."""
    if command.name == "move":
        square, top = command.word("to", SQUARES), command.number("top", FACES)
    elif command.name == "top" and call.data.get("tops"):
        square, top = call.data["to"], call.data["tops"][0]
    elif command.name == "top" and (square := command.word("square", SQUARES)) in record.position.layout:
        top = int(record.position.layout[square][1])
    else:
        return None
    read, believed = seen.dice.get(square), board_of(call)
    if read is None or read != believed.dice.get(square) or int(read[1]) == top:
        return None
    doubted = set(call.data["squares"]) if call.kind == "foul" and not call.data["to"] else set()
    cells = [
        f"{read[0]}{top}" if at == square else cell if cell == called and at not in doubted else UNKNOWN
        for at, cell, called in zip(SQUARES, seen.cells, believed.cells, strict=True)
    ]
    return {"board": rows_of(dict(zip(SQUARES, cells, strict=True)))}


def _leaving(record: DittleRecord, ply: int, step: Transition, occupied: Collection[str]) -> Layout:
    line = line_from(record) if ply > record.ply else Line(record.before(ply)[-1], (), {})
    return {at: cell for at, cell in line.then(step).losers.items() if at in occupied}


class Retelling:
    """Follows the game as it was called, and announces each step again in the game as it is corrected."""

    def __init__(self, record: DittleRecord, announce: Callable[[Event], None]) -> None:
        self._old, self._new, self._announce = copy(record), record, announce
        self._twins = {checkpoint: checkpoint for checkpoint in record.checkpoints}
        """For each stage of the old game that has been reached again, that stage of the new one."""

    def lost_after(self, call: Event, later: Sequence[Event]) -> list[Event]:
        """Call this once the correction has been announced. Returns the play that is no longer legal."""
        self._old.apply(call)
        self._twins[self._old.checkpoints[-1]] = self._new.checkpoints[-1]
        lost = []
        for event in later:
            in_step = self._twin(-1) is self._new.checkpoints[-1]
            self._old.apply(event)
            retold = None if self._new.result else self._retold(event, in_step=in_step)
            for again in retold or ():
                self._announce(again)
            if retold is None:
                # An ending that the correction has brought already is no loss.
                lost += [] if event.kind == "game_over" and self._new.result and in_step else [event]
            elif in_step or event.kind in ("move", "takeback", "adopted"):
                self._twins[self._old.checkpoints[-1]] = self._new.checkpoints[-1]
        return lost

    def _twin(self, index: int) -> Checkpoint | None:
        return self._twins.get(self._old.checkpoints[index])

    def _retold(self, event: Event, *, in_step: bool) -> list[Event] | None:
        """None if it cannot stand. Empty if it only followed from the wrong call, or will be said again anyway."""
        record, data, t = self._new, event.data, event.t
        match event.kind:
            case "move":
                return self._move(event)
            case "takeback":
                twin = self._twin(-1)
                return [calls.taken_back(record.match, twin, t)] if twin else None
            case "adopted":
                layout = record.as_told(board_of(event)).dice
                return [calls.adopted(record.match, record.position.adopting(layout, side_named(data["turn"])), t)]
            case "kept":
                return [event]
            case _ if not in_step:
                return None
            case "switched":
                return self._switch(event)
            case "game_over":
                return self._end(event)
            case "removed" if gone := [at for at in data["squares"] if at in record.leaving]:
                return [calls.removed(record.match, gone, record.leaving, t)]
        return [event] if self._still_true(event) else []

    def _move(self, event: Event) -> list[Event] | None:
        record, data, base = self._new, event.data, self._twin(-2)
        step = base and base.position.find_step(data["from"], data["to"], data["top"])
        if not base or not step or step.side != data["side"]:
            return None
        ply, told = base.ply + 1, data.get("told", False)
        leaving = _leaving(record, ply, step, board_of(event).dice)
        return calls.moved(record.match, ply, step, leaving, event.t, amended=ply <= record.ply, told=told)

    def _switch(self, event: Event) -> list[Event] | None:
        record, data = self._new, event.data
        twin = record.played_as(Match(data["game"], record.match.players, data["rules"]))
        if twin is None:
            return None
        leaving = {at: cell for at, cell in twin.leaving.items() if at in data["leaving"]}
        return [calls.switched(record.match, twin, leaving, event.t)]

    def _end(self, event: Event) -> list[Event]:
        match, position, because = self._new.match, self._new.position, event.data["because"]
        if because == "declared":
            return [calls.ended(match, position, side_named(event.data["winner"]), because, event.t)]
        if outcome := position.board.outcome:
            return [calls.ended(match, position, outcome.winner, outcome.because, event.t)]
        return (
            [calls.ended(match, position, position.board.leader, because, event.t)] if because == "agreed" else []
        )

    def _still_true(self, event: Event) -> bool:
        record, data = self._new, event.data
        match event.kind:
            case "foul" if data["reason"] == WRONG_DIE:
                return all(at in record.position.layout for at in data["squares"])
            case "foul":
                foul = diagnose(record.match, record.position, record.leaving, record.as_told(board_of(event)))
                return bool(foul and (foul.reason, list(foul.squares)) == (data["reason"], data["squares"]))
            case "cured":
                return record.complaint is not None
            case "top":
                return record.position.layout.get(data["square"], "").endswith(str(data["top"]))
        return event.kind == "roll" and record.may_roll
