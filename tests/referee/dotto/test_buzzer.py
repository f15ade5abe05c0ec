import pytest

from companion.core.events import HOLD, TAP, Sound
from tests.referee.dotto.players import FRAME, HIDDEN, Players, pattern


def hiding_the_grid_until(seconds_after_the_buzzer, **rules):
    table = Players(buzz_at=10.01, **rules)
    table.lay("red", seconds=7)
    table.show(HIDDEN, seconds=10 + seconds_after_the_buzzer - FRAME - table.now)
    table.show("red", seconds=2)
    return table


def test_the_timer_starts_after_two_seconds_and_keeps_to_its_range():
    deadlines = [Players(seed=seed, timer_min=5, timer_max=8).deadline for seed in range(30)]
    assert 7 <= min(deadlines) < 8 < 9 < max(deadlines) <= 10


def test_the_player_on_turn_loses_and_the_buzzer_sounds_only_by_its_alarm():
    table = Players()
    table.finish("red")
    assert table.buzzer.scheduled[0] == Sound.TIME_UP
    table.wait_for_buzzer()
    assert (table.verdict, table.tokens, table.view["turn"]) == (("time", 2), [3, 2, 3], 2)
    assert Sound.TIME_UP not in table.buzzer.played


def test_nothing_shown_depends_on_the_deadline():
    tables = [Players(seed=seed, handicap="0,5,0") for seed in (1, 2)]
    assert abs(tables[0].deadline - tables[1].deadline) > 10
    for table in tables:
        table.finish("red")
        table.lay("pink")
    quiet = min(table.deadline for table in tables) - tables[0].now - FRAME
    for table in tables:
        table.wait(quiet)
    assert tables[0].views == tables[1].views
    assert tables[0].table.record == tables[1].table.record


def test_a_pattern_in_view_before_the_buzzer_counts_though_confirmed_after():
    table = hiding_the_grid_until(0)
    assert table.events("turn")[0].t > 10.01
    assert table.verdict == ("time", 2)


def test_a_pattern_uncovered_within_half_a_second_is_too_close_to_call():
    table = hiding_the_grid_until(0.45)
    assert (table.verdict, table.tokens, table.view["turn"]) == (("too_close", None), [3, 3, 3], 1)
    assert table.events("buzz")[0].also_seen_at == (pytest.approx(10),)


def test_a_close_call_keeps_the_picture_from_the_buzzer_beside_the_newest():
    table = Players(buzz_at=10.01)
    table.annotate = lambda _image, sighting: sighting.grid.cells
    table.lay("red", seconds=7)
    table.show(HIDDEN, seconds=10.4 - FRAME - table.now)
    table.show("red", seconds=1)
    assert table.table.evidence(table.events("buzz")[0]) == [HIDDEN, pattern("red")]


def test_any_later_or_under_the_strict_rule_the_token_is_lost():
    assert hiding_the_grid_until(0.6).verdict == ("time", 1)
    assert hiding_the_grid_until(0.2, too_close="lose").verdict == ("time", 1)


def test_a_grid_seen_wrong_at_the_buzzer_is_not_a_close_call():
    table = Players(buzz_at=10.01)
    table.lay("red", seconds=9.1)
    table.show("red")
    assert table.verdict == ("time", 1)


def test_a_glimpse_of_a_wrong_grid_as_the_hand_leaves_is_still_a_close_call():
    table = Players(buzz_at=10.01)
    table.lay("red", seconds=7)
    unfinished = table.grid
    table.show(HIDDEN, seconds=10 - 2 * FRAME - table.now)
    table.grid = unfinished
    table.wait(3 * FRAME)
    table.show("red", seconds=2)
    assert table.verdict == ("too_close", None)


def test_a_card_laid_just_before_the_buzzer_has_passed_the_turn():
    table = Players(buzz_at=10.01)
    table.lay("red", seconds=7)
    table.show(HIDDEN, seconds=9.8 - table.now)
    table.lay("pink", seconds=2)
    assert (table.turns, table.verdict) == ([("unseen", 2)], ("time", 2))


def test_taps_in_a_round_change_nothing():
    table = Players()
    deadline = table.deadline
    for _ in range(3):
        table.obey(TAP)
    assert (table.deadline, len(table.table.record)) == (deadline, 1)


def test_a_hold_abandons_the_round_but_cannot_dodge_the_buzzer():
    table = Players()
    table.obey(HOLD)
    assert (table.buzzer.scheduled, table.tokens, table.view["phase"]) == (None, [3, 3, 3], "ready")
    table.obey(TAP)
    table.lay("red")
    table.wait_for_buzzer(short_by=1)
    table.show(HIDDEN, seconds=1.2)
    table.obey(HOLD)
    table.wait(1)
    assert table.tokens == [2, 3, 3]


def test_a_restart_costs_no_token():
    table = Players()
    table.finish("red")
    table.restart()
    table.wait(70)
    assert (table.tokens, table.view["phase"], table.view["turn"]) == ([3, 3, 3], "ready", 2)


@pytest.mark.parametrize("fault", ["lost and back", "frozen", "grid out of view", "cards out of view"])
def test_after_a_gap_in_sight_the_players_are_asked(fault):
    table = Players(card=None if fault == "cards out of view" else "red")
    if fault == "lost and back":
        table.table.lose_sight()
    elif fault == "frozen":
        table.wait_for_buzzer(short_by=0.3)
        table.camera = False
    elif fault == "grid out of view":
        table.grid = None
    table.wait_for_buzzer(short_by=-1.5)
    assert (table.verdict, table.tokens, table.view["phase"]) == (("unwatched", None), [3, 3, 3], "asking")


def test_a_loss_of_sight_that_is_noticed_late_gives_the_token_back():
    table = Players(card="red", buzz_at=10.0)
    table.wait_for_buzzer()
    table.table.referee.on_sight(False, 9.5)
    assert (table.tokens, table.view["phase"]) == ([3, 3, 3], "asking")


def test_with_no_camera_it_is_a_timer_and_the_players_say_who_lost():
    table = Players(camera=False)
    table.obey("reverse")
    table.wait_for_buzzer()
    table.obey(table.table.referee.choices()[1].command)
    assert (table.tokens, table.view["turn"], table.view["direction"]) == ([3, 2, 3], 2, -1)
    table.obey(TAP)
    table.wait_for_buzzer()
    table.obey(TAP)
    assert (table.tokens, table.view["round"]) == ([3, 2, 3], 3)


def test_a_handicap_stops_the_timer_only_for_the_head_start_that_is_used():
    table = Players(handicap="2,10,2")
    table.wait(2)
    deadline = table.deadline
    table.obey("pass")
    assert table.deadline == pytest.approx(deadline + 8)
    table.wait(3)
    table.obey("pass")
    assert table.deadline == pytest.approx(deadline + 3)


def test_a_buzzer_too_near_to_put_off_costs_a_handicapped_player_nothing():
    table = Players(card="red", handicap="0,10,0")
    table.wait_for_buzzer(short_by=0.2)
    deadline = table.deadline
    table.obey("pass")
    assert table.deadline == deadline
    table.wait(1)
    assert table.verdict == ("handicap", None)


def test_a_replay_that_begins_mid_round_keeps_the_round_and_its_buzzer():
    table = Players()
    table.finish("red")
    table.rejoin([table.now + 3])
    table.wait(2.5)
    assert table.view["phase"] == "running"
    table.wait(1.5)
    assert table.verdict == ("time", 2)
