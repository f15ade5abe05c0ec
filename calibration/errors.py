"""What set-up raises. Each message names the cause and the cure, and is shown to the owner as it is."""

from hardware.errors import CompanionError
from hardware.phrases import phrase


class CalibrationError(CompanionError):
    """A set-up picture or a profile cannot be used."""


class PictureError(CalibrationError):
    """One set-up picture is at fault. The reason leaves out its name, which a screen words differently."""

    def __init__(self, picture: str, reason: str) -> None:
        super().__init__(phrase('In the picture "{picture}": {reason}', picture=picture, reason=reason))
        self.picture, self.reason = picture, reason
