import io
import queue

import pytest

from hardware import buzzer as buzzer_module
from hardware.buzzer import Note, ThreadedBuzzer, open_bell, open_buzzer, open_led
from hardware.errors import HardwareError
from hardware.pins import open_pins
from tests.hardware import fake_lgpio

PIN = 18
BLIP = (Note(1000, 0),)
FOR_EVER = (Note(1000, 1e6),)
PATIENCE = 30


@pytest.fixture(autouse=True)
def patient_farewell(monkeypatch):
    monkeypatch.setattr(buzzer_module, "FAREWELL_SECONDS", PATIENCE)


def test_an_active_buzzer_plays_the_rhythm(mock_pins):
    buzzer = open_buzzer(PIN, passive=False, pin_factory=mock_pins)
    buzzer.play((Note(500, 0), Note(0, 0), Note(900, 0)))
    buzzer.close()
    assert [state for _, state in mock_pins.pin(PIN).states] == [0, 1, 0, 1, 0]


def test_a_passive_buzzer_plays_the_pitches(mock_pins, monkeypatch):
    buzzer = open_buzzer(PIN, passive=True, pin_factory=mock_pins)
    pin, pitches = mock_pins.pin(PIN), []
    set_frequency = pin._set_frequency
    monkeypatch.setattr(pin, "_set_frequency", lambda hertz: (pitches.append(hertz), set_frequency(hertz)))
    buzzer.play((Note(400, 0), Note(3200, 0), Note(50_000, 0)))
    buzzer.close()
    assert pitches[:3] == [400, 3200, 8000]
    assert [state for _, state in pin.states] == [0, 0.5, 0]


def test_lgpio_pulses_only_during_a_note_and_the_pin_rests_low(monkeypatch, tmp_path):
    levels = []
    lgpio = fake_lgpio.install(
        monkeypatch, tmp_path, {0: "pinctrl-rp1"}, lambda chip, pin, level: levels.append(level)
    )
    monkeypatch.setattr(buzzer_module, "ThreadedBuzzer", lambda sound, release: (sound, release))
    sound, release = open_buzzer(PIN, passive=True, pin_factory=open_pins())
    assert lgpio.pulsing == {}
    for hertz in (400, 3200):
        sound(hertz)
        assert lgpio.pulsing == {PIN: (hertz, 50)}
        for _ in range(2):
            sound(0)
            assert (lgpio.pulsing, levels[-1]) == ({}, 0)
    release()


def test_a_pin_in_use_is_explained_and_a_closed_one_is_free(mock_pins):
    first = open_buzzer(PIN, passive=False, pin_factory=mock_pins)
    with pytest.raises(HardwareError, match="GPIO18 for the buzzer"):
        open_buzzer(PIN, passive=False, pin_factory=mock_pins)
    first.close()
    open_buzzer(PIN, passive=False, pin_factory=mock_pins).close()


def test_the_bell_rings_once_a_note():
    terminal = io.StringIO()
    bell = open_bell(terminal)
    bell.play((Note(500, 0), Note(0, 0), Note(500, 0)))
    bell.close()
    assert terminal.getvalue() == "\a\a"


def test_a_scheduled_tune_sounds_with_no_help_from_the_caller():
    heard, now = queue.Queue(), [0.0]
    buzzer = ThreadedBuzzer(lambda hertz: heard.put((now[0], hertz)), lambda: None, clock=lambda: now[0])
    buzzer.play(FOR_EVER)
    assert heard.get(timeout=PATIENCE) == (0, 1000)
    buzzer.schedule((Note(2000, 0),), at=0.01)
    now[0] = 0.01
    assert [heard.get(timeout=PATIENCE) for _ in range(2)] == [(0.01, 2000), (0.01, 0)]
    buzzer.close()


def test_closing_drops_a_deadline_still_to_come():
    heard = []
    buzzer = ThreadedBuzzer(heard.append, lambda: heard.append("released"), clock=lambda: 0.0)
    buzzer.schedule(BLIP, at=60)
    buzzer.close()
    assert heard == ["released"]


def test_closing_cuts_off_a_long_tune_and_ends_silent(monkeypatch):
    monkeypatch.setattr(buzzer_module, "FAREWELL_SECONDS", 0)
    heard = queue.Queue()
    buzzer = ThreadedBuzzer(heard.put, lambda: heard.put("released"))
    buzzer.play(FOR_EVER)
    assert heard.get(timeout=PATIENCE) == 1000
    buzzer.close()
    assert [heard.get(timeout=PATIENCE) for _ in range(2)] == [0, "released"]


def test_a_pin_that_fails_to_go_quiet_is_tried_again(monkeypatch, caplog):
    monkeypatch.setattr(buzzer_module, "RETRY_SECONDS", 0)
    heard, failures = queue.Queue(), [OSError("bad pin")] * 3

    def sound(hertz):
        if hertz == 0 and failures:
            raise failures.pop()
        heard.put(hertz)

    buzzer = ThreadedBuzzer(sound, lambda: None)
    for _ in range(2):
        buzzer.play(BLIP)
        assert [heard.get(timeout=PATIENCE) for _ in range(2)] == [1000, 0]
    buzzer.close()
    assert caplog.text.count("The buzzer failed") == 1


def test_the_light_is_lit_with_each_note(mock_pins):
    light = open_led(23, pin_factory=mock_pins)
    buzzer = open_buzzer(18, passive=False, pin_factory=mock_pins, light=light)
    buzzer.play((Note(880, 0.001), Note(0, 0.001), Note(440, 0.001)))
    buzzer.close()
    assert [change.state for change in mock_pins.pin(23).states] == [False, True, False, True, False]
