"""Private. Finds and reads Dotto's grid and top card, and learns a set from its set-up pictures."""

__all__: list[str] = []
