"""Holds the table's dice to the moves that the table asked for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from companion.core.events import Event
from companion.phrases import phrase, sentences
from companion.referee.dittle import calls
from companion.referee.dittle.fouls import Foul
from companion.referee.dittle.judge import foul_verdict
from companion.referee.dittle.judgement import ADVICE_PATIENCE, NOTHING, Judgement, complaint
from companion.referee.dittle.lines import out_of_step
from companion.referee.dittle.record import DittleRecord
from companion.referee.dittle.words import how_to_arrange
from companion.vision.dittle.sighting import BoardSighting


def held_to_its_moves(verdict: Judgement, record: DittleRecord, seen: BoardSighting) -> Judgement:
    """The verdict, as far as the table's side makes only the table's moves in it."""
    moves = [event for event in verdict.events if event.kind == "move"]
    for event in moves:
        move = event.data
        if move["side"] != record.table_side or _already_stands(record, move):
            continue
        if move["ply"] <= record.ply:
            return _foul(record, seen)
        if event is not moves[0]:
            # The table has yet to choose its reply to the moves before this one.
            return replace(verdict, events=verdict.events[: verdict.events.index(event)], in_step=False)
        if record.position.turn is None:
            # The players skipped the roll, so the table was never asked.
            continue
        if not (asked := record.suggestion):
            return NOTHING
        if move["from"] == asked.data["from"] and move["to"] in asked.data["path"][1:-1]:
            return complaint(calls.advised(sentences(phrase("Keep going."), asked.text), 0), ADVICE_PATIENCE)
        if not _is_as_asked(move, asked):
            return _foul(record, seen)
    return verdict


def _is_as_asked(move: Mapping[str, Any], asked: Event) -> bool:
    return all(move[end] == asked.data[end] for end in ("from", "to")) and move["top"] in asked.data["tops"]


def _already_stands(record: DittleRecord, move: Mapping[str, Any]) -> bool:
    """A move is called again when its top is put right, or when the move before it is amended."""
    stages = record.checkpoints[len(record.before(move["ply"])) :]
    step = stages[0].step if stages else None
    return step is not None and (step.move.origin, step.move.target) == (move["from"], move["to"])


def _foul(record: DittleRecord, seen: BoardSighting) -> Judgement:
    layout, squares = record.position.layout, out_of_step(record, seen)
    gone, come = [at for at in squares if at in layout], [at for at in squares if at in seen.dice]
    cure = how_to_arrange(record.match, layout, seen.dice, squares)
    foul = Foul("not_my_move", phrase("That is not my move."), cure, tuple(squares))
    if len(gone) == len(come) == 1:
        foul = replace(foul, origin=gone[0], target=come[0])
    return foul_verdict(record, foul, seen, [])
