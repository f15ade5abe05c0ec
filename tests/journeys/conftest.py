from contextlib import ExitStack

import pytest

from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from companion.storage.paths import Home

pytest.register_assert_rewrite("tests.journeys.checks")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def set_up(home):
    """Makes a simulation that has learned its scene's set through the guided set-up."""
    with ExitStack() as stack:

        def make(game, seed, *, grid=None, **options):
            simulation = stack.enter_context(Simulation(scene_for(game, seed, grid), home, **options))
            simulation.set_up()
            return simulation

        yield make
