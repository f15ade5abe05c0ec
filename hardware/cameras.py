"""Choosing a live camera. A missing one is an error: nothing stands in for it."""

import re
from itertools import chain

from hardware.camera import AdjustableCamera, Camera
from hardware.errors import CameraError
from hardware.phrases import phrase

FRAME_WIDTH = 1280
_STREAM_ADDRESS = re.compile(r"(https?|rtsps?)://[^\s/\x00-\x1f][^\s\x00-\x1f]{0,999}", re.IGNORECASE)


def is_stream_address(text: str) -> bool:
    """Whether it names an MJPEG or RTSP stream. Keep such a text's case: its password and path depend on it."""
    return bool(_STREAM_ADDRESS.fullmatch(text.strip()))


def without_password(text: str) -> str:
    """Fit to show or log, even if mistyped. The query goes too, since some cameras take their password there."""
    return re.sub(r"^(\s*\w+:/+)?.*@", r"\1", text, flags=re.DOTALL).partition("?")[0]


def open_camera(source: str, *, fps: float = 15, mains_hz: int = 50) -> Camera:
    """Open "auto", "pi", "usb" or "usb:N", already metered and focused, or else a stream's address."""
    if is_stream_address(source):
        from hardware.stream import StreamCamera

        scheme, rest = source.strip().split(":", 1)
        address = f"{scheme.lower()}:{rest}"
        return StreamCamera(address, shown_as=without_password(address), width=FRAME_WIDTH, fps=fps)
    choice = re.fullmatch(r"(auto|pi|usb)|usb:([0-9]{1,3})", source.strip().lower())
    if choice is None:
        raise CameraError(
            phrase(
                '"{source}" is not a camera. Choose auto, pi, usb, usb:N, or the address of a stream.',
                source=without_password(source),
            )
        )
    # Imported here so that a command which needs no camera starts without OpenCV.
    from hardware import picamera, usb

    kind, number = choice.groups()
    camera: AdjustableCamera
    if kind == "pi" or (kind == "auto" and picamera.is_attached()):
        camera = picamera.PiCamera(width=FRAME_WIDTH, fps=fps, mains_hz=mains_hz)
    else:
        index = usb.first_index() if number is None else int(number)
        if index is None:
            raise CameraError(_NONE_AT_ALL if kind == "auto" else phrase("No USB camera was found. Plug one in."))
        camera = usb.UsbCamera(index, width=FRAME_WIDTH, fps=fps, mains_hz=mains_hz)
    try:
        for _ in chain(camera.meter(), camera.focus()):
            pass
    except BaseException:
        camera.close()
        raise
    return camera


_NONE_AT_ALL = phrase(
    "No camera was found. Plug in a USB camera, or shut down and seat the Pi camera's ribbon cable at both ends."
)
