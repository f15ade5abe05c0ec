"""A good move, with a reason that holds whatever the hidden faces are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.opponent.battle import sidesteps
from companion.opponent.choice import choose
from companion.opponent.encoding import army_of
from companion.opponent.search import Thinking
from companion.opponent.situation import Option, Situation
from companion.phrases import Phrase, phrase, plural
from companion.rules.dittle.dice import FAR_ROW

_HIGH_TOP = 5


@dataclass(frozen=True)
class Hint:
    option: Option
    reason: Phrase


def hint(situation: Situation, *, earlier: Sequence[Situation] = ()) -> Thinking[Hint | None]:
    """The strongest level's move. None if the game is over or the side on turn must pass."""
    option = yield from choose(situation, earlier=earlier)
    return Hint(option, reason_for(situation, option)) if option else None


def reason_for(situation: Situation, option: Option) -> Phrase:
    """The weightiest thing that is true of the move."""
    outcomes = situation.outcomes(option)
    if all(after.board.winner is situation.turn for after in outcomes):
        return phrase("It wins the game.")
    if any(after.board.over for after in outcomes):
        return phrase("It can end the game.")
    if _wins_at_once(_other_on_turn(situation), surely=True) and not any(
        _wins_at_once(after, surely=False) for after in outcomes
    ):
        return phrase("It stops the other side from winning with their next move.")
    reasons = _clash_reasons if situation.rules.clash else _battle_reasons
    return next(reasons(situation, option, outcomes))


def _clash_reasons(situation: Situation, option: Option, outcomes: list[Situation]) -> Iterator[Phrase]:
    taken = len(set(option.removed) - {option.target})
    if not all(option.target in after.dice for after in outcomes):
        if option.target not in option.removed:
            yield phrase("It risks a clash, which the face that comes up will decide.")
        if taken:
            yield plural(
                "It trades this die for {count} of theirs.", "It trades this die for {count} of their dice.", taken
            )
        yield phrase("It gives up this die.")
    if taken:
        yield plural("It wins a clash and takes {count} die.", "It wins a clash and takes {count} dice.", taken)
    again = [_other_on_turn(after) for after in outcomes]
    if not _wins_at_once(situation, surely=False) and all(_wins_at_once(each, surely=True) for each in again):
        yield phrase("It threatens to win with the next move.")
    safe = not any(_may_be_taken(after, option.target) for after in outcomes)
    if safe and any(_beats(reply, option.origin) for reply in _other_on_turn(situation).options):
        yield phrase("It moves a die out of danger.")
    if all(any(each.origin == option.target and _beats(each) for each in turn.options) for turn in again):
        yield phrase("This die then threatens to win a clash.")
    if option.top and option.top >= _HIGH_TOP:
        yield phrase("It turns up a {top}, which is hard to beat.", top=option.top)
    if safe and option.rows:
        yield phrase("It moves forward to a square where the next move cannot take it.")
    yield from _plain_reasons(option)


def _battle_reasons(situation: Situation, option: Option, outcomes: list[Situation]) -> Iterator[Phrase]:
    side = situation.turn
    if option.target in FAR_ROW[side]:
        if option.rows and option.top:
            yield phrase("It reaches the far row showing {top}.", top=option.top)
        if option.rows:
            yield phrase("It reaches the far row.")
        if min(option.tops) > situation.board.dice[option.origin].up:
            yield phrase("It turns up a higher number on the far row.")
    if option.rows > 1:
        yield plural("It hops ahead and gains {count} row.", "It hops ahead and gains {count} rows.", option.rows)
    for top in (6, _HIGH_TOP):
        if all(_arrives_showing(_other_on_turn(after), option.target, top) for after in outcomes):
            yield phrase("From there, this die could reach the far row showing {top}.", top=top)
    longest = max(each.rows for each in situation.options)
    next_longest = min(max((each.rows for each in _other_on_turn(after).options), default=0) for after in outcomes)
    if next_longest > max(longest, 1):
        yield phrase("It sets up a longer hop for the next move.")
    replies = max((each.rows for each in outcomes[0].options), default=0)
    if max((each.rows for each in _other_on_turn(situation).options), default=0) > max(replies, 1):
        yield phrase("It spoils the other side's longest hop.")
    if sidesteps(army_of(outcomes[0], side)) < sidesteps(army_of(situation, side)):
        yield phrase("It spreads the dice out, so that each can find a place on the far row.")
    yield from _plain_reasons(option)


def _plain_reasons(option: Option) -> Iterator[Phrase]:
    if option.rows:
        yield phrase("It brings a die one row nearer to the far row.")
    if option.tilts:
        yield phrase("It turns a die without moving it forward.")
    yield phrase("It moves a die sideways and keeps its number.")


def _other_on_turn(situation: Situation) -> Situation:
    return replace(situation, turn=situation.turn.opponent)


def _wins_at_once(situation: Situation, *, surely: bool) -> bool:
    holds = all if surely else any
    return any(
        holds(after.board.winner is situation.turn for after in situation.outcomes(option))
        for option in situation.options
        if option.target in FAR_ROW[situation.turn] or any(move.removed for move in option.moves)
    )


def _may_be_taken(situation: Situation, square: str) -> bool:
    return any(square in move.removed for option in situation.options for move in option.moves)


def _beats(option: Option, square: str | None = None) -> bool:
    """Whether it surely wins a clash and survives: against the die on `square`, if one is given."""
    survives = not any(option.target in move.removed for move in option.moves)
    return survives and (square in option.removed if square else bool(option.removed))


def _arrives_showing(situation: Situation, origin: str, top: int) -> bool:
    far = FAR_ROW[situation.turn]
    return any(
        option.origin == origin and option.rows and option.target in far and option.top == top
        for option in situation.options
    )
