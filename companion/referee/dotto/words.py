"""What the players are told and shown."""

from collections.abc import Mapping
from math import isqrt

from calibration.colour_labels import colour_label
from companion.core.events import Json
from companion.core.match import Match
from companion.phrases import phrase, plural, sentences
from companion.referee.dotto.record import COMPLETE, COUNTED, OVERRULED, TOLD, UNFINISHED, DottoRecord, Phase
from companion.rules.dotto import DottoState, DottoVerdict, Mark, quarter_turn
from companion.vision.dotto.sighting import REVERSE, SKIP, DottoCard

_TIME_IS_UP = phrase("Time is up!")
_WHO_LOST = phrase("Who lost?")
NOBODY_LOSES = phrase("Nobody loses a token.")
_WHY_THE_TURN_PASSED = {
    COMPLETE: phrase("Complete!"),
    COUNTED: phrase("Complete!"),
    SKIP: phrase("Skip!"),
    REVERSE: phrase("Reverse!"),
    "unseen": phrase("A new card, but the last pattern was not seen complete."),
    TOLD: phrase("Passed."),
    OVERRULED: phrase("Overruled."),
    UNFINISHED: phrase("That was not complete."),
}
_WHY_NOBODY_LOSES = {
    "too_close": sentences(phrase("Too close to call!"), NOBODY_LOSES),
    "handicap": sentences(phrase("Time is up, just as a head start began."), NOBODY_LOSES),
    "unwatched": sentences(_TIME_IS_UP, phrase("The camera did not see this round through."), _WHO_LOST),
    TOLD: NOBODY_LOSES,
}
_SIGNS = {Mark.RIGHT: "+", Mark.WRONG: "x", Mark.UNKNOWN: " "}


def turn_text(match: Match, because: str, player: int, seconds: float | None = None) -> str:
    why = _WHY_THE_TURN_PASSED[because]
    if not match.is_practice:
        return sentences(why, phrase("{name}'s turn.", name=match.name(player)))
    if seconds:
        why = phrase("Complete in {seconds:.1f} seconds!", seconds=seconds)
    return why if because == UNFINISHED else sentences(why, phrase("Next card."))


def holdup_text(match: Match, holdup: str, player: int) -> str:
    name = match.name(player)
    if holdup == "foul":
        return phrase("Not yet, {name}! The grid must match the card before this one.", name=name)
    return phrase("{name}, I cannot tell one of the colours. If the grid matches, press the button.", name=name)


def loss_text(match: Match, because: str, loser: int | None, after: DottoState, *, watched: bool = True) -> str:
    if loser is None:
        plain_timer = because == "unwatched" and not watched
        return sentences(_TIME_IS_UP, _WHO_LOST) if plain_timer else _WHY_NOBODY_LOSES[because]
    name, left = match.name(loser), after.tokens[loser - 1]
    fate = phrase("{name} loses their last token.", name=name)
    if left:
        fate = plural(
            "{name} loses a token and has {count} left.",
            "{name} loses a token and has {count} left.",
            left,
            name=name,
        )
    return fate if because == TOLD else sentences(_TIME_IS_UP, fate)


def result_text(match: Match, record: DottoRecord) -> str:
    if winner := record.standing.winner:
        return phrase("{name} wins!", name=match.name(winner))
    if not record.times[1]:
        return plural(
            "Practice is over: {count} pattern.", "Practice is over: {count} patterns.", record.finished[1]
        )
    return plural(
        "Practice is over: {count} pattern, in {seconds:.1f} seconds.",
        "Practice is over: {count} patterns, the quickest in {seconds:.1f} seconds.",
        record.finished[1],
        seconds=min(record.times[1]),
    )


def headline(match: Match, record: DottoRecord) -> str:
    name = match.name(record.standing.turn)
    match record.phase:
        case Phase.READY:
            return phrase("{name} starts. Press the button, then turn over a card.", name=name)
        case Phase.RUNNING if match.is_practice:
            return plural("{count} pattern so far", "{count} patterns so far", record.patterns)
        case Phase.RUNNING:
            return phrase("{name}'s turn", name=name)
        case Phase.ASKING:
            return sentences(_TIME_IS_UP, _WHO_LOST)
        case Phase.OVER:
            return result_text(match, record)


def view(match: Match, record: DottoRecord, holdup: str) -> Json:
    standing = record.standing
    players = [
        {
            "player": player,
            "name": name,
            "tokens": standing.tokens[player - 1],
            "started_with": match.rules["tokens"][player - 1],
            "handicap": match.rules["handicap"][player - 1],
            "patterns": record.finished[player],
            "best": min(record.times[player], default=None),
        }
        for player, name in enumerate(match.players, 1)
    ]
    return {
        "headline": holdup_text(match, holdup, standing.turn) if holdup else headline(match, record),
        "verdict": record.verdict,
        "phase": str(record.phase),
        "round": record.round,
        "turn": standing.turn,
        "direction": standing.direction,
        "winner": standing.winner,
        "players": players,
    }


def special_view(record: DottoRecord) -> Json | None:
    turn = record.last_turn
    if turn and record.phase is Phase.RUNNING and turn.data["because"] in (SKIP, REVERSE):
        return {"kind": turn.data["because"], "text": turn.text}
    return None


def card_view(card: DottoCard, verdict: DottoVerdict, swatches: Mapping[str, str]) -> Json:
    marks = verdict.marks or (Mark.UNKNOWN,) * len(card.cells)

    def drawn(quarter_turns: int) -> list[Json]:
        cells, turned_marks = card.cells, tuple[str | None, ...](marks)
        for _ in range(quarter_turns):
            cells, turned_marks = quarter_turn(cells), quarter_turn(turned_marks)
        return [
            {
                "colour": cell or "unknown",
                "label": colour_label(cell) if cell else "?",
                "css": swatches.get(cell or ""),
                "mark": str(mark),
            }
            for cell, mark in zip(cells, turned_marks, strict=True)
        ]

    return {"kind": card.kind, "size": isqrt(len(marks)), "cells": drawn(0), "laid": drawn(-verdict.turns % 4)}


def sketch(view: Json) -> str:
    lines = [view["headline"]]
    for player in view["players"]:
        pointer = ("v" if view["direction"] > 0 else "^") if player["player"] == view["turn"] else " "
        lines.append(f" {pointer} {player['name']}  {'o' * player['tokens'] or 'out'}")
    if (card := view["card"]) and (size := card["size"]):
        cells = [f"[{_SIGNS[cell['mark']]}] {cell['colour']:<12}" for cell in card["laid"]]
        lines += ["   " + "".join(cells[start : start + size]).rstrip() for start in range(0, len(cells), size)]
    return "\n".join(lines)
