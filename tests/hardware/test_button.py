import pytest

from hardware.button import Button
from hardware.errors import HardwareError

PIN = 17


def press(mock_pins):
    mock_pins.pin(PIN).drive_low()
    mock_pins.pin(PIN).drive_high()


def test_edges_are_reported_until_it_is_closed(mock_pins):
    edges = []
    button = Button(PIN, edges.append, pin_factory=mock_pins)
    assert mock_pins.pin(PIN).pull == "up"
    press(mock_pins)
    button.close()
    press(mock_pins)
    assert edges == [True, False]


def test_a_callback_that_raises_never_reaches_the_drivers_thread(mock_pins, caplog):
    edges = []

    def fail(down):
        edges.append(down)
        raise ZeroDivisionError

    button = Button(PIN, fail, pin_factory=mock_pins)
    press(mock_pins)
    press(mock_pins)
    button.close()
    assert edges == [True, False] * 2
    assert "was lost" in caplog.text


def test_a_button_stuck_from_the_start_is_reported(mock_pins, monkeypatch):
    monkeypatch.setattr(mock_pins.pin(PIN), "_get_state", lambda: False)
    edges = []
    Button(PIN, edges.append, pin_factory=mock_pins).close()
    assert edges == [True]


def test_a_pin_that_does_not_exist_is_explained(mock_pins):
    with pytest.raises(HardwareError, match=r"GPIO99 for the button.*Choose a free pin"):
        Button(99, print, pin_factory=mock_pins)
