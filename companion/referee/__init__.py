"""Private. Sightings, commands and time become events. No pixels and no I/O."""

__all__: list[str] = []
