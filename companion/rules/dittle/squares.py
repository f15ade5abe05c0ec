"""The 7x7 board. Squares go by name, from "a1" at White's left hand to "g7"."""

from typing import TypeAlias

Direction: TypeAlias = tuple[int, int]
"""Files to White's right, and ranks away from White."""

FILES = "abcdefg"
RANKS = range(1, 8)
SQUARES = tuple(f"{file}{rank}" for file in FILES for rank in RANKS)
NORTH, SOUTH, EAST, WEST = (0, 1), (0, -1), (1, 0), (-1, 0)


def offset(origin: str, target: str) -> Direction:
    return ord(target[0]) - ord(origin[0]), int(target[1]) - int(origin[1])


def distance(origin: str, target: str) -> int:
    """In tilts."""
    files, ranks = offset(origin, target)
    return abs(files) + abs(ranks)


def row(rank: int) -> tuple[str, ...]:
    return tuple(f"{file}{rank}" for file in FILES)


NEIGHBOURS: dict[str, dict[Direction, str]] = {
    origin: {way: target for target in SQUARES if (way := offset(origin, target)) in (NORTH, SOUTH, EAST, WEST)}
    for origin in SQUARES
}
