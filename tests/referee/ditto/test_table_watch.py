import cmath
from dataclasses import replace
from random import Random

import pytest

from companion.referee.ditto.table_watch import TableWatch
from companion.vision.ditto.sighting import CameraPose, DittoSighting, SeenCard

SPOTS = (640 + 700j, 400 + 330j, 880 + 330j)
PILES = (420 + 800j, 330 + 110j, 1090 + 470j)


def card(name, at, degrees=0, alone=True):
    turn = cmath.rect(1, degrees / 57.3)
    corners = (at + turn * corner for corner in (-60 - 85j, 60 - 85j, 60 + 85j, -60 + 85j))
    return SeenCard(None if name == "?" else name, tuple((c.real, c.imag) for c in corners), alone)


def laid(names, shift=0, places=SPOTS):
    """A name for each seat: "?" cannot be read, and "-" is not there."""
    return [card(name, at + shift) for name, at in zip(names.split(), places, strict=True) if name != "-"]


def backs(seat, count):
    return [card("back", SPOTS[seat - 1] + step) for step in (140, -140, 190j)[:count]]


def moved(cards, pose):
    def corners(one):
        return tuple((p.real, p.imag) for p in (pose.to_picture(complex(*c)) for c in one.corners))

    return [replace(one, corners=corners(one)) for one in cards]


DECKS = [card("back", at, 20) for at in (900 + 860j, 130 + 430j, 900 + 90j)]


class Watching:
    """The least that a referee does with a watch."""

    def __init__(self, seats=None, first=()):
        self.watch, self.seats, self.due, self.t, self.reveals = TableWatch(), seats or {}, (1, 2, 3), 0, []
        self.pose, self.reported = CameraPose(), CameraPose()
        self.show(first)

    def show(self, cards=(), seconds=1.0, hidden=(), decks=DECKS, **more):
        cards = moved([*cards, *decks], self.pose)
        faces, down = (tuple(c for c in cards if (c.name == "back") == way) for way in (False, True))
        sighting = DittoSighting((1280, 960), faces, down, hidden=tuple(hidden), camera=self.reported, **more)
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            if self.watch.see(sighting, self.t):
                self.showing = self.watch.showing(self.seats, self.due)
                self.seats = self.showing.seats or self.seats
                if self.showing.complete:
                    self.reveals.append(" ".join(self.showing.cards.get(p) or "-" for p in (1, 2, 3)))
                    self.judged = self.showing
                    self.watch.spend()
        self.showing = self.watch.showing(self.seats, self.due)
        return self.showing


@pytest.fixture
def table():
    """With the first reveal still lying there."""
    table = Watching()
    table.show(laid("2 4 3")[::-1])
    assert table.reveals.pop() == "2 4 3"
    return table


def test_what_lies_there_at_first_counts_only_on_request():
    table = Watching(first=laid("2 4 3"))
    assert not table.show(laid("2 4 3"), 9).overdue and not table.reveals
    table.watch.look(table.t)
    table.show(laid("2 4 3"))
    assert table.reveals == ["2 4 3"]


def test_a_late_card_is_waited_for_without_a_question(table):
    table.show()
    assert not table.show(laid("5 1 -"), 60).overdue and not table.reveals
    table.show(laid("5 1 2"), 0.1)
    assert table.reveals == ["5 1 2"]


def test_the_same_faces_laid_again_in_the_same_places_are_new(table):
    table.show()
    table.show(laid("2 4 3"))
    assert table.reveals == ["2 4 3"]


def test_cards_that_a_hand_only_covered_are_not(table):
    table.show(hidden=laid("2 4 3"), seconds=30)
    table.show(laid("2 4 3"))
    assert not table.reveals


def test_cards_may_be_laid_on_the_last_ones_and_lifted_off_again(table):
    table.show([*laid("5 1 -", 30), card("3", SPOTS[2] + 30, alone=False)])
    table.show(laid("2 4 3"), 5)
    assert table.reveals == ["5 1 3"]


@pytest.mark.parametrize("shift", [25, 70j, 150])
def test_cards_that_are_slid_start_nothing(table, shift):
    assert not table.show(laid("2 4 3", shift), 9).overdue
    assert not table.reveals


def test_a_card_drawn_across_to_another_players_place_is_not_theirs(table):
    table.show(laid("2 - -"))
    table.show(laid("- 2 -"))
    assert table.show(laid("5 2 1"), 9).cards == {1: "5", 3: "1"}


@pytest.mark.parametrize("carried_for", [0, 1, 8])
def test_discards_start_nothing_and_do_not_stand_in_for_a_late_card(table, carried_for):
    table.show(seconds=carried_for)
    assert not table.show(laid("2 4 3", places=PILES), 9).overdue
    piles = laid("boom 1 1", 10, PILES)
    assert not table.show(piles, 9).overdue
    table.show([*laid("5 - 2"), *laid("boom 3 1", 10, PILES)], 9)
    assert not table.reveals
    table.show([*laid("5 4 2"), *piles])
    assert table.reveals == ["5 4 2"]


def test_a_card_wide_of_its_spot_counts_with_the_others(table):
    table.show()
    table.show([card("5", SPOTS[0] + 150), *laid("- 1 2")], 0.1)
    assert table.reveals == ["5 1 2"]


def test_a_duel_may_be_laid_beside_the_tied_cards(table):
    table.due = (1, 2)
    table.show([*laid("2 4 -"), *laid("2 - -", 140)], 5)
    table.show([*laid("2 4 -"), *laid("2 1 -", 140)])
    assert table.reveals == ["2 1 -"]


def test_a_hand_discarded_after_a_gotcha_is_no_duel_card(table):
    table.show()
    table.show(laid("gotcha 4 3"))
    table.due, lying = (1, 2), [*laid("gotcha 4 -"), *laid("- 1 -", -140)]
    table.show(lying, 5)
    assert table.show([*lying, *laid("5 - -", 60)], 9).cards == {1: "5"}


@pytest.mark.parametrize(("shift", "cleared"), [(130j, False), (-220, True)])
def test_tied_cards_that_only_make_room_are_not_cleared(table, shift, cleared):
    table.due = (1, 2)
    assert table.show(laid("2 4 -", shift)).cleared == cleared


def test_a_card_counts_once_it_is_let_go_and_then_even_under_an_onlookers_hand(table):
    table.show()
    table.show(laid("5 1 -"), 9, hidden=laid("- - 2"))
    assert not table.reveals
    table.show(laid("5 - 2"), 1.4, hidden=laid("- 1 -"))
    assert table.reveals == ["5 1 2"]


@pytest.mark.parametrize("third", [laid("- - ?", 35), laid("- - 3", 25)])
def test_an_unnamed_or_merely_nudged_card_is_asked_about(table, third):
    showing = table.show([*laid("5 1 -"), *third], 2.5)
    assert showing.cards == {1: "5", 2: "1", 3: None} and not showing.overdue
    assert table.show([*laid("5 1 -"), *third]).overdue
    table.show(laid("- - 3", 50))
    assert table.reveals == ["5 1 3"]


def test_a_countdown_ignores_early_cards_and_asks_when_patience_runs_out(table):
    table.show(laid("5 - -"))
    table.watch.count_down(table.t)
    assert table.show(laid("5 - -"), 2).cards == {} and table.watch.counting
    assert not table.show(laid("5 1 2"), 3).overdue
    assert table.show(laid("5 1 2")).overdue and table.showing.cards == {2: "1", 3: "2"}


def test_an_undone_reveal_is_read_again_only_on_request(table):
    table.watch.take_back()
    table.show(laid("2 4 3"), 9)
    assert not table.reveals
    table.watch.look(table.t)
    table.show(laid("2 4 3"))
    assert table.reveals == ["2 4 3"]


def test_cards_laid_while_the_camera_was_blind_are_old(table):
    table.watch.lose_sight()
    table.show(laid("5 1 2"), 9)
    assert not table.reveals


@pytest.mark.parametrize("count", range(4))
def test_wagers_are_counted_without_the_decks(table, count):
    table.due = (1, 2)
    wagers = backs(1, count) + backs(2, count)
    assert table.show([*laid("2 4 -"), *wagers]).face_down == {1: count, 2: count}
    table.show([*laid("5 1 -"), *wagers])
    assert table.reveals == ["5 1 -"] and table.judged.face_down == {1: count, 2: count}


def test_a_second_tie_has_its_own_wagers(table):
    table.due = (1, 2)
    table.show(backs(1, 2))
    table.show([*backs(1, 2), *laid("3 3 -")])
    assert table.show().face_down == {1: 0, 2: 0}
    assert table.show(backs(1, 1)).face_down == {1: 1, 2: 0}


def test_a_deck_that_is_moved_is_no_wager(table):
    table.due = (1, 2)
    decks = [card("back", SPOTS[0] + 150), *DECKS[1:]]
    assert table.show(decks=decks).face_down == {1: 0, 2: 0}
    table.show(decks=DECKS[1:])
    assert table.show().face_down[1] is None


@pytest.mark.parametrize(
    "heap",
    [
        {"cards": [card("back", SPOTS[0] + 140, alone=False)]},
        {"cards": [card("back", SPOTS[0] + 140), card("back", SPOTS[0] + 190)]},
        {"cards": [card("back", SPOTS[0] + 140, alone=None)]},
        {"clutter": ((780, 700),)},
    ],
)
def test_a_heap_is_not_counted(table, heap):
    table.due = (1, 2)
    assert table.show(**heap).face_down == {1: None, 2: 0}


def test_everyone_playing_after_a_tie_is_no_duel(table):
    table.due = (1, 2)
    assert not table.show([*laid("2 4 -"), *backs(1, 2)]).cleared
    table.show()
    showing = table.show(laid("5 1 2"), 9)
    assert showing.everyone_played and showing.cleared and showing.wager_withdrawn and not table.reveals


@pytest.mark.parametrize("told_by", ["the plane", "the decks"])
def test_seats_follow_a_nudged_camera(table, told_by):
    before = table.seats
    table.show()
    table.pose = CameraPose(turn=cmath.rect(1.05, 0.2), shift=-130 - 120j)
    table.reported = table.pose if told_by == "the plane" else CameraPose(since=9)
    table.show()
    table.due = (1, 3)
    table.show(laid("5 - 2"))
    assert table.reveals == ["5 - 2"] and table.judged.face_down == {1: 0, 3: 0}
    at = table.pose.to_picture(SPOTS[1])
    assert table.seats[2] == pytest.approx((at.real / 1280, at.imag / 960), abs=0.01)
    table.seats = before  # as after an undo
    table.show()
    table.show(laid("1 - 4"))
    assert table.reveals[1:] == ["1 - 4"]


@pytest.mark.parametrize("shift", [0, 250])
def test_stored_seats_serve_after_a_restart_even_if_the_camera_was_moved(table, shift):
    resumed = Watching({1: table.seats[2], 2: table.seats[1], 3: table.seats[3]})
    resumed.show(laid("5 1 2", shift))
    assert resumed.reveals == ["1 5 2"]


@pytest.mark.parametrize("seed", range(4))
def test_each_reveal_of_an_untidy_game_is_called_once(seed):
    chance, table, piles, played = Random(seed), Watching(), {}, []

    def near(at, spread):
        return at + cmath.rect(chance.uniform(0, spread), chance.uniform(0, 7))

    for _ in range(25):
        names, lying = [chance.choice("123") for _ in SPOTS], {}
        for seat in chance.sample(range(3), 3):
            lying[seat] = card(names[seat], near(SPOTS[seat], 50), chance.uniform(0, 180))
            table.show([*piles.values(), *lying.values()], chance.choice([0.1, 0.1, 4]))
        played.append(" ".join(names))
        for seat in chance.sample(range(3), 3):
            del lying[seat]
            table.show([*piles.values(), *lying.values()], chance.choice([0, 0.2, 2]))
            if chance.random() < 0.7:
                piles[seat] = card(names[seat], near(PILES[seat], 20), chance.uniform(0, 180))
        table.show(piles.values())
    assert table.reveals == played
