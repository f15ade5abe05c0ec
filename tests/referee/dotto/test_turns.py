import pytest

from companion.core.events import TAP, Sound
from companion.errors import CompanionError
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
    assert cells[0] == {"colour": "red", "label": "red", "css": "#dd2222", "mark": "wrong"}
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


@pytest.mark.parametrize("turns", range(4))
def test_the_card_is_also_given_as_the_grid_lies_and_a_hand_does_not_spin_it(turns):
    table, grid = Players(), ("orange", *pattern("red")[1:])
    for _ in range(turns):
        grid = quarter_turn(grid)
    table.lay("red")
    table.show(grid)
    assert [cell["mark"] == "wrong" for cell in table.view["card"]["laid"]] == [cell == "orange" for cell in grid]
    table.show(HIDDEN)
    assert table.view["card"]["laid"][grid.index("orange")]["colour"] == "red"


def test_a_special_card_shows_until_the_next_pattern():
    table = Players()
    table.lay("reverse", seconds=3)
    assert table.view["special"] == {"kind": "reverse", "text": "Reverse! Player 3's turn."}
    table.lay("red")
    assert table.view["special"] is None


@pytest.mark.parametrize("camera", [True, False])
def test_a_head_start_counts_down(camera):
    table = Players(2, camera=camera, handicap="0,3")
    table.wait(2)
    table.obey("pass")
    table.views.clear()
    table.wait(4)
    shown = [view["head_start"] and view["head_start"]["left"] for view, *_ in table.views]
    assert list(dict.fromkeys(shown)) == [3, 2, 1, None]


def test_practice_with_no_camera_counts_cards_but_sets_no_best_time():
    table = Players(1, camera=False, tokens=1)
    table.obey(table.table.referee.choices()[0].command)
    table.obey(TAP)
    table.wait_for_buzzer()
    assert (table.view["headline"], table.table.referee.outcome.times) == (
        "Practice is over: 2 patterns.",
        {1: ()},
    )


def test_a_plain_timer_blames_no_camera_and_its_verdict_goes_with_the_next_round():
    table = Players(camera=False)
    table.wait_for_buzzer()
    assert table.view["verdict"] == "Time is up! Who lost?"
    table.obey(TAP)
    assert table.view["verdict"] == ""


def test_the_shortest_round_cannot_be_longer_than_the_longest():
    with pytest.raises(CompanionError, match="is longer than the longest"):
        Players(timer_min=61)
