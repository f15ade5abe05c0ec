import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.sequencer import GAP_SECONDS, MAX_BACKLOG, Note, Sequencer

LOW, HIGH, ALARM = (Note(500, 1),), (Note(1000, 1),), (Note(2000, 2),)


def hear(sequencer, now):
    """Every (time, pitch) until there is nothing left to play."""
    heard = []
    while now is not None:
        heard.append((pytest.approx(now), sequencer.advance(now)))
        now = sequencer.next_change
    return heard


def test_tunes_play_in_turn_with_a_gap():
    sequencer = Sequencer()
    sequencer.play((Note(500, 1), Note(0, 0.5), Note(700, 1)), 0)
    sequencer.play(HIGH, 0)
    assert hear(sequencer, 0) == [
        (0, 500),
        (1, 0),
        (1.5, 700),
        (2.5, 0),
        (2.5 + GAP_SECONDS, 1000),
        (3.5 + GAP_SECONDS, 0),
    ]


def test_a_full_backlog_loses_its_oldest():
    sequencer = Sequencer()
    for hertz in range(1, 101):
        sequencer.play((Note(hertz, 1),), 0)
    assert [hertz for _, hertz in hear(sequencer, 0) if hertz] == [1, *range(101 - MAX_BACKLOG, 101)]


def test_a_scheduled_tune_cuts_off_the_rest():
    sequencer = Sequencer()
    sequencer.schedule(ALARM, at=0.5, now=0)
    sequencer.play(LOW, 0)
    sequencer.play(HIGH, 0)
    assert hear(sequencer, 0) == [(0, 500), (0.5, 2000), (2.5, 0)]


def test_a_later_tune_waits_behind_a_due_one_that_has_not_yet_begun():
    sequencer = Sequencer()
    sequencer.schedule(ALARM, at=5, now=0)
    sequencer.play(LOW, 5.01)
    assert [hertz for _, hertz in hear(sequencer, 5.02)] == [2000, 0, 500, 0]


def test_a_new_schedule_replaces_the_old():
    sequencer = Sequencer()
    sequencer.schedule(LOW, at=3, now=0)
    sequencer.schedule(ALARM, at=7, now=1)
    assert hear(sequencer, 1) == [(1, 0), (7, 2000), (9, 0)]


@pytest.mark.parametrize(("when", "sounds"), [(4.99, False), (5, True), (5.01, True)])
def test_cancelling_drops_only_what_is_not_yet_due(when, sounds):
    sequencer = Sequencer()
    sequencer.schedule(ALARM, at=5, now=0)
    sequencer.cancel(when)
    assert any(hertz for _, hertz in hear(sequencer, when)) == sounds


def test_a_late_caller_skips_no_note():
    sequencer = Sequencer()
    sequencer.play((Note(500, 0.1), Note(700, 0.1)), 0)
    assert [sequencer.advance(now) for now in (0, 9, 9.05, 9.2)] == [500, 700, 700, 0]


notes = st.builds(Note, st.sampled_from([0, 500, 1000]), st.floats(0, 3))


@given(st.lists(st.lists(notes, max_size=4).map(tuple), max_size=8), st.floats(0, 20))
def test_whatever_is_playing_the_deadline_is_kept_and_silence_follows(tunes, deadline):
    sequencer = Sequencer()
    sequencer.schedule(ALARM, at=deadline, now=0)
    for tune in tunes:
        sequencer.play(tune, 0)
    heard = hear(sequencer, 0)
    assert (deadline, 2000) in heard
    assert heard[-1][1] == 0
    assert not sequencer.playing
