"""Profiles of the drawn decks, learned once for all the tests."""

import math
from functools import cache

from companion.vision.base import Hints
from companion.vision.ditto.learner import DittoLearner
from companion.vision.ditto.observer import DittoObserver
from tests.once import once_a_run
from tests.vision.ditto.tabletop import Scene

SET_UP_ON = {"bordered": "wood", "framed": "pale", "dark": "black", "plain": "checked"}


@once_a_run
def profile_of(style):
    pictures = Scene(style, SET_UP_ON.get(style, "wood"), size=(800, 600), across=400).set_up_pictures()
    return DittoLearner().learn(pictures, Hints(), lambda _: None).profile


@cache
def observer_for(style):
    return DittoObserver(profile_of(style))


def names_at(spread, scene, cards):
    """What was read at each card's centre: its name, None for "?", or "-" for nothing."""
    places = [scene.pixel(card.x, card.y) for card in cards]
    return [next((seen.name for seen in spread.cards if math.dist(seen.at, at) < 25), "-") for at in places]
