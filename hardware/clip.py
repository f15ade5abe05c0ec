"""Video files: one that plays the camera's part, and one being written."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Self

import cv2

from hardware.camera import Frame, Image
from hardware.containers import Container, accounts_for_its_length, outline
from hardware.errors import CameraError
from hardware.opencv import hush

MAX_HOURS = 4
MAX_FRAMES = MAX_HOURS * 3600 * 60
MAX_SIDE = 4096
USUAL_FPS = 15.0
MAX_FPS = 1000
# Containers only estimate their length, so a clip may end this much early and still be whole.
SLACK_SECONDS = 1.0

CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".avi": "MJPG", ".mkv": "FFV1"}
"""By file extension. FFV1 is lossless, and far larger."""


class ClipCamera:
    """Frames on the clip's own clock, from 0. `frame_count` is the file's claim, or 0 if it makes none."""

    def __init__(self, path: Path | str) -> None:
        hush()
        self._path = Path(path)
        _inspect(self._path)
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        self._video = cv2.VideoCapture(_spelled(self._path.absolute()), cv2.CAP_FFMPEG)
        if not self._video.isOpened():
            raise _damaged(self._path)
        self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = self._video.get(cv2.CAP_PROP_FPS)
        self.fps = fps if 0 < fps < MAX_FPS else USUAL_FPS
        self.frame_count = max(0, int(self._video.get(cv2.CAP_PROP_FRAME_COUNT)))
        self._seconds = self.frame_count / self.fps
        self._frames_read = 0
        self._origin = self._time = 0.0
        sides = (self._video.get(cv2.CAP_PROP_FRAME_WIDTH), self._video.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self._check_limits(max(sides), self.frame_count, self._seconds)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self._next, None)

    def capture(self) -> Frame:
        frame = self._next()
        if frame is None:
            raise CameraError(f"The clip {self._path} has ended. Choose a longer one.")
        return frame

    def close(self) -> None:
        self._video.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next(self) -> Frame | None:
        decoded, image = self._video.read()
        if not decoded:
            self._check_ending()
            return None
        stamp = self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if self._frames_read == 0:
            self._origin = stamp
        else:
            time = round(stamp - self._origin, 6)
            # Older OpenCV stamps the last few frames 0.
            self._time = time if time > self._time else round(self._time + 1 / self.fps, 6)
        self._frames_read += 1
        # The header may have lied.
        self._check_limits(max(image.shape), self._frames_read, self._time)
        return Frame(image, self._time)

    def _check_ending(self) -> None:
        reached = max(self._frames_read / self.fps, self._time)
        if self._frames_read == 0 or self._video.grab():
            raise _damaged(self._path)
        early = reached + SLACK_SECONDS < self._seconds
        if early and not accounts_for_its_length(self._path, reached, SLACK_SECONDS):
            raise _damaged(self._path)

    def _check_limits(self, side: float, frames: int, seconds: float) -> None:
        if side > MAX_SIDE:
            problem = f"is over {MAX_SIDE} pixels a side. Export it smaller"
        elif frames > MAX_FRAMES or seconds > MAX_HOURS * 3600:
            problem = f"is longer than {MAX_HOURS} hours or {MAX_FRAMES:,} frames. Cut it shorter"
        else:
            return
        self.close()
        raise CameraError(f"The clip {self._path} {problem}.")


class ClipWriter:
    """Writes beside `path`, and takes its name only once the clip is whole."""

    def __init__(self, path: Path | str, fps: float) -> None:
        hush()
        self._path = Path(path)
        suffix = self._path.suffix.lower()
        if suffix not in CODECS:
            raise CameraError(f"Cannot write a clip called {path}. End its name in {', '.join(CODECS)}.")
        self._codec = cv2.VideoWriter.fourcc(*CODECS[suffix])
        self._fps = round(fps, 2)  # MPEG-4 refuses a finer rate
        self._draft = self._path.absolute().with_name(f".clip-{os.getpid()}-{id(self):x}{suffix}")
        self._video: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._frames_written = 0
        try:
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            self._draft.touch()
        except OSError as error:
            raise self._unwritable(error.strerror) from error

    def write(self, image: Image) -> None:
        """The first picture sets the size, and later ones are scaled to it."""
        size = (image.shape[1], image.shape[0])
        if self._video is None:
            self._size = size
            self._video = cv2.VideoWriter(_spelled(self._draft), cv2.CAP_FFMPEG, self._codec, self._fps, size)
        if not self._video.isOpened():
            raise self._unwritable("the encoder would not start")
        self._video.write(image if size == self._size else cv2.resize(image, self._size))
        self._frames_written += 1

    def close(self) -> None:
        if not self._draft.exists():
            return
        try:
            if self._video is None:
                raise CameraError(f"There were no pictures for {self._path}. Record for longer.")
            self._video.release()
            if not self._is_whole():
                raise self._unwritable("the disk is probably full")
            with self._draft.open("r+b") as file:
                os.fsync(file.fileno())
            self._draft.replace(self._path)
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        finally:
            self._discard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        if kind is None:
            self.close()
        else:
            self._discard()

    def _is_whole(self) -> bool:
        """OpenCV does not report a failed write, so read the result back."""
        try:
            with ClipCamera(self._draft) as clip:
                return clip.frame_count >= self._frames_written
        except CameraError:
            return False

    def _discard(self) -> None:
        if self._video is not None:
            self._video.release()
        self._draft.unlink(missing_ok=True)

    def _unwritable(self, cause: str | None) -> CameraError:
        return CameraError(
            f"Cannot write the clip {self._path}: {cause}. Free some space or choose another place."
        )


def _inspect(path: Path) -> None:
    """Refuse what is not a whole video file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise CameraError(f"{path} is not a file. Name a video file.")
        with path.open("rb") as file:
            found = outline(file, status.st_size)
    except FileNotFoundError as error:
        raise CameraError(f"There is no clip at {path}. Check the name.") from error
    except OSError as error:
        raise CameraError(f"Cannot read the clip {path}: {error.strerror}. Choose another file.") from error
    if found is Container.FOREIGN:
        raise CameraError(f"{path} is not a video clip. Choose an MP4, MOV, AVI, MKV or WebM file.")
    if found is Container.CUT_SHORT:
        raise CameraError(f"The clip {path} is cut short. Copy or record it again.")


def _spelled(path: Path) -> str:
    """OpenCV crashes on a name that is not valid Unicode."""
    try:
        return str(path).encode().decode()
    except UnicodeError as error:
        raise CameraError(f"The name {str(path)!a} is not valid UTF-8. Rename it.") from error


def _damaged(path: Path) -> CameraError:
    return CameraError(f"The clip {path} is damaged or cut short. Copy or record it again.")
