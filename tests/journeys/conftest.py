from contextlib import ExitStack

import pytest

from companion.home import Home
from companion.simulator.rig import Rig
from companion.simulator.scene import scene_for

pytest.register_assert_rewrite("tests.journeys.checks")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def set_up(home):
    """Makes a rig that has learned its scene's set through the guided set-up."""
    with ExitStack() as stack:

        def make(game, seed, *, grid=None, **options):
            rig = stack.enter_context(Rig(scene_for(game, seed, grid), home, **options))
            rig.set_up()
            return rig

        yield make
