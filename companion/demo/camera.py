"""The camera over the demo's table."""

from companion.demo.latest import Latest
from hardware.camera import Frame
from hardware.errors import CameraError

_DEADLINE_SECONDS = 5.0


class DemoCamera:
    """The table has a clock of its own, so that it goes on moving while the loop lets this camera rest."""

    def __init__(self, frames: Latest[Frame | None]) -> None:
        self._frames = frames
        self._seen = 0

    def capture(self) -> Frame:
        try:
            self._frames.other_than(self._seen).result(_DEADLINE_SECONDS)
        except TimeoutError:
            raise CameraError("The simulated table has stalled. Close some other programs.") from None
        self._seen, frame = self._frames.numbered
        if frame is None:
            raise CameraError("The simulated table was put away. Start the demo again.")
        return frame

    def close(self) -> None:
        """It holds nothing."""
