"""What every game's vision needs, each done once."""

__all__: list[str] = []
