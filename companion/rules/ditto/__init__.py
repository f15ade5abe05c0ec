"""Ditto! as pure, immutable state. Players are numbered from 1.

>>> state = DittoState.start(3).reveal({1: Card.FIVE, 2: Card.ONE, 3: Card.DITTO})
>>> state.duellists
(2, 3)
>>> state = state.wager(2).fold()
>>> state.taker, [holding.left for holding in state.holdings]
(2, [52, 53, 52])
"""

from companion.rules.ditto.ranking import Card, DittoVerdict, judge
from companion.rules.ditto.state import DittoRules, DittoState, Holding
from companion.rules.errors import IllegalMoveError, PositionError

__all__ = [
    "Card",
    "DittoRules",
    "DittoState",
    "DittoVerdict",
    "Holding",
    "IllegalMoveError",
    "PositionError",
    "judge",
]
__all__ += ["HouseRules", "State", "Verdict"]

# Earlier names, which keep working.
HouseRules = DittoRules
State = DittoState
Verdict = DittoVerdict
