"""What a device raises. Each message names the cause and the cure, and is shown to the owner as it is."""


# Defined here, in the lowest layer, so that every package can build on it. Import it from `companion.errors`.
class CompanionError(Exception):
    """Bad input, or a request that cannot be met just now."""


class HardwareError(CompanionError):
    """A device is missing, busy or broken."""


class CameraError(HardwareError):
    """The camera, or the clip that plays its part, gave no picture."""


class CameraBusyError(CameraError):
    """Another program holds the camera."""


class CameraStuckError(CameraError):
    """The driver will not let go. Leave by `os._exit`, since an ordinary exit would wait for it too."""
