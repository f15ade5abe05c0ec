"""A stored game as the page steps through it, with who was ahead and what was better."""

from collections.abc import Iterator, Sequence

from companion.core.events import Event, Json, standing
from companion.core.match import Match
from companion.opponent.hints import Hint
from companion.opponent.review import PlayedMove, review
from companion.opponent.situation import Situation
from companion.phrases import phrase, sentences
from companion.referee.dittle import calls
from companion.referee.dittle.position import Transition
from companion.referee.dittle.record import SEATS, Checkpoint, DittleRecord, as_begun
from companion.vision.dittle.sighting import UNKNOWN, rows_of

MOST_STEPS = 300
"""Of a longer game only the end is reviewed, which bounds the time and the memory."""


def review_game(match: Match, events: Sequence[Event]) -> Iterator[Json | None]:
    """Pauses with None after each slice of work. It gives the steps as soon as it has them, then the whole."""
    events = standing(events)
    record = DittleRecord(as_begun(match, events))
    for event in events:
        record.apply(event)
        yield None
    line = record.checkpoints[-MOST_STEPS - 1 :]
    steps = []
    for checkpoint in line:
        steps.append(_step(record.match, checkpoint, is_start=checkpoint is record.checkpoints[0]))
        yield None
    if record.result:
        steps[-1]["text"] = sentences(steps[-1]["text"], record.result.text)
    draft = {"steps": steps, "shortened": len(line) < len(record.checkpoints), "turning_points": []}
    yield draft

    moves = [(at, checkpoint.step) for at, checkpoint in enumerate(line) if checkpoint.step]
    found = yield from review([_played(move) for _, move in moves])
    leads = {at: round(lead, 2) for (at, _), lead in zip(moves, found.leads, strict=True)}
    points = []
    for point in found.turning_points:
        at, move = moves[point.index]
        points.append({"step": at, "cost": round(point.cost, 2), "better": _better(move, point.better)})
    rated = [{**step, "lead": leads.get(at)} for at, step in enumerate(steps)]
    yield {**draft, "steps": rated, "turning_points": points}


def _played(step: Transition) -> PlayedMove:
    before = Situation(step.before.dice, step.side, step.before.rules)
    return PlayedMove(before, step.move.origin, step.move.target, step.move.die.up)


def _step(match: Match, checkpoint: Checkpoint, *, is_start: bool) -> Json:
    """Shaped as an event, so that the page draws it as it does one."""
    if checkpoint.step:
        events = calls.moved(match, checkpoint.ply, checkpoint.step, {}, 0)
    elif is_start:
        board = {"board": rows_of(checkpoint.position.layout)}
        events = [Event(0, "start", calls.whose_turn(match, checkpoint.position), board)]
    else:
        events = [calls.adopted(match, checkpoint.position, 0)]
    return {
        "event": events[0].kind,
        "text": sentences(*(event.text for event in events)),
        "data": events[0].data,
        "move": checkpoint.ply,
        "player": SEATS[checkpoint.step.side] if checkpoint.step else None,
        "lead": None,
    }


def _better(played: Transition, better: Hint) -> Json:
    """The board as the better move would have left it. A top that nobody could know stays unknown."""
    option = better.option
    landing = {**played.before.layout, option.target: f"{played.side}{option.top or UNKNOWN}"}
    left = {at: cell for at, cell in landing.items() if at not in (option.origin, *option.removed)}
    text = phrase("Better was {origin} to {target}.", origin=option.origin, target=option.target)
    return {
        "event": "move",
        "text": sentences(text, better.reason),
        "data": {"from": option.origin, "to": option.target, "path": list(option.path), "board": rows_of(left)},
    }
