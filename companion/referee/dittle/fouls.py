"""Naming what is wrong with a board that no legal play explains, and how to put it right."""

from dataclasses import dataclass, replace

from companion.core.match import Match
from companion.phrases import listed, phrase, sentences
from companion.referee.dittle.lines import differences
from companion.referee.dittle.position import Layout, Position, side_of, top_of
from companion.referee.dittle.words import GO_ON, OR_PUT_RIGHT, how_to_arrange, owner, player, take_off
from companion.rules.dittle.dice import FORWARD
from companion.rules.dittle.squares import offset
from companion.vision.dittle.sighting import BoardSighting

SEVERAL, WRONG_DIE = "several_dice", "wrong_die"


@dataclass(frozen=True)
class Foul:
    reason: str
    fault: str
    cure: str
    squares: tuple[str, ...]
    origin: str | None = None
    target: str | None = None
    tops: tuple[int, ...] = ()
    """The tops with which the die on `target` would be no foul."""


def diagnose(match: Match, position: Position, losers: Layout, seen: BoardSighting) -> Foul | None:
    """None if dice are only missing or only extra: they may be in a hand, or on their way back in a takeback."""
    squares = differences(position.layout, losers, seen)
    gone = [square for square in squares if square in position.layout]
    come = [square for square in squares if square in seen.dice]
    if not gone or not come:
        return None
    if len(gone) == len(come) == 1 and side_of(position.layout[gone[0]]) is side_of(seen.dice[come[0]]):
        return _one_die(match, position, gone[0], come[0])
    fault = sentences(phrase("No moves lead to this board."), GO_ON, OR_PUT_RIGHT)
    return Foul(SEVERAL, fault, how_to_arrange(match, position.layout, seen.dice, squares), tuple(squares))


def wrong_die(match: Match, winners: Layout, losers: Layout) -> Foul:
    """Winners of a clash have been taken off, and these losers are still on."""
    squares = tuple(sorted(winners))
    fault = phrase("Wrong die! {name} won the clash.", name=owner(match, winners[squares[0]]))
    return Foul(
        WRONG_DIE, fault, sentences(how_to_arrange(match, winners, {}, squares), take_off(match, losers)), squares
    )


def _one_die(match: Match, position: Position, origin: str, target: str) -> Foul:
    cell = position.layout[origin]
    side, name, (across, along) = side_of(cell), owner(match, cell), offset(origin, target)
    tops = position.tops_on_reaching(origin, target)
    cure = phrase("Put it back on {square}, showing {top}.", square=origin, top=top_of(cell))
    if origin == target:
        cure, tops = phrase("Turn it back to {top}.", top=top_of(cell)), [top_of(cell)]

    if position.turn is side.opponent:
        reason, other = "out_of_turn", player(match, side.opponent)
        fault = phrase(
            "{name}'s die on {square} moved, but it is {other}'s turn.", name=name, square=target, other=other
        )
    elif origin == target:
        reason = "turned_in_place"
        fault = phrase("{name}'s die on {square} was turned without leaving its square.", name=name, square=target)
    elif along * FORWARD[side][1] < 0:
        reason, fault = "backward", phrase("{name}'s die on {square} went backward.", name=name, square=target)
    elif abs(across) == abs(along) == 1:
        reason, fault = "diagonal", phrase("{name}'s die on {square} went diagonally.", name=name, square=target)
    elif tops:
        reason, either = "wrong_face", listed(tops, either=True)
        fault = phrase("{name}'s die on {square} should show {tops}.", name=name, square=target, tops=either)
        cure = phrase("Turn it, or put it back on {square}.", square=origin)
    elif position.rules.clash and _hop_reaches(position, origin, target):
        reason = "jump_in_clash"
        fault = phrase("{name}'s die on {square} hopped, and Clash has no hops.", name=name, square=target)
    else:
        reason = "no_path"
        fault = phrase(
            "{name}'s die on {square} cannot get there from {origin} in one move.",
            name=name,
            square=target,
            origin=origin,
        )
    return Foul(reason, fault, cure, tuple(dict.fromkeys((origin, target))), origin, target, tuple(tops))


def _hop_reaches(position: Position, origin: str, target: str) -> bool:
    battle = replace(position, rules=replace(position.rules, clash=False))
    return bool(battle.tops_on_reaching(origin, target))
