"""Private. What an owner keeps: the journal, settings and profiles, and where they lie."""

__all__: list[str] = []
