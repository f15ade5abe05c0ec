from dataclasses import astuple, replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.rules.ditto import Card, DittoRules, DittoState, Holding

house_rules = st.builds(
    DittoRules,
    gotcha_hits_all=st.booleans(),
    raises=st.booleans(),
    short_must_fold=st.booleans(),
    lowest_seat_opens=st.booleans(),
)


def game(*cards, **rules):
    holdings = tuple(Holding(max(0, count - 3), min(3, count)) for count in cards)
    return replace(DittoState.start(len(cards), DittoRules(**rules)), holdings=holdings)


def reveal(state, cards):
    return state.reveal(dict(zip(state.to_reveal, map(Card, cards.split()), strict=True)))


def left(state):
    return [holding.left for holding in state.holdings]


def test_the_winner_keeps_their_card_and_everyone_draws():
    state = reveal(DittoState.start(3), "2 4 3")
    assert state.taker == 2
    assert state.holdings == (Holding(49, 3, 0, 1), Holding(50, 3), Holding(49, 3, 0, 1))


def test_a_duel_is_for_the_tied_players_and_the_winner_takes_back_every_stake():
    state = reveal(game(20, 20, 20), "4 2 4")
    assert (state.duellists, state.to_wager, state.to_reveal, left(state)) == ((1, 3), (1, 3), (), [20, 19, 20])
    state = reveal(state.wager(3).wager(3), "2 ditto")
    assert (state.to_wager, state.stake) == ((3, 1), None)
    state = reveal(state.wager(1).wager(1), "2 3")
    assert (state.taker, left(state)) == (3, [13, 19, 20])


def wagering_orders(state, *ties):
    for tie in ties:
        state = reveal(state, tie)
        yield state.to_wager
        while state.duellists:
            state = state.wager(0).fold() if state.stake is None else state.fold()


def test_the_duellist_who_opened_least_recently_opens_and_the_others_follow_clockwise():
    orders = wagering_orders(game(20, 20, 20), "4 4 2", "4 4 4", "4 4 2", "4 4 4", "4 2 4", "4 4 4")
    assert list(orders) == [(1, 2), (2, 3, 1), (1, 2), (3, 1, 2), (1, 3), (2, 3, 1)]


def test_the_lowest_seat_always_opens_if_switched():
    assert list(wagering_orders(game(20, 20, lowest_seat_opens=True), "4 4", "4 4")) == [(1, 2), (1, 2)]


def test_any_duellist_may_concede():
    duel = reveal(game(20, 20, 20), "4 4 4")
    assert duel.concede(1).to_wager == (2, 3)
    state = duel.wager(2).concede(3).concede(1)
    assert (state.taker, left(state)) == (2, [17, 20, 19])


def test_folding_loses_only_what_is_in_play():
    state = reveal(game(20, 20, 20), "4 4 4").wager(5).fold()
    assert (state.duellists, state.to_wager) == ((1, 3), (3,))
    assert (state.fold().taker, left(state.fold())) == (1, [20, 19, 19])


def test_the_flip_lasts_into_later_rounds():
    state = reveal(reveal(game(20, 20), "flip-flop boom"), "2 4")
    assert state.flipped and state.taker == 1


def test_each_gotcha_costs_every_opponent_a_hand_even_against_a_boom():
    state = reveal(game(20, 20, 20), "gotcha gotcha boom")
    assert (state.new_hands, state.taker, left(state)) == ((1, 2, 3, 3), 3, [16, 16, 14])


@pytest.mark.parametrize(("hits_all", "bystander"), [(False, 19), (True, 16)])
def test_a_gotcha_in_a_duel_reaches_only_the_duellists_unless_switched(hits_all, bystander):
    duel = reveal(game(20, 20, 20, gotcha_hits_all=hits_all), "4 4 2").wager(0).wager(0)
    assert left(reveal(duel, "gotcha 3")) == [20, 17, bystander]


def test_a_short_deck_matches_with_all_it_has_or_must_fold():
    assert reveal(game(20, 6), "3 3").wager(4).legal_wagers == range(2, 3)
    strict = reveal(game(20, 6, short_must_fold=True), "3 3").wager(4)
    assert not strict.legal_wagers
    with pytest.raises(CompanionError, match="must fold"):
        strict.wager(2)


def test_a_raise_goes_round_again_and_stops_at_five():
    assert reveal(game(20, 20), "3 3").wager(2).legal_wagers == range(2, 3)
    state = reveal(game(20, 20, 20, raises=True), "3 3 3").wager(1).wager(3)
    assert (state.to_wager, state.legal_wagers) == ((3, 1), range(3, 6))
    state = state.wager(3).wager(5).wager(5).fold()
    assert state.to_reveal == (1, 2)
    assert [holding.in_play for holding in state.holdings] == [6, 6, 0]


def test_a_duellist_with_no_card_loses_the_duel():
    state = reveal(game(1, 5), "3 3")
    assert (state.over, state.winner) == (True, 2)


def test_when_no_duellist_has_a_card_all_in_play_are_discarded():
    state = reveal(game(1, 1, 5, 5), "3 3 2 2")
    assert (state.taker, state.to_reveal, left(state)) == (None, (3, 4), [0, 0, 4, 4])


def test_winning_with_the_last_card_keeps_a_player_in():
    assert reveal(game(1, 5), "4 3").holdings[0] == Holding(0, 1)


def test_the_last_players_going_out_together_draw():
    state = reveal(game(1, 1), "3 ditto")
    assert state.over and state.winner is None


@pytest.mark.parametrize(
    "action",
    [
        lambda: DittoState.start(7),
        lambda: DittoState.start(2, cards=0),
        lambda: DittoState.start(3).reveal({1: Card.ONE, 2: Card.TWO}),
        lambda: DittoState.start(2).wager(1),
        lambda: DittoState.start(2).fold(),
        lambda: reveal(game(9, 9), "3 3").fold(),
        lambda: reveal(game(9, 9, 9), "3 3 2").concede(3),
        lambda: reveal(game(20, 20), "3 3").wager(6),
        lambda: reveal(game(5, 9), "3 3").wager(2),
        lambda: reveal(game(9, 9), "3 3").reveal({1: Card.ONE, 2: Card.TWO}),
        lambda: reveal(game(1, 9), "2 3").reveal({2: Card.TWO}),
    ],
)
def test_illegal_actions_are_refused(action):
    with pytest.raises(CompanionError):
        action()


@given(st.integers(2, 6), st.integers(1, 53), house_rules, st.integers())
def test_any_game_conserves_cards_and_ends(players, cards, rules, seed):
    state, chance = DittoState.start(players, rules, cards=cards), Random(seed)
    for _ in range(3000):
        if state.over:
            break
        if not state.to_wager:
            state = state.reveal({player: chance.choice(list(Card)) for player in state.to_reveal})
        elif state.legal_wagers and (state.stake is None or chance.random() < 0.8):
            state = state.wager(chance.choice(state.legal_wagers))
        else:
            state = state.fold()
        for player, holding in enumerate(state.holdings, 1):
            assert sum(astuple(holding)) == cards and min(astuple(holding)) >= 0
            assert holding.hand == 3 or holding.deck == 0
            assert bool(holding.in_play) == (player in state.duellists)
    assert state.over


@given(st.lists(st.tuples(st.integers(1, 12), st.sampled_from(Card)), min_size=2, max_size=6), st.randoms())
def test_renaming_the_players_changes_nobodys_cards(players, chance):
    def outcome(seating):
        state = reveal(game(*(count for count, _ in seating)), " ".join(card for _, card in seating))
        return sorted(zip(seating, map(astuple, state.holdings), strict=True))

    assert outcome(chance.sample(players, len(players))) == outcome(players)
