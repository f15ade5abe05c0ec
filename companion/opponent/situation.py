"""A position as the players know it, and the moves that can be asked for in it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from companion.rules.dittle import Die, DittleRules, DittleState, Move, Side
from companion.rules.dittle.board import moves_from
from companion.rules.dittle.paths import Path
from companion.rules.dittle.squares import offset


@dataclass(frozen=True)
class Situation:
    dice: Mapping[str, frozenset[Die]]
    """Every way that each die may lie. They all have the same side and top."""
    turn: Side
    rules: DittleRules

    @classmethod
    def of(cls, board: DittleState) -> "Situation":
        """With every face known."""
        return cls({square: frozenset({die}) for square, die in board.dice.items()}, board.turn, board.rules)

    @cached_property
    def board(self) -> DittleState:
        """One of the possible boards. Use only its tops, on which they all agree."""
        return DittleState({square: min(dice) for square, dice in self.dice.items()}, self.turn, self.rules)

    @cached_property
    def options(self) -> tuple["Option", ...]:
        """Empty when the game is over, or when the side on turn must pass."""
        if self.board.over:
            return ()
        by_path: dict[Path, set[Move]] = defaultdict(set)
        for origin, dice in sorted(self.dice.items()):
            for die in dice:
                if die.side is self.turn:
                    for move in moves_from(self.board, origin, die):
                        by_path[move.path].add(move)
        return tuple(dict.fromkeys(Option(path, frozenset(moves)) for path, moves in by_path.items()))

    def after(self, option: "Option", top: int) -> "Situation":
        """Once the die has landed with this top. The other side is on turn, even if it must pass."""
        moves = [move for move in option.moves if move.die.up == top]
        dice = {**self.dice, option.target: frozenset(move.die for move in moves)}
        for square in (option.origin, *moves[0].removed):
            del dice[square]
        return Situation(dice, self.turn.opponent, self.rules)

    def outcomes(self, option: "Option") -> list["Situation"]:
        return [self.after(option, top) for top in option.tops]


@dataclass(frozen=True)
class Option:
    """A route for a die. It is legal however the die lies, but what comes up may be unknown."""

    path: Path = field(compare=False)
    """Every square that the die stands on, from origin to target."""
    moves: frozenset[Move]
    """One for each way that the die may lie."""

    @property
    def origin(self) -> str:
        return self.path[0]

    @property
    def target(self) -> str:
        return self.path[-1]

    @property
    def tops(self) -> list[int]:
        return sorted({move.die.up for move in self.moves})

    @property
    def top(self) -> int | None:
        """None unless it is certain."""
        first, *others = self.tops
        return None if others else first

    @property
    def removed(self) -> list[str]:
        """The squares that a clash empties whatever comes up."""
        return sorted(set.intersection(*(set(move.removed) for move in self.moves)))

    @property
    def tilts(self) -> bool:
        return sum(map(abs, offset(*self.path[:2]))) == 1

    @property
    def hops(self) -> int:
        return len(self.path) - 1 - self.tilts

    @property
    def rows(self) -> int:
        """How far forward it goes."""
        return abs(offset(self.origin, self.target)[1])
