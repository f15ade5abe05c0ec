"""Ditto! as pure, immutable state. Players are numbered from 1.

>>> state = State.new(3).reveal({1: Card.FIVE, 2: Card.ONE, 3: Card.DITTO})
>>> state.duellists
(2, 3)
>>> state = state.wager(2).fold()
>>> state.taker, [holding.left for holding in state.holdings]
(2, [52, 53, 52])
"""

from companion.rules.ditto.ranking import Card, Verdict, judge
from companion.rules.ditto.state import Holding, HouseRules, State

__all__ = ["Card", "Holding", "HouseRules", "State", "Verdict", "judge"]
