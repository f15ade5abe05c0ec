"""Private. The words that every layer shares: events, commands, players and house rules."""

__all__: list[str] = []
