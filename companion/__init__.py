"""A camera referee for tabletop games. For what is public, see docs/interface.md."""

__all__: list[str] = []
