"""Who the levels are measured against."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from companion.opponent.choice import choose_with
from companion.opponent.evaluation import node_of
from companion.opponent.levels import Skill
from companion.opponent.node import WIN, Node
from companion.opponent.search import Search, finish
from companion.opponent.situation import Option, Situation
from companion.rules.dittle.dice import FAR_ROW
from tools.opponent.plain_weights import plain_weights
from tools.opponent.tuning import tables_of

BASELINES = {
    "even": partial(plain_weights, row=10, pip=10, die=100),
    "racer": partial(plain_weights, row=10, pip=4, die=50, power=1.5),
    "hoarder": partial(plain_weights, row=10, pip=30, die=300),
}
_NEVER_VARIES = "even"  # it takes the first of equal moves, so that it can draw a level into a loop
_BASELINE_PLIES = 3
_CHILD_SEES = 0.5
_CHILD_WANDERS = 0.15


@dataclass
class TimedLevel:
    skill: Skill
    remembers: bool
    """Otherwise it gets each position alone and always the same seed, as `companion moves --best` does."""
    nodes: int = 0
    seconds: list[float] = field(default_factory=list)

    def __call__(self, situation: Situation, earlier: Sequence[Situation], chance: Random) -> Option:
        search, began = Search(self.skill.nodes, self.skill.plies), time.process_time()
        seed, earlier = (chance.getrandbits(32), earlier) if self.remembers else (0, ())
        option = finish(choose_with(search, situation, self.skill, seed, earlier))
        self.seconds.append(time.process_time() - began)
        self.nodes += search.nodes
        assert option
        return option

    def __str__(self) -> str:
        total = sum(self.seconds)
        return (
            f"{total / len(self.seconds):.3f} s a move, {max(self.seconds):.3f} s at worst, "
            f"{self.nodes / total:,.0f} nodes a second"
        )


class ThreePly:
    """Plain alpha-beta on progress, tops on the far row and material."""

    def __init__(self, name: str, clash: bool) -> None:
        self._tables, self._varies = tables_of(BASELINES[name](clash), clash), name != _NEVER_VARIES

    def __call__(self, situation: Situation, earlier: Sequence[Situation], chance: Random) -> Option:
        options = chance.sample(situation.options, len(situation.options)) if self._varies else situation.options
        best, alpha = options[0], -WIN
        for option in options:
            nodes = (node_of(after, 1, self._tables) for after in situation.outcomes(option))
            if (score := min(-self._search(node, _BASELINE_PLIES - 1, -WIN, -alpha) for node in nodes)) > alpha:
                best, alpha = option, score
        return best

    def _search(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        if node.result is not None:
            return node.result
        if not depth:
            return node.score
        moves = sorted(node.moves(), reverse=True)
        for child in map(node.after, moves) if moves else [node.after_pass()]:
            alpha = max(alpha, -self._search(child, depth - 1, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha


def child(situation: Situation, earlier: Sequence[Situation], chance: Random) -> Option:
    """A guess at a six-year-old, checked against no real one.

    It takes a win, and half the time a single hop forward or a clash that it wins. Otherwise it tilts any die
    forward, or now and then sideways. With no way forward, it heads for a gap in the far row.
    """
    side, options = situation.turn, situation.options
    far = FAR_ROW[side]
    wins = [
        option
        for option in options
        if option.target in far and all(after.board.winner is side for after in situation.outcomes(option))
    ]
    treats = [
        option
        for option in options
        if (option.hops == 1 and option.rows > 1) or (option.removed and option.target not in option.removed)
    ]
    tilts = [option for option in options if not option.hops and option.origin not in far]
    forward = [option for option in tilts if option.rows]
    gaps = [ord(square[0]) for square in far if square not in situation.dice]

    def from_gap(square: str) -> int:
        return min((abs(ord(square[0]) - gap) for gap in gaps), default=0)

    nearer = [option for option in tilts if from_gap(option.target) < from_gap(option.origin)]
    sees, wanders = chance.random() < _CHILD_SEES, chance.random() < _CHILD_WANDERS
    return chance.choice(wins or (sees and treats) or (wanders and tilts) or forward or nearer or options)
