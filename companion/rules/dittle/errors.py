"""What the rules refuse."""

from companion.errors import CompanionError


class PositionError(CompanionError, ValueError):
    """A position that no Dittle set can show, or a text that does not describe one."""


class IllegalMoveError(CompanionError, ValueError):
    """A move or a pass that the position does not allow."""
