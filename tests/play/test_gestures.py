import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.events import Sound
from companion.play.gestures import ButtonUse, Gesture, GestureReader
from companion.play.sounds import TUNES

STARTING, PLAYING, COUNTING, JOINING = ButtonUse
TAP, HOLD = (0.1, 0.2), (1.2, 0.2)


def gestures(presses, use):
    """Each press is how long the button is down, then how long it is up."""
    reader, t, made = GestureReader(), 0.0, []
    for down, up in presses:
        made += reader.edge(True, t, use) + reader.edge(False, t + down, use)
        t += down + up
    return made + reader.tick(t + 60)


def test_in_a_game_a_tap_counts_the_moment_it_is_released():
    reader = GestureReader()
    assert reader.edge(True, 0, PLAYING) == []
    assert reader.edge(False, 0.1, PLAYING) == [Gesture.TAP]


def test_a_hold_counts_while_the_button_is_still_down_and_is_not_also_a_tap():
    reader = GestureReader()
    reader.edge(True, 0, PLAYING)
    assert reader.tick(reader.wakes_at) == [Gesture.HOLD]
    assert reader.edge(False, 2, PLAYING) == []


def test_series_between_games():
    assert gestures([TAP], STARTING) == [Gesture.TAP]
    assert gestures([TAP, TAP], STARTING) == [Gesture.TAP]
    assert gestures([TAP, TAP, HOLD], STARTING) == [Gesture.ADMIT]
    assert gestures([TAP] * 5 + [HOLD], STARTING) == [Gesture.SHUT_DOWN]
    assert gestures([TAP] * 4 + [HOLD], STARTING) == [Gesture.MISCOUNTED]


@pytest.mark.parametrize(
    ("use", "taps", "meaning"),
    [
        (STARTING, 2, Gesture.ADMIT),
        (STARTING, 3, Gesture.UNDO),
        (STARTING, 5, Gesture.SHUT_DOWN),
        (PLAYING, 1, Gesture.HOLD),
        (PLAYING, 2, Gesture.MISCOUNTED),
        (PLAYING, 3, Gesture.UNDO),
        (PLAYING, 5, Gesture.MISCOUNTED),
        (COUNTING, 2, Gesture.HOLD),
        (COUNTING, 3, Gesture.HOLD),
    ],
)
def test_a_series_may_be_slow(use, taps, meaning):
    at_once = [] if use is STARTING else [Gesture.TAP] * taps
    assert gestures([(0.1, 0.8)] * taps + [HOLD], use) == [*at_once, meaning]


@given(st.lists(st.floats(0.05, 30), min_size=2, max_size=5), st.floats(1.1, 19))
def test_while_a_phone_asks_the_series_admits_it_at_any_pace_and_does_nothing_else(gaps, hold):
    made = gestures([*((0.1, gap) for gap in gaps), (hold, 1)], JOINING)
    assert made == [*[Gesture.JOINING_PRESS] * len(gaps), Gesture.ADMIT]


def test_a_long_hold_puts_the_game_away_but_a_stuck_button_does_not():
    assert gestures([(6, 1)], PLAYING) == [Gesture.HOLD, Gesture.PUT_AWAY]
    assert gestures([(300, 1)], PLAYING) == [Gesture.HOLD]


def test_bounce_makes_one_tap():
    assert gestures([(0.1, 0.005), (0.003, 0.004), (0.002, 1)], PLAYING) == [Gesture.TAP]


def test_bounce_as_the_button_closes_does_not_turn_a_hold_into_a_tap():
    assert gestures([(0.003, 0.004), (1.5, 1)], PLAYING) == [Gesture.HOLD]


def test_bounce_as_the_button_closes_keeps_the_tap():
    assert gestures([(0.003, 0.004), (0.1, 1)], PLAYING) == [Gesture.TAP]


@given(st.lists(st.tuples(st.floats(0, 30), st.floats(0, 2)), max_size=12))
def test_nothing_done_in_a_game_admits_a_phone_or_shuts_down(presses):
    assert not {Gesture.ADMIT, Gesture.SHUT_DOWN} & set(gestures(presses, PLAYING))


def test_every_sound_has_a_rhythm_of_its_own_for_a_buzzer_with_one_note():
    rhythms = {tuple((note.hertz > 0, note.seconds) for note in TUNES[sound]) for sound in Sound}
    assert len(rhythms) == len(Sound)
