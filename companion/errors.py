"""Errors meant for the owner: one line that names the cause and the cure."""

from calibration.errors import CalibrationError
from hardware.errors import HardwareError


class CompanionError(Exception):
    """Bad input, or a request that cannot be met just now."""


# `hardware` and `calibration` import no companion code, so each has a root of its own.
OWNER_ERRORS = (CompanionError, CalibrationError, HardwareError)
