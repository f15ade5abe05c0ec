"""Learning from a corrected call, as the page and the command line drive it."""

from concurrent.futures import Future
from dataclasses import replace
from functools import cache

import pytest

from calibration.profile import load_profile, save_profile
from companion.cli import main
from companion.errors import CompanionError
from companion.games import game_named
from companion.play.misreadings import Misreading
from companion.simulator.scene import scene_for
from companion.storage import profiles
from companion.storage.paths import Home
from companion.vision.base import Hints
from companion.vision.pictures import to_jpeg
from hardware.camera import Frame
from tests.support import Family
from tests.vision.test_lessons import HARD, one_die_showing

DITTLE = game_named("dittle")


@cache
def marked_two():
    scene = one_die_showing(2, (1, 2)).scene
    return HARD["pen on twos"](scene), scene.truth()


class Learners(Family):
    def correct(self, truth=None):
        image, shown = marked_two()
        self.controller.table.misreading = Misreading(None, to_jpeg(image, quality=92), truth or shown)
        self.wait(0.1)

    def learn(self):
        self.correct()
        self.ask("learn")
        self.wait(0.1)

    @property
    def reads_the_two(self):
        return self.controller.table.observer.read(marked_two()[0]).dice.get("b3") == "W2"

    @property
    def lessons(self):
        return {game["name"]: game["lessons"] for game in self.page["games"] if game["lessons"]}


@pytest.fixture
def path(tmp_path, simulated_profiles):
    path = Home(tmp_path).profile("dittle")
    save_profile(load_profile(simulated_profiles("dittle") / path.name, "dittle"), path)
    return path


@pytest.fixture
def family(tmp_path, path):
    family = Learners(tmp_path)
    family.ask("start", game="clash")
    return family


def test_one_tap_teaches_the_running_game_and_another_takes_it_back(family):
    assert not family.page["game"]["can_learn"] and not family.reads_the_two
    family.correct()
    assert family.page["game"]["can_learn"]
    family.ask("learn")
    with pytest.raises(CompanionError, match="nothing new"):
        family.ask("learn")
    family.wait(0.1)
    assert family.reads_the_two and family.lessons == {"dittle": 1, "clash": 1}
    assert not family.page["game"]["can_learn"]
    family.ask("unlearn", game="dittle")
    assert not family.reads_the_two and family.lessons == {}
    with pytest.raises(CompanionError, match="no lesson"):
        family.ask("unlearn", game="dittle")


def test_a_lesson_that_fails_says_why_and_changes_nothing(family, path):
    before = path.read_bytes()
    family.correct({"board": [row.replace("B6", "B4") for row in marked_two()[1]["board"]]})
    family.ask("learn")
    family.wait(0.1)
    assert "really looks like another die" in family.page["notice"]["text"] and path.read_bytes() == before


def test_play_does_not_wait_for_a_lesson_and_a_refresh_meanwhile_is_not_lost(family, path, monkeypatch):
    worker, pending, finished = family.controller.lessons._worker, Future(), []

    def held_back(job, *args):
        finished.append(job(*args))
        return pending

    with monkeypatch.context() as patch:
        patch.setattr(worker, "submit", held_back)
        family.learn()
    assert family.lessons == {}
    save_profile(replace(load_profile(path, "dittle"), edition=7), path)
    pending.set_result(finished[0])
    family.wait(0.2)
    stored = load_profile(path, "dittle")
    assert (stored.edition, len(stored.lessons)) == (7, 1)


def test_lessons_outlast_a_refresh_and_a_relearn_but_not_a_new_set_up(family, path, capsys):
    family.learn()
    taught, start = load_profile(path, "dittle"), scene_for("dittle").picture()
    family.controller.see(Frame(255 - (255 - start) // 8 * 7, family.now))
    refreshed = load_profile(path, "dittle")
    assert refreshed.pictures != taught.pictures and len(refreshed.lessons) == 1
    main(["profile", "dittle", "--profile", str(path), "--relearn"])
    assert "corrected calls: 1" in capsys.readouterr().out
    assert profiles.open_observer(DITTLE, path).read(marked_two()[0]).dice["b3"] == "W2"
    profiles.learn(DITTLE.learner(), {"start": start}, Hints(), path, lambda _: None)
    assert load_profile(path, "dittle").lessons == ()
    for flag, lessons in (("--go-back", 1), ("--unlearn", 0)):
        main(["profile", "dittle", "--profile", str(path), flag])
        assert len(load_profile(path, "dittle").lessons) == lessons
