"""Private. Runs the table live: between games, set-up, memory, and the threads round the loop."""

__all__: list[str] = []
