"""What the page shows of a game, and the buttons that it offers."""

from companion.core.events import Choice, Command, Event, Json, correcting, instead_of
from companion.phrases import phrase, sentences
from companion.referee.dittle import calls
from companion.referee.dittle.corrections import board_of
from companion.referee.dittle.fouls import diagnose
from companion.referee.dittle.lines import out_of_step
from companion.referee.dittle.position import side_of, top_of
from companion.referee.dittle.record import DRAW, DittleRecord, other_match
from companion.referee.dittle.words import FEW_DICE, TITLES, fixes, how_to_arrange, player, take_off
from companion.rules.dittle import Side
from companion.vision.dittle.sighting import BoardSighting, rows_of

MOST_OTHER_MOVES = 6
MOST_OTHER_READINGS = 2


def view(record: DittleRecord, seen: BoardSighting | None, *, arranging: bool, advice: str) -> Json:
    position, step = record.position, record.checkpoints[-1].step
    wrong = out_of_step(record, seen) if seen and (arranging or advice or record.lost) else []
    phase = _phase(record, arranging=arranging and (bool(wrong) or not seen))
    fix = how_to_arrange(record.match, position.layout, seen.dice, wrong) if seen and wrong else ""
    many = seen and len(fixes(position.layout, seen.dice, wrong)) > FEW_DICE
    begun = len(record.checkpoints) > 1
    if many and begun:
        fix = sentences(fix, phrase("Or hold the button to go on from the board as it stands."))
    headline = _headline(record, phase, fix, advice)
    return {
        "headline": headline,
        "verdict": record.verdict,
        "phase": phase,
        "board": rows_of(position.layout),
        "faces": {square: [die.up, die.south, die.east] for square, die in position.board.dice.items()},
        "turn": position.turn.value if position.turn and not record.result else None,
        "ply": record.ply,
        "last_move": step and calls.move_data(step),
        "foul": record.foul and {**record.foul.data, "text": headline},
        "remove": [{"square": square, "die": cell} for square, cell in sorted(record.leaving.items())],
        "fix": wrong if phase in ("arrange", "play", "remove") or (phase == "lost" and not many) else [],
        "told_tops": sorted(position.told & position.layout.keys()),
        "sums": calls.sums(position),
        "dice": {side.value: sum(cell[0] == side for cell in position.layout.values()) for side in Side},
        "roll": dict(record.roll.data) if record.roll and not begun else None,
        "at_end": bool(position.board.outcome and not record.result),
        "winner": record.result and record.result.data["winner"],
    }


def choices(record: DittleRecord, seen: BoardSighting | None) -> list[Choice]:
    if record.result:
        return []
    label = phrase("Stop and call it a draw") if record.position.rules.clash else phrase("Stop and score")
    stop = Choice(phrase("End the game") if record.position.board.outcome else label, Command("stop"))
    if record.question:
        keep = Choice(phrase("No, keep to {game}", game=TITLES[record.match.game]), Command("keep"))
        return [_switch(record), keep]
    if record.complaint or (seen and not record.rolling and out_of_step(record, seen)):
        adopt = Choice(phrase("Play on from the board as it stands"), Command("adopt"))
        return [adopt, *(_other_readings(record, seen) if seen else []), stop]
    return [stop]


def overrules(record: DittleRecord, call: Event, *, may_switch: bool) -> list[Choice]:
    offered = [Choice(other.label, correcting(call, other.command)) for other in _alternatives(record, call)]
    # These two rest on the board as it is now, so they suit only the latest call.
    if call.kind == "move" and call.data["ply"] == record.ply and _is_in_play(record, call):
        offered.append(Choice(phrase("Use the board as it stands"), instead_of(call, Command("adopt"))))
    if call.kind == "game_over" and may_switch:
        offered.append(Choice(_switch(record).label, instead_of(call, Command("switch"))))
    return offered


def _switch(record: DittleRecord) -> Choice:
    return Choice(phrase("Switch to {game}", game=TITLES[other_match(record.match).game]), Command("switch"))


def _alternatives(record: DittleRecord, call: Event) -> list[Choice]:
    data = call.data
    match call.kind:
        case "move" if _is_in_play(record, call):
            return _other_moves(record, call)
        case "foul":
            misread = [_reading(data["from"], data["to"], top) for top in data.get("tops", ())]
            return [*misread, Choice(phrase("Allow it"), Command("adopt", {"board": " ".join(data["board"])}))]
        case "game_over":
            labels = {side.value: phrase("{name} won", name=player(record.match, side)) for side in Side}
            labels[DRAW] = phrase("It was a draw")
            del labels[data["winner"]]
            return [Choice(label, Command("declare", {"winner": winner})) for winner, label in labels.items()]
    return []


def _reading(origin: str, target: str, top: int) -> Choice:
    label = phrase("The die on {square} shows {top}", square=target, top=top)
    if origin == target:
        return Choice(label, Command("top", {"square": target}))
    return Choice(label, Command("move", {"from": origin, "to": target, "top": top}))


def _other_readings(record: DittleRecord, seen: BoardSighting) -> list[Choice]:
    """The tops with which a die that the camera may have misread, or cannot read, would fit the game."""
    layout, wrong = record.position.layout, out_of_step(record, seen)
    # A face that is not pips, such as a logo, looks like something lying over the square.
    unreadable = seen.unknown if len(seen.unknown) <= MOST_OTHER_READINGS else seen.unknown - seen.covered
    offered = [
        _reading(at, at, top_of(layout[at]))
        for at in wrong
        if at in layout and at in seen.dice and side_of(layout[at]) is side_of(seen.dice[at])
    ]
    for step in record.position.steps(at for at in wrong if at not in seen.dice):
        target, cell = step.arrival
        read = seen.dice.get(target, "")
        if target in unreadable or (read != cell and read.startswith(step.side)):
            offered.append(_reading(step.move.origin, target, top_of(cell)))
    # With many, the dice are out of place rather than misread.
    return offered if len(offered) <= MOST_OTHER_READINGS else []


def _is_in_play(record: DittleRecord, call: Event) -> bool:
    """A move that was amended or taken back on the board is not."""
    stages = record.checkpoints[len(record.before(call.data["ply"])) :]
    step = stages[0].step if stages and stages[0].seen_at == call.t else None
    return step is not None and (step.move.origin, step.move.target) == (call.data["from"], call.data["to"])


def _phase(record: DittleRecord, *, arranging: bool) -> str:
    phases = {
        "over": record.result,
        "foul": record.foul,
        "asking": record.question,
        "lost": record.lost,
        "roll": record.rolling,
        "arrange": arranging,
        "remove": record.leaving,
    }
    return next((name for name, applies in phases.items() if applies), "play")


def _headline(record: DittleRecord, phase: str, fix: str, advice: str) -> str:
    answered = record.foul if record.game_confirmed and record.foul and "other_game" in record.foul.data else None
    if answered and (foul := diagnose(record.match, record.position, record.leaving, board_of(answered))):
        return sentences(foul.fault, foul.cure)
    if call := record.result or record.complaint:
        return call.text
    if phase == "roll":
        return record.roll.text if record.roll else calls.ROLL
    if phase == "arrange":
        if len(record.checkpoints) == 1:
            return sentences(phrase("Set the dice on their base rows, with 6 up and 3 toward their owner."), fix)
        return sentences(phrase("Set the board as the game has it."), fix)
    if phase == "remove":
        return sentences(advice if fix else "", take_off(record.match, record.leaving))
    if record.position.board.outcome:
        return phrase("The game is at its end. Take a move back, or hold the button to score it.")
    return advice or calls.whose_turn(record.match, record.position)


def _other_moves(record: DittleRecord, call: Event) -> list[Choice]:
    """What else the same die could have done, with another top on the same square first."""
    ply, origin, called = call.data["ply"], call.data["from"], (call.data["to"], call.data["top"])
    steps = record.before(ply)[-1].position.steps([origin])
    others = [end for step in steps if (end := (step.move.target, step.move.die.up)) != called]
    others.sort(key=lambda end: end[0] != called[0])
    return [
        Choice(
            phrase("It was {origin} to {target}, showing {top}", origin=origin, target=target, top=top),
            Command("move", {"ply": ply, "from": origin, "to": target, "top": top}),
        )
        for target, top in others[:MOST_OTHER_MOVES]
    ]
