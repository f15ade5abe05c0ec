"""Stands in for lgpio, underneath gpiozero's real lgpio factory."""

import sys
from unittest.mock import MagicMock

PI_5 = 0xC04170


class LgpioError(Exception):
    pass


def install(monkeypatch, folder, labels, on_level=lambda chip, pin, level: None):
    """`labels` maps chip numbers to labels. `on_level` hears each level driven, and None for a pin let go."""
    from gpiozero.pins.local import LocalPiFactory

    from hardware import pins

    outputs, pulsing = set(), {}

    def open_chip(number):
        if number not in labels:
            raise LgpioError("can not open gpiochip")
        return number

    def claim_output(chip, pin, level=0, *_):
        outputs.add(pin)
        on_level(chip, pin, int(level))

    def claim_input(chip, pin, *_):
        outputs.discard(pin)
        on_level(chip, pin, None)

    def tx_pwm(chip, pin, hertz, duty):
        """Pulses are timed even at no duty. Stopping them leaves the pin as it was, which at worst is high."""
        if hertz:
            pulsing[pin] = (hertz, duty)
        elif pulsing.pop(pin, None):
            on_level(chip, pin, 1)
        else:
            raise LgpioError("bad PWM micros")

    lgpio = MagicMock(error=LgpioError, pulsing=pulsing)
    lgpio.tx_pwm.side_effect = tx_pwm
    lgpio.gpiochip_open.side_effect = open_chip
    lgpio.gpio_get_chip_info.side_effect = lambda chip: [0, 54, f"gpiochip{chip}", labels[chip]]
    lgpio.gpio_get_mode.side_effect = lambda chip, pin: 2 * (pin in outputs)
    lgpio.gpio_claim_output.side_effect = lgpio.gpio_write.side_effect = claim_output
    lgpio.gpio_claim_input.side_effect = claim_input

    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    # Set before it is deleted, so that gpiozero's module, bound to this fake, goes when the test ends.
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    del sys.modules["gpiozero.pins.lgpio"]
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda self: PI_5)
    monkeypatch.setattr(LocalPiFactory, "pins", {})
    monkeypatch.setattr(pins, "DEVICES", folder)
    for number in labels:
        (folder / f"gpiochip{number}").touch()
    return lgpio
