"""Private. Reads a Dittle board. Importing this package, or its `sighting`, does not load OpenCV."""

__all__: list[str] = []
