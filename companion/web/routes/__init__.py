"""Private. The routes, a module for each subject. docs/api.md describes them all."""

__all__: list[str] = []
