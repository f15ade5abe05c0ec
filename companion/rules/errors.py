"""What the rules of every game refuse."""

from companion.errors import CompanionError


class PositionError(CompanionError, ValueError):
    """A position that the game cannot have, or a text that does not describe one."""


class IllegalMoveError(CompanionError, ValueError):
    """An action that the position does not allow."""
