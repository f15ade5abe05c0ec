"""The protocols that camera back ends speak."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable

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

    def close(self) -> None: ...


@runtime_checkable
class AdjustableCamera(Camera, Protocol):
    """Holds its exposure, white balance and focus until told. Run each adjustment to its last frame."""

    def meter(self) -> Iterator[Frame]:
        """Adapt to the light, then hold. The frames meanwhile are sharp, and change only in tone."""

    def focus(self) -> Iterator[Frame]:
        """Find the focus, then hold. The frames meanwhile are not fit to judge, and a fixed lens gives none."""
