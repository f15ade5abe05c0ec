"""Ditto!, as the rest of the program sees it."""

from calibration.profile import Profile
from companion.core.match import Switch
from companion.games.game import Game
from companion.referee.ditto.referee import DittoReferee
from companion.rules.ditto.state import PLAYERS
from companion.vision.base import Learner, Observer
from companion.vision.ditto.sighting import DittoSighting


def _observer(profile: Profile) -> Observer[DittoSighting]:
    from companion.vision.ditto.observer import DittoObserver

    return DittoObserver(profile)


def _learner() -> Learner:
    from companion.vision.ditto.learner import DittoLearner

    return DittoLearner()


DITTO = Game(
    name="ditto",
    title="Ditto!",
    set_name="ditto",
    players=PLAYERS,
    switches=(
        Switch("gotcha_hits_all", "A Gotcha! in a duel reaches everyone", False),
        Switch("raises", "Duellists may raise, up to 5 cards in all", False),
        Switch("short_must_fold", "A duellist with too few cards to match must fold", False),
    ),
    referee=DittoReferee,
    observer=_observer,
    learner=_learner,
)
