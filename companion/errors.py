"""The root of every error that the companion raises. Each message names the cause and the cure."""

from hardware.errors import CompanionError

__all__ = ["CompanionError"]
