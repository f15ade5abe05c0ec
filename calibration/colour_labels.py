"""What people are shown for a colour. Profiles, events and JSON keep its English name."""

from hardware.phrases import phrase_in

_LABELS = (
    phrase_in("colour", "red"),
    phrase_in("colour", "orange"),
    phrase_in("colour", "yellow"),
    phrase_in("colour", "light green"),
    phrase_in("colour", "dark green"),
    phrase_in("colour", "light blue"),
    phrase_in("colour", "dark blue"),
    phrase_in("colour", "purple"),
    phrase_in("colour", "pink"),
    phrase_in("colour", "black"),
    phrase_in("colour", "brown"),
    phrase_in("colour", "grey"),
    phrase_in("colour", "turquoise"),
    phrase_in("colour", "magenta"),
    phrase_in("colour", "lilac"),
    phrase_in("colour", "olive"),
    phrase_in("colour", "maroon"),
    phrase_in("colour", "beige"),
    phrase_in("colour", "black or brown"),
    phrase_in("colour", "white"),
    phrase_in("colour", "empty"),
)


def colour_label(name: str) -> str:
    """A phrase for a built-in name. An owner's own stays as it was typed."""
    return next((label for label in _LABELS if label == name), name)
