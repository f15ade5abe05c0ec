"""A live set-up, as the button, the page and the camera drive it."""

import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.dotto import DottoSet
from calibration.errors import CalibrationError
from calibration.profile import load_profile, save_profile
from calibration.versions import original_of, previous_of
from companion.cli.keyboard import _Keyboard
from companion.errors import CompanionError
from companion.games import game_named
from companion.simulator.scene import scene_for
from companion.storage.paths import Home
from companion.storage.profiles import teach_from_best
from companion.vision.base import Hints
from companion.vision.photos.quality import BLURRED, BURNT, TOO_DARK
from companion.vision.photos.steadiness import MOVING
from hardware.camera import Frame
from tests.support import Family

RELEASED = Path(__file__).parents[1] / "released/0.1/home"


@cache
def picture(game, name):
    scene = scene_for(game)
    scene.pose(name)
    return scene.picture()


def lit(image, gain):
    return cv2.convertScaleAbs(image, alpha=gain)


class Owner(Family):
    def begin(self, game):
        self.game = game
        self.ask("setup", game=game)

    @property
    def setup(self):
        return self.page["setup"]

    @property
    def taken(self):
        return [one["name"] for one in self.setup["pictures"]]

    def show(self, image):
        self.controller.see(Frame(image, self.now))
        self.wait(0.1)

    def take(self, image=None):
        """Returns the problem."""
        self.wait(1)
        self.show(picture(self.game, self.setup["picture"]) if image is None else image)
        self.tap()
        return self.setup["problem"]


@pytest.fixture
def owner(tmp_path):
    owner = Owner(tmp_path)
    yield owner
    owner.controller.close()


@pytest.mark.parametrize(
    ("game", "title"), [("dotto", "Practice card 1"), ("ditto", "The 1"), ("dittle", "Starting position")]
)
def test_a_poor_picture_is_refused_by_name_and_spoils_nothing(owner, game, title):
    owner.begin(game)
    if game != "dittle":
        assert owner.take() is None
    good = picture(game, name := owner.setup["picture"])
    for image, cause in ((lit(good, 0.25), TOO_DARK), (lit(good, 4), BURNT), (cv2.blur(good, (21, 1)), BLURRED)):
        assert owner.take(image) == f"{title}: {cause}"
        assert name not in owner.taken
    assert (owner.take(), owner.taken[-1]) == (None, name)


def test_a_dim_empty_table_is_blamed_once_a_card_shows_it_up(owner):
    owner.begin("ditto")
    assert owner.take(lit(picture("ditto", "empty"), 0.35)) is None
    assert owner.take() == f"Empty table: {TOO_DARK}"
    assert (owner.take(), owner.taken, owner.setup["picture"]) == (None, ["empty", "1"], "2")


def test_a_doubt_can_be_overruled(owner):
    owner.begin("dotto")
    assert owner.take(cv2.blur(picture("dotto", "empty"), (15, 1))).endswith(BLURRED)
    owner.ask(owner.setup["choices"][0]["command"])
    assert owner.taken == ["empty"]


@pytest.mark.parametrize(("frames", "problem"), [(10, None), (50, f"Empty grid: {MOVING}")])
def test_the_picture_waits_for_a_moving_hand_to_leave(owner, frames, problem):
    owner.begin("dotto")
    empty = picture("dotto", "empty")
    for index in range(frames):
        owner.show(cv2.circle(empty.copy(), (200 + 8 * index, 300), 70, (170, 190, 240), -1))
        if index == 4:
            owner.ask("tap")
    for _ in range(8):
        owner.show(empty)
    assert owner.setup["problem"] == problem
    assert problem or owner.controller.setup.picture_set.pictures["empty"] is empty


def test_a_hold_says_that_is_all_and_any_picture_can_be_replaced(owner, tmp_path):
    owner.begin("dotto")
    assert [owner.take(), owner.take()] == [None, None]
    owner.press(1.2)
    assert [owner.take(), owner.take()] == [None, None]
    colours = len(owner.page["games"][0]["colours"])
    assert 2 < colours < 10 and f"{colours} colours" in owner.setup["summary"]

    owner.ask("retake", picture="done-1")
    assert owner.take(picture("dotto", "empty")).startswith("Practice card 1: ")
    owner.ask("keep")
    assert owner.setup["summary"] and owner.taken == ["empty", "done-1", "skip", "reverse"]
    owner.ask("retake", **owner.setup["choices"][0]["args"])
    assert owner.take() is None
    assert len(owner.page["games"][0]["colours"]) > colours
    assert not previous_of(Home(tmp_path).profile("dotto")).exists()


def test_the_previous_profile_outlasts_play_and_can_be_brought_back(owner, tmp_path):
    path = Home(tmp_path).profile("dittle")
    shutil.copytree(RELEASED / "profiles", path.parent)
    old = path.read_bytes()
    owner.begin("dittle")
    assert owner.take() is None
    owner.ask("leave_setup")
    owner.controller.catalogue.keep_refreshed(game_named("dittle"), load_profile(path, "dittle"))
    new = path.read_bytes()
    for wanted in (old, new):
        owner.ask("previous_setup", game="clash")
        assert path.read_bytes() == wanted
    previous_of(path).write_bytes(b"damaged")
    with pytest.raises(CalibrationError, match="damaged"):
        owner.ask("previous_setup", game="clash")
    assert path.read_bytes() == new


def test_an_older_profile_is_learned_again_once_and_kept(owner, tmp_path, simulated_profiles):
    path = Home(tmp_path).profile("dotto")
    save_profile(replace(load_profile(simulated_profiles("dotto") / path.name, "dotto"), edition=0), path)
    owner.ask("rename_colours", game="dotto", names={"red": "cherry"})
    old = path.read_bytes()
    owner.controller.upgrades.begin()
    owner.wait(0.5)
    profile = load_profile(path, "dotto")
    assert profile.edition == game_named("dotto").learner().edition and "cherry" in profile.facts["colours"]
    assert len(profile.facts["colours"]) == 10 and original_of(path, profile.edition).read_bytes() == old
    owner.ask("previous_setup", game="dotto")
    owner.controller.upgrades.begin()
    owner.wait(0.5)
    assert path.read_bytes() == old


def test_an_older_profile_whose_pictures_teach_nothing_stays_as_it_is(owner, tmp_path):
    shutil.copytree(RELEASED / "profiles", tmp_path / "profiles")
    owner.controller.upgrades.begin()
    owner.wait(0.5)
    for old in (RELEASED / "profiles").iterdir():
        assert (tmp_path / "profiles" / old.name).read_bytes() == old.read_bytes()
    assert owner.warnings == {}


def test_a_colour_met_in_play_can_be_renamed_and_loses_nothing_else(owner, tmp_path, simulated_profiles):
    path = Home(tmp_path).profile("dotto")
    stored = replace(load_profile(simulated_profiles("dotto") / path.name, "dotto"), corners={"skip": ((1, 2),)})
    save_profile(stored, path)
    known = DottoSet.from_profile(stored)
    dice, cards = (replace(look, tints=np.vstack([look.tints, [0.4] * 3])) for look in (known.dice, known.cards))
    wider = replace(known, names=(*known.names, "grey"), dice=dice, cards=cards)
    owner.controller.catalogue.keep_refreshed(game_named("dotto"), wider.to_profile(stored.pictures))
    owner.ask("rename_colours", game="dotto", names={"grey": "silver"})
    assert owner.page["games"][0]["colours"][-1]["name"] == "silver"
    assert load_profile(path, "dotto").corners == stored.corners and not previous_of(path).exists()


def test_colours_are_not_renamed_under_a_game(owner):
    owner.ask("start", game="dotto")
    with pytest.raises(CompanionError, match="being played"):
        owner.ask("rename_colours", game="dotto", names={"red": "cherry"})


def test_a_folder_loses_only_its_bad_spare_pictures():
    def teach(**changed):
        return teach_from_best(game_named("dotto").learner(), pictures | changed, Hints(), lambda _: None)

    pictures = {
        name: picture("dotto", name) for name in ("empty", "done-1", "done-2", "done-3", "skip", "reverse")
    }
    learned_set = teach(**{"done-4": lit(pictures["done-1"], 0.12), "done-5": pictures["empty"]})
    assert list(learned_set.left_out) == ["done-4", "done-5"] and learned_set.left_out["done-4"] == TOO_DARK
    assert "10 colours" in learned_set.summary and set(pictures) <= set(learned_set.profile.pictures)
    with pytest.raises(CalibrationError, match=f'"empty": {TOO_DARK}'):
        teach(empty=lit(pictures["empty"], 0.12))


def test_the_terminal_lists_the_pictures_and_picks_choices_by_number(owner, capsys):
    owner.begin("dotto")
    keys = _Keyboard(owner.loop)
    assert [owner.take(), owner.take()] == [None, None]
    for word, asked in (("1", "skip"), ("r", "skip"), ("2", "done-1"), ("1", "skip")):
        keys.type(word)
        owner.wait(0.2)
        assert owner.setup["picture"] == asked
    assert "2: Practice card 1" in capsys.readouterr().out
