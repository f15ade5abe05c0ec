"""Private. Cameras, button, buzzer and watchdog. Knows no game and imports no companion code."""

__all__: list[str] = []
