"""Private. What is learned about a table, and its file. Imports no companion code."""

__all__: list[str] = []
