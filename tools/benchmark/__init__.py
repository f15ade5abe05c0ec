"""Private. Measures speed and memory on the machine that runs it, with no camera or pins."""

__all__: list[str] = []
