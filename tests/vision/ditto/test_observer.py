import json
import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.profile import load_profile, save_profile
from calibration.schema import to_json
from companion.core.events import TAP
from companion.games.ditto import DITTO
from companion.play.table import Table
from companion.vision.base import Hints
from companion.vision.ditto.observer import DittoObserver
from companion.vision.ditto.reader import CardReader
from hardware.camera import Frame
from tests.vision.ditto.learned import names_at, observer_for, profile_of
from tests.vision.ditto.tabletop import FACES, STYLES, Laid, Scene, ring

OTHER_DAYS = {
    "dim": {"cloth": "pale", "light": (0.3, 0.33, 0.35), "noise": 4, "across": 700},
    "lamp": {"cloth": "checked", "light": (0.45, 0.75, 1.0), "tilt": 28, "roll": 70, "blur": 1.3},
    "glare": {"cloth": "flowered", "glare": 140, "roll": 200},
}


@pytest.mark.parametrize("style", STYLES)
def test_every_card_is_read_on_other_days_and_decks_are_ignored(style):
    for index, day in enumerate(OTHER_DAYS.values()):
        scene, names = Scene(style, **day), [*FACES[index::3], FACES[index]]
        cards, decks = ring(names, np.random.default_rng(index))
        spread = observer_for(style).read(scene.picture(decks + cards))
        assert names_at(spread, scene, cards) == names
        assert len(spread.cards) == len(cards)


@pytest.mark.parametrize("style", ["framed", "borderless"])
def test_cards_that_touch_or_overlap_a_little_are_read(style):
    scene, cards = Scene(style), [Laid("3", -63), Laid("5"), Laid("boom", 60, 30, 25)]
    assert names_at(observer_for(style).read(scene.picture(cards)), scene, cards) == ["3", "5", "boom"]


@pytest.mark.parametrize("style", ["plain", "pictured", "pips"])
def test_a_card_partly_hidden_is_never_misnamed(style):
    scene, chance = Scene(style, size=(800, 600), across=380), np.random.default_rng(5)
    for name in "1345":
        card = Laid(name, degrees=chance.uniform(0, 360))
        on_top = Laid("back", *chance.uniform(20, 45, 2), chance.uniform(0, 360))
        finger = (*chance.uniform(-8, 8, 2), chance.uniform(0, 360), 18)
        at_the_edge = replace(card, x=180)
        for picture in (scene.picture([card, on_top, at_the_edge]), scene.picture([card], finger)):
            assert {seen.name for seen in observer_for(style).read(picture).cards} <= {name, None}


def test_five_pips_with_a_finger_on_the_middle_one_are_not_a_four():
    spread = observer_for("pips").read(Scene("pips").picture([Laid("5")], hand=(0, 0, 0, 18)))
    assert [card["card"] for card in to_json(spread)["cards"]] == ["?"]


def test_a_card_that_is_not_in_the_game_is_a_question():
    scene, cards = Scene("framed"), [Laid("rules", -90), Laid("7", 90)]
    assert names_at(observer_for("framed").read(scene.picture(cards)), scene, cards) == [None, None]


@pytest.mark.parametrize("size", [(640, 480), (2592, 1944), (720, 1280)])
def test_pixels_are_reported_at_the_size_given(size):
    scene, cards = Scene(size=size, across=420), [Laid("2", -80, 30, 40), Laid("gotcha", 90, -40, 200)]
    picture = scene.picture(cards)
    spread = observer_for("bordered").read(picture)
    assert names_at(spread, scene, cards) == ["2", "gotcha"]
    assert (observer_for("bordered").annotate(picture, spread) != picture).any()


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 900, 3), (480, 640, 3)])
def test_a_useless_picture_holds_no_cards(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert observer_for("bordered").read(noise).describe() == "No card is face up."


def test_only_this_games_decks_or_cards_are_recognised():
    observer = observer_for("bordered")
    assert observer.recognises(Scene().picture([Laid("back")]))
    assert observer.recognises(Scene().picture([Laid("4")]))
    assert not observer.recognises(Scene(cloth="checked").picture())
    assert not observer.recognises(Scene("plain").picture([Laid("back"), Laid("4", 100)]))


def test_a_profile_survives_its_file_and_a_damaged_one_is_refused(tmp_path):
    save_profile(profile_of("bordered"), tmp_path / "ditto")
    profile = load_profile(tmp_path / "ditto", "ditto")
    assert DittoObserver(profile).read(Scene().picture([Laid("4")])).cards[0].name == "4"
    for damage in ({"arrays": {}}, {"facts": {}}, {"arrays": dict.fromkeys(profile.arrays, np.zeros(3))}):
        with pytest.raises(CalibrationError, match="damaged"):
            DittoObserver(replace(profile, **damage))
    with pytest.raises(CalibrationError, match="newer"):
        DittoObserver(replace(profile, facts={**profile.facts, "version": 2}))


class Stream:
    def __init__(self, monkeypatch):
        self.observer, self.t, self.reads = DittoObserver(profile_of("framed")), 0, 0
        read = CardReader.read

        def counted(*args):
            self.reads += 1
            return read(*args)

        monkeypatch.setattr(CardReader, "read", counted)

    def show(self, pictures, seconds):
        for index in range(round(seconds * 10)):
            self.t += 0.1
            spread = self.observer.watch(Frame(pictures[index % len(pictures)], self.t))
        return spread


SMALL = Scene("framed", "pale", size=(800, 600), across=440)


def test_a_stream_is_read_once_each_time_it_comes_to_rest(monkeypatch):
    stream, cards = Stream(monkeypatch), [Laid("ditto", -80), Laid("3", 80)]
    spread = stream.show([SMALL.picture(cards, seed=seed) for seed in range(3)], 4)
    assert spread.still and stream.reads == 1
    waving = stream.show([SMALL.picture(cards, hand=(x, -100, 80, 70)) for x in (-90, 0, 90)], 0.3)
    assert waving.hidden and len(waving.cards + waving.hidden) == 2
    assert stream.reads == 1
    cards[0] = Laid("boom", -80)
    assert names_at(stream.show([SMALL.picture(cards)], 1), SMALL, cards) == ["boom", "3"]
    assert names_at(stream.show([SMALL.picture(cards[:1])], 1), SMALL, cards) == ["boom", "-"]
    assert stream.reads == 2


def test_a_hand_fidgeting_at_the_edge_does_not_hold_up_the_reading(monkeypatch):
    stream, cards = Stream(monkeypatch), [Laid("1", -80), Laid("3", 60)]
    hands = [(190, y, 0, 40) for y in (100, 110, 120)]
    stream.show([SMALL.picture(hand=hand) for hand in hands], 3)
    spread = stream.show([SMALL.picture(cards, hand) for hand in hands], 2)
    assert spread.still and names_at(spread, SMALL, cards) == ["1", "3"]
    assert stream.reads == 2


def test_a_reveal_beside_a_face_up_discard_pile_from_pictures_to_verdict():
    observer, pile = DittoObserver(profile_of("framed")), [Laid("2", 150, 90, 10), Laid("boom", 153, 92, 25)]
    table = Table(DITTO, DITTO.match(2), observer=observer, chance=Random(0), listener=lambda *_: None)
    before, after = SMALL.picture(pile), SMALL.picture([*pile, Laid("1", 50, 80, 5), Laid("5", -20, -80, 170)])
    table.begin(0, sighted=True)
    table.obey(TAP, 0)
    for frame in range(35):
        table.see(Frame(before if frame < 24 else after, frame / 10))
        table.tick(frame / 10)
    assert table.record[-1].text == "Highest wins, but a 1 takes a 5. Player 1 takes the round."


@pytest.mark.parametrize("table", ["ditto-1", "ditto-2"])
def test_rendered_tables(shared, table):
    folder = shared / "tables" / table
    pictures = {path.stem: cv2.imread(str(path)) for path in (folder / "setup").iterdir()}
    observer = DITTO.observer(DITTO.learner().learn(pictures, Hints(), lambda _: None).profile)
    for name, truth in list(json.loads((folder / "truth.json").read_text())["stills"].items())[::3]:
        cards = observer.read(cv2.imread(str(folder / "stills" / name))).cards
        assert len(cards) == len(truth["cards"])
        for wanted in truth["cards"]:
            assert min(cards, key=lambda card: math.dist(card.at, wanted["at"])).name == wanted["card"]
