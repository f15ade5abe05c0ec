"""The events of a game, each with its sentence. docs/reference/dittle.md lists their kinds and data."""

from collections.abc import Sequence

from companion.core.events import Event, Json, Sound
from companion.core.match import Match
from companion.core.spelling import listed
from companion.referee.dittle.fouls import Foul
from companion.referee.dittle.position import Layout, Position, Transition
from companion.referee.dittle.record import DRAW, Checkpoint, DittleRecord, other_match
from companion.referee.dittle.words import FEW_DICE, GO_ON, TITLES, instructions, player, take_off
from companion.rules.dittle import Side
from companion.vision.dittle.sighting import rows_of

ROLL = "Set out the dice. Then each take two from your row and roll them in view. The higher sum starts."
ROLL_OR_ADOPT = f"Are you rolling to see who starts? Roll two dice each. If not: {GO_ON}"
SET_OR_ADOPT = f"The board is not as the game has it. {GO_ON} Or set it as the page shows."
ENDINGS = {
    "all_home": "Seven dice are across.",
    "blocked": "A base row is full.",
    "no_moves": "Neither side can move.",
    "arrived": "A die has reached the far row.",
    "no_dice": "A side has no dice left.",
    "agreed": "You agreed to stop.",
    "declared": "You gave the result yourselves.",
}


def whose_turn(match: Match, position: Position) -> str:
    return f"{player(match, position.turn)} to move." if position.turn else "Either side may move."


def started(match: Match, record: DittleRecord, t: float) -> Event:
    text = ROLL if record.rolling else whose_turn(match, record.position)
    return Event(t, "start", text, {"board": rows_of(record.position.layout)}, Sound.START)


def rolled(match: Match, white: Sequence[int], black: Sequence[int], t: float) -> Event:
    first = None if sum(white) == sum(black) else Side.WHITE if sum(white) > sum(black) else Side.BLACK
    verdict = f"{player(match, first)} starts. Put the dice back." if first else "Both roll again."
    text = (
        f"{player(match, Side.WHITE)} rolled {sum(white)} and {player(match, Side.BLACK)} {sum(black)}. {verdict}"
    )
    data = {"white": list(white), "black": list(black), "first": first and first.value}
    return Event(t, "roll", text, data, Sound.ACCEPTED if first else Sound.QUESTION, call=True)


def move_data(step: Transition) -> Json:
    move = step.move
    return {
        "side": step.side.value,
        "from": move.origin,
        "to": move.target,
        "top": move.die.up,
        "path": list(move.path),
        "removed": list(move.removed),
    }


def moved(
    match: Match, ply: int, step: Transition, leaving: Layout, t: float, *, amended: bool = False
) -> list[Event]:
    """A move, and the pass that it forces if it does."""
    move = step.move
    mover = player(match, step.side) + ", instead" * amended
    text = f"{mover}: {move.origin} to {move.target}, showing {move.die.up}."
    if move.removed:
        text += (
            f" Clash! {take_off(leaving)}" if leaving else f" The clash cleared {listed(sorted(move.removed))}."
        )
    data = {"ply": ply, **move_data(step), "leaving": dict(leaving), "board": rows_of(step.layout)}
    events = [Event(t, "move", text, data, Sound.TURN if leaving else Sound.TICK, call=True)]
    if step.after.turn is step.side:
        stuck = step.side.opponent
        text = f"{player(match, stuck)} cannot move, and passes."
        events.append(Event(t, "pass", text, {"side": stuck.value}, Sound.UNSEEN))
    return events


def removed(squares: Sequence[str], still_leaving: Layout, t: float) -> Event:
    text = take_off(still_leaving) if still_leaving else "The clash is settled."
    return Event(t, "removed", text, {"squares": list(squares)}, Sound.TICK)


def taken_back(match: Match, checkpoint: Checkpoint, t: float) -> Event:
    where = f"move {checkpoint.ply}" if checkpoint.ply else "the start"
    data = {"ply": checkpoint.ply, "board": rows_of(checkpoint.position.layout)}
    text = f"Taken back to {where}. {whose_turn(match, checkpoint.position)}"
    return Event(t, "takeback", text, data, Sound.ACCEPTED, call=True)


def fouled(foul: Foul, seen: Layout, t: float, *, asking: Match | None = None) -> Event:
    """With `asking`, the match's other game allows the move."""
    data = {
        "reason": foul.reason,
        "cure": foul.cure,
        "squares": list(foul.squares),
        "from": foul.origin,
        "to": foul.target,
        "board": rows_of(seen),
    }
    text = f"{foul.fault} {foul.cure}"
    if asking:
        data["other_game"] = other = other_match(asking).game
        text += f" Or are you playing {TITLES[other]}? Hold the button to switch."
    return Event(t, "foul", text, data, Sound.FOUL, call=True)


def lost(wanted: Layout, seen: Layout, squares: Sequence[str], t: float, *, covered: bool) -> Event:
    text = f"I have lost track of the moves. {'Move your arms away. ' * covered}{GO_ON}"
    if len(cure := instructions(wanted, seen, squares)) <= FEW_DICE:
        text += f" Or put it right. {' '.join(cure)}"
    return Event(t, "lost", text, {"squares": list(squares), "board": rows_of(seen)}, Sound.QUESTION)


def asked(match: Match, seen: Layout, squares: Sequence[str], t: float) -> Event:
    other = other_match(match).game
    text = (
        f"Are you playing {TITLES[other]}? Hold the button to switch, or tap it to keep to {TITLES[match.game]}."
    )
    data = {"other_game": other, "squares": list(squares), "board": rows_of(seen)}
    return Event(t, "question", text, data, Sound.QUESTION)


def switched(was: Match, twin: DittleRecord, leaving: Layout, t: float) -> Event:
    data = {
        "game": twin.match.game,
        "rules": dict(twin.match.rules),
        "was": {"game": was.game, "rules": dict(was.rules)},
        "leaving": dict(leaving),
        "board": rows_of(twin.position.layout),
    }
    text = f"This is now a game of {TITLES[twin.match.game]}. The moves so far are kept."
    return Event(t, "switched", text, data, Sound.ACCEPTED, call=True)


def kept(match: Match, t: float) -> Event:
    return Event(t, "kept", f"This stays a game of {TITLES[match.game]}.", sound=Sound.ACCEPTED, call=True)


def cured(t: float) -> Event:
    return Event(t, "cured", "The board is right again.", sound=Sound.ACCEPTED)


def adopted(match: Match, position: Position, t: float) -> Event:
    data = {"board": rows_of(position.layout), "turn": position.turn and position.turn.value}
    text = f"Play goes on from the board as it stands. {whose_turn(match, position)}"
    return Event(t, "adopted", text, data, Sound.ACCEPTED, call=True)


def advised(text: str, t: float, sound: Sound | None = Sound.QUESTION) -> Event:
    return Event(t, "advice", text, sound=sound)


def sums(position: Position) -> dict[str, int] | None:
    return None if position.rules.clash else {side.value: position.board.score(side) for side in Side}


def ended(match: Match, position: Position, winner: Side | None, because: str, t: float) -> Event:
    totals = sums(position)
    text = f"{ENDINGS[because]} " + (f"{player(match, winner)} wins" if winner else "It is a draw")
    if totals:
        first = winner or Side.WHITE
        text += f", {totals[first]} to {totals[first.opponent]}"
    data = {"winner": winner.value if winner else DRAW, "because": because, "sums": totals}
    return Event(t, "game_over", f"{text}.", data, Sound.WIN, call=True)
