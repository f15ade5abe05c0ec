"""Private. A drawn table and scripted players, for the demo and the tests."""

__all__: list[str] = []
