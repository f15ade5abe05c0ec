"""Run after the service stops, however it stopped. The kernel leaves a dead process's pin as it was."""

import os
import sys
from pathlib import Path

from gpiozero import DigitalOutputDevice

from companion.storage.paths import Home
from companion.storage.settings import NO_PIN, salvage_settings
from hardware.errors import HardwareError
from hardware.pins import claiming, open_pins


def main() -> None:
    # The unit copies the settings here as the service starts. With no copy, it ran on the defaults.
    runtime = os.environ.get("RUNTIME_DIRECTORY")
    settings = salvage_settings((Home(Path(runtime)) if runtime else Home.find()).settings)
    try:
        pins = open_pins(settings.gpio_chip if settings.gpio_chip >= 0 else None)
        with claiming("buzzer", settings.buzzer_pin):
            output = DigitalOutputDevice(settings.buzzer_pin, initial_value=False, pin_factory=pins)
    except HardwareError as error:
        sys.exit(f"The buzzer could not be silenced. {error}")
    print(f"{output.pin} is low, so the buzzer is silent.", flush=True)
    if settings.led_pin != NO_PIN:
        try:
            with claiming("light", settings.led_pin):
                light = DigitalOutputDevice(settings.led_pin, initial_value=False, pin_factory=pins)
            print(f"{light.pin} is low, so the light is out.", flush=True)
        except HardwareError as error:
            print(f"The light could not be put out. {error}", file=sys.stderr, flush=True)
    # At an ordinary exit gpiozero would let the pin float.
    os._exit(0)


if __name__ == "__main__":
    main()
