"""What the page shows of a game, and the buttons that it offers."""

from companion.core.events import Choice, Command, Event, Json, instead_of
from companion.referee.dittle import calls
from companion.referee.dittle.lines import out_of_step
from companion.referee.dittle.record import DRAW, DittleRecord, other_match
from companion.referee.dittle.words import FEW_DICE, GO_ON, TITLES, how_to_arrange, instructions, player, take_off
from companion.rules.dittle import Side
from companion.vision.dittle.sighting import BoardSighting, rows_of

MOST_OTHER_MOVES = 6


def view(record: DittleRecord, seen: BoardSighting | None, *, arranging: bool, advice: str) -> Json:
    position, step = record.position, record.checkpoints[-1].step
    wrong = out_of_step(record, seen) if seen and (arranging or advice or record.lost) else []
    phase = _phase(record, arranging=arranging and (bool(wrong) or not seen))
    fix = how_to_arrange(position.layout, seen.dice, wrong) if seen and wrong else ""
    many = seen and len(instructions(position.layout, seen.dice, wrong)) > FEW_DICE
    if many and len(record.checkpoints) > 1:
        fix += f" Or {GO_ON[0].lower()}{GO_ON[1:]}"
    return {
        "headline": _headline(record, phase, fix, advice),
        "phase": phase,
        "board": rows_of(position.layout),
        "turn": position.turn.value if position.turn and not record.result else None,
        "ply": record.ply,
        "last_move": step and calls.move_data(step),
        "foul": record.foul and {**record.foul.data, "text": record.foul.text},
        "remove": [{"square": square, "die": cell} for square, cell in sorted(record.leaving.items())],
        "fix": wrong if phase in ("arrange", "play") or (phase == "lost" and not many) else [],
        "sums": calls.sums(position),
        "dice": {side.value: sum(cell[0] == side for cell in position.layout.values()) for side in Side},
        "roll": record.roll and dict(record.roll.data),
        "winner": record.result and record.result.data["winner"],
    }


def choices(record: DittleRecord, seen: BoardSighting | None) -> list[Choice]:
    if record.result:
        return []
    stop = Choice("Stop and call it a draw" if record.position.rules.clash else "Stop and score", Command("stop"))
    if record.position.board.outcome:
        stop = Choice("End the game", Command("stop"))
    if record.question:
        return [_switch(record), Choice(f"No, keep to {TITLES[record.match.game]}", Command("keep"))]
    if record.complaint or (seen and not record.rolling and out_of_step(record, seen)):
        return [Choice("Play on from the board as it stands", Command("adopt")), stop]
    return [stop]


def overrules(record: DittleRecord, call: Event, *, may_switch: bool) -> list[Choice]:
    others = _alternatives(record, call) + [_switch(record)] * (may_switch and call.kind == "game_over")
    return [Choice(other.label, instead_of(call, other.command)) for other in others]


def _switch(record: DittleRecord) -> Choice:
    return Choice(f"Switch to {TITLES[other_match(record.match).game]}", Command("switch"))


def _alternatives(record: DittleRecord, call: Event) -> list[Choice]:
    match call.kind:
        case "move":
            return [*_other_moves(record, call), Choice("Use the board as it stands", Command("adopt"))]
        case "foul":
            return [Choice("Allow it", Command("adopt", {"board": " ".join(call.data["board"])}))]
        case "game_over":
            labels = {**{side.value: f"{player(record.match, side)} won" for side in Side}, DRAW: "It was a draw"}
            del labels[call.data["winner"]]
            return [Choice(label, Command("declare", {"winner": winner})) for winner, label in labels.items()]
    return []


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
    if record.foul and record.game_confirmed:
        return record.foul.text.partition(record.foul.data["cure"])[0] + str(record.foul.data["cure"])
    if call := record.result or record.complaint:
        return call.text
    if phase == "roll":
        return record.roll.text if record.roll else calls.ROLL
    if phase == "arrange":
        if len(record.checkpoints) == 1:
            return f"Set the dice on their base rows, with 6 up and 3 toward their owner. {fix}".strip()
        return f"Set the board as the game has it. {fix}".strip()
    if phase == "remove":
        return take_off(record.leaving)
    if record.position.board.outcome:
        return "The game is at its end. Take a move back, or hold the button to score it."
    return advice or calls.whose_turn(record.match, record.position)


def _other_moves(record: DittleRecord, call: Event) -> list[Choice]:
    """What else the same die could have done, with another top on the same square first."""
    ply, origin, called = call.data["ply"], call.data["from"], (call.data["to"], call.data["top"])
    steps = record.before(ply)[-1].position.steps([origin])
    others = [end for step in steps if (end := (step.move.target, step.move.die.up)) != called]
    others.sort(key=lambda end: end[0] != called[0])
    return [
        Choice(
            f"It was {origin} to {target}, showing {top}",
            Command("move", {"ply": ply, "from": origin, "to": target, "top": top}),
        )
        for target, top in others[:MOST_OTHER_MOVES]
    ]
