"""Measures what "Learn from it" cures, and what it spoils."""
