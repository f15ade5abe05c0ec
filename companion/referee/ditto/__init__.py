"""Private. Referees Ditto!: the countdown, the verdict, and duels."""

__all__: list[str] = []
