"""What every whole game is held to."""

from calibration.schema import to_json
from companion.core.events import Sound, standing
from companion.play.sounds import TUNES
from companion.storage.history import History
from companion.storage.rows import Status

# Events that report no decision, so the players have no truth to set beside them.
_COMMENTARY = {"start", "deal", "countdown", "tally", "seats", "removed", "pass", "out"}


def kinds(simulation, kind):
    return [event for event in simulation.events if event.kind == kind]


def assert_calls_match_the_players(simulation):
    """Event for event: nothing missed, nothing invented, no question asked."""
    calls = [to_json(event) for event in standing(simulation.events) if event.kind not in _COMMENTARY]
    told = [
        {key: call.get(key) for key in truth}
        for call, truth in zip(calls, simulation.scene.happened, strict=False)
    ]
    assert told + calls[len(told) :] == simulation.scene.happened


def assert_finished_and_remembered(simulation, home):
    assert simulation.panel.shown["mode"] == "over"
    assert simulation.panel.shown["warnings"] == []
    history = History(home.journal)
    (past,) = history.games(limit=5)
    assert past.status is not Status.PLAYING
    assert [(event.kind, event.text) for event in history.record(past.id)] == [
        (e.kind, e.text) for e in simulation.events
    ]
    first_made = {event.seq for event in simulation.events if event.call and event.first_seq == event.seq}
    assert history.picture_ids(past.id).keys() == first_made
    assert times_sounded(simulation, Sound.WIN) == 1
    assert simulation.panel.hertz == 0


def times_sounded(simulation, sound):
    """How often the buzzer's pin played this tune from start to end."""
    tune = [(note.hertz, round(note.seconds, 2)) for note in TUNES[sound]]
    heard = [
        (hertz, round(end - t, 2))
        for (t, hertz), (end, _) in zip(simulation.notes, simulation.notes[1:], strict=False)
    ]
    return sum(heard[start : start + len(tune)] == tune for start in range(len(heard)))
