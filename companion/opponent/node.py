"""What the search needs of a position, in either game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from companion.opponent.encoding import Army

EVEN_ODDS_STEP = 200
"""A score this much higher multiplies the odds of winning by e."""
WIN = 100_000
"""Less one for each ply that it takes."""
DECIDED = WIN - 1000

Ply: TypeAlias = tuple[int, int, int, int]
"""What a move adds to the mover's score, its origin, its target, and the pose in which it lands."""
Term: TypeAlias = tuple[str, int]
"""Names one weight: its table, and its place there."""
Weights: TypeAlias = Mapping[str, Sequence[int]]


def weigh(terms: Iterable[Term], weights: Weights) -> int:
    return sum(weights[name][at] for name, at in terms)


class Node(ABC):
    """Never changed once made. Every score is for the side on turn."""

    __slots__ = ("mine", "ply", "result", "score", "theirs")

    mine: Army
    theirs: Army
    ply: int
    """Even when the side that is choosing is on turn."""
    score: int
    """The part of the evaluation that each move updates."""
    result: int | None
    """None unless the last move ended the game."""

    def key(self) -> int:
        return hash((frozenset(self.mine.items()), frozenset(self.theirs.items()), self.ply & 1))

    def ending(self, lead: int) -> int:
        """The score of a game that ends here, with the side on turn ahead by `lead`."""
        return 0 if not lead else WIN - self.ply if lead > 0 else self.ply - WIN

    def blocks_the_end(self) -> bool:
        """Whether the side on turn has dice at home on the only squares that the other side can still fill."""
        return False

    @abstractmethod
    def moves(self) -> Iterable[Ply]: ...

    @abstractmethod
    def after(self, move: Ply) -> "Node": ...

    @abstractmethod
    def after_pass(self) -> "Node": ...

    @abstractmethod
    def stalemate(self) -> int:
        """The score if neither side can move."""

    @abstractmethod
    def estimate(self, enough: int) -> int:
        """The score at the search's horizon. It may stop at any that reaches `enough`."""

    @abstractmethod
    def urgent_moves(self) -> Sequence[Ply]:
        """Those that must be tried before the estimate can be trusted."""

    @abstractmethod
    def terms(self) -> tuple[list[Term], list[Term]]:
        """The weights that count for the side on turn, and against it. The tuner fits these."""
