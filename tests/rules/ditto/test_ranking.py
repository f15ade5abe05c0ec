import doctest

import pytest
from hypothesis import given
from hypothesis import strategies as st

import companion.rules.ditto
from companion.rules.ditto import Card, judge

reveals = st.lists(st.sampled_from(Card), min_size=2, max_size=6)


@pytest.mark.parametrize(
    ("cards", "was_flipped", "leaders", "flipped"),
    [
        ("2 4 3", False, (2,), False),
        ("2 4 3", True, (1,), True),
        ("1 4", False, (2,), False),
        ("5 4 1", False, (3,), False),
        ("5 2 1", True, (1,), True),
        ("5 1 1 5", False, (2, 3), False),
        ("4 4 2", False, (1, 2), False),
        ("ditto 3 2", False, (1, 2), False),
        ("gotcha 5 1", False, (1, 3), False),
        ("flip-flop 3 2", False, (1, 3), True),
        ("flip-flop 3 2", True, (1, 2), False),
        ("flip-flop 1 5", False, (1, 3), True),
        ("flip-flop flip-flop 3 2", False, (1, 2, 3), False),
        ("ditto gotcha flip-flop", False, (1, 2, 3), True),
        ("boom ditto 5", False, (1,), False),
        ("boom flip-flop", False, (1,), True),
        ("boom ditto boom", True, (1, 3), True),
    ],
)
def test_rulings(cards, was_flipped, leaders, flipped):
    verdict = judge(dict(enumerate(map(Card, cards.split()), 1)), flipped=was_flipped)
    assert (verdict.leaders, verdict.flipped) == (leaders, flipped)


@given(reveals, st.booleans(), st.permutations(range(1, 7)))
def test_renaming_the_players_changes_no_verdict(cards, flipped, names):
    plain = judge(dict(enumerate(cards)), flipped=flipped)
    renamed = judge(dict(zip(names, cards, strict=False)), flipped=flipped)
    assert set(renamed.leaders) == {names[seat] for seat in plain.leaders} != set()
    assert (renamed.flipped, renamed.best, renamed.upset) == (plain.flipped, plain.best, plain.upset)


@given(reveals)
def test_flipping_is_the_same_as_mirroring_the_numbers(cards):
    mirrored = [Card(str(6 - int(card))) if card.isdigit() else card for card in cards]
    assert judge(dict(enumerate(cards)), flipped=True).leaders == judge(dict(enumerate(mirrored))).leaders


def test_the_example_in_the_package_runs():
    result = doctest.testmod(companion.rules.ditto)
    assert result.attempted and not result.failed
