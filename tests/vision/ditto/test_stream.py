"""From drawn frames to what each seat has played."""

from functools import cache

import cv2
import numpy as np
import pytest

from calibration.ditto import CardSet
from companion.referee.ditto.table_watch import TableWatch
from companion.vision.ditto.reader import CardReader
from companion.vision.ditto.stream import CardStream
from hardware.camera import Frame
from tests.vision.ditto.learned import profile_of
from tests.vision.ditto.tabletop import Laid, Scene

STYLE = "bordered"
DECKS = (Laid("back", 190, 120, 10), Laid("back", -190, -120, 5))
PLAYED = (Laid("4", 0, 85, 8), Laid("2", 0, -85, 175))


@cache
def reader():
    return CardReader(CardSet.from_profile(profile_of(STYLE)))


class Filmed:
    def __init__(self, cloth="wood"):
        self.scene = Scene(STYLE, cloth, size=(800, 600), across=520)
        self.stream, self.watch, self.seats, self.reveals, self.t = None, TableWatch(), {}, [], 0
        self.show()

    def show(self, *cards, hands=(None,), seconds=0.8, change=lambda picture: picture):
        pictures = [change(self.scene.picture([*DECKS, *cards], hand)) for hand in hands]
        for index in range(round(10 * seconds)):
            self.t += 0.1
            frame = Frame(pictures[index % len(pictures)], self.t)
            if self.stream and self.stream.follows(frame):
                self.stream.see(frame)
            else:
                self.stream = CardStream(reader(), frame)
            self.watch.see(self.stream.sighting, self.t)
            showing = self.watch.showing(self.seats, (1, 2))
            self.seats = showing.seats or self.seats
            if showing.complete:
                self.reveals.append(showing.cards[1] + showing.cards[2])
                self.watch.spend()
        return showing


@pytest.fixture
def table(request):
    table = Filmed(getattr(request, "param", "wood"))
    table.show(*PLAYED)
    assert table.reveals.pop() == "42"
    return table


def test_the_same_faces_in_the_very_same_places_are_new_only_if_they_were_taken(table):
    for seconds in (2, 9):
        table.show(*PLAYED, hands=[(0, -110, 90, 90)], seconds=seconds)
        table.show(*PLAYED)
        assert not table.reveals and len(table.stream.sighting.cards) == 2
    table.show()
    table.show(*PLAYED)
    assert table.reveals == ["42"]


def test_the_same_face_laid_on_the_last_one_is_new(table):
    table.show(*PLAYED, Laid("4", 9, 92, 20), Laid("5", 6, -80, 160))
    assert table.reveals == ["45"]


def test_cards_that_are_slid_start_nothing(table):
    for x in (15, 120):
        showing = table.show(Laid("4", x, 85, 8), Laid("2", -x, -85, 175), seconds=4)
        assert not table.reveals and not showing.overdue


def test_a_card_is_waited_for_until_it_is_let_go(table):
    table.show()
    table.show(*PLAYED, hands=[(15, 120, 80, 22)], seconds=2)
    assert not table.reveals
    table.show(*PLAYED)
    assert table.reveals == ["42"]


def test_cards_cleared_as_a_shadow_moves_over_them_have_gone():
    def shaded(x):
        away = np.hypot(*np.ogrid[-300:300, -x : 800 - x])[..., None]
        return lambda picture: (picture * (0.67 + 0.33 * np.clip(away / 80 - 2.5, 0, 1))).astype(np.uint8)

    table = Filmed("checked")
    table.show(*PLAYED)
    table.show(hands=[(0, -110, 90, 90), (30, -110, 80, 90)], change=shaded(300))
    table.show(change=shaded(480))
    table.show(*PLAYED, change=shaded(480), seconds=1.2)
    assert table.reveals == ["42", "42"]


def test_a_fidgeting_hand_beside_the_cards_holds_nothing_up(table):
    hands = [(x, 0, 0, 45) for x in (75, 90, 105)]
    table.show(hands=hands)
    table.show(*PLAYED, hands=hands, seconds=1)
    assert table.reveals == ["42"]


@pytest.mark.parametrize("table", ["wood", "checked", "pale"], indirect=True)
def test_wagers_side_by_side_are_counted_and_a_heap_is_not(table):
    two = [Laid("back", -80, 90, 4), Laid("back", 80, 85, -6)]
    heap = [Laid("back", 80, -90), Laid("back", 84, -87, 3)]
    assert table.show(*PLAYED, *two).face_down == {1: 2, 2: 0}
    assert table.show(*PLAYED, *two, *heap).face_down == {1: 2, 2: None}


@pytest.mark.parametrize("table", ["wood", "black"], indirect=True)
@pytest.mark.parametrize("shift", [25, 110])
def test_seats_follow_a_nudged_camera(table, shift):
    def nudged(picture):
        return cv2.warpAffine(
            picture,
            np.float32([[1, 0, shift], [0, 1, shift / 4]]),
            (800, 600),
            borderMode=cv2.BORDER_REFLECT,
        )

    before = table.seats
    assert not table.show(*PLAYED, change=nudged, seconds=2).cards
    table.show(change=nudged)
    table.show(Laid("1", 0, 85), Laid("3", 0, -85), change=nudged)
    assert table.reveals == ["13"]
    assert table.seats[1][0] == pytest.approx(before[1][0] + shift / 800, abs=0.04)
