"""Ditto!, as the rest of the program sees it."""

from calibration.profile import Profile
from companion.games.game import Game
from companion.match import Switch
from companion.referee.ditto.referee import DittoReferee
from companion.rules.ditto.state import PLAYERS
from companion.vision.base import Eyes, Teacher
from companion.vision.ditto.sighting import Spread


def _eyes(profile: Profile) -> Eyes[Spread]:
    from companion.vision.ditto.eyes import DittoEyes

    return DittoEyes(profile)


def _teacher() -> Teacher:
    from companion.vision.ditto.teacher import DittoTeacher

    return DittoTeacher()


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
    eyes=_eyes,
    teacher=_teacher,
)
