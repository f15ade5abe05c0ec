"""What every game owes the table, checked by random play through the buttons that its referee offers."""

import json
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.events import HOLD, REDO, TAP, UNDO, Command, standing
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.play.table import Table
from companion.simulator.scene import scene_for
from companion.storage.profiles import open_observer
from hardware.camera import Frame

JUNK = st.recursive(st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.text(max_size=3), st.lists)


def random_play(game, seed, observer=None, picture=None):
    """Yields the table, and the time, after each of many random doings."""
    chance = Random(seed)
    table = Table(
        game, game.match(chance.choice(game.players)), observer=observer, chance=chance, listener=lambda *_: None
    )
    now = 0.0
    table.begin(now, sighted=observer is not None)
    for _ in range(80):
        for _ in range(8 if observer else 0):
            now += 0.2
            table.see(Frame(picture, now))
        now += chance.choice((0.1, 3, 70))
        table.tick(now)
        calls = [event for event in standing(table.record) if event.call][-3:]
        offered = [
            *table.referee.choices() * 4,
            *(choice for call in calls for choice in table.overrules(call)[-3:]),
        ]
        with suppress(CompanionError):
            table.obey(
                chance.choice([TAP, HOLD, Command(UNDO), Command(REDO), *(choice.command for choice in offered)]),
                now,
            )
        yield table, now


def shown(referee, record, *, but):
    """All that the players can read or press."""
    parts = referee.view() | {
        "outcome": referee.outcome,
        "choices": referee.choices(),
        "overrules": [referee.overrules(event) for event in standing(record)[-10:] if event.call],
    }
    return {name: part for name, part in parts.items() if name not in but}


def only_watched(game, view):
    """The parts that come from what the camera sees just now, which no event holds."""
    if game.set_name == "dittle":
        return {"headline", "phase", "fix", "choices"}
    if game.set_name == "ditto" and view["phase"] in ("countdown", "looking", "asking"):
        return {"headline", "phase", "button", "verdict", "asking", "players", "choices"}
    return {"card", "special", "head_start"}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", GAME_NAMES)
def test_stored_events_alone_rebuild_the_game(name, seed, simulated_profiles):
    game, observer, picture = game_named(name), None, None
    if game.needs_camera:
        observer = open_observer(game, simulated_profiles(game.set_name) / f"{game.set_name}.profile")
        picture = scene_for(name).picture()
    for table, _ in random_play(game, seed, observer, picture):
        stored = [replace(event, data=json.loads(json.dumps(dict(event.data)))) for event in table.record]
        rebuilt = game.referee(table.match, Random(0))
        rebuilt.sighted = table.referee.sighted
        rebuilt.restore(standing(stored))
        view = json.loads(json.dumps(table.referee.view()))
        watched = only_watched(game, view)
        assert shown(rebuilt, stored, but=watched) == shown(table.referee, table.record, but=watched)
        assert view["headline"]
    assert table.record


@pytest.mark.parametrize("name", GAME_NAMES)
@given(seed=st.integers(0, 20), junk=JUNK, data=st.data())
def test_a_command_with_junk_for_an_argument_is_obeyed_or_refused_whole(name, seed, junk, data):
    for step, (table, now) in enumerate(random_play(game_named(name), seed)):  # noqa: B007
        if step == seed:
            break
    command = data.draw(st.sampled_from([Command("unheard-of"), *(c.command for c in table.referee.choices())]))
    record, view = list(table.record), table.referee.view()
    try:
        table.obey(Command(command.name, dict.fromkeys(command.args, junk)), now)
    except CompanionError:
        assert (table.record, table.referee.view(), table.referee.take_events()) == (record, view, [])
