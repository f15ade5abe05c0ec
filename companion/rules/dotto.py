"""Dotto's rules: whether a grid copies a card, whose turn it is, and who has tokens left.

Players are numbered from 1. A pattern lists its cells row by row, each as any word such as "red", "white" or
"empty", or as None where it is not known.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import isqrt
from typing import Self, TypeAlias

from companion.rules.errors import IllegalMoveError, PositionError

__all__ = [
    "DottoState",
    "DottoVerdict",
    "IllegalMoveError",
    "Mark",
    "Pattern",
    "PositionError",
    "judge",
    "quarter_turn",
]
__all__ += ["Standing", "Verdict"]

Pattern: TypeAlias = tuple[str | None, ...]


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class DottoVerdict:
    marks: tuple[Mark, ...]
    """One for each of the card's cells, in the card's order."""
    turns: int
    """How many clockwise quarter turns of the grid bring it closest to the card."""

    @property
    def complete(self) -> bool:
        return all(mark is Mark.RIGHT for mark in self.marks)

    @property
    def wrong(self) -> bool:
        """Whether the grid differs from the card, however it is turned and whatever its unknown cells hold."""
        return Mark.WRONG in self.marks


def quarter_turn(pattern: Pattern) -> Pattern:
    """The pattern turned clockwise."""
    side = isqrt(len(pattern))
    return tuple(pattern[(side - 1 - column) * side + row] for row in range(side) for column in range(side))


def judge(card: Pattern, grid: Pattern) -> DottoVerdict:
    """Compare under each quarter turn: players sit all round the table."""
    if not card or len(card) != len(grid) or isqrt(len(card)) ** 2 != len(card):
        raise PositionError(
            f"A card and a grid must be squares of one size, not {len(card)} and {len(grid)} cells."
        )
    verdicts = []
    for turns in range(4):
        verdicts.append(DottoVerdict(tuple(map(_mark, card, grid)), turns))
        grid = quarter_turn(grid)
    return min(verdicts, key=lambda verdict: (verdict.marks.count(Mark.WRONG), -verdict.marks.count(Mark.RIGHT)))


def _mark(asked: str | None, seen: str | None) -> Mark:
    if asked is None or seen is None:
        return Mark.UNKNOWN
    return Mark.RIGHT if asked == seen else Mark.WRONG


@dataclass(frozen=True)
class DottoState:
    """A game between two cards. With one player it is practice, which ends with their last token."""

    tokens: tuple[int, ...]
    turn: int = 1
    direction: int = 1
    """1 in seat order, -1 against it."""

    @classmethod
    def start(cls, players: int, tokens: int = 3) -> Self:
        return cls((tokens,) * players)

    @property
    def players_in(self) -> tuple[int, ...]:
        return tuple(player for player, left in enumerate(self.tokens, 1) if left)

    playing = players_in  # its earlier name

    @property
    def over(self) -> bool:
        return len(self.players_in) < min(2, len(self.tokens))

    @property
    def winner(self) -> int | None:
        return self.players_in[0] if self.over and self.players_in else None

    def passed(self) -> Self:
        """After a finished pattern or a skip card."""
        seats = len(self.tokens)
        order = ((self.turn - 1 + step * self.direction) % seats + 1 for step in range(1, seats + 1))
        return replace(self, turn=next((player for player in order if self.tokens[player - 1]), self.turn))

    def reversed(self) -> Self:
        """After a reverse card."""
        return replace(self, direction=-self.direction).passed()

    def buzzed(self) -> Self:
        """The player on turn loses a token, and starts the next round if they are still in."""
        if self.over:
            raise IllegalMoveError("The game is over.")
        return self.with_tokens(self.turn, self.tokens[self.turn - 1] - 1)

    def with_turn(self, player: int) -> Self:
        if player not in self.players_in:
            raise IllegalMoveError(f"Player {player} is not in the game.")
        return replace(self, turn=player)

    def with_tokens(self, player: int, tokens: int) -> Self:
        """Set one player's tokens. The turn moves on if that leaves it with someone who is out."""
        if tokens < 0 or not 1 <= player <= len(self.tokens):
            raise PositionError(f"Player {player} cannot have {tokens} tokens.")
        changed = replace(self, tokens=(*self.tokens[: player - 1], tokens, *self.tokens[player:]))
        return changed if changed.turn in changed.players_in else changed.passed()


# Earlier names, which keep working.
Standing = DottoState
Verdict = DottoVerdict
