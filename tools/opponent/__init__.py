"""Tunes and measures the Dittle opponent: `python -m tools.opponent --help`."""
