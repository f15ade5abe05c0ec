"""A push button between a pin and ground. It reports edges; taps and holds are the caller's to recognise."""

import logging
from collections.abc import Callable

from hardware.phrases import phrase
from hardware.pins import PinFactory, claiming

# Under lgpio a level must last this long to be reported at all, so a longer time would lose quick taps.
BOUNCE_SECONDS = 0.02
log = logging.getLogger(__name__)


class Button:
    def __init__(self, pin: int, on_edge: Callable[[bool], None], *, pin_factory: PinFactory) -> None:
        """`on_edge` gets True for down and False for up, on the driver's thread, so it should only enqueue.

        A button that is already down is reported at once, so that a stuck one can be noticed.
        """
        from gpiozero import DigitalInputDevice

        self._on_edge = on_edge
        with claiming(phrase("button"), pin):
            self._input = DigitalInputDevice(
                pin, pull_up=True, bounce_time=BOUNCE_SECONDS, pin_factory=pin_factory
            )
        self._input.when_activated = lambda: self._report(True)
        self._input.when_deactivated = lambda: self._report(False)
        if self._input.is_active:
            self._report(True)

    def close(self) -> None:
        self._input.close()

    def _report(self, down: bool) -> None:
        try:
            self._on_edge(down)
        except Exception:
            # lgpio has one thread for all callbacks, and an exception would end it for good.
            log.exception("A press of the button was lost. Press it again.")
