"""Dittle Battle and Dittle Clash: two games from one box."""

from dataclasses import replace
from typing import Any

from calibration.profile import Profile
from companion.core.events import Event
from companion.core.match import Match, Switch
from companion.games.game import Game, Notation
from companion.opponent.levels import LEVELS
from companion.phrases import phrase
from companion.referee.dittle.notation import read_game, write_game
from companion.referee.dittle.playing import PlayingReferee
from companion.referee.dittle.review import review_game
from companion.vision.base import Learner, Observer


def _observer(profile: Profile) -> Observer[Any]:
    from companion.vision.dittle.observer import DittleObserver

    return DittleObserver(profile)


def _learner() -> Learner:
    from companion.vision.dittle.learner import DittleLearner

    return DittleLearner()


def _read_game(text: str) -> tuple[Match, list[Event]]:
    return read_game(text, {game.name: game.match for game in (DITTLE, CLASH)})


_FIRST = Switch("first", phrase("Who moves first"), "anyone", choices=("anyone", "white", "black", "roll"))
_OPPONENT = (
    Switch("table_plays", phrase("The table plays"), "nobody", choices=("nobody", "white", "black")),
    Switch("level", phrase("The table's level"), min(LEVELS), limits=(min(LEVELS), max(LEVELS))),
)

DITTLE = Game(
    name="dittle",
    title="Dittle Battle",
    set_name="dittle",
    players=range(2, 3),
    switches=(
        _FIRST,
        Switch("turning_hops", phrase("Hops may turn a corner without a tilt first"), False),
        Switch("no_blocking", phrase("A full base row ends the game, and a die left at home costs 10"), False),
        *_OPPONENT,
    ),
    referee=PlayingReferee,
    observer=_observer,
    learner=_learner,
    seats=(phrase("White"), phrase("Black")),
    needs_camera=True,
    replay_ends_on="game_over",
    notation=Notation(write_game, _read_game),
    review=review_game,
)

CLASH = replace(
    DITTLE,
    name="clash",
    title="Dittle Clash",
    switches=(
        _FIRST,
        Switch("arrival_wins", phrase("Reaching the far row wins before any clash"), False),
        *_OPPONENT,
    ),
)
