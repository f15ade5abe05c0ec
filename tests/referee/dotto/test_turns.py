from companion.core.events import TAP, Sound
from companion.rules.dotto import quarter_turn
from tests.referee.dotto.players import FRAME, HIDDEN, Players, pattern


def test_a_finished_pattern_passes_the_turn_once_and_is_timed():
    table = Players()
    table.lay("red", seconds=4)
    table.show(quarter_turn(pattern("red")), seconds=3)
    assert table.turns == [("complete", 2)]
    assert table.table.referee.outcome.times == {1: (4.0,), 2: (), 3: ()}
    assert table.buzzer.played == [Sound.START, Sound.TURN]


def test_one_frame_is_not_enough():
    table = Players()
    table.lay("red")
    table.show("red", seconds=FRAME)
    table.show("orange")
    assert table.turns == []


def test_special_cards_count_once_each_however_often_they_are_hidden():
    table = Players(4)
    for card in ("skip", "skip", "reverse", "skip"):
        table.lay(card)
        for table.covered in (True, False):
            table.wait(0.5)
    assert table.turns == [("skip", 2), ("skip", 3), ("reverse", 2), ("skip", 1)]


def test_a_card_that_was_face_up_at_the_start_is_spent():
    for card in ("skip", "black"):
        table = Players(card=card)
        table.lay("red", seconds=3)
        assert table.turns == []


def test_the_card_at_the_buzzer_is_spent_and_one_laid_before_start_is_the_first():
    table = Players()
    table.lay("red")
    table.wait_for_buzzer()
    table.show("red")
    table.lay("skip")
    assert table.turns == []
    table.obey(TAP)
    assert table.turns == [("skip", 2)]


def test_the_grid_is_judged_against_a_card_that_is_already_covered():
    table = Players()
    table.lay("red")
    table.show(HIDDEN)
    table.lay("skip")
    table.show("red")
    assert table.turns == [("complete", 2), ("skip", 3)]


def test_a_new_card_over_a_wrong_grid_passes_the_turn_unseen():
    table = Players()
    table.lay("red")
    table.lay("pink")
    assert table.buzzer.played[-1] == Sound.UNSEEN
    table.show("pink")
    assert table.turns == [("unseen", 2), ("complete", 3)]


def test_a_grid_that_stays_hidden_does_not_stall_the_round():
    table = Players()
    table.lay("red")
    table.show(HIDDEN)
    table.lay("pink", seconds=2)
    assert table.turns == [("unseen", 2)]


def test_the_view_marks_cells_as_the_card_has_them():
    table = Players()
    table.lay("red")
    table.show(quarter_turn(("orange", *pattern("red")[1:8], None)))
    cells = table.view["card"]["cells"]
    assert cells[0] == {"colour": "red", "css": "#dd2222", "mark": "wrong"}
    assert [cell["mark"] for cell in cells[1:]] == ["right"] * 7 + ["unknown"]
    assert "[x] red" in table.table.referee.sketch()


def test_a_turn_passed_by_hand_is_not_passed_again_by_the_camera():
    table = Players()
    table.lay("red")
    table.obey("pass")
    table.show("red")
    table.lay("pink", seconds=2)
    assert table.turns == [("told", 2)]


def test_practice_counts_patterns_until_the_tokens_are_gone():
    table = Players(1, tokens=1)
    table.finish("red")
    table.finish("pink")
    assert table.view["headline"] == "2 patterns so far"
    table.wait_for_buzzer()
    assert table.view["headline"] == "Practice is over: 2 patterns, the quickest in 0.5 seconds."
    assert table.table.referee.outcome.over
