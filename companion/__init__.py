"""A camera referee for tabletop games. Only `companion.rules` is public: see docs/interface.md."""

__all__: list[str] = []
