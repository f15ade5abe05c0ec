import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.schema import to_json
from companion.core.events import Sound
from companion.errors import CompanionError
from companion.games.dittle import DITTLE
from companion.vision.dittle.sighting import SQUARES, RolledDie, rows_of
from tests.referee.dittle.players import Players, kinds, layout, random_game

read, write = DITTLE.notation.read, DITTLE.notation.write
NEARLY_HOME = "Wa7=6 Wb7=6 Wc7=6 Wd7=6 We7=6 Wf7=6 Wg6=1 Ba1=5 Bb3=2"


def plies(events):
    return [(event.data["ply"], event.data["to"]) for event in events if event.kind == "move"]


def roll(white, black, thrown=(0, 0)):
    return tuple(
        RolledDie(side, value, (index + place, row))
        for side, values, place, row in (("W", white, thrown[0], 9), ("B", black, thrown[1], -2))
        for index, value in zip((0, 4), values, strict=True)
    )


@settings(max_examples=25)
@given(st.sampled_from(["dittle", "clash"]), st.integers())
def test_any_legal_game_with_mixed_dice_is_followed_and_rebuilt_from_its_events(name, seed):
    players, boards, events = Players(name), random_game(name, seed), []
    for board in boards[1:]:
        players.dice = layout(board)
        events += players.wait(2.5 if board.outcome else 0.3)
    assert [event.data["board"] for event in events if event.kind == "move"] == [
        rows_of(layout(b)) for b in boards[1:]
    ]
    assert set(kinds(events)) <= {"move", "pass", "game_over"}
    assert players.referee.outcome.over == bool(boards[-1].outcome)
    assert all(die in players.referee.record.position.dice[at] for at, die in boards[-1].dice.items())
    json.dumps([players.view, *(to_json(event) for event in events)])
    assert Players(name, record=players.table.record).view["board"] == players.view["board"]


def test_whoever_moves_first_starts():
    players = Players()
    assert players.view["turn"] is None
    (move,) = players.play("d7-d6=3")
    assert (move.text, move.sound, move.call) == ("Bo: d7 to d6, showing 3.", Sound.TICK, True)
    assert (players.view["headline"], players.view["last_move"]["path"]) == ("Ann to move.", ["d7", "d6"])


@pytest.mark.parametrize(("first", "then"), [(2, 5), (5, 2)])
def test_a_first_sideways_tilt_may_show_either_face_and_then_the_die_is_known(first, then):
    players = Players()
    assert set(kinds(players.play("d1-d2=3", "a7-a6=3", f"d2-e2={first}", "b7-b6=3", "e2-d2=3", "g7-g6=3"))) == {
        "move"
    }
    (foul,) = players.play(f"d2-e2={then}")
    assert foul.text == f"Ann's die on e2 should show {first}. Turn it, or put it back on d2."


def test_a_pause_between_hops_is_amended():
    players = Players(board="Wa1=6 Ba2=6 Ba4=6")
    assert plies(players.play("a1-a3=6", "a3-a5=6")) == [(1, "a3"), (1, "a5")]
    assert (players.view["ply"], players.view["turn"]) == (1, "B")


def test_two_quick_moves_are_both_found():
    assert plies(Players(first="black").shift("d1-d2=3", "a7-a6=3").wait()) == [(1, "a6"), (2, "d2")]


@pytest.mark.parametrize(("move", "ply"), [("a4-a3=3", 4), ("a5-a6=3", 3)])
def test_after_a_hop_and_a_reply_in_unknown_order_either_side_may_move(move, ply):
    players = Players(board="Wa1=6 Ba2=6 Ba4=6")
    players.play("a1-a3=6")
    players.shift("a3-a5=6", "a2-a1=3").wait()
    assert plies(players.play(move))[-1] == (ply, move[3:5])


def test_putting_dice_back_is_a_takeback_one_move_or_several():
    players = Players()
    players.play("d1-d2=3", "d7-d6=3", "a1-a2=3")
    assert [event.data["ply"] for event in players.play("a2-a1=6")] == [2]
    assert kinds(players.shift("d2-d1=6", "d6-d7=6").wait()) == ["takeback"]
    assert plies(players.play("g1-g2=3")) == [(1, "g2")]


def test_a_legal_move_that_repeats_a_position_is_a_move():
    players = Players()
    players.play("d1-d2=3", "d7-d6=3", "d2-e2=5", "d6-e6=2")
    assert plies(players.play("e2-d2=3", "e6-d6=3")) == [(5, "d2"), (6, "d6")]


@pytest.mark.parametrize(
    ("game", "change", "reason"),
    [
        ("dittle", "a7-a6=3", "out_of_turn"),
        ("dittle", "d2-d2=4", "turned_in_place"),
        ("dittle", "d2-d1=3", "backward"),
        ("dittle", "d2-e3=3", "diagonal"),
        ("dittle", "d2-d3=3", "wrong_face"),
        ("clash", "d2-d4=3", "no_path"),
        ("clash", "b1-d1=6", "jump_in_clash"),
    ],
)
def test_a_foul_is_named_once_and_cured_by_putting_the_die_back(game, change, reason):
    players = Players(game)
    players.play("d1-d2=3", "d7-d6=3")
    before = dict(players.dice)
    (foul,) = players.shift(change).wait(20)
    assert (foul.data["reason"], foul.sound) == (reason, Sound.FOUL)
    assert (players.view["phase"], set(players.view["foul"]["squares"])) == ("foul", {change[:2], change[3:5]})
    players.dice = before
    assert kinds(players.wait()) == ["cured"]
    assert players.view["foul"] is None


def test_a_foul_can_be_cured_into_a_move():
    assert kinds(Players().play("d1-d2=6", "d2-d2=3")) == ["foul", "cured", "move"]


def test_a_foul_right_after_an_unseen_move_is_called_on_the_right_die():
    move, foul = Players(first="white").shift("d1-d2=3", "a7-b6=6").wait()
    assert (move.data["to"], foul.data["reason"]) == ("d2", "diagonal")


def test_several_changed_dice_get_instructions():
    (foul,) = Players().shift("a1-a4=6", "b1-b1=2").wait(5)
    assert foul.data["cure"] == "Move Ann's die from a4 to a1, showing 6. Turn Ann's die on b1 to show 6."


def test_a_brief_wrong_reading_is_no_foul():
    players = Players()
    assert players.shift("d1-d1=4").wait(0.5) + players.shift("d1-d1=6").wait() == []


def test_a_die_in_the_air_is_no_foul_and_is_asked_for_in_the_end():
    players = Players().shift("d1")
    assert players.wait(5) == []
    assert [event.text for event in players.wait(60)] == ["Put Ann's die on d1, showing 6."]
    assert kinds(players.play("Wd2=3")) == ["move"]


def test_nothing_is_called_under_or_beside_a_hand():
    players = Players().shift("d1-d2=6")
    assert players.wait(9, covered="d2") == []
    assert kinds(players.wait(30, covered="e2 f2 g2")) == ["advice"]


def test_play_goes_on_beside_a_resting_arm():
    players = Players().shift("d1-d2=3")
    assert kinds(players.wait(covered="a4 a5 a6 b5")) == ["move"]


def test_a_move_under_an_arm_does_not_make_the_reply_a_foul():
    players = Players(first="white").shift("a1-a2=3", "g7-g6=3")
    assert players.wait(9, covered="a1 a2 b1 b2") == []
    assert plies(players.wait()) == [(1, "a2"), (2, "g6")]


def test_a_die_that_cannot_be_read_is_asked_about_and_never_guessed():
    (advice,) = Players().shift("d1-d2=3").wait(30, unsure="d2")
    assert advice.text.startswith("I cannot read d2")


def test_a_lost_board_is_mentioned_once():
    assert kinds(Players().wait(60, covered=" ".join(SQUARES))) == ["advice"]


def test_a_clash_names_its_losers_and_follows_them_off_one_at_a_time():
    players = Players("clash", "Wd2=6 Wa1=6 Bd4=3 Bg7=6")
    (move,) = players.play("d2-d3=3")
    assert move.text.endswith("Clash! 3 against 3. Take the dice off d3 and d4.")
    assert move.data["board"] == rows_of({"a1": "W6", "g7": "B6"})
    assert kinds(players.play("d4")) == ["removed"]
    assert players.view["remove"] == [{"square": "d3", "die": "W3"}]
    assert kinds(players.play("d3")) == ["removed"]
    assert players.view["phase"] == "play"


def test_a_clash_cleared_in_the_same_reach_is_one_move():
    players = Players("clash", "Wd2=6 Wa1=6 Bd4=3 Bg7=6")
    (move,) = players.shift("d2", "d4").wait()
    assert (move.data["to"], players.view["remove"]) == ("d3", [])


def test_a_forgotten_loser_does_not_stall_play():
    players = Players("clash", "Wd2=6 Wa1=6 Bd4=1 Bg7=6")
    assert kinds(players.play("d2-d3=3", "g7-g6=3")) == ["move", "move"]
    assert players.view["remove"] == [{"square": "d4", "die": "B1"}]


@pytest.mark.parametrize(
    ("landing", "then"), [("We2=5", ["move"]), ("Wd2=6", ["takeback"]), ("We3=6", ["takeback", "foul"])]
)
def test_a_die_that_seemed_lost_may_come_down_again(landing, then):
    players = Players("clash", "Wd2=6 Wa1=6 Bd4=6 Bg7=6")
    players.play("d2")
    assert kinds(players.play(landing)) == then
    assert players.view["dice"]["W"] == 2


def test_a_side_that_cannot_move_passes():
    players = Players(board="Wa7=6 Bb7=6 Bc7=6 Bg4=6")
    assert kinds(players.play("g4-g3=3")) == ["move", "pass"]
    assert players.view["turn"] == "B"


def test_the_end_gives_both_sums():
    players = Players(board=NEARLY_HOME)
    assert players.play("g6-g7=4")[-1].text == "Seven dice are across. Ann wins, 40 to 5."
    assert players.referee.outcome.winners == (1,)
    with pytest.raises(CompanionError, match="over"):
        players.send("stop")


def test_the_end_can_be_overruled_or_played_again():
    players = Players(board=NEARLY_HOME)
    players.play("g6-g7=4")
    players.overrule("Bo won")
    assert players.referee.outcome.winners == (2,)
    players.send("undo")
    assert players.wait() == []
    assert kinds(players.play("g7-g6=1", "g6-g7=5")) == ["takeback", "move", "game_over"]


def test_a_hold_adopts_a_foul_and_play_goes_on():
    players = Players()
    players.play("d1-e3=1")
    assert kinds(players.send("hold")) == ["adopted"]
    assert (players.view["turn"], players.view["foul"]) == ("B", None)
    assert kinds(players.play("a7-a6=3", "e3-e4=2")) == ["move", "move"]


def test_two_holds_on_a_right_board_stop_and_score():
    players = Players(board=NEARLY_HOME)
    assert kinds(players.send("hold") + players.wait(11) + players.send("hold")) == ["advice", "advice"]
    (end,) = players.send("hold")
    assert end.data == {"winner": "W", "because": "agreed", "sums": {"W": 36, "B": 5}}


def test_a_foul_can_be_allowed_from_the_page():
    players = Players()
    players.play("d1-d2=6")
    assert kinds(players.overrule("Allow it")) == ["undo", "adopted"]
    assert kinds(players.wait() + players.play("a7-a6=3")) == ["move"]


def test_a_move_can_be_overruled_with_another():
    players = Players()
    players.play("d1-d2=3", "a7-a6=3", "d2-e2=2")
    assert plies(players.overrule("It was d2 to d3, showing 1")) == [(3, "d3")]
    assert players.wait(10) == []
    assert players.view["headline"].endswith("Move Ann's die from e2 to d3, showing 1.")


@pytest.mark.parametrize("change", ["d1-d2=3", "d1-d3=3"])
def test_an_undo_asks_for_the_board_and_does_not_repeat_the_call(change):
    players = Players()
    players.play(change)
    players.send("undo")
    assert players.wait(30) == []
    assert (players.view["phase"], players.view["fix"]) == ("arrange", ["d1", change[3:5]])
    assert kinds(players.play(f"{change[3:5]}-d1=6", "d1-d2=3")) == ["move"]


def test_a_resumed_game_says_how_to_set_the_board():
    before = Players()
    before.play("d1-d2=3", "d7-d6=3", "d2-d3=1")
    players = Players(record=before.table.record)
    assert players.wait(30) + players.play("d7-d6=3") == []
    assert players.view["headline"].endswith("Move Ann's die from d1 to d3, showing 1.")
    assert plies(players.play("d1-d3=1", "a7-a6=3")) == [(4, "a6")]


def test_a_game_begun_before_the_dice_are_set_out_calls_no_foul():
    players = Players(record=[]).shift("a1-c4=2", "b7")
    assert players.wait(30) == []
    assert players.view["headline"].startswith("Set the dice on their base rows")
    assert kinds(players.shift("c4-a1=6", "Bb7=6", "d1-d2=3").wait()) == ["move"]


def test_a_move_made_while_the_power_was_off_is_found():
    before = Players()
    before.play("d1-d2=3")
    assert plies(Players(record=before.table.record).shift("d1-d2=3", "d7-d6=3").wait()) == [(2, "d6")]


def test_the_opening_roll_picks_who_starts_and_a_tie_waits_for_both_to_roll_again():
    players = Players(first="roll").shift("a1", "b1", "a7", "b7")
    (tie,) = players.wait(10, roll=roll((3, 4), (1, 6)))
    assert tie.data["first"] is None
    assert players.wait(roll=roll((1, 1), (1, 6), thrown=(1, 0))) == []
    (decided,) = players.wait(10, roll=roll((1, 1), (2, 6), thrown=(1, 1)))
    assert decided.text == "Ann rolled 2 and Bo 8. Bo starts. Put the dice back."
    assert players.play("Wa1=6", "Wb1=6", "Ba7=6", "Bb7=6") == []
    assert players.play("d1-d2=3")[0].data["reason"] == "out_of_turn"


@pytest.mark.parametrize(("first", "landing"), [("roll", "d1-d2=3"), ("roll", "d1-e2=5"), ("anyone", "d1-c4=3")])
def test_dice_rolled_onto_the_board_one_at_a_time_draw_no_foul_and_no_move(first, landing):
    players = Players(first=first)
    throws = [landing, "a7-b5=2", "g1-f3=6", "b7-e5=1"]
    assert {event.kind for throw in throws for event in players.shift(throw).wait(8)} <= {"advice"}
    (rolled,) = players.wait(roll=roll((int(landing[6]), 6), (2, 1)))
    assert rolled.data["first"] == "W"
    back = [f"{throw[3:5]}-{throw[:2]}=6" for throw in reversed(throws)]
    assert [event for move in back for event in players.shift(move).wait(8)] == []
    assert kinds(players.play("d1-d2=3")) == ["move"]
    assert "Roll: White" in write(*read(write(players.table.match, players.table.record)))


def test_two_moves_each_are_no_roll_unless_one_was_asked_for():
    players = Players().shift("a1-a2=3", "a7-a6=3", "c1-c2=3", "c7-c6=3")
    assert kinds(players.wait(roll=roll((3, 3), (3, 3)))) == ["move"] * 4


def test_players_who_skip_the_roll_are_followed():
    assert kinds(Players(first="roll").play("d1-d2=3", "d7-d6=3")) == ["move", "move"]


def test_a_tap_repeats_what_is_wanted():
    players = Players()
    (foul,) = players.play("d1-d2=6")
    assert [(event.text, event.sound) for event in players.send("tap")] == [(foul.text, Sound.FOUL)]
    assert players.referee.sketch().splitlines()[6] == "1  W6 W6 W6 W6 W6 W6 W6"


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("dance", {}),
        ("adopt", {"board": "W6"}),
        ("adopt", {"board": " ".join("." * 49)}),
        ("adopt", {"board": " ".join(["W6"] * 49)}),
        ("move", {"from": "d1", "to": "d4", "top": 3}),
        ("move", {"from": "d1", "to": "d2", "top": 3, "ply": 9}),
        ("declare", {"winner": ["W"]}),
    ],
)
def test_a_bad_command_changes_nothing(name, args):
    players = Players()
    view = players.view
    with pytest.raises(CompanionError):
        players.send(name, **args)
    assert (players.wait(), players.view) == ([], view)
