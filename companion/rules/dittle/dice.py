"""The two sides, and a die with its full orientation."""

from enum import StrEnum
from typing import NamedTuple

from companion.rules.dittle.squares import EAST, NORTH, SOUTH, WEST, Direction, row

FACES = range(1, 7)
DICE_A_SIDE = 7
_OPPOSITE_SUM = 7


class Side(StrEnum):
    WHITE = "W"
    BLACK = "B"

    @property
    def opponent(self) -> "Side":
        return Side.BLACK if self is Side.WHITE else Side.WHITE


BASE_ROW = {Side.WHITE: row(1), Side.BLACK: row(7)}
FAR_ROW = {side: BASE_ROW[side.opponent] for side in Side}
FORWARD = {Side.WHITE: NORTH, Side.BLACK: SOUTH}
WAYS = {side: (FORWARD[side], WEST, EAST) for side in Side}


class Die(NamedTuple):
    """Three faces fix both how a die lies and whether it is left- or right-handed."""

    side: Side
    up: int
    south: int
    """The face toward rank 1."""
    east: int
    """The face toward file g."""

    def __str__(self) -> str:
        return f"{self.side}{self.up}{self.south}{self.east}"


def exists(die: Die) -> bool:
    """Whether its three faces are one from each opposite pair."""
    return {min(face, _OPPOSITE_SUM - face) for face in (die.up, die.south, die.east)} == {1, 2, 3}


def tilted(die: Die, way: Direction) -> Die:
    side, up, south, east = die
    if way == NORTH:
        return Die(side, south, _OPPOSITE_SUM - up, east)
    if way == SOUTH:
        return Die(side, _OPPOSITE_SUM - south, up, east)
    if way == EAST:
        return Die(side, _OPPOSITE_SUM - east, south, up)
    return Die(side, east, south, _OPPOSITE_SUM - up)


def mirrored(die: Die) -> Die:
    """The die of the other handedness that shows the same top and front."""
    return die._replace(east=_OPPOSITE_SUM - die.east)


def showing(side: Side, up: int) -> frozenset[Die]:
    """Every die that looks like this from above."""
    return frozenset(filter(exists, (Die(side, up, south, east) for south in FACES for east in FACES)))


# Right-handed, with 6 up and 3 toward the owner.
STARTING_DIE = {Side.WHITE: Die(Side.WHITE, 6, 3, 2), Side.BLACK: Die(Side.BLACK, 6, 4, 5)}
