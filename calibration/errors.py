"""What set-up raises. Each message names the cause and the cure, and is shown to the owner as it is."""


class CalibrationError(Exception):
    """A set-up picture or a profile cannot be used."""
