import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules.dotto import DottoState, Mark, judge, quarter_turn

CARD = ("red", "white", "blue", "empty", "green", "white", "white", "white", "pink")
patterns = st.sampled_from([9, 16, 25]).flatmap(
    lambda cells: st.tuples(*[st.sampled_from(["red", "orange", "white", "empty"])] * cells)
)
plays = st.lists(st.sampled_from([DottoState.passed, DottoState.reversed, DottoState.buzzed]), max_size=60)


def turned(pattern, turns):
    return turned(quarter_turn(pattern), turns - 1) if turns else pattern


def with_cell(pattern, index, cell):
    return (*pattern[:index], cell, *pattern[index + 1 :])


def test_a_quarter_turn_is_clockwise():
    assert quarter_turn(("a", "b", "c", "d")) == ("c", "a", "d", "b")


@given(patterns, st.integers(0, 3))
def test_a_copy_matches_under_any_quarter_turn(card, turns):
    verdict = judge(card, turned(card, turns))
    assert verdict.complete
    assert turned(card, turns + verdict.turns) == card


@given(patterns, st.integers(0, 3), st.integers(0, 8))
def test_a_hidden_cell_is_neither_complete_nor_wrong(card, turns, index):
    verdict = judge(card, turned(with_cell(card, index, None), turns))
    assert not verdict.complete and not verdict.wrong


@given(patterns, st.integers(0, 8))
def test_a_colour_that_the_card_lacks_is_wrong(card, index):
    assert judge(card, with_cell(card, index, "black")).marks.count(Mark.WRONG) == 1


def test_a_mirror_image_does_not_match():
    assert judge(CARD, CARD[2::-1] + CARD[5:2:-1] + CARD[:5:-1]).wrong


@pytest.mark.parametrize(("index", "cell"), [(3, "white"), (3, "red"), (1, "empty")])
def test_an_extra_or_missing_die_is_marked_where_the_card_has_it(index, cell):
    marks = judge(CARD, turned(with_cell(CARD, index, cell), 1)).marks
    assert marks == with_cell((Mark.RIGHT,) * 9, index, Mark.WRONG)


@pytest.mark.parametrize(("card", "grid"), [((), ()), (CARD, CARD[:4]), (CARD[:8], CARD[:8])])
def test_only_squares_of_one_size_are_compared(card, grid):
    with pytest.raises(ValueError, match="squares of one size"):
        judge(card, grid)


def test_a_reverse_goes_back_and_lasts_into_the_next_round():
    standing = DottoState.start(4).passed().reversed()
    assert standing.turn == 1
    assert standing.buzzed().passed().turn == 4


def test_with_two_players_both_special_cards_hand_the_turn_over():
    assert DottoState.start(2).passed().turn == DottoState.start(2).reversed().turn == 2


def test_the_loser_starts_unless_they_are_out():
    assert DottoState((3, 2, 3), turn=2).buzzed() == DottoState((3, 1, 3), turn=2)
    assert DottoState((3, 1, 3), turn=2, direction=-1).buzzed() == DottoState((3, 0, 3), turn=1, direction=-1)


def test_the_last_with_a_token_wins():
    standing = DottoState((1, 0, 2)).buzzed()
    assert standing.over and standing.winner == 3
    with pytest.raises(ValueError, match="over"):
        standing.buzzed()


def test_practice_ends_with_the_last_token_and_has_no_winner():
    standing = DottoState.start(1, tokens=2).passed().buzzed()
    assert not standing.over
    assert standing.buzzed().over and standing.buzzed().winner is None


@given(st.integers(2, 5), plays)
def test_only_the_buzzer_takes_a_token_and_nobody_plays_without_one(players, plays):
    standing = DottoState.start(players)
    for play in plays:
        if standing.over:
            break
        before, standing = standing, play(standing)
        assert sum(before.tokens) - sum(standing.tokens) == (play is DottoState.buzzed)
        assert standing.turn in standing.players_in
        assert play is DottoState.buzzed or standing.turn != before.turn
