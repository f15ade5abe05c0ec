"""A review follows the line of play that stands."""

from functools import partial

import pytest

from companion.opponent.review import review
from companion.referee.dittle.review import review_game
from companion.vision.dittle.sighting import rows_of
from tests.referee.dittle.players import Players, layout, random_game
from tests.referee.dittle.test_corrections import misread
from tests.referee.dittle.test_other_game import clash_under_battle


@pytest.fixture(autouse=True)
def think_briefly(monkeypatch):
    monkeypatch.setattr("companion.referee.dittle.review.review", partial(review, most_nodes=1000))


def answers(players):
    return list(filter(None, review_game(players.table.match, players.table.record)))


def texts(players):
    return [step["text"] for step in answers(players)[-1]["steps"]]


@pytest.mark.parametrize("game", ["dittle", "clash"])
def test_each_move_has_its_board_first_and_its_lead_later(game):
    boards, players = random_game(game, 3, 12), Players(game)
    players.follow(boards[1:])
    draft, whole = answers(players)
    assert [step["data"]["board"] for step in draft["steps"]] == [rows_of(layout(board)) for board in boards]
    assert {step["lead"] for step in draft["steps"]} == {None}
    assert all(-1 <= step["lead"] <= 1 for step in whole["steps"][1:])
    assert len(whole["turning_points"]) == 3
    for point in whole["turning_points"]:
        better, legal = point["better"]["data"], boards[point["step"] - 1].legal_moves
        assert (better["from"], better["to"]) in [(move.origin, move.target) for move in legal]


def test_a_missed_win_matters_most_and_the_result_ends_the_story():
    players = Players("clash", board="Wa6=6 Wd1=6 Bg2=6")
    players.play("d1-d2=3", "g2-g1=3")
    players.wait(5)
    whole = answers(players)[-1]
    assert [step["event"] for step in whole["steps"]] == ["start", "adopted", "move", "move"]
    assert (whole["steps"][-1]["lead"], whole["steps"][-1]["text"][-8:]) == (-1, "Bo wins.")
    point = whole["turning_points"][0]
    assert (point["step"], point["better"]["text"]) == (2, "Better was a6 to a7. It wins the game.")
    assert point["better"]["data"]["board"] == rows_of({"a7": "W?", "d1": "W6", "g2": "B6"})


def test_moves_that_were_taken_back_or_undone_are_left_out():
    players = Players()
    players.play("d1-d2=3", "d7-d6=3", "d6-d7=6", "a7-a6=3", "a1-a2=3")
    players.send("undo")
    assert texts(players)[1:] == ["Ann: d1 to d2, showing 3.", "Bo: a7 to a6, showing 3."]


def test_a_corrected_move_is_shown_as_it_really_was():
    players = misread()
    players.overrule("It was d2 to e2, showing 5")
    assert texts(players)[3:] == ["Ann: d2 to e2, showing 5."]


def test_a_pass_is_told_with_the_move_that_forced_it():
    players = Players(board="Wa7=6 Bb7=6 Bc7=6 Bg4=6")
    players.play("g4-g3=3", "g3-g2=1")
    assert texts(players)[2:] == [
        "Bo: g4 to g3, showing 3. Ann cannot move, and passes.",
        "Bo: g3 to g2, showing 1. Ann cannot move, and passes.",
    ]


def test_a_game_that_switched_is_reviewed_as_what_it_became():
    players = clash_under_battle()
    players.send("switch")
    assert answers(players)[-1]["steps"][-1]["data"]["removed"] == ["d5"]


def test_a_game_with_no_moves_has_only_its_start():
    whole = answers(Players())[-1]
    assert ([step["event"] for step in whole["steps"]], whole["turning_points"]) == (["start"], [])


def test_only_the_end_of_a_long_game_is_reviewed(monkeypatch):
    monkeypatch.setattr("companion.referee.dittle.review.MOST_STEPS", 2)
    players = Players()
    players.follow(random_game("dittle", 1, 8)[1:])
    whole = answers(players)[-1]
    assert ([step["move"] for step in whole["steps"]], whole["shortened"]) == ([6, 7, 8], True)
