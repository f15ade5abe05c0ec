"""The Pi's header, as a gpiozero pin factory that is passed around and never made the global default."""

import contextlib
import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from hardware.errors import HardwareError
from hardware.phrases import phrase

# gpiozero has no type annotations.
PinFactory: TypeAlias = Any

DEVICES = Path("/dev")
MODEL = Path("/proc/device-tree/model")
# Pi 5, Pi 4, and older. The chip's number changes between kernels, but its label does not.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def is_pi() -> bool:
    try:
        return MODEL.read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def open_pins(chip: int | None = None) -> PinFactory:
    """Open /dev/gpiochip`chip`, or whichever chip drives the header."""
    lgpio = _import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

    number = _header_chip(lgpio) if chip is None else chip

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        def __init__(self) -> None:
            # gpiozero 2.0.1 ignores its `chip` argument, so this replaces that constructor.
            super(LGPIOFactory, self).__init__()
            self._handle = lgpio.gpiochip_open(number)
            self._chip = number
            self.pin_class = LGPIOPin

    try:
        return HeaderFactory()
    except lgpio.error as error:
        raise HardwareError(
            phrase(
                "Cannot open gpiochip{number} ({reason}). Correct the chip in the settings, "
                "or run `sudo adduser $USER gpio` and log in again.",
                number=number,
                reason=error,
            )
        ) from error


@contextlib.contextmanager
def claiming(part: str, pin: int) -> Iterator[None]:
    """Explain a pin that cannot be had. gpiozero and lgpio share no error class."""
    try:
        yield
    except Exception as error:
        raise HardwareError(
            phrase(
                "Cannot use GPIO{pin} for the {part} ({reason}). Choose a free pin in "
                "the settings; if the companion's service holds it, run `sudo systemctl stop companion`.",
                pin=pin,
                part=part,
                reason=str(error) or type(error).__name__,
            )
        ) from error


def _import_lgpio() -> Any:
    try:
        # On import lgpio makes and opens a pipe in the working directory, which may be read-only.
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            lgpio = importlib.import_module("lgpio")
    except (ImportError, OSError) as error:
        raise HardwareError(
            phrase(
                "The button and buzzer need lgpio, which does not load ({reason}). On a Pi, run `sudo apt "
                "install python3-lgpio`.",
                reason=error,
            )
        ) from error
    if not hasattr(lgpio, "gpiochip_open"):
        raise HardwareError(
            phrase("This lgpio is an empty stub from pip. Remove it; run `sudo apt install python3-lgpio`.")
        )
    return lgpio


def _header_chip(lgpio: Any) -> int:
    for number in sorted(int(node.name.removeprefix("gpiochip")) for node in DEVICES.glob("gpiochip[0-9]*")):
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label in HEADER_LABELS:
                return number
    raise HardwareError(
        phrase(
            "The Pi's pin header was not found. Either run `sudo adduser $USER gpio` and log in again, "
            "or put the chip's number from `gpiodetect` in the settings.",
        )
    )
