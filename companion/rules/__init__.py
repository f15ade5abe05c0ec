"""Each game as pure, immutable state. The names in each game's `__all__` are public.

Every game has a `<Game>State`, with `start`, `over` and `winner`. House rules are a `<Game>Rules`, and `judge`
gives a `<Game>Verdict`. What is refused raises `PositionError` or `IllegalMoveError`.
"""

__all__: list[str] = []
