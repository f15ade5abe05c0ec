"""Private. Chooses, explains and reviews moves of Battle and Clash, from the rules alone."""

__all__: list[str] = []
