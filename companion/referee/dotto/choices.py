"""The buttons that the page offers. None depends on the timer."""

from companion.core.events import HOLD, TAP, Choice, Command, Event
from companion.core.match import Match
from companion.referee.dotto.record import DottoRecord, Phase

NOBODY = 0


def now(match: Match, record: DottoRecord, *, asking: bool) -> list[Choice]:
    match record.phase:
        case Phase.READY:
            return [Choice("Start the round", TAP)]
        case Phase.RUNNING:
            solo = len(match.players) == 1
            turns = [Choice("Next player", Command("pass")), Choice("Reverse", Command("reverse"))]
            answers = [Choice("Yes, it matches", TAP)] if asking else []
            return [*answers, *([] if solo else turns), Choice("Abandon the round", HOLD)]
        case Phase.ASKING:
            return _losers(match, record, record.round)
        case Phase.OVER:
            return []


def overruling(match: Match, record: DottoRecord, call: Event) -> list[Choice]:
    """Once a round has ended, all that a call in it still decides is who loses its token."""
    if call.data.get("round") in record.losers:
        return _losers(match, record, call.data["round"])
    standing = record.standing
    if call.kind != "turn" or call.data["round"] != record.round or standing.over:
        return []
    turns = [
        Choice(f"It is {match.name(player)}'s turn", Command("set_turn", {"player": player}))
        for player in standing.players_in
        if player != standing.turn
    ]
    if len(standing.players_in) > 2:
        order = "backward" if standing.direction > 0 else "forward"
        turns.append(
            Choice("Play goes the other way", Command("set_turn", {"player": standing.turn, "order": order}))
        )
    return turns


def _losers(match: Match, record: DottoRecord, number: int) -> list[Choice]:
    labels = {player: f"{match.name(player)} loses the token" for player in record.could_lose(number)}
    if record.losers[number] or (record.phase is Phase.ASKING and number == record.round):
        labels[NOBODY] = "Nobody loses a token"
    return [
        Choice(label, Command("set_loser", {"round": number, "player": player}))
        for player, label in labels.items()
    ]
