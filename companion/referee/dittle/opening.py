"""The opening roll, for which each side takes two dice from its row."""

import math

from companion.referee.dittle.fouls import Foul
from companion.rules.dittle import Side
from companion.rules.dittle.dice import BASE_ROW
from companion.rules.dittle.squares import distance
from companion.vision.dittle.sighting import BoardSighting, RolledDie

DICE_ROLLED = 2
REROLLED_SQUARES = 0.25
_NEAR_SQUARES = 2


def most_dice_out(seen: BoardSighting) -> int:
    """Of either side's row."""
    there = seen.dice.keys() | seen.unknown
    return max(sum(square not in there for square in BASE_ROW[side]) for side in Side)


def looks_like_rolling(seen: BoardSighting, foul: Foul | None) -> bool:
    """Dice have left their rows and the rest are untouched. One that lies near its square is a first move."""
    out = most_dice_out(seen)
    if not foul:
        return out == DICE_ROLLED
    if foul.origin and foul.target and distance(foul.origin, foul.target) <= _NEAR_SQUARES:
        return False
    untouched = all(seen.dice.get(at, f"{side}6") == f"{side}6" for side in Side for at in BASE_ROW[side])
    return untouched and out <= DICE_ROLLED


def is_new_roll(roll: tuple[RolledDie, ...], last: tuple[RolledDie, ...]) -> bool:
    """After a tie, both sides must have thrown again."""
    thrown = {
        die.side
        for die in roll
        if all(math.dist(die.at, old.at) > REROLLED_SQUARES or die.value != old.value for old in last)
    }
    return len(thrown) == len(Side)
