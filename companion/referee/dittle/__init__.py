"""Private. The referee of Dittle Battle and Dittle Clash."""

__all__: list[str] = []
