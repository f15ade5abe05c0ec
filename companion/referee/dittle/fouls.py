"""Naming what is wrong with a board that no legal play explains, and how to put it right."""

from dataclasses import dataclass, replace

from companion.core.spelling import listed
from companion.referee.dittle.lines import differences
from companion.referee.dittle.position import Layout, Position, side_of, top_of
from companion.referee.dittle.words import GO_ON, colour, how_to_arrange
from companion.rules.dittle.dice import FORWARD
from companion.rules.dittle.squares import offset
from companion.vision.dittle.sighting import BoardSighting

SEVERAL = "several_dice"


@dataclass(frozen=True)
class Foul:
    reason: str
    fault: str
    cure: str
    squares: tuple[str, ...]
    origin: str | None = None
    target: str | None = None


def diagnose(position: Position, losers: Layout, seen: BoardSighting) -> Foul | None:
    """None if dice are only missing or only extra: they may be in a hand, or on their way back in a takeback."""
    squares = differences(position.layout, losers, seen)
    gone = [square for square in squares if square in position.layout]
    come = [square for square in squares if square in seen.dice]
    if not gone or not come:
        return None
    if len(gone) == len(come) == 1 and colour(position.layout[gone[0]]) == colour(seen.dice[come[0]]):
        return _one_die(position, gone[0], come[0], top_of(seen.dice[come[0]]))
    cure = how_to_arrange(position.layout, seen.dice, squares)
    return Foul(SEVERAL, f"No moves lead to this board. {GO_ON} Or put it right.", cure, tuple(squares))


def _one_die(position: Position, origin: str, target: str, top: int) -> Foul:
    cell = position.layout[origin]
    side, die = side_of(cell), f"The {colour(cell)} die on {target}"
    across, along = offset(origin, target)
    tops = position.tops_on_reaching(origin, target)
    cure = f"Put it back on {origin}, showing {top_of(cell)}."
    if origin == target:
        cure = f"Turn it back to {top_of(cell)}."

    if position.turn is side.opponent:
        reason, fault = "out_of_turn", f"{die} moved, but it is {side.opponent.name.title()}'s turn."
    elif origin == target:
        reason, fault = "turned_in_place", f"{die} was turned without leaving its square."
    elif along * FORWARD[side][1] < 0:
        reason, fault = "backward", f"{die} went backward."
    elif abs(across) == abs(along) == 1:
        reason, fault = "diagonal", f"{die} went diagonally."
    elif tops:
        reason, fault = "wrong_face", f"{die} should show {listed(tops, 'or')}."
        cure = f"Turn it, or put it back on {origin}."
    elif position.rules.clash and _hop_reaches(position, origin, target):
        reason, fault = "jump_in_clash", f"{die} hopped, and Clash has no hops."
    else:
        reason, fault = "no_path", f"{die} cannot get there from {origin} in one move."
    return Foul(reason, fault, cure, tuple(dict.fromkeys((origin, target))), origin, target)


def _hop_reaches(position: Position, origin: str, target: str) -> bool:
    battle = replace(position, rules=replace(position.rules, clash=False))
    return bool(battle.tops_on_reaching(origin, target))
