"""Speech: an engine writes a WAV file, and ALSA's `aplay` plays it. Neither ever holds up the caller."""

import re
import subprocess
import threading
import wave
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np

from hardware.errors import HardwareError
from hardware.phrases import phrase

AUTO = "auto"
NO_SPEAKER = phrase("No speaker was found. Plug one in.")
MAX_CHARACTERS = 600
_PATIENCE_SECONDS = 90.0
_WORDS_A_MINUTE = 160
_CARDS = Path("/proc/asound")
# espeak-ng takes [[...]] for phonemes, and control characters for commands.
_NOT_WORDS = re.compile(r"[\[\]`\x00-\x1f]")


@dataclass(frozen=True)
class Utterance:
    text: str
    language: str
    volume: int
    """0 to 100."""
    delay: float = 0.0
    """Seconds for the buzzer to finish first."""


class Speaker(Protocol):
    @property
    def present(self) -> bool:
        """Whether there is a sound device just now."""

    def say(self, utterance: Utterance) -> Future[None]:
        """Cuts short whatever is being said. The future ends with a HardwareError if it could not be said."""

    def hush(self) -> None: ...

    def close(self) -> None: ...


def find_device(cards: Path) -> str | None:
    """What is plugged in comes before the Pi's own sockets, which are there with or without a speaker."""
    found = []
    for playback in sorted(cards.glob("card[0-9]*/pcm*p")):
        try:
            name = (playback.parent / "id").read_text().strip()
        except OSError:
            continue
        is_usb = (playback.parent / "usbid").exists()
        found.append((not is_usb, "hdmi" in name.lower(), name == "Headphones", name))
    return f"sysdefault:CARD={min(found)[-1]}" if found else None


class AlsaSpeaker:
    """The device is looked for at each utterance, so a speaker may be plugged in or pulled out at any time."""

    def __init__(self, device: str = AUTO, piper_model: str = "", cards: Path = _CARDS) -> None:
        self._device, self._piper_model, self._cards = device, piper_model, cards
        self._thread = ThreadPoolExecutor(1, "speech")
        self._lock = threading.Lock()
        self._cut = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def device(self) -> str | None:
        return find_device(self._cards) if self._device == AUTO else self._device

    @property
    def present(self) -> bool:
        return self.device is not None

    def say(self, utterance: Utterance) -> Future[None]:
        self.hush()
        self._cut = threading.Event()
        return self._thread.submit(self._speak, utterance, self._cut)

    def hush(self) -> None:
        with self._lock:
            self._cut.set()
            if self._process:
                self._process.kill()

    def close(self) -> None:
        self.hush()
        self._thread.shutdown(cancel_futures=True)

    def _speak(self, utterance: Utterance, cut: threading.Event) -> None:
        if (device := self.device) is None:
            raise HardwareError(NO_SPEAKER)
        words = _NOT_WORDS.sub(" ", utterance.text)[:MAX_CHARACTERS]
        try:
            with TemporaryDirectory(prefix="companion-speech-") as folder:
                file = Path(folder, "speech.wav")
                self._run(self._engine(utterance.language, file), words.encode(errors="replace"), cut)
                if not cut.wait(utterance.delay):
                    _scale(file, utterance.volume)
                    self._run(["aplay", "--quiet", "--device", device, str(file)], b"", cut)
        except (OSError, wave.Error, EOFError) as error:
            raise HardwareError(
                phrase("The table cannot speak: {reason}. Run the installer again.", reason=error)
            ) from error

    def _engine(self, language: str, file: Path) -> list[str]:
        """The words go to its standard input, where they cannot be taken for options."""
        if self._piper_model:
            return ["piper", "--model", self._piper_model, "--output_file", str(file)]
        return ["espeak-ng", "--stdin", "-b", "1", "-v", language, "-s", str(_WORDS_A_MINUTE), "-w", str(file)]

    def _run(self, command: list[str], given: bytes, cut: threading.Event) -> None:
        with self._lock:
            if cut.is_set():
                return
            process = self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
        try:
            complaint = process.communicate(given, _PATIENCE_SECONDS)[1]
        except subprocess.TimeoutExpired:
            process.kill()
            complaint = process.communicate()[1]
        if process.returncode and not cut.is_set():
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise HardwareError(
                phrase(
                    "The table cannot speak: {reason}. Check the speaker and the voice settings.",
                    reason=last_line[:200] or command[0],
                )
            )


def _scale(file: Path, volume: int) -> None:
    """Here, since cheap USB speakers have no mixer. Squared, as loudness is heard."""
    with wave.open(str(file)) as reading:
        form, samples = reading.getparams(), np.frombuffer(reading.readframes(reading.getnframes()), "<i2")
    with wave.open(str(file), "wb") as writing:
        writing.setparams(form)
        writing.writeframes((samples * np.float32(volume / 100) ** 2).astype("<i2").tobytes())
