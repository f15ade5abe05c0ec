"""Each game as pure, immutable state. The names in each game's `__all__` are public."""

__all__: list[str] = []
