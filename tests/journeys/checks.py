"""What every whole game is held to."""

from calibration.schema import to_json
from companion.events import Sound
from companion.history import History
from companion.journal import Status
from companion.sounds import TUNES

# Events that report no decision, so the players have no truth to set beside them.
_COMMENTARY = {"start", "deal", "countdown", "tally", "seats", "removed", "pass", "out"}


def kinds(rig, kind):
    return [event for event in rig.events if event.kind == kind]


def assert_calls_match_the_players(rig):
    """Event for event: nothing missed, nothing invented, no question asked."""
    calls = [to_json(event) for event in rig.events if event.kind not in _COMMENTARY]
    told = [{key: call.get(key) for key in truth} for call, truth in zip(calls, rig.scene.happened, strict=False)]
    assert told + calls[len(told) :] == rig.scene.happened


def assert_finished_and_remembered(rig, home):
    assert rig.panel.shown["mode"] == "over"
    assert rig.panel.shown["warnings"] == []
    history = History(home.journal)
    (past,) = history.games(limit=5)
    assert past.status is not Status.PLAYING
    assert [(event.kind, event.text) for event in history.record(past.id)] == [
        (e.kind, e.text) for e in rig.events
    ]
    assert history.picture_ids(past.id).keys() == {event.seq for event in rig.events if event.call}
    assert times_sounded(rig, Sound.WIN) == 1
    assert rig.panel.hertz == 0


def times_sounded(rig, sound):
    """How often the buzzer's pin played this tune from start to end."""
    tune = [(note.hertz, round(note.seconds, 2)) for note in TUNES[sound]]
    heard = [(hertz, round(end - t, 2)) for (t, hertz), (end, _) in zip(rig.notes, rig.notes[1:], strict=False)]
    return sum(heard[start : start + len(tune)] == tune for start in range(len(heard)))
