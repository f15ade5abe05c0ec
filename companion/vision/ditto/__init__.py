"""Private. Finds and names Ditto! cards. Importing `sighting` alone loads no OpenCV."""

__all__: list[str] = []
