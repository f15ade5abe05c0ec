"""The buttons that the page offers. None depends on the timer."""

from companion.core.events import HOLD, TAP, Choice, Command, Event, correcting
from companion.core.match import Match
from companion.phrases import phrase
from companion.referee.dotto.corrections import NOT_COMPLETE, WAS_COMPLETE, may_be_complete, may_be_unfinished
from companion.referee.dotto.record import DottoRecord, Phase

NOBODY = 0


def now(match: Match, record: DottoRecord, *, asking: bool, counting: bool) -> list[Choice]:
    match record.phase:
        case Phase.READY:
            return [Choice(phrase("Start the round"), TAP)]
        case Phase.RUNNING:
            offered = [Choice(phrase("Yes, it matches"), TAP)] if asking else []
            if counting:
                offered.append(Choice(phrase("Done! Next card"), Command("done")))
            if not match.is_practice:
                offered.append(Choice(phrase("Next player"), Command("pass")))
                offered.append(Choice(phrase("Reverse"), Command("reverse")))
            return [*offered, Choice(phrase("Abandon the round"), HOLD)]
        case Phase.ASKING:
            return _losers(match, record, record.round)
        case Phase.OVER:
            return []


def overruling(match: Match, record: DottoRecord, call: Event, *, sighted: bool) -> list[Choice]:
    """Once a round has ended, its calls no longer decide whose turn it is, but who loses its token."""
    offered = []
    if may_be_unfinished(call):
        offered.append(Choice(phrase("The pattern was not complete"), correcting(call, NOT_COMPLETE)))
    if sighted and may_be_complete(call, record):
        offered.append(Choice(phrase("The pattern was complete"), correcting(call, WAS_COMPLETE)))
    if call.data.get("round") in record.losers:
        return offered + _losers(match, record, call.data["round"])
    if call.kind == "turn" and call.data["round"] == record.round and not record.standing.over:
        return offered + _turns(match, record)
    return offered


def _turns(match: Match, record: DottoRecord) -> list[Choice]:
    standing = record.standing
    turns = [
        Choice(phrase("It is {name}'s turn", name=match.name(player)), Command("set_turn", {"player": player}))
        for player in standing.players_in
        if player != standing.turn
    ]
    if len(standing.players_in) > 2:
        args = {"player": standing.turn, "order": "backward" if standing.direction > 0 else "forward"}
        turns.append(Choice(phrase("Play goes the other way"), Command("set_turn", args)))
    return turns


def _losers(match: Match, record: DottoRecord, number: int) -> list[Choice]:
    labels = {
        player: phrase("{name} loses the token", name=match.name(player)) for player in record.could_lose(number)
    }
    if record.losers[number] or (record.phase is Phase.ASKING and number == record.round):
        labels[NOBODY] = phrase("Nobody loses a token")
    return [
        Choice(label, Command("set_loser", {"round": number, "player": player}))
        for player, label in labels.items()
    ]
