"""Private. Pixels become sightings, and set-up pictures become profiles. Knows no rules."""

__all__: list[str] = []
