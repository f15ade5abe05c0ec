"""Private. The routes, a module for each subject. docs/reference/api.md describes them all."""

__all__: list[str] = []
