"""What can hold up a turn: the strict rule, and a colour that cannot be told."""

from companion.core.events import TAP, Sound
from companion.games.dotto import DOTTO
from tests.referee.dotto.players import HIDDEN, Players, pattern


def fouled():
    table = Players(strict=True)
    table.lay("red")
    table.lay("pink", seconds=3)
    return table


def test_strict_keeps_the_turn_until_the_covered_card_is_matched():
    table = fouled()
    assert (table.turns, len(table.events("foul")), table.buzzer.played[-1]) == ([], 1, Sound.FOUL)
    assert table.view["headline"].startswith("Not yet, Player 1!")
    table.show(HIDDEN, seconds=3)
    table.show("pink", seconds=2)
    assert table.turns == []
    table.show("red")
    assert (table.turns, table.view["headline"]) == ([("complete", 2)], "Player 2's turn")
    table.show("pink")
    assert table.turns[1:] == [("complete", 3)]
    assert table.events("turn")[-1].data["seconds"] == 0.53


def test_the_player_who_fouled_loses_at_the_buzzer():
    table = fouled()
    table.wait_for_buzzer()
    assert (table.turns, table.verdict) == ([], ("time", 1))


def test_cards_turned_during_a_foul_wait_for_it():
    table = fouled()
    table.lay("skip")
    table.lay("orange")
    table.show("red")
    table.show("orange")
    assert table.turns == [("complete", 2), ("skip", 3), ("complete", 1)]


def test_a_foul_can_be_waived():
    table = fouled()
    table.obey("pass")
    table.show("pink")
    assert table.turns == [("told", 2), ("complete", 3)]


def test_strict_calls_no_foul_on_a_grid_that_it_did_not_see():
    table = Players(strict=True)
    table.lay("red")
    table.show(HIDDEN)
    table.lay("pink", seconds=2)
    assert (table.turns, table.events("foul")) == ([("unseen", 2)], [])


def test_a_game_stored_before_the_strict_rule_plays_without_it():
    match = DOTTO.match(2)
    del match.rules["strict"]
    assert DOTTO.referee(match, None).view()["phase"] == "ready"


def in_doubt(grid=None):
    table = Players()
    table.unnamed = 1
    table.lay("red")
    table.show(grid or pattern(None), seconds=3)
    return table


def test_a_colour_that_cannot_be_told_is_asked_about_once_and_a_tap_answers():
    table = in_doubt()
    assert (len(table.events("question")), table.buzzer.played[-1]) == (1, Sound.QUESTION)
    assert table.table.referee.choices()[0].command == TAP
    table.obey(TAP)
    table.obey(TAP)
    assert table.turns == [("told", 2)]
    assert table.table.misreading.truth == {"complete": True}


def test_a_colour_where_the_card_has_none_is_simply_wrong():
    table = in_doubt((*pattern("red")[:8], None))
    table.obey(TAP)
    assert (table.events("question"), table.turns) == ([], [])


def test_no_token_is_taken_on_an_unanswered_question():
    table = in_doubt()
    table.wait_for_buzzer()
    assert (table.verdict, table.view["phase"]) == (("unwatched", None), "asking")
