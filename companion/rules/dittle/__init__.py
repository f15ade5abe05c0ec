"""Dittle Battle and Dittle Clash as immutable positions.

>>> board = Board.start()
>>> len(board.legal_moves)
7
>>> board = board.after(board.legal_moves[0])
>>> print(board.dice["a2"], board.turn.name)
W312 BLACK
"""

from companion.rules.dittle.board import Board, Move, Outcome, Rules
from companion.rules.dittle.dice import Die, Side
from companion.rules.errors import IllegalMoveError, PositionError

__all__ = ["Board", "Die", "IllegalMoveError", "Move", "Outcome", "PositionError", "Rules", "Side"]
