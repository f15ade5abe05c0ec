"""An MJPEG or RTSP stream, such as a phone's camera app sends, through PyAV."""

import logging
import math
import threading
import time
from typing import Any

import av

from hardware.camera import Frame
from hardware.errors import CameraError
from hardware.phrases import phrase

OPEN_SECONDS = 10.0
CAPTURE_SECONDS = 4.0
DAMAGE_SECONDS = 4.0
MAX_PIXELS = 1920 * 1440
MAX_WAITING_BYTES = 8_000_000
# A stream at just the wanted rate arrives unevenly, and should lose no frames for it.
_SHARE_OF_INTERVAL = 0.75

_OPTIONS = {
    # Not a playlist, which could name other addresses or files.
    "format_whitelist": "mpjpeg,mjpeg,rtsp",
    "http_proxy": "",
    # A packet lost over UDP would smear the picture.
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    # Looking into the stream decodes it, which for a huge picture would take too much memory.
    "skip_frame": "all",
    "analyzeduration": "100000",
    "fpsprobesize": "0",
}


class StreamCamera:
    """A thread reads all the time, so that nothing queues up on the way. Only `capture` decodes.

    A picture needs no packet from before the last key frame, and in MJPEG every packet is one.
    """

    def __init__(self, address: str, *, shown_as: str, width: int, fps: float) -> None:
        # FFmpeg's own messages can hold the password.
        logging.getLogger("libav").setLevel(logging.CRITICAL + 1)
        self._shown_as = shown_as
        self._width = width
        self._interval = _SHARE_OF_INTERVAL / fps
        self._news = threading.Condition()
        self._decoder: Any = None
        self._waiting: list[bytes] = []
        self._arrived_at = self._taken_at = -math.inf
        self._fault: CameraError | None = None
        self._closed = False
        threading.Thread(target=self._read, args=[address], name="stream", daemon=True).start()
        with self._news:
            # Looking a name up is outside FFmpeg's own time limit.
            self._news.wait_for(lambda: self._fault or self._waiting, OPEN_SECONDS)
            if self._fault or not self._waiting:
                self.close()
                raise self._fault or self._silent()

    def capture(self) -> Frame:
        deadline = time.monotonic() + DAMAGE_SECONDS
        while True:
            picture = None
            for packet in self._take():
                try:
                    for decoded in self._decoder.decode(av.Packet(packet)):
                        picture = None if decoded.is_corrupt else decoded
                except av.FFmpegError:
                    picture = None
            if picture:
                scale = min(1, self._width / max(picture.width, picture.height))
                size = {"width": round(picture.width * scale), "height": round(picture.height * scale)}
                image = picture.reformat(format="bgr24", interpolation="AREA", **size).to_ndarray()
                return Frame(image.copy(), self._taken_at)
            if time.monotonic() >= deadline:
                raise CameraError(
                    phrase(
                        "The pictures from {address} are damaged or too large. Choose 1280x720 in the camera app.",
                        address=self._shown_as,
                    )
                )

    def close(self) -> None:
        """The reader hangs up at its next packet, or when it tires of waiting for one."""
        self._closed = True

    def _take(self) -> list[bytes]:
        def is_due() -> bool:
            return bool(self._waiting) and self._arrived_at >= self._taken_at + self._interval

        with self._news:
            self._news.wait_for(lambda: self._fault or is_due(), CAPTURE_SECONDS)
            if self._fault or not is_due():
                raise self._fault or self._stopped()
            packets, self._waiting, self._taken_at = self._waiting, [], self._arrived_at
            return packets

    def _read(self, address: str) -> None:
        fault = None
        try:
            with av.open(address, options=_OPTIONS, timeout=(OPEN_SECONDS, CAPTURE_SECONDS)) as source:
                self._follow(source, source.streams.video[0])
        # Never chained or quoted, since it names the whole address.
        except Exception as error:
            fault = None if self._arrived_at > 0 else self._explained(error)
        with self._news:
            self._fault = fault or self._stopped()
            self._news.notify_all()

    def _follow(self, source: Any, video: Any) -> None:
        # A decoder of its own, which outlives the connection and belongs to the thread that captures.
        self._decoder = av.CodecContext.create(video.codec_context.name, "r")
        self._decoder.options = {"max_pixels": str(MAX_PIXELS), "err_detect": "explode"}
        if video.codec_context.extradata:
            self._decoder.extradata = video.codec_context.extradata
        unbroken = False
        for packet in source.demux(video):
            if self._closed:
                return
            with self._news:
                if packet.is_keyframe:
                    self._waiting, unbroken = [], True
                if packet.is_corrupt or packet.size + sum(map(len, self._waiting)) > MAX_WAITING_BYTES:
                    self._waiting, unbroken = [], False
                if unbroken and packet.size:
                    self._waiting.append(bytes(packet))
                    self._arrived_at = time.monotonic()
                    self._news.notify_all()

    def _explained(self, error: Exception) -> CameraError:
        address = self._shown_as
        if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
            return CameraError(
                phrase(
                    "The camera at {address} refuses the user name or password. Correct them in its address.",
                    address=address,
                )
            )
        if isinstance(error, av.error.HTTPClientError | ValueError | LookupError):
            return CameraError(
                phrase(
                    "There is no MJPEG or RTSP video at {address}. Copy the video's address from the camera app.",
                    address=address,
                )
            )
        return self._silent()

    def _silent(self) -> CameraError:
        return CameraError(
            phrase(
                "The camera at {address} does not answer. Start its app, and check that it is on the same Wi-Fi.",
                address=self._shown_as,
            )
        )

    def _stopped(self) -> CameraError:
        return CameraError(
            phrase(
                "The camera at {address} has stopped sending pictures. Keep its app open and its screen on.",
                address=self._shown_as,
            )
        )
