import pytest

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
def lesson(pictures):
    return DOTTO.teacher().learn(pictures, Hints(), lambda _: None)


@pytest.fixture
def eyes(lesson):
    return DOTTO.eyes(lesson.profile)
