"""Putting right whether a pattern was complete. Later turns name their players, so they all stand."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.events import Command, Event, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.referee.dotto import words
from companion.referee.dotto.record import COMPLETE, COUNTED, TOLD, UNFINISHED, DottoRecord

NOT_COMPLETE, WAS_COMPLETE = Command("not_complete"), Command("was_complete")


def may_be_unfinished(call: Event) -> bool:
    return call.kind == "turn" and call.data["because"] in (COMPLETE, COUNTED)


def may_be_complete(call: Event, record: DottoRecord) -> bool:
    if call.kind == "buzz":
        return bool(call.data["because"] == "time" and record.losers.get(call.data["round"]) == call.data["loser"])
    return call.kind == "turn" and call.data["because"] in (TOLD, "unseen")


def gives_the_turn_back(command: Command, record: DottoRecord) -> bool:
    """To the player whose card the latest turn used up, who must then still be building it."""
    turn = record.last_turn
    return (
        command == Command("set_turn", {"player": record.turn_before})
        and turn is not None
        and turn.data["because"] in (COMPLETE, COUNTED, TOLD)
        and record.in_round
        and not record.standing.over
        and record.turn_before in record.standing.players_in
    )


def corrected(match: Match, record: DottoRecord, call: Event, command: Command, later: Sequence[Event]) -> Event:
    """The call that takes the place of `call`. `record` stands just before it."""
    player, data = record.standing.turn, {key: value for key, value in call.data.items() if key != "seconds"}
    if call.kind == "buzz" and command == WAS_COMPLETE:
        text = sentences(phrase("{name} had finished in time.", name=match.name(player)), words.NOBODY_LOSES)
        return Event(call.t, "buzz", text, {**data, "loser": None, "because": TOLD}, Sound.ACCEPTED, call=True)
    if call.kind == "turn" and command == WAS_COMPLETE and may_be_complete(call, record):
        data["because"] = COUNTED
    elif call.kind == "turn" and command in (NOT_COMPLETE, Command("set_turn", {"player": player})):
        data["because"] = UNFINISHED
        if not any(event.kind == "turn" and event.data["round"] == data["round"] for event in later):
            data |= {"player": player, "direction": record.standing.direction, "card_stays": True}
    else:
        raise CompanionError(phrase("That call cannot be corrected like that. Choose one of its buttons."))
    return replace(
        call, text=words.turn_text(match, data["because"], data["player"]), data=data, sound=Sound.ACCEPTED
    )


def was_on_turn_at_the_buzzer(correction: Event, later: Sequence[Event]) -> bool:
    """The turn had not passed after all, and nobody has said who should pay instead."""
    ends = [e for e in later if e.kind in ("buzz", "ruling") and e.data["round"] == correction.data["round"]]
    return "card_stays" in correction.data and [end.data["because"] for end in ends] == ["time"]
