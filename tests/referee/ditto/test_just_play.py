"""Games with no countdown."""

import pytest

from companion.core.events import UNDO, Sound
from companion.games.ditto import DITTO
from companion.play.table import Table
from tests.referee.ditto.told import Play, card, laid, wagers


@pytest.fixture
def play():
    play = Play()
    play.lay("2 4 3")
    return play


@pytest.fixture
def duel(play):
    """Ann and Bo tied. Cy has lost two cards, and Ann one."""
    play.lay("4 4 2")
    return play


def wagered(play):
    return [(event.data["player"], event.data["cards"]) for event in play.events("wager")]


def test_each_reveal_is_judged_once(play):
    play.show(laid("2 4 3"), 5)
    play.lay("2 4 3")
    assert play.verdicts == ["2 4 3"] * 2


def test_a_late_card_is_waited_for_and_the_old_verdict_goes(play):
    play.lay("5 - 3")
    play.show(laid("5 - 3"), 20)
    assert (play.view["headline"], play.view["verdict"]) == ("Waiting for Bo.", "")
    assert [player["tap"] for player in play.view["players"]] == ["card"] * 3
    play.show(laid("5 2 3"), 1)
    assert play.verdicts[1:] == ["5 2 3"] and not play.events("question")


def miscounts(play):
    return [(event.data["cards"], event.data["players"]) for event in play.events("miscount")]


def test_three_people_in_a_game_for_two_are_told_and_get_no_verdict():
    play = Play(players=("Ann", "Bo"))
    play.lay("2 4 3")
    assert play.view["headline"].startswith("I see 3 cards, but the game has 2 players.")
    play.show([], 1)
    play.show(laid("5 2 -"), 0.5)
    play.show(laid("5 2 1"), 2)
    assert (miscounts(play), play.verdicts) == ([(3, 2)] * 2, [])
    play.lay("5 2 -")
    play.show(laid("5 2 -"), 1)
    assert play.verdicts == ["5 2"]


def test_an_extra_card_just_after_the_first_verdict_is_pointed_out():
    play = Play(players=("Ann", "Bo"))
    play.show([], 1)
    play.show(laid("5 2 -"), 0.5)
    play.show(laid("5 2 1"), 2)
    assert miscounts(play) == [(3, 2)]


def test_two_people_in_a_game_for_three_are_told_and_a_late_card_still_counts():
    play = Play()
    play.lay("2 4 -")
    play.show(laid("2 4 -"), 5)
    assert not miscounts(play)
    play.show(laid("2 4 -"), 20)
    play.show(laid("2 4 3"), 1)
    assert (miscounts(play), play.verdicts) == ([(2, 3)], ["2 4 3"])


def test_a_late_card_in_a_later_round_is_no_miscount(play):
    play.lay("5 - 3")
    play.show(laid("5 - 3"), 20)
    assert not miscounts(play)


def test_a_player_who_ran_out_sooner_than_was_counted_is_not_waited_for_in_vain(play):
    play.send("recount", player=2, cards=4)
    play.lay("5 - 3")
    play.send("tap", "hold")
    assert (play.verdicts[1:], play.counts) == (["5 - 3"], [52, 0, 51])


def test_an_unsure_card_is_asked_about(play):
    play.lay("5 ? 3")
    play.show(laid("5 ? 3"), 8)
    assert len(play.events("question")) == 1
    play.choose("Bo played 2")
    assert play.table.misreading.truth == {"cards": [{"card": "2", "at": [380, 320]}]}
    assert play.verdicts[1:] == ["5 2 3"]


def test_the_countdown_still_works_and_only_then_does_a_hold_override(play):
    assert not play.referee.hold_overrides()
    play.show([])
    play.send("tap")
    assert play.referee.hold_overrides()
    play.show([], 2.5)
    play.show(laid("5 2 3"))
    assert play.verdicts[1:] == ["5 2 3"]


def test_an_undone_verdict_is_not_given_again(play):
    play.send(UNDO)
    play.show(laid("2 4 3"), 8)
    assert not play.verdicts


def test_face_down_cards_are_the_wager_however_slowly_they_come(duel):
    duel.show(laid("4 4 -"), 1, backs=wagers(1))
    duel.show(laid("4 4 -"), 1, backs=wagers(2, 1))
    assert duel.view["headline"] == "Bo, match 2 cards or fold?"
    duel.show(laid("4 4 -"), 1, backs=wagers(2, 2))
    assert [player["wager"] for player in duel.view["players"]] == [2, 2, 0]
    duel.lay("5 2 -", wagers(2, 2))
    assert (wagered(duel), duel.counts) == ([(1, 2), (2, 2)], [52, 49, 51])


def test_a_wager_that_is_unclear_for_a_moment_is_not_asked_about(duel):
    duel.show(laid("4 4 -"), 1, backs=wagers("?"))
    duel.show(laid("4 4 -"), 5, backs=wagers(1))
    assert (duel.view["stake"], duel.events("uncounted")) == (1, [])


def test_duellists_who_simply_reveal_again_have_wagered_nothing_and_take_turns(duel):
    duel.lay("3 3 -")
    assert (wagered(duel), duel.view["to_wager"], duel.view["question"]) == ([(1, 0), (2, 0)], 2, "")


def test_what_was_keyed_in_beats_the_count_and_is_matched(duel):
    duel.show(laid("4 4 -"), 1, backs=wagers(1))
    duel.send("wager", player=1, cards=4)
    duel.lay("5 2 -", wagers(1))
    assert wagered(duel) == [(1, 4), (2, 4)]


def test_the_button_answers_a_counted_wager(duel):
    duel.show(laid("4 4 -"), 1, backs=wagers(2))
    duel.send("hold")
    assert (wagered(duel), duel.view["taker"], duel.view["verdict"]) == ([(1, 2)], 1, "")


def test_a_stack_is_asked_about_once_and_can_be_answered_after_the_reveal(duel):
    duel.show(laid("4 4 -"), 5, backs=wagers("?", "?"))
    assert [event.sound for event in duel.events("uncounted")] == [Sound.QUESTION]
    duel.lay("5 2 -", wagers("?", "?"))
    assert (duel.verdicts[-1], duel.view["headline"]) == ("5 2 -", "How many cards did Ann wager?")
    duel.send("tap", "tap", "tap")
    assert duel.referee.counts_taps()
    duel.send("hold")
    assert (wagered(duel), duel.counts, duel.view["question"]) == ([(1, 3), (2, 3)], [52, 48, 51], "")


@pytest.mark.parametrize(
    ("answer", "counts"),
    [("Ann folded", [50, 52, 51]), ("Bo folded", [51, 51, 51]), ("Nobody folded", [50, 53, 51])],
)
def test_when_everyone_plays_again_it_asks_who_folded(duel, answer, counts):
    duel.lay("2 3 5")
    assert (duel.view["headline"], duel.verdicts[-1]) == ("Who folded, Ann or Bo?", "2 3 5")
    assert duel.counts == [51, 52, 51]
    duel.restart()
    duel.choose(answer)
    assert (duel.counts, duel.view["question"]) == (counts, "")


def test_play_goes_on_until_they_say_who_folded(duel):
    duel.lay("2 3 5")
    duel.lay("5 3 2")
    duel.send("tap", "tap", "hold")
    assert duel.events("fold")[0].data["player"] == 2
    assert (duel.verdicts[2:], duel.counts) == (["2 3 5", "5 3 2"], [51, 50, 50])


def test_after_an_unmatched_wager_is_cleared_a_late_bystander_is_waited_for(duel):
    duel.show(laid("4 4 -"), 1, backs=wagers(2))
    duel.lay("2 3 -")
    duel.show(laid("2 3 5"), 1)
    duel.choose("Bo folded")
    assert (wagered(duel), duel.verdicts[2:]) == ([(1, 2)], ["2 3 5"])


def test_two_players_who_clear_a_tie_are_judged_and_asked():
    play = Play(players=("Ann", "Bo"))
    play.lay("4 4")
    play.lay("5 2")
    assert (play.counts, play.view["question"]) == ([53, 51], "Who folded, Ann or Bo?")
    play.choose("Ann folded")
    assert play.counts == [52, 52]


def test_one_of_three_who_matches_nothing_has_folded(play):
    play.lay("4 4 4")
    play.lay("5 - 3", wagers(2, 0, 2))
    assert len(play.verdicts) == 2
    play.show(laid("5 - 3"), 5, backs=wagers(2, 0, 2))
    assert (play.verdicts[-1], play.counts) == ("5 - 3", [52, 52, 48])


def test_with_no_wager_to_go_by_the_players_say_that_one_of_three_folded(play):
    play.lay("4 4 4")
    play.lay("5 - 3")
    play.show(laid("5 - 3"), 10)
    play.choose("Bo folded")
    assert play.verdicts[2:] == ["5 - 3"]


def test_a_discard_pile_starts_nothing(play):
    play.show([card("2", 900, 800)], 10)
    assert (play.view["phase"], len(play.verdicts)) == ("ready", 1)


@pytest.mark.parametrize(("make_match", "opens_next"), [(DITTO.stored_match, 1), (DITTO.match, 2)])
def test_a_game_from_before_duellists_took_turns_rebuilds_unchanged(make_match, opens_next):
    old = Play(sighted=False, lowest_seat_opens=True)
    for stake in (3, 1):
        old.send("reveal", cards=["4", "4", "2"])
        old.send("wager", player=1, cards=stake)
        old.send("fold", player=2)
    old.send("reveal", cards=["4", "4", "2"])
    match = make_match(old.table.match.players, {"raises": False})
    table = Table(DITTO, match, observer=None, chance=None, listener=lambda *_: None)
    table.resume(old.table.record, 0, sighted=False)
    view = table.referee.view()
    assert (view["players"], view["to_wager"]) == (old.view["players"], opens_next)
