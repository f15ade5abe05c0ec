"""What one picture of a Dotto table shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isqrt
from typing import Protocol, TypeAlias

from calibration.schema import json_fields

PATTERN, SKIP, REVERSE = "pattern", "skip", "reverse"
WHITE, EMPTY = "white", "empty"

Cells: TypeAlias = tuple[str | None, ...]
"""Row by row: a colour's name, WHITE or EMPTY, or None where the cell is hidden or in doubt."""
Corners: TypeAlias = tuple[tuple[float, float], ...]
"""The cells' outer corners in pixels, clockwise from the first cell's."""


class Comparison(Protocol):
    @property
    def marks(self) -> Sequence[str]:
        """For each of the card's cells: right, wrong or unknown."""

    @property
    def turns(self) -> int:
        """The grid's clockwise quarter turns that line it up with the card."""

    @property
    def complete(self) -> bool: ...


Judge: TypeAlias = Callable[[Cells, Cells], Comparison]
"""Compares a card with a grid. It is handed in, since vision knows no rules."""


@dataclass(frozen=True)
class DottoCard:
    kind: str
    cells: Cells = ()
    serial: int = 0
    """In a stream, this changes when another card is laid, and not when one is hidden, slid or uncovered.
    It is 0 for a card that nobody was seen to lay."""
    corners: Corners = ()


@dataclass(frozen=True)
class Grid:
    cells: Cells
    corners: Corners = field(default=(), compare=False)
    unnamed: int = 0
    """How many of the cells in doubt show a colour, in plain view, that cannot be told."""


@json_fields(
    card=lambda seen: seen.card and seen.card.kind,
    complete="complete",
    pattern=lambda seen: _rows(seen.card.cells) if seen.card and seen.card.cells else None,
    grid=lambda seen: seen.grid and _rows(seen.grid.cells),
    marks=lambda seen: seen.comparison and _rows(seen.comparison.marks),
)
@dataclass(frozen=True)
class DottoSighting:
    card: DottoCard | None = None
    """The card that was laid last, if it is in view."""
    grid: Grid | None = None
    comparison: Comparison | None = None
    """Of the two above, when the card is a pattern."""
    swatches: Mapping[str, str] = field(default_factory=dict)
    """A CSS colour for each of the set's colours."""
    empty_grid: bool = False
    """The grid is in view, with too few dice in it to be read."""

    @property
    def complete(self) -> bool:
        return self.comparison is not None and self.comparison.complete

    def describe(self) -> str:
        if self.card is None:
            return "No card is face up." if self.grid else "Neither a card nor the grid is in view."
        if self.card.kind != PATTERN:
            return f"A {self.card.kind} card."
        if self.comparison is None:
            return "A pattern card, but the grid is not in view."
        if self.complete:
            return "The grid matches the card."
        side = isqrt(len(self.card.cells))
        faults = [
            f"row {index // side + 1}, column {index % side + 1} "
            + (f"should be {asked}" if mark == "wrong" else "cannot be made out")
            for index, (asked, mark) in enumerate(zip(self.card.cells, self.comparison.marks, strict=True))
            if mark != "right"
        ]
        return f"Not complete: {'; '.join(faults)}."


def _rows(cells: Sequence[str | None]) -> list[list[str]]:
    side = isqrt(len(cells))
    return [[str(cell or "?") for cell in cells[start : start + side]] for start in range(0, len(cells), side)]
