"""The one protocol that every camera back end speaks."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

# Pictures are 8-bit blue, green, red. OpenCV's stubs lose the element type, so it is left open.
Image: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    time: float
    """When it was captured, in seconds on the monotonic clock, or on the clip's clock for a file."""


class Camera(Protocol):
    def capture(self) -> Frame:
        """Wait for the next frame, which the caller may keep. Raises CameraError rather than hang."""

    def settle(self) -> None:
        """Adapt to the room's light again, then hold exposure, white balance and focus."""

    def close(self) -> None: ...
