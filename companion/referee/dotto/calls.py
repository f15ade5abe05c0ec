"""Dotto's events, each made from the record as it stands just before."""

from dataclasses import replace

from calibration.colour_labels import colour_label
from companion.core.events import Command, Event, Json, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.referee.dotto import words
from companion.referee.dotto.choices import NOBODY
from companion.referee.dotto.follower import Pass
from companion.referee.dotto.record import DottoRecord
from companion.rules.dotto import DottoState


def new_colour(name: str, t: float) -> Event:
    text = phrase("I have learned a new colour: {colour}.", colour=colour_label(name))
    return Event(t, "colour", text, {"name": name})


def holdup(match: Match, record: DottoRecord, kind: str, t: float) -> Event:
    player, sound = record.standing.turn, Sound.FOUL if kind == "foul" else Sound.QUESTION
    return Event(t, kind, words.holdup_text(match, kind, player), {"player": player, "round": record.round}, sound)


def start(match: Match, record: DottoRecord, t: float, timer_starts: float, sound: Sound | None) -> Event:
    number, player = record.round + 1, record.standing.turn
    data = {"round": number, "player": player, "timer_starts": round(timer_starts, 3)}
    text = phrase("Round {number}. {name} starts.", number=number, name=match.name(player))
    return Event(t, "start", text, data, sound)


def abandoned(record: DottoRecord, why: str, t: float) -> Event:
    return Event(t, "abandoned", sentences(why, words.NOBODY_LOSES), {"round": record.round}, Sound.ACCEPTED)


def turn(match: Match, record: DottoRecord, after: DottoState, passed: Pass, t: float) -> Event:
    data: Json = {
        "player": after.turn,
        "because": passed.because,
        "direction": after.direction,
        "round": record.round,
    }
    if passed.seconds:
        data["seconds"] = passed.seconds
    text = words.turn_text(match, passed.because, after.turn, passed.seconds)
    return Event(t, "turn", text, data, Sound.UNSEEN if passed.because == "unseen" else Sound.TURN, call=True)


def result(match: Match, record: DottoRecord, t: float) -> Event:
    return Event(t, "game_over", words.result_text(match, record), {"winner": record.standing.winner}, Sound.WIN)


def told_turn(match: Match, record: DottoRecord, command: Command) -> DottoState:
    """The standing that `set_turn` asks for."""
    player, standing = command.number("player", range(1, len(match.players) + 1)), record.standing
    direction = standing.direction
    if "order" in command.args:
        direction = 1 if command.word("order", ("forward", "backward")) == "forward" else -1
    if standing.over or player not in standing.players_in:
        raise CompanionError(phrase("That player is no longer playing. Choose one who is."))
    return replace(standing, turn=player, direction=direction)


def told_loser(match: Match, record: DottoRecord, command: Command) -> tuple[int, int | None]:
    """The round and the loser that `set_loser` names."""
    if not record.losers:
        raise CompanionError(phrase("No round has ended yet. Wait for the buzzer."))
    number = command.number("round", range(1, record.round + 1))
    player = command.number("player", range(NOBODY, len(match.players) + 1))
    if number not in record.losers:
        raise CompanionError(
            phrase("Round {number} did not reach its buzzer. Choose one that did.", number=number)
        )
    if player not in (NOBODY, record.losers[number], *record.could_lose(number)):
        raise CompanionError(
            phrase("{name} cannot lose that token now. Choose someone else.", name=match.name(player))
        )
    return number, player or None
