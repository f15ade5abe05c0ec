"""Private. One game in progress: its loop, its recording and replay, gestures and sounds."""

__all__: list[str] = []
