"""Private. Dotto's referee: the record, the secret timer, and following the cards and dice."""

__all__: list[str] = []
