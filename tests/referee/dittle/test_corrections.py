import pytest

from companion.core.events import QuestionError
from companion.vision.dittle.sighting import rows_of
from tests.referee.dittle.players import Players, kinds

CLASH = "Wd2=6 Wa1=6 Bd4=1 Bg7=6"


def misread(top=2):
    """The die on e2 really shows 5."""
    players = Players()
    players.play("d1-d2=3", "a7-a6=3", f"d2-e2={top}")
    return players


@pytest.mark.parametrize(("top", "label"), [(2, "It was d2 to e2, showing 5"), (4, "The die on e2 shows 5")])
def test_an_overruled_top_outranks_the_camera_until_the_die_moves(top, label):
    players = misread(top)
    players.overrule(label)
    assert players.table.misreading.truth == {"board": rows_of(players.dice | {"e2": "W5"})}
    assert players.wait(30) == []
    assert kinds(players.play("b7-b6=3", "a1-a2=3")) == ["move", "move"]
    resumed = Players(record=players.table.record)
    resumed.dice = players.dice
    assert kinds(resumed.wait() + resumed.play("c7-c6=3", "e2-d2=3", "g7-g6=3")) == ["move"] * 3
    assert resumed.play("d2-e2=2")[0].data["reason"] == "wrong_face"


def test_a_reply_made_while_the_false_foul_stood_is_followed():
    players = misread(4)
    players.play("b7-b6=3")
    players.overrule("The die on e2 shows 5", players.standing("foul")[0])
    players.wait()
    assert (players.view["ply"], players.view["phase"], players.standing("foul")) == (4, "play", [])


def test_a_die_that_never_moved_can_be_given_its_top():
    players = Players()
    players.play("d1-d2=3", "g1-g1=4")
    players.choose("The die on g1 shows 6")
    assert players.table.misreading.truth["board"][6] == "W6 W6 W6 . W6 W6 W6"
    assert kinds(players.play("a7-a6=3", "a1-a2=3")) == ["move", "move"]


def test_a_die_that_cannot_be_read_can_be_given_its_top():
    players = Players().shift("d1-d2=3")
    players.wait(10, unsure="d2")
    players.choose("The die on d2 shows 3")
    assert players.table.misreading.truth == {"board": rows_of(players.dice)}
    assert kinds(players.shift("a7-a6=3").wait(unsure="d2")) == ["move"]


def test_a_board_that_was_adopted_with_the_misread_top_takes_the_right_one():
    players = misread(4)
    players.send("hold")
    players.play("b7-b6=3")
    players.overrule("The die on e2 shows 5", players.standing("foul")[0])
    assert (players.view["board"], players.view["ply"]) == (rows_of(players.dice | {"e2": "W5"}), 4)


def test_later_moves_are_kept_silently_and_with_their_pictures():
    players = misread()
    players.play("b7-b6=3", "a1-a2=3")
    before = players.standing("move")
    news = players.overrule("It was d2 to e2, showing 5", before[2])
    after = players.standing("move")
    assert [(move.first_seq, move.t) for move in after] == [(move.seq, move.t) for move in before]
    assert [event.sound for event in news[2:]] == [None, None]
    assert [players.table.evidence(move) for move in after[2:]] == [[]] * 3


def test_it_asks_before_moves_go_and_redo_brings_them_back():
    players = misread()
    players.play("b7-b6=3", "e2-f2=4", "c7-c6=3")
    before = players.standing("move")
    with pytest.raises(QuestionError, match=r"2 later calls .* Ann: e2 to f2") as asked:
        players.overrule("It was d2 to d3, showing 1", before[2])
    assert (players.wait(), players.view["phase"]) == ([], "play")
    anyway = asked.value.choices[0].command
    players.send(anyway.name, **anyway.args)
    assert players.view["ply"] == 4
    players.send("redo")
    assert (players.standing("move"), kinds(players.wait() + players.play("a1-a2=3"))) == (before, ["move"])


def test_the_winner_taken_off_in_place_of_the_loser_is_the_headline_until_it_is_back():
    players = Players("clash", CLASH)
    (move,) = players.play("d2-d3=3")
    assert move.text.endswith("Clash! 3 against 1. Take Bo's 1 off d4.")
    players.shift("d3").wait(2)
    cure = "Wrong die! Ann won the clash. Put Ann's die on d3, showing 3."
    assert players.view["headline"] == f"{cure} Take Bo's 1 off d4."
    players.shift("d4").wait(2)
    assert players.shift("g7-g6=3").wait(10) == []
    assert players.view["headline"] == cure
    assert kinds(players.play("Wd3=3")) == ["cured", "move"]


def test_the_winner_taken_off_in_the_same_reach_as_the_move():
    players = Players("clash", "Wd2=6 Wa1=6 Bd4=2 Bc3=4 Bg7=6")
    players.play("g7-g6=3")
    move, foul = players.shift("d2-d3=3", "d4").wait(2)
    assert "Clash! 3 against 4 + 2 = 6." in move.text
    assert foul.text == "Wrong die! Bo won the clash. Put Bo's die on d4, showing 2. Take Ann's 3 off d3."


def test_a_verdict_goes_once_the_board_has_moved_on():
    players = Players()
    (foul,) = players.play("d1-d2=6")
    assert (players.view["verdict"], players.referee.hold_overrides()) == (foul.text, True)
    players.play("d2-d1=6")
    assert (players.view["verdict"], players.referee.hold_overrides()) == ("", False)


def test_a_move_can_be_told_when_its_top_looks_like_something_over_the_square():
    players = Players()
    players.shift("g1-g2=3").wait(12, covered="g2")
    assert kinds(players.choose("The die on g2 shows 3")) == ["move"]
    assert kinds(players.shift("a7-a6=3").wait(2, covered="g2")) == ["move"]
