"""Phrases that the referee's sentences share."""

from collections.abc import Collection

from companion.core.match import Match
from companion.core.spelling import listed
from companion.referee.dittle.position import Layout, side_of, top_of
from companion.referee.dittle.record import SEATS
from companion.rules.dittle import Side

MOST_INSTRUCTIONS = 3
FEW_DICE = 2
"""Players would sooner go on from the board than put back more than these."""
GO_ON = "Hold the button to go on from the board as it stands."
TITLES = {"dittle": "Battle", "clash": "Clash"}


def colour(cell: str) -> str:
    return side_of(cell).name.lower()


def player(match: Match, side: Side) -> str:
    return match.name(SEATS[side])


def take_off(dice: Layout) -> str:
    return f"Take {listed(f'the {colour(cell)} {top_of(cell)} off {at}' for at, cell in sorted(dice.items()))}."


def how_to_arrange(wanted: Layout, seen: Layout, squares: Collection[str]) -> str:
    """How to make these squares right, in a few short sentences."""
    sentences = instructions(wanted, seen, squares)
    if (more := len(sentences) - MOST_INSTRUCTIONS) > 0:
        sentences[MOST_INSTRUCTIONS:] = [f"That leaves {more} more to put right."]
    return " ".join(sentences)


def instructions(wanted: Layout, seen: Layout, squares: Collection[str]) -> list[str]:
    """One sentence for each die that is wrong on these squares."""
    lacking = {square: wanted[square] for square in squares if square in wanted}
    spare = {square: seen[square] for square in squares if square in seen}
    sentences = []
    for square, cell in lacking.items():
        same_colour = [at for at in spare if colour(spare[at]) == colour(cell)]
        top = f"showing {top_of(cell)}"
        if square in same_colour:
            del spare[square]
            sentences.append(f"Turn the {colour(cell)} die on {square} to show {top_of(cell)}.")
        elif source := next((at for at in same_colour if at not in lacking), None):
            del spare[source]
            sentences.append(f"Move the {colour(cell)} die from {source} to {square}, {top}.")
        else:
            sentences.append(f"Put a {colour(cell)} die on {square}, {top}.")
    return [take_off({at: cell}) for at, cell in spare.items()] + sentences
