import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.events import HOLD, TAP, standing
from companion.errors import CompanionError
from tests.referee.dotto.players import HIDDEN, Players


def test_a_turn_can_be_given_to_another_player_or_sent_the_other_way():
    table = Players()
    table.lay("skip")
    table.overrule(table.events("turn")[0], "It is Player 1's turn")
    table.overrule(table.events("turn")[0], "Play goes the other way")
    table.lay("skip")
    assert table.view["turn"] == 3


@pytest.mark.parametrize("kind", ["turn", "buzz"])
def test_any_call_of_a_finished_round_can_move_its_token(kind):
    table = Players()
    table.finish("red")
    table.wait_for_buzzer()
    table.overrule(table.events(kind)[0], "Player 1 loses the token")
    assert (table.tokens, table.view["turn"]) == ([2, 3, 3], 1)
    table.overrule(table.events(kind)[0], "Nobody loses a token")
    assert (table.tokens, table.view["turn"]) == ([3, 3, 3], 2)


def test_overruling_an_earlier_round_leaves_this_one_running():
    table = Players(card="red")
    table.wait_for_buzzer()
    table.obey(TAP)
    deadline = table.deadline
    table.overrule(table.events("buzz")[0], "Player 3 loses the token")
    assert (table.tokens, table.view["turn"], table.deadline) == ([3, 3, 2], 1, deadline)


def test_the_buzz_that_ended_the_game_can_be_overruled():
    table = Players(2, card="red", tokens="1,2")
    table.wait_for_buzzer()
    assert table.table.referee.outcome.winners == (2,)
    table.overrule(table.events("buzz")[0], "Player 2 loses the token")
    assert (table.table.referee.outcome.over, table.tokens, table.view["phase"]) == (False, [1, 1], "ready")


def test_undo_keeps_the_timer_and_waits_for_the_grid_to_change():
    table = Players()
    table.finish("red")
    deadline = table.deadline
    table.obey("undo")
    table.show(HIDDEN)
    table.show("red", seconds=2)
    assert (table.turns, table.deadline) == ([], deadline)
    table.show("orange")
    table.show("red")
    assert table.turns == [("complete", 2)]


@pytest.mark.parametrize("card", ["skip", "pink"])
def test_undo_does_not_play_the_top_card_again(card):
    table = Players()
    table.lay("red")
    table.lay(card)
    table.obey("undo", **{"from": table.events("turn")[0].seq})
    table.wait(3)
    assert table.turns == []


def test_undoing_a_buzz_gives_the_token_back():
    table = Players(card="red")
    table.wait_for_buzzer()
    table.obey("undo")
    assert (table.tokens, table.view["phase"]) == ([3, 3, 3], "ready")


@pytest.mark.parametrize(
    ("name", "args", "cause"),
    [
        ("set_loser", {"round": 1, "player": 1}, "No round has ended"),
        ("set_turn", {"player": 4}, "from 1 to 3"),
        ("set_turn", {"player": 1, "order": "up"}, "forward, backward"),
        ("dance", {}, "no command"),
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(name, args, cause):
    table = Players()
    with pytest.raises(CompanionError, match=cause):
        table.obey(name, **args)
    assert len(table.table.record) == 1


@given(st.integers(1, 4), st.lists(st.tuples(st.integers(0, 6), st.integers(0, 50)), max_size=25))
def test_every_offered_button_works_and_the_record_rebuilds_the_game(players, steps):
    table = Players(players, tokens=2, timer_min=1, timer_max=2)
    for step, pick in steps:
        calls = [event for event in standing(table.table.record) if event.call]
        offered = table.table.referee.choices() + [c for call in calls for c in table.table.overrules(call)]
        if step < 2 and offered:
            table.obey(offered[pick % len(offered)].command)
        elif step == 2:
            table.lay(("skip", "reverse", "red", "black")[pick % 4])
        elif step == 3 and pick < 10:
            table.obey(HOLD)
        else:
            table.obey(TAP)
            table.wait(3)
        assert (table.view["phase"] == "running") == (table.table.referee.alarm is not None)
    before = table.view
    table.restart()
    assert [table.view[key] for key in ("players", "turn", "direction")] == [
        before[key] for key in ("players", "turn", "direction")
    ]


def falsely_complete(players=3):
    table = Players(players)
    table.finish("red")
    return table


@pytest.mark.parametrize("label", ["The pattern was not complete", "It is Player 1's turn"])
def test_after_a_false_complete_the_card_is_in_play_and_is_timed_from_when_it_was_laid(label):
    table = falsely_complete()
    table.overrule(table.events("turn")[0], label)
    assert (table.view["turn"], table.view["players"][0]["best"]) == (1, None)
    assert (table.table.misreading.truth, table.table.misreading.image.shape) == ({"complete": False}, (48, 64, 3))
    table.show("orange", seconds=4)
    table.show("red")
    assert table.turns == [("unfinished", 1), ("complete", 2)]
    assert table.table.referee.outcome.times[1] == (pytest.approx(5, abs=0.15),)


def test_a_grid_that_reads_the_same_after_it_was_put_right_is_asked_about():
    table = falsely_complete()
    table.overrule(table.events("turn")[0], "The pattern was not complete")
    table.wait(3)
    assert table.events("question") == []
    table.show(HIDDEN)
    table.show("red", seconds=2)
    table.obey(TAP)
    assert table.turns[-1] == ("told", 2)


def test_a_false_time_goes_and_later_turns_stand():
    table = falsely_complete()
    table.finish("pink")
    table.lay("orange")
    table.overrule(table.events("turn")[0], "The pattern was not complete")
    table.show("orange")
    assert table.turns == [("unfinished", 2), ("complete", 3), ("complete", 1)]
    assert [len(times) for times in table.table.referee.outcome.times.values()] == [0, 1, 1]


def test_a_false_complete_before_the_buzzer_gives_the_token_back():
    table = falsely_complete()
    table.wait_for_buzzer()
    table.overrule(table.events("turn")[0], "The pattern was not complete")
    assert (table.tokens, table.view["turn"]) == ([2, 3, 3], 1)


def test_a_pattern_that_the_camera_missed_costs_no_token_and_is_a_misreading():
    table = Players(2, tokens=1)
    table.lay("red")
    table.wait_for_buzzer()
    table.overrule(table.events("buzz")[0], "The pattern was complete")
    assert (table.tokens, table.view["phase"], table.events("game_over")) == ([1, 1], "ready", [])
    assert table.table.misreading.truth == {"complete": True}


def test_a_pattern_that_is_redone_does_not_pass_the_turn_twice():
    table = falsely_complete()
    table.obey("undo")
    table.wait(1)
    table.obey("redo")
    table.finish("pink")
    assert table.turns == [("complete", 2), ("complete", 3)]


def test_undoing_a_change_of_turn_leaves_the_card_spent():
    table = falsely_complete()
    table.obey("set_turn", player=3)
    table.obey("undo")
    assert table.view["card"] is None
