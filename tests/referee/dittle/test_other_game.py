"""Clash played where Battle was started, and the reverse."""

import pytest

from companion.errors import CompanionError
from companion.games.dittle import CLASH, DITTLE
from companion.vision.dittle.sighting import rows_of
from tests.referee.dittle.players import Players, kinds, layout, random_game

TO_A_CLASH = ("d1-d2=3", "d7-d6=3", "d2-d3=1", "d6-d5=1", "d3-d4=4")
"""White's 4 lands beside Black's 1."""


def clash_under_battle():
    players = Players("dittle", first="white")
    players.play(*TO_A_CLASH)
    (question,) = players.shift("d5").wait(4)
    assert question.text == "Are you playing Clash? Hold the button to switch, or tap it to keep to Battle."
    return players


def test_one_hold_switches_to_clash_and_keeps_the_moves():
    players = clash_under_battle()
    assert [choice.label for choice in players.referee.choices()][:2] == ["Switch to Clash", "No, keep to Battle"]
    assert kinds(players.send("hold") + players.wait(10)) == ["switched"]
    assert (players.table.game, players.table.match) == (CLASH, CLASH.match(["Ann", "Bo"], {"first": "white"}))
    assert (players.view["ply"], players.view["board"]) == (5, rows_of(players.dice))
    assert kinds(players.play("a7-a6=3")) == ["move"]
    text = DITTLE.notation.write(players.table.match, players.table.record)
    assert "5. White d3-d4 shows 4 xd5\n" in text
    assert DITTLE.notation.read(text)[0] == players.table.match


def test_a_tap_keeps_to_the_game_and_it_does_not_ask_again():
    players = clash_under_battle()
    assert kinds(players.send("tap")) == ["kept"]
    assert [event.text for event in players.wait(30)] == ["Put Bo's die on d5, showing 1."]
    assert kinds(players.send("hold")) == ["adopted"]
    assert players.table.game is DITTLE


def test_putting_the_die_back_withdraws_the_question():
    players = clash_under_battle()
    assert kinds(players.play("Bd5=1")) == ["cured"]
    with pytest.raises(CompanionError, match="Nothing has been asked"):
        players.send("keep")


def test_a_switch_outlasts_a_restart_and_can_still_be_undone():
    before = clash_under_battle()
    before.send("switch")
    players = Players("clash", record=before.table.record, first="white")
    assert (players.table.game, players.view["board"]) == (CLASH, before.view["board"])
    players.send("undo")
    assert (players.table.game, players.view["phase"], players.view["dice"]["B"]) == (DITTLE, "asking", 7)


def test_a_hop_in_clash_is_a_foul_that_also_asks():
    players = Players("clash")
    players.play("d1-d2=3", "d7-d6=3")
    (foul,) = players.play("b1-d1=6")
    assert (foul.data["reason"], foul.data["other_game"]) == ("jump_in_clash", "dittle")
    assert kinds(players.send("hold") + players.wait()) == ["switched", "move"]
    assert (players.table.match, players.view["ply"]) == (DITTLE.match(["Ann", "Bo"]), 3)


def test_a_hop_can_still_be_allowed_with_the_button_alone():
    players = Players("clash")
    players.play("d1-d2=3", "d7-d6=3", "b1-d1=6")
    assert kinds(players.send("tap") + players.wait()) == ["kept"]
    assert players.view["headline"].endswith("Put it back on b1, showing 6.")
    assert kinds(players.send("hold")) == ["adopted"]


def test_a_hop_asks_nothing_once_a_clash_has_been_settled():
    players = Players("clash")
    players.play(*TO_A_CLASH, "d5")
    (foul,) = players.play("b7-d7=6")
    assert "other_game" not in foul.data


def test_a_clash_that_is_ignored_for_two_moves_asks():
    players = Players("clash")
    assert kinds(players.play(*TO_A_CLASH, "a7-a6=3", "a1-a2=3"))[-2:] == ["move", "question"]
    players.send("hold")
    assert (players.table.game, players.view["dice"]) == (DITTLE, {"W": 7, "B": 7})


def test_a_die_that_arrives_without_any_hop_or_clash_asks_and_wins():
    players = Players("dittle", "Wa5=6 Bg5=6")
    assert kinds(players.play("a5-a6=3", "g5-g4=3", "a6-a7=1"))[-1] == "question"
    assert kinds(players.send("hold")) == ["switched", "game_over"]
    assert players.referee.outcome.winners == (1,)


def test_a_win_in_clash_can_be_overruled_as_a_move_in_battle():
    players = Players("clash", "Wa6=6 Bg5=6")
    players.play("a6-a7=3")
    assert kinds(players.overrule("Switch to Battle")) == ["undo", "switched"]
    assert kinds(players.play("g5-g4=3")) == ["move"]


def test_moves_that_the_other_game_forbids_cannot_be_switched():
    players = Players()
    players.play("d1-d2=3", "d7-d6=3", "b1-d1=6")
    with pytest.raises(CompanionError, match="not legal in Clash"):
        players.send("switch")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("started", "played"), [("dittle", "clash"), ("clash", "dittle")])
def test_a_random_game_under_the_wrong_name_is_kept_whole_however_late_the_answer(started, played, seed):
    players, boards = Players(started, first="white"), random_game(played, seed, 60)
    for board in boards[1:]:
        players.dice = layout(board)
        players.wait(2)
    players.wait(4)
    assert kinds(players.send("hold"))[0] == "switched"
    players.wait(2)
    assert players.table.match.game == played
    assert [checkpoint.position.layout for checkpoint in players.referee.record.checkpoints] == [
        layout(board) for board in boards
    ]
