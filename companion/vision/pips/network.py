"""Runs the shipped networks with OpenCV."""

import threading
from importlib import resources

import cv2
import numpy as np

from calibration.arrays import Array
from companion.errors import CompanionError
from companion.phrases import phrase


class Network:
    """One ONNX file beside this module, loaded on first use and safe to share between threads."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self._lock = threading.Lock()
        self._net: cv2.dnn.Net | None = None

    def run(self, batch: Array) -> Array:
        """Both the batch and the answer are laid out as (picture, row, column, channel)."""
        with self._lock:
            if self._net is None:
                self._net = self._load()
            self._net.setInput(np.ascontiguousarray(batch.transpose(0, 3, 1, 2)))
            return np.array(self._net.forward(), np.float32).transpose(0, 2, 3, 1)

    def _load(self) -> "cv2.dnn.Net":
        try:
            weights = resources.files(__package__).joinpath(self.file_name).read_bytes()
            return cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))
        except (OSError, cv2.error) as error:
            raise CompanionError(
                phrase(
                    "The dice reader's file {name} is missing or damaged: install the companion again.",
                    name=self.file_name,
                )
            ) from error
