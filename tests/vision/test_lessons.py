"""What a lesson cures in each game, and what it is not allowed to teach."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.profile import MOST_LESSONS, Lesson, Profile, load_profile
from calibration.schema import to_json
from companion.games import game_named
from companion.simulator.scene import scene_for
from companion.vision.base import Learner
from companion.vision.pictures import to_jpeg
from hardware.camera import Frame
from tests.vision.dittle.boards import Watched, profile
from tools.lessons.hardships import HARDSHIPS

HARD = {hardship.name: hardship.photograph for hardship in HARDSHIPS}
DITTLE, DOTTO = game_named("dittle"), game_named("dotto")


def grey(level):
    return np.full((32, 32, 3), level, np.uint8)


class Levels(Learner):
    """Reads a grey picture right if it is near a taught level. A level above 200 spoils black."""

    step_for = next_step = learn = None

    def study(self, profile, image, truth):
        return {"level": image[0, 0, :1].astype(int) + truth.get("off by", 0)}

    def checker(self, profile):
        levels = [int(lesson.arrays["level"][0]) for lesson in profile.lessons]
        levels += [0] * all(level <= 200 for level in levels)
        return lambda image, truth: set() if any(abs(int(image[0, 0, 0]) - at) < 3 for at in levels) else {"all"}


def test_a_lesson_is_kept_only_if_it_cures_its_picture_and_spoils_no_other():
    known = Profile("grey", {}, pictures={"black": to_jpeg(grey(0)), "never read": to_jpeg(grey(150))})
    assert len(Levels().teach(known, grey(50), {}).lessons) == 1
    for level, truth, said in ((0, {}, "reads right"), (50, {"off by": 9}, "Nothing could"), (250, {}, "spoil")):
        with pytest.raises(CalibrationError, match=said):
            Levels().teach(known, grey(level), truth)


def test_an_earlier_lessons_picture_must_still_read_right():
    earlier = Lesson(to_jpeg(grey(0)), {}, {"level": np.array([99])})
    with pytest.raises(CalibrationError, match="spoil"):
        Levels().teach(Profile("grey", {}, lessons=(earlier,)), grey(250), {})


def test_the_oldest_lesson_makes_way():
    taught = Profile("grey", {})
    for number in range(1, MOST_LESSONS + 2):
        taught = Levels().teach(taught, grey(8 * number), {"number": number})
    assert [lesson.truth["number"] for lesson in taught.lessons] == list(range(2, MOST_LESSONS + 2))


def one_die_showing(value, place, degrees=0):
    table = Watched()
    table.put("W a1", place, value, degrees)
    return table


@cache
def taught_dittle(hardship, value):
    scene = one_die_showing(value, (1, 2)).scene
    return DITTLE.learner().teach(profile(), HARD[hardship](scene), scene.truth())


@pytest.mark.parametrize(("hardship", "value"), [("star for one", 1), ("pen on twos", 2), ("sticker", 3)])
def test_dittle_reads_what_it_was_taught_elsewhere_and_at_another_angle(hardship, value):
    scene = one_die_showing(value, (5, 4), degrees=98).scene
    picture = HARD[hardship](scene)
    assert to_json(DITTLE.observer(profile()).read(picture)) != scene.truth()
    assert to_json(DITTLE.observer(taught_dittle(hardship, value)).read(picture)) == scene.truth()


def test_a_die_on_a_square_that_was_taught_as_bare_is_still_seen():
    scene = one_die_showing(1, (3, 3)).scene
    assert to_json(DITTLE.observer(taught_dittle("sticker", 3)).read(HARD["sticker"](scene))) == scene.truth()


@pytest.mark.parametrize("claimed", ["W2", "B3", "."])
def test_dittle_does_not_learn_a_correction_that_the_picture_belies(claimed):
    scene = one_die_showing(3, (1, 2)).scene
    rows = [row.replace("W3", claimed) for row in scene.truth()["board"]]
    with pytest.raises(CalibrationError, match="Nothing"):
        DITTLE.learner().teach(profile(), scene.picture(), {"board": rows})


def test_dittle_does_not_learn_an_arm_as_the_dice_under_it():
    table = one_die_showing(3, (1, 2))
    with pytest.raises(CalibrationError, match="nothing to learn"):
        DITTLE.learner().teach(
            profile(), table.with_arm(table.scene.picture(), "c3", (120, 150, 210)), table.scene.truth()
        )


def test_a_watched_board_takes_a_lesson_keeps_it_through_a_new_start_and_gives_it_up():
    table = Watched()
    table.observer.take_lessons(taught_dittle("star for one", 1).lessons)
    table.watch()
    assert table.observer.take_refreshed_profile()
    table.put("W a1", (5, 4), 1)
    picture = HARD["star for one"](table.scene)
    assert table.watch(picture).dice["f5"] == "W1"
    table.observer.take_lessons(())
    assert table.watch(picture).dice.get("f5") != "W1"


@pytest.fixture(scope="module")
def dotto(simulated_profiles):
    """With one set-up picture to check, which is quicker."""
    whole = load_profile(simulated_profiles("dotto") / "dotto.profile", "dotto")
    return replace(whole, pictures={"done-1": whole.pictures["done-1"]})


def built(number, hardship):
    scene = scene_for("dotto")
    scene.pose(f"done-{number}")
    return HARD[hardship](scene) if hardship else scene.picture()


@pytest.mark.parametrize("hardship", ["cheap bulb", "faded reds"])
def test_dotto_reads_other_cards_after_one_lesson(dotto, hardship):
    before = DOTTO.observer(dotto)
    pictures = (built(number, hardship) for number in range(1, 20))
    misread = (picture for picture in pictures if not before.read(picture).complete)
    taught = DOTTO.learner().teach(dotto, next(misread), {"complete": True})
    other = next(misread)
    stream = [before.watch(Frame(other, 0.0))]
    before.take_lessons(taught.lessons)
    stream.append(before.watch(Frame(other, 0.1)))
    assert [seen.complete for seen in stream] == [False, True] and stream[0].card.serial == stream[1].card.serial
    assert DOTTO.observer(taught).read(other).complete


def test_dotto_does_not_learn_a_correction_that_the_picture_belies(dotto):
    scene = scene_for("dotto")
    scene.pose("done-1")
    with pytest.raises(CalibrationError, match="really looks right"):
        DOTTO.learner().teach(dotto, scene.picture(), {"complete": False})
    die = next(f"die {die}" for die, (_, face) in scene._in_grid().items() if 0 < face < 4)
    scene.pieces[die] = scene.poked(die)
    with pytest.raises(CalibrationError, match="Nothing"):
        DOTTO.learner().teach(dotto, scene.picture(), {"complete": True})


@pytest.mark.parametrize("game", [DITTLE, DOTTO], ids=["dittle", "dotto"])
def test_a_damaged_lesson_is_reported_as_damage(dotto, game):
    sound = dotto if game is DOTTO else profile()
    with pytest.raises(CalibrationError, match="damaged"):
        game.observer(replace(sound, lessons=(Lesson(b"", {}, {}),)))


@pytest.mark.parametrize("game", [DITTLE, DOTTO], ids=["dittle", "dotto"])
def test_an_observer_says_when_it_has_never_seen_its_game(dotto, game):
    observer, scene = game.observer(dotto if game is DOTTO else profile()), scene_for(game.name)
    observer.watch(Frame(scene.painter.photograph(scene.room, [])[::2, ::2].copy(), 0.0))
    assert "was seen" in observer.never_seen
    scene.scatter()
    observer.watch(Frame(scene.picture(), 0.1))
    assert observer.never_seen == ""


def test_a_dittle_board_is_not_taken_for_a_game_of_dotto(dotto):
    observer = DOTTO.observer(dotto)
    observer.watch(Frame(scene_for("dittle").picture(), 0.0))
    assert observer.never_seen
