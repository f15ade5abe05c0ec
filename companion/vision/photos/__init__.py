"""Private. Judges and lines up set-up pictures, before anything is known about the set."""

__all__: list[str] = []
