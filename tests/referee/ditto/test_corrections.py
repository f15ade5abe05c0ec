"""A correction changes one fact, and everything else stands."""

from itertools import permutations
from random import Random

import pytest

from companion.core.events import REDO, UNDO, Command, QuestionError, correcting
from companion.rules.ditto import Card, DittoState
from tests.referee.ditto.told import PLACES, Play, laid


@pytest.fixture
def play():
    play = Play()
    play.lay("2 4 3")
    return play


@pytest.mark.parametrize("restarting", [False, True])
@pytest.mark.parametrize("order", list(permutations(["swap", "fix Cy", "fix the 2"])))
def test_a_swap_and_corrected_cards_hold_in_any_order(play, order, restarting):
    for step in order:
        if step == "swap":
            play.send("swap_seats", player=1, other=2)
        elif step == "fix Cy":
            play.send("correct_card", player=3, card="2")
        else:
            first_place = next(p["player"] for p in play.view["players"] if p["seat"][0] == 0.5)
            play.send("correct_card", player=first_place, card="5")
        if restarting:
            play.restart()
    assert [player["card"] for player in play.view["players"]] == ["4", "5", "2"]
    assert (play.counts, play.view["round"]) == ([52, 53, 52], 2)
    play.lay("5 2 3")
    assert play.verdicts[-1] == "2 5 3"


def test_overruling_the_verdict_from_before_a_swap_keeps_the_swap(play):
    play.send("swap_seats", player=1, other=2)
    play.overrule("reveal", "Ann played 5", which=0)
    assert (play.verdicts[-1], play.counts) == ("4 5 3", [52, 53, 52])


def test_a_swap_after_the_wagers_keeps_them(play):
    play.lay("4 ditto 2")
    play.send("wager", cards=3)
    play.send("swap_seats", player=1, other=2)
    assert (play.verdicts[-1], play.view["stake"], play.view["to_wager"]) == ("ditto 4 2", 3, 2)


def test_a_tap_on_a_card_after_the_verdict_corrects_that_reveal(play):
    play.send(play.view["players"][0]["tap"], player=1, card="5")
    assert (play.verdicts, play.counts, play.view["round"]) == (["5 4 3"], [53, 52, 52], 2)
    assert play.table.misreading.truth == {"cards": [{"card": "5", "at": list(PLACES[0])}]}


def test_a_card_that_was_only_mistapped_is_no_misreading():
    play = Play()
    play.show([])
    play.send("reveal", cards=["2", "4", "3"])
    play.send("correct_card", player=1, card="5")
    assert play.table.misreading is None


def test_the_last_verdict_of_a_game_can_be_corrected(play):
    for player in (1, 3):
        play.send("recount", player=player, cards=1)
    play.lay("2 4 3")
    assert play.referee.outcome.over
    play.send("correct_card", player=1, card="5")
    assert (play.referee.outcome.over, play.counts) == (False, [1, 52, 0])


def test_undo_takes_back_one_entered_card():
    play = Play(sighted=False)
    play.send("reveal", cards=["2", "4", "3"])
    play.send("card", player=1, card="5")
    play.send("card", player=2, card="1")
    play.send(UNDO)
    assert (play.verdicts, [player["card"] for player in play.view["players"]]) == (["2 4 3"], ["5", None, None])


def test_cards_that_are_being_laid_outlast_a_correction(play):
    play.lay("5 - 3")
    play.overrule("reveal", "Ann played 5")
    play.show(laid("5 2 3"), 1)
    assert play.verdicts == ["5 4 3", "5 2 3"]


def test_a_correction_that_makes_a_tie_asks_who_folded(play):
    play.lay("5 2 3")
    play.overrule("reveal", "Ann played 4", which=0)
    assert (play.verdicts, play.view["question"]) == (["4 4 3", "5 2 3"], "Who folded, Ann or Bo?")


def test_a_correction_that_ends_a_duel_asks_before_its_play_goes(play):
    for cards in ("4 4 2", "5 2 -", "2 3 4"):
        play.lay(cards)
    verdicts = play.verdicts
    with pytest.raises(QuestionError, match="1 later call") as asked:
        play.overrule("reveal", "Ann played 5", which=1)
    assert play.verdicts == verdicts
    play.table.obey(asked.value.choices[0].command, play.t)
    assert play.verdicts == ["2 4 3", "5 4 2", "2 3 4"]
    play.send(REDO)
    assert play.verdicts == verdicts


@pytest.mark.parametrize("seed", range(10))
def test_a_game_put_right_in_any_order_is_the_game_that_was_played(seed):
    """Each mistake leaves the same players duelling, so nothing need be lost on the way."""
    chance, play, state, mistakes = Random(seed), Play(sighted=False), DittoState.start(3), []
    while len(mistakes) < 8:
        play.t += 1
        if state.to_wager:
            stake = chance.randrange(3)
            mistakes.append(("wager", play.t, Command("wagered", {"cards": stake})))
            play.send("wager", cards=chance.randrange(3))
            while state.to_wager:
                state = state.wager(stake)
            while play.view["to_wager"]:
                play.send("tap")
        cards = {player: Card(chance.choice("2345")) for player in state.to_reveal}
        player = chance.choice(state.to_reveal)
        told = cards | {player: Card(chance.choice("2345"))}
        if state.reveal(told).duellists != state.reveal(cards).duellists:
            told = cards
        mistakes.append(("reveal", play.t, Command("correct_card", {"player": player, "card": cards[player]})))
        play.send("reveal", cards=[told.get(seat) for seat in (1, 2, 3)])
        state = state.reveal(cards)
    for kind, t, command in chance.sample(mistakes, len(mistakes)):
        call = next(event for event in play.events(kind) if event.t == t)
        play.table.obey(correcting(call, command), play.t)
        play.restart()
    assert play.counts == [holding.left for holding in state.holdings]
    assert play.view["duellists"] == list(state.duellists)
