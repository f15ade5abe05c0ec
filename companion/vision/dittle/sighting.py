"""What one picture shows of a Dittle board."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from calibration.schema import json_fields

SIZE = 7
SIDES = "WB"
EMPTY, UNKNOWN = ".", "?"
SQUARES = tuple(f"{file}{rank}" for rank in range(SIZE, 0, -1) for file in "abcdefg")
"""In reading order as White sees the board: a7 first, g1 last."""
START = ("B6",) * SIZE + (EMPTY,) * (SIZE * (SIZE - 2)) + ("W6",) * SIZE


class RolledDie(NamedTuple):
    side: str
    value: int
    at: tuple[float, float]
    """In squares from a7, so that a new roll can be told from the last one."""


@json_fields(board=lambda seen: _rows(seen.cells))
@dataclass(frozen=True)
class BoardSighting:
    cells: tuple[str, ...]
    """One for each of SQUARES: a colour and a top such as "W6", EMPTY or UNKNOWN."""
    covered: frozenset[str] = frozenset()
    """The unknown squares with something over them. The other unknown squares hold a die that is hard to read."""
    roll: tuple[RolledDie, ...] = ()
    """Two loose dice of each colour, before play begins."""
    corners: tuple[tuple[float, float], ...] = field(default=(), compare=False)
    """The grid's corners beside a7, g7, g1 and a1, in pixels at the height of the dice's tops."""

    @classmethod
    def from_rows(cls, rows: Sequence[str], covered: Iterable[str] = ()) -> "BoardSighting":
        hidden = frozenset(covered)
        cells = zip(SQUARES, " ".join(rows).split(), strict=True)
        return cls(tuple(UNKNOWN if square in hidden else cell for square, cell in cells), hidden)

    @cached_property
    def dice(self) -> Mapping[str, str]:
        cells = zip(SQUARES, self.cells, strict=True)
        return {square: cell for square, cell in cells if cell not in (EMPTY, UNKNOWN)}

    @cached_property
    def unknown(self) -> frozenset[str]:
        return frozenset(square for square, cell in zip(SQUARES, self.cells, strict=True) if cell == UNKNOWN)

    @property
    def blind(self) -> bool:
        return len(self.unknown) == len(SQUARES)

    def describe(self) -> str:
        return "The board is not in view." if self.blind else diagram(_rows(self.cells))


NO_BOARD = BoardSighting((UNKNOWN,) * len(SQUARES), frozenset(SQUARES))


def rows_of(dice: Mapping[str, str]) -> list[str]:
    return _rows([dice.get(square, EMPTY) for square in SQUARES])


def diagram(rows: Sequence[str]) -> str:
    lines = [[str(SIZE - index), *row.split()] for index, row in enumerate(rows)] + [[" ", *"abcdefg"]]
    return "\n".join(" ".join(word.ljust(2) for word in line).rstrip() for line in lines)


def _rows(cells: Sequence[str]) -> list[str]:
    return [" ".join(cells[first : first + SIZE]) for first in range(0, len(cells), SIZE)]
