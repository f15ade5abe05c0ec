"""Private. The phone page and its API: sends commands, shows events."""

__all__: list[str] = []
