"""Keeping OpenCV and FFmpeg off the terminal, where each failure gets one line of ours instead."""

import os

import cv2

_FFMPEG_QUIET = "-8"
_OPENCV_SILENT = 0


def hush() -> None:
    """Call before the first clip or camera is opened. Set OPENCV_LOG_LEVEL to hear OpenCV again."""
    if "OPENCV_LOG_LEVEL" in os.environ:
        return
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)
    # The function moved between OpenCV 4.6 and 5.
    home = getattr(cv2.utils, "logging", cv2)
    home.setLogLevel(_OPENCV_SILENT)
