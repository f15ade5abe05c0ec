"""Private. `companion demo`: the real table loop and phone page, beside a simulated table."""

__all__: list[str] = []
