"""What the players are told and shown."""

from collections.abc import Mapping, Sequence
from math import isqrt

from companion.core.events import Json
from companion.core.match import Match
from companion.referee.dotto.record import DottoRecord, Phase
from companion.rules.dotto import DottoState, Mark
from companion.vision.dotto.sighting import DottoCard

_WHY_THE_TURN_PASSED = {
    "complete": "Complete!",
    "skip": "Skip!",
    "reverse": "Reverse!",
    "unseen": "A new card, but the last pattern was not seen complete.",
    "told": "Passed.",
    "overruled": "Overruled.",
}
_WHY_NOBODY_LOSES = {
    "too_close": "Too close to call! Nobody loses a token.",
    "handicap": "Time is up, just as a head start began. Nobody loses a token.",
    "unwatched": "Time is up! The camera did not see this round through. Who lost?",
    "told": "Nobody loses a token.",
}
_SIGNS = {Mark.RIGHT: "+", Mark.WRONG: "x", Mark.UNKNOWN: " "}


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def turn_text(match: Match, because: str, player: int, seconds: float | None) -> str:
    if len(match.players) > 1:
        return f"{_WHY_THE_TURN_PASSED[because]} {match.name(player)}'s turn."
    return f"{f'Complete in {seconds:.1f} seconds!' if seconds else _WHY_THE_TURN_PASSED[because]} Next card."


def holdup_text(match: Match, holdup: str, player: int) -> str:
    if holdup == "foul":
        return f"Not yet, {match.name(player)}! The grid must match the card before this one."
    return "I cannot tell one of the colours. If the grid matches the card, press the button."


def loss_text(match: Match, because: str, loser: int | None, after: DottoState) -> str:
    if loser is None:
        return _WHY_NOBODY_LOSES[because]
    left = after.tokens[loser - 1]
    fate = f"loses a token and has {left} left" if left else "loses their last token"
    return f"{'Time is up! ' * (because != 'told')}{match.name(loser)} {fate}."


def result_text(match: Match, record: DottoRecord) -> str:
    if winner := record.standing.winner:
        return f"{match.name(winner)} wins!"
    times = record.times[1]
    best = f", the quickest in {min(times):.1f} seconds" if times else ""
    return f"Practice is over: {_count(len(times), 'pattern')}{best}."


def headline(match: Match, record: DottoRecord) -> str:
    name = match.name(record.standing.turn)
    match record.phase:
        case Phase.READY:
            return f"{name} starts. Press the button, then turn over a card."
        case Phase.RUNNING:
            return f"{name}'s turn" if len(match.players) > 1 else f"{_count(record.patterns, 'pattern')} so far"
        case Phase.ASKING:
            return "Time is up! Who lost?"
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
            "patterns": len(record.times[player]),
            "best": min(record.times[player], default=None),
        }
        for player, name in enumerate(match.players, 1)
    ]
    return {
        "headline": holdup_text(match, holdup, standing.turn) if holdup else headline(match, record),
        "phase": str(record.phase),
        "round": record.round,
        "turn": standing.turn,
        "direction": standing.direction,
        "winner": standing.winner,
        "players": players,
    }


def card_view(card: DottoCard, marks: Sequence[Mark], swatches: Mapping[str, str]) -> Json:
    cells = [
        {"colour": cell or "unknown", "css": swatches.get(cell or ""), "mark": str(mark)}
        for cell, mark in zip(card.cells, marks or [Mark.UNKNOWN] * len(card.cells), strict=True)
    ]
    return {"kind": card.kind, "size": isqrt(len(cells)), "cells": cells}


def sketch(view: Json) -> str:
    lines = [view["headline"]]
    for player in view["players"]:
        pointer = ("v" if view["direction"] > 0 else "^") if player["player"] == view["turn"] else " "
        lines.append(f" {pointer} {player['name']}  {'o' * player['tokens'] or 'out'}")
    if (card := view["card"]) and (size := card["size"]):
        cells = [f"[{_SIGNS[cell['mark']]}] {cell['colour']:<12}" for cell in card["cells"]]
        lines += ["   " + "".join(cells[start : start + size]).rstrip() for start in range(0, len(cells), size)]
    return "\n".join(lines)
