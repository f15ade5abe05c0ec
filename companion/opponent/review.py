"""A game looked at again: who was ahead, and where it turned."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from companion.opponent.evaluation import lead_of, node_of
from companion.opponent.hints import Hint, reason_for
from companion.opponent.node import DECIDED
from companion.opponent.search import RootMove, Search, Thinking
from companion.opponent.situation import Option, Situation
from companion.phrases import phrase
from companion.rules.dittle import IllegalMoveError, Side

MOST_NODES = 200_000
"""For a whole game, shared equally among its moves."""
_MOST_NODES_A_MOVE = 5000
_TURNING_POINTS = 3


@dataclass(frozen=True)
class PlayedMove:
    before: Situation
    origin: str
    target: str
    top: int


@dataclass(frozen=True)
class TurningPoint:
    index: int
    """Into the moves that were reviewed."""
    cost: float
    """How much of the lead the mover gave away, from 0 to 2."""
    better: Hint


@dataclass(frozen=True)
class GameReview:
    leads: tuple[float, ...]
    """After each move: 1 is a sure win for White, and -1 for Black."""
    turning_points: tuple[TurningPoint, ...]
    """The costliest first. There are fewer than three only if fewer moves could be bettered."""
    nodes: int


@dataclass(frozen=True)
class _Rating:
    """Scores are White's."""

    played: int
    best: int
    better: Option | None

    @property
    def cost(self) -> float:
        return abs(lead_of(self.best) - lead_of(self.played))


def review(moves: Sequence[PlayedMove], most_nodes: int = MOST_NODES) -> Thinking[GameReview]:
    """Each move is judged by what was known when it was made."""
    ratings, nodes = [], 0
    for move in moves:
        search = Search(min(most_nodes // len(moves), _MOST_NODES_A_MOVE))
        ratings.append((yield from _rate(move, search)))
        nodes += search.nodes
        yield
    mistakes = [(index, rating.cost, rating.better) for index, rating in enumerate(ratings) if rating.better]
    points = []
    for index, cost, better in sorted(mistakes, key=lambda mistake: -mistake[1])[:_TURNING_POINTS]:
        points.append(TurningPoint(index, cost, Hint(better, reason_for(moves[index].before, better))))
        yield
    leads = tuple(_lead_between(rating, following) for rating, following in zip_longest(ratings, ratings[1:]))
    return GameReview(leads, tuple(points), nodes)


def _rate(move: PlayedMove, search: Search) -> Thinking[_Rating]:
    before = move.before
    alike = [
        option
        for option in before.options
        if (option.origin, option.target) == (move.origin, move.target) and move.top in option.tops
    ]
    if not alike:
        raise IllegalMoveError(phrase("This game has a move that is not legal, so it cannot be reviewed."))
    played = RootMove([node_of(before.after(alike[0], move.top), 1)])
    others = {
        RootMove([node_of(after, 1) for after in before.outcomes(option)]): option
        for option in before.options
        if option not in alike
    }
    best = yield from search.best_of([played, *others], played)
    sign = 1 if before.turn is Side.WHITE else -1
    better = others[best] if lead_of(best.score) > lead_of(played.score) else None
    return _Rating(sign * played.score, sign * best.score, better)


def _lead_between(rating: _Rating, following: _Rating | None) -> float:
    """Two searches rate the position after a move, one from each side. Their mean does not zigzag."""
    if not following:
        return lead_of(rating.played)
    if abs(following.best) > DECIDED:
        return lead_of(following.best)
    return (lead_of(rating.played) + lead_of(following.best)) / 2
