import os
import tempfile
from functools import cache
from pathlib import Path

import cv2
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin
from hypothesis import settings

from companion.games import game_named
from companion.simulator.scene import scene_for
from companion.storage.paths import Home
from companion.storage.profiles import learn
from companion.vision.base import Hints
from tests.once import FOLDER_VARIABLE, once_a_run

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
cv2.setNumThreads(1)
# The workers fill every core already, so the commands that tests start keep to one thread too.
os.environ.update(OPENCV_FOR_THREADS_NUM="1", OMP_NUM_THREADS="1")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ[FOLDER_VARIABLE] = folder.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in getattr(item, "fixturenames", ()):
            item.add_marker("reference")


def lacking(reason):
    """Skip on a developer's machine, but never let CI pass by skipping."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def _never_the_owners_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPANION_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def mock_pins():
    factory = MockFactory(pin_class=MockPWMPin)
    yield factory
    factory.reset()  # On gpiozero 1.6, every factory shares one set of pins.


@pytest.fixture(scope="session")
def shared():
    """The folder of rendered tables, real photos and known answers that lies beside the checkout."""
    if not (SHARED / "tables").is_dir():
        lacking("needs the reference tables and photos in ../shared")
    return SHARED


@once_a_run
def simulated_profile(set_name):
    """The bytes of the profile of the simulator's set."""
    with tempfile.TemporaryDirectory() as folder:
        path, pictures = Path(folder) / "profile", scene_for(set_name).setup_pictures()
        learn(game_named(set_name).learner(), pictures, Hints(), path, lambda progress: None)
        return path.read_bytes()


@pytest.fixture(scope="session")
def simulated_profiles(tmp_path_factory):
    """Gives a `profiles` folder that holds the profile of the simulator's set for a game."""

    @cache
    def learned(game_name):
        set_name = game_named(game_name).set_name
        path = Home(tmp_path_factory.mktemp(game_name)).profile(set_name)
        path.parent.mkdir()
        path.write_bytes(simulated_profile(set_name))
        return path.parent

    return learned
