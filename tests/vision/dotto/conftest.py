import pytest

from calibration.profile import load_profile
from companion.games.dotto import DOTTO
from companion.simulator.scene import scene_for
from companion.vision.base import Hints


@pytest.fixture
def scene():
    scene = scene_for("dotto")
    scene.seat(2)
    return scene


@pytest.fixture(scope="session")
def pictures():
    return scene_for("dotto").setup_pictures()


@pytest.fixture(scope="session")
def learned_set(pictures):
    return DOTTO.learner().learn(pictures, Hints(), lambda _: None)


@pytest.fixture(scope="session")
def profile(simulated_profiles):
    return load_profile(simulated_profiles("dotto") / "dotto.profile", "dotto")


@pytest.fixture
def observer(profile):
    return DOTTO.observer(profile)
