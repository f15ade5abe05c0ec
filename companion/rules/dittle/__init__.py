"""Dittle Battle and Dittle Clash as immutable positions.

>>> board = DittleState.start()
>>> len(board.legal_moves)
7
>>> board = board.after(board.legal_moves[0])
>>> print(board.dice["a2"], board.turn.name)
W312 BLACK
"""

from companion.rules.dittle.board import DittleRules, DittleState, Move, Outcome
from companion.rules.dittle.dice import Die, Side
from companion.rules.errors import IllegalMoveError, PositionError

__all__ = ["Die", "DittleRules", "DittleState", "IllegalMoveError", "Move", "Outcome", "PositionError", "Side"]
__all__ += ["Board", "Rules"]

# Earlier names, which keep working.
Board = DittleState
Rules = DittleRules
