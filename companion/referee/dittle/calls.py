"""The events of a game, each with its sentence. docs/reference/dittle.md lists their kinds and data."""

from collections.abc import Sequence

from companion.core.events import Event, Json, Sound
from companion.core.match import Match
from companion.phrases import listed, phrase, sentences
from companion.referee.dittle.fouls import Foul
from companion.referee.dittle.position import Layout, Position, Transition, top_of
from companion.referee.dittle.record import DRAW, Checkpoint, DittleRecord, other_match
from companion.referee.dittle.words import (
    FEW_DICE,
    GO_ON,
    OR_PUT_RIGHT,
    TITLES,
    fixes,
    how_to_arrange,
    owner,
    player,
    take_off,
)
from companion.rules.dittle import Side
from companion.vision.dittle.sighting import rows_of

ROLL = phrase("Set out the dice. Then each take two from your row and roll them in view. The higher sum starts.")
ROLL_OR_ADOPT = phrase(
    "Are you rolling to see who starts? Roll two dice each. If not, hold the button to go on from this board."
)
SET_OR_ADOPT = sentences(
    phrase("The board is not as the game has it."), GO_ON, phrase("Or set it as the page shows.")
)
ENDINGS = {
    "all_home": phrase("Seven dice are across."),
    "blocked": phrase("A base row is full."),
    "no_moves": phrase("Neither side can move."),
    "arrived": phrase("A die has reached the far row."),
    "no_dice": phrase("A side has no dice left."),
    "agreed": phrase("You agreed to stop."),
    "declared": phrase("You gave the result yourselves."),
}


def whose_turn(match: Match, position: Position) -> str:
    if position.turn:
        return phrase("{name} to move.", name=player(match, position.turn))
    return phrase("Either side may move.")


def started(match: Match, record: DittleRecord, t: float) -> Event:
    text = ROLL if record.rolling else whose_turn(match, record.position)
    seeded = {"seed": record.seed} if record.table_side else {}
    return Event(t, "start", text, {"board": rows_of(record.position.layout), **seeded}, Sound.START)


def rolled(match: Match, white: Sequence[int], black: Sequence[int], t: float, *, by_hand: bool = True) -> Event:
    first = None if sum(white) == sum(black) else Side.WHITE if sum(white) > sum(black) else Side.BLACK
    thrown = phrase(
        "{white} rolled {white_sum} and {black} {black_sum}.",
        white=player(match, Side.WHITE),
        white_sum=sum(white),
        black=player(match, Side.BLACK),
        black_sum=sum(black),
    )
    if not first:
        then = phrase("Both roll again.")
    elif by_hand:
        then = phrase("{name} starts. Put the dice back.", name=player(match, first))
    else:
        then = phrase("{name} starts.", name=player(match, first))
    text = sentences(thrown, then)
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
    match: Match,
    ply: int,
    step: Transition,
    leaving: Layout,
    t: float,
    *,
    amended: bool = False,
    told: bool = False,
) -> list[Event]:
    """A move, and the pass that it forces if it does. With `told`, a person gave its top."""
    move, name = step.move, player(match, step.side)
    how = {"origin": move.origin, "target": move.target, "top": move.die.up}
    text = (
        phrase("{name}, instead: {origin} to {target}, showing {top}.", name=name, **how)
        if amended
        else phrase("{name}: {origin} to {target}, showing {top}.", name=name, **how)
    )
    data = {"ply": ply, **move_data(step), "leaving": dict(leaving), "board": rows_of(step.layout)}
    if move.removed:
        data["clash"] = {"own": move.die.up, "against": sum(map(top_of, step.foes.values()))}
        cleared = phrase("That cleared {squares}.", squares=listed(sorted(move.removed)))
        text = sentences(text, _clash_sums(step), take_off(match, leaving) if leaving else cleared)
    if told:
        data["told"] = True
    events = [Event(t, "move", text, data, Sound.TURN if leaving else Sound.TICK, call=True)]
    if step.after.turn is step.side:
        stuck = step.side.opponent
        text = phrase("{name} cannot move, and passes.", name=player(match, stuck))
        events.append(Event(t, "pass", text, {"side": stuck.value}, Sound.UNSEEN))
    return events


def _clash_sums(step: Transition) -> str:
    tops = [top_of(cell) for _, cell in sorted(step.foes.items())]
    against = f"{' + '.join(map(str, tops))} = {sum(tops)}" if len(tops) > 1 else tops[0]
    return phrase("Clash! {own} against {against}.", own=step.move.die.up, against=against)


def top_told(match: Match, square: str, cell: str, t: float) -> Event:
    name, top = owner(match, cell), top_of(cell)
    text = phrase("{name}'s die on {square} shows {top}.", name=name, square=square, top=top)
    return Event(t, "top", text, {"square": square, "top": top}, Sound.ACCEPTED, call=True)


def removed(match: Match, squares: Sequence[str], leaving: Layout, t: float) -> Event:
    left = {at: cell for at, cell in leaving.items() if at not in squares}
    text = take_off(match, left) if left else phrase("The clash is settled.")
    return Event(t, "removed", text, {"squares": list(squares)}, Sound.TICK)


def taken_back(match: Match, checkpoint: Checkpoint, t: float) -> Event:
    where = (
        phrase("Taken back to move {ply}.", ply=checkpoint.ply)
        if checkpoint.ply
        else phrase("Taken back to the start.")
    )
    data = {"ply": checkpoint.ply, "board": rows_of(checkpoint.position.layout)}
    text = sentences(where, whose_turn(match, checkpoint.position))
    return Event(t, "takeback", text, data, Sound.ACCEPTED, call=True)


def fouled(foul: Foul, seen: Layout, t: float, *, asking: Match | None = None) -> Event:
    """With `asking`, the match's other game allows the move."""
    data = {
        "reason": foul.reason,
        "cure": "".join(foul.cure),  # Plain English, as data never changes with the language.
        "squares": list(foul.squares),
        "from": foul.origin,
        "to": foul.target,
        "tops": list(foul.tops),
        "board": rows_of(seen),
    }
    text = sentences(foul.fault, foul.cure)
    if asking:
        data["other_game"] = other = other_match(asking).game
        text = sentences(text, phrase("Or are you playing {game}? Hold the button to switch.", game=TITLES[other]))
    return Event(t, "foul", text, data, Sound.FOUL, call=True)


def lost(record: DittleRecord, seen: Layout, squares: Sequence[str], t: float, *, covered: bool) -> Event:
    wanted = record.position.layout
    text = sentences(
        phrase("I have lost track of the moves."), phrase("Move your arms away.") if covered else "", GO_ON
    )
    if len(fixes(wanted, seen, squares)) <= FEW_DICE:
        text = sentences(text, OR_PUT_RIGHT, how_to_arrange(record.match, wanted, seen, squares))
    return Event(t, "lost", text, {"squares": list(squares), "board": rows_of(seen)}, Sound.QUESTION)


def asked(match: Match, seen: Layout, squares: Sequence[str], t: float) -> Event:
    other = other_match(match).game
    text = phrase(
        "Are you playing {other}? Hold the button to switch, or tap it to keep to {game}.",
        other=TITLES[other],
        game=TITLES[match.game],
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
    text = phrase("This is now a game of {game}. The moves so far are kept.", game=TITLES[twin.match.game])
    return Event(t, "switched", text, data, Sound.ACCEPTED, call=True)


def kept(match: Match, t: float) -> Event:
    text = phrase("This stays a game of {game}.", game=TITLES[match.game])
    return Event(t, "kept", text, sound=Sound.ACCEPTED, call=True)


def cured(t: float) -> Event:
    return Event(t, "cured", phrase("The board is right again."), sound=Sound.ACCEPTED)


def adopted(match: Match, position: Position, t: float) -> Event:
    data = {"board": rows_of(position.layout), "turn": position.turn and position.turn.value}
    text = sentences(phrase("Play goes on from the board as it stands."), whose_turn(match, position))
    return Event(t, "adopted", text, data, Sound.ACCEPTED, call=True)


def advised(text: str, t: float, sound: Sound | None = Sound.QUESTION) -> Event:
    return Event(t, "advice", text, sound=sound)


def sums(position: Position) -> dict[str, int] | None:
    return None if position.rules.clash else {side.value: position.board.score(side) for side in Side}


def ended(match: Match, position: Position, winner: Side | None, because: str, t: float) -> Event:
    totals = sums(position)
    if totals is None:
        result = phrase("{name} wins.", name=player(match, winner)) if winner else phrase("It is a draw.")
    elif winner:
        own, other = totals[winner], totals[winner.opponent]
        result = phrase("{name} wins, {own} to {other}.", name=player(match, winner), own=own, other=other)
    else:
        result = phrase("It is a draw, {white} to {black}.", white=totals[Side.WHITE], black=totals[Side.BLACK])
    data = {"winner": winner.value if winner else DRAW, "because": because, "sums": totals}
    return Event(t, "game_over", sentences(ENDINGS[because], result), data, Sound.WIN, call=True)
