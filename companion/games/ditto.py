"""Ditto!, as the rest of the program sees it."""

from calibration.profile import Profile
from companion.core.match import Switch
from companion.games.game import Game
from companion.phrases import phrase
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
        Switch(
            "just_play", phrase("Judge the cards as soon as all are laid, with no countdown"), True, earlier=False
        ),
        Switch(
            "lowest_seat_opens", phrase("The duellist in the lowest seat always wagers first"), False, earlier=True
        ),
        Switch("gotcha_hits_all", phrase("A Gotcha! in a duel reaches everyone"), False),
        Switch("raises", phrase("Duellists may raise, up to 5 cards in all"), False),
        Switch("short_must_fold", phrase("A duellist with too few cards to match must fold"), False),
    ),
    referee=DittoReferee,
    observer=_observer,
    learner=_learner,
)
