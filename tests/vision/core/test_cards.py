import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from companion.vision.core.cards import MOST_BENEATH, MOST_PILES, Arrival, CardTracker, Likeness

SQUARE = np.array([(0, 0), (10, 0), (10, 10), (0, 10)])


class Table:
    """A face is a name and a place. There are many skips, and one of every other name."""

    def __init__(self):
        self.cards, self.t = CardTracker(), 0.0

    def see(self, name, x, after=1.0):
        def likeness(old):
            if old[0] != name:
                return Likeness.OTHER
            return (
                Likeness.IN_PLACE if old[1] == x else Likeness.SAME_KIND if name == "skip" else Likeness.SAME_FACE
            )

        self.t += after
        return self.cards.find((name, x), SQUARE + np.array([x, 0]), self.t, likeness)[1]

    def take(self, name):
        self.cards.take(next(top for top in self.cards.tops if top.face[0] == name), self.t)


def test_each_pile_keeps_its_own_top():
    table = Table()
    assert [table.see(*card) for card in (("a", 0), ("b", 50), ("c", 2), ("b", 50))] == [
        *[Arrival.LAID] * 3,
        Arrival.UNMOVED,
    ]
    assert [top.face[0] for top in table.cards.tops] == ["b", "c"]


def test_a_collected_card_is_slid_and_the_one_beneath_is_uncovered_in_either_order():
    for order in (1, -1):
        table = Table()
        table.see("skip", 0)
        table.see("a", 1)
        arrivals = [table.see(*card) for card in (("skip", 0), ("a", 50))[::order]]
        assert Arrival.LAID not in arrivals


def test_a_pile_that_is_moved_whole_brings_its_cards_along():
    table = Table()
    table.see("a", 0)
    table.see("b", 1)
    assert (table.see("b", 51), table.see("a", 50)) == (Arrival.SLID, Arrival.UNCOVERED)


def test_a_second_skip_is_new_unless_the_first_has_just_gone():
    for gone_for, arrival in ((None, Arrival.LAID), (0.5, Arrival.SLID), (5, Arrival.LAID)):
        table = Table()
        table.see("skip", 0)
        if gone_for:
            table.take("skip")
        assert table.see("skip", 50, after=gone_for or 1) is arrival


def test_a_card_that_was_shuffled_back_in_counts_again():
    for away, arrival in ((5, Arrival.SLID), (60, Arrival.LAID)):
        table = Table()
        table.see("a", 0)
        table.take("a")
        assert table.see("a", 2, after=away) is arrival


@given(st.lists(st.tuples(st.sampled_from(["lay", "lift", "look"]), st.integers(0, 3)), max_size=MOST_BENEATH))
def test_only_a_card_from_the_deck_is_ever_laid(steps):
    table, piles = Table(), [[] for _ in range(4)]
    for number, (step, seat) in enumerate(steps):
        pile = piles[seat]
        if step == "lay":
            pile.append(("skip" if number % 2 else str(number), 50 * seat + number / 10))
        elif step == "lift" and pile:
            pile.pop()
        if pile:
            assert (table.see(*pile[-1], after=5) is Arrival.LAID) == (step == "lay")


def test_a_long_evening_is_remembered_within_bounds():
    table = Table()
    for number in range(400):
        table.see(str(number), 20 * (number // 15))
    assert len(table.cards.tops) == MOST_PILES
    assert max(len(top.beneath) for top in table.cards.tops) == MOST_BENEATH
