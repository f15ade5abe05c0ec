"""Phrases that the referee's sentences share."""

from collections.abc import Collection
from typing import NamedTuple

from companion.core.match import Match
from companion.phrases import listed, phrase, plural, sentences
from companion.referee.dittle.position import Layout, side_of, top_of
from companion.referee.dittle.record import SEATS
from companion.rules.dittle import Side

MOST_INSTRUCTIONS = 3
FEW_DICE = 2
"""Players would sooner go on from the board than put back more than these."""
GO_ON = phrase("Hold the button to go on from the board as it stands.")
OR_PUT_RIGHT = phrase("Or put it right.")
TITLES = {"dittle": "Battle", "clash": "Clash"}


class Fix(NamedTuple):
    """One die to move. With no source it is put on the board, and with no target it is taken off."""

    cell: str
    source: str | None
    target: str | None


def player(match: Match, side: Side) -> str:
    return match.name(SEATS[side])


def owner(match: Match, cell: str) -> str:
    return player(match, side_of(cell))


def take_off(match: Match, dice: Layout) -> str:
    if len(dice) > 1:
        return phrase("Take the dice off {squares}.", squares=listed(sorted(dice)))
    return sentences(*(_instruction(match, Fix(cell, at, None)) for at, cell in dice.items()))


def how_to_arrange(match: Match, wanted: Layout, seen: Layout, squares: Collection[str]) -> str:
    """How to make these squares right, in a few short sentences."""
    needed = fixes(wanted, seen, squares)
    said = [_instruction(match, fix) for fix in needed[:MOST_INSTRUCTIONS]]
    if more := len(needed) - len(said):
        said.append(
            plural("That leaves {count} more to put right.", "That leaves {count} more to put right.", more)
        )
    return sentences(*said)


def fixes(wanted: Layout, seen: Layout, squares: Collection[str]) -> list[Fix]:
    """One for each die that is wrong on these squares."""
    lacking = {square: wanted[square] for square in squares if square in wanted}
    spare = {square: seen[square] for square in squares if square in seen}
    needed = []
    for square, cell in lacking.items():
        same_side = [at for at in spare if side_of(spare[at]) is side_of(cell)]
        source = square if square in same_side else next((at for at in same_side if at not in lacking), None)
        if source:
            del spare[source]
        needed.append(Fix(cell, source, square))
    return [Fix(cell, at, None) for at, cell in spare.items()] + needed


def _instruction(match: Match, fix: Fix) -> str:
    name, top = owner(match, fix.cell), top_of(fix.cell)
    if fix.target is None:
        return phrase("Take {name}'s {top} off {square}.", name=name, top=top, square=fix.source)
    if fix.source is None:
        return phrase("Put {name}'s die on {square}, showing {top}.", name=name, square=fix.target, top=top)
    if fix.source == fix.target:
        return phrase("Turn {name}'s die on {square} to show {top}.", name=name, square=fix.target, top=top)
    return phrase(
        "Move {name}'s die from {origin} to {target}, showing {top}.",
        name=name,
        origin=fix.source,
        target=fix.target,
        top=top,
    )
