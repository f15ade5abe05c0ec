"""Dotto's entry in the registry."""

from calibration.dotto import GRID_SIZES
from calibration.dotto_names import renamed, swatches
from calibration.profile import Profile
from companion.core.events import TAP
from companion.core.match import Match, Switch
from companion.errors import CompanionError
from companion.games.game import Colours, Game
from companion.phrases import phrase
from companion.referee.dotto.referee import DottoReferee
from companion.rules.dotto import judge
from companion.vision.base import Learner, Observer
from companion.vision.dotto.sighting import DottoSighting


# Vision is imported on first use: a game with no camera never pays for OpenCV.
def _observer(profile: Profile) -> Observer[DottoSighting]:
    from companion.vision.dotto.observer import DottoObserver

    return DottoObserver(profile, judge)


def _learner() -> Learner:
    from companion.vision.dotto.learner import DottoLearner

    return DottoLearner(judge)


def _check(match: Match) -> None:
    shortest, longest = match.rules["timer_min"], match.rules["timer_max"]
    if shortest > longest:
        raise CompanionError(
            phrase(
                "The shortest round ({shortest} s) is longer than the longest ({longest} s). Change one of them.",
                shortest=shortest,
                longest=longest,
            )
        )


DOTTO = Game(
    name="dotto",
    title="Dotto",
    set_name="dotto",
    players=range(1, 6),
    switches=(
        Switch("handicap", phrase("Head start on every turn, in seconds"), 0, limits=(0, 60), per_player=True),
        Switch("tokens", phrase("Tokens"), 3, limits=(1, 9), per_player=True),
        Switch("timer_min", phrase("Shortest round, in seconds"), 20, limits=(1, 600)),
        Switch("timer_max", phrase("Longest round, in seconds"), 60, limits=(1, 600)),
        Switch(
            "too_close",
            phrase("Too close to call: replay the round, or lose"),
            "replay",
            choices=("replay", "lose"),
        ),
        Switch("strict", phrase("A card laid on a wrong grid is a foul, and the turn stays"), False),
        Switch(
            "buzz_at",
            phrase("Time of the first buzzer, or 0 for random"),
            0.0,
            limits=(0, 86400),
            replay_only=True,
        ),
    ),
    referee=DottoReferee,
    observer=_observer,
    learner=_learner,
    grids=GRID_SIZES,
    colours=Colours(swatches, renamed),
    check=_check,
    opening=(TAP,),
    replay_ends_on="buzz",
)
