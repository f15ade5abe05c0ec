import doctest
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import dittle
from companion.rules.dittle import Die, DittleRules, DittleState, IllegalMoveError, Outcome, PositionError, Side
from companion.rules.dittle.dice import FORWARD, exists, showing, tilted
from companion.rules.dittle.squares import EAST, NORTH, SOUTH, SQUARES, WEST, offset

CLASH = DittleRules(clash=True)
any_die = st.sampled_from(sorted(die for side in Side for up in range(1, 7) for die in showing(side, up)))
any_rules = st.builds(
    DittleRules,
    clash=st.booleans(),
    turning_hops=st.booleans(),
    no_blocking=st.booleans(),
    arrival_wins=st.booleans(),
)
boards = st.builds(
    DittleState,
    st.dictionaries(st.sampled_from(SQUARES[8:34]), any_die, min_size=4, max_size=7),
    st.sampled_from(Side),
    any_rules,
)


def one_move_on(ways_to):
    further = Counter()
    for board, ways in ways_to.items():
        for move in board.legal_moves:
            further[board.after(move)] += ways
    return further


def landings(text, origin, rules=None):
    board = DittleState.from_text(text, rules or DittleRules())
    return {(move.target, move.die.up) for move in board.legal_moves if move.origin == origin}


def played(text, target, rules=CLASH):
    board = DittleState.from_text(text, rules)
    return board.after(next(move for move in board.legal_moves if move.target == target))


def test_the_example_runs():
    assert doctest.testmod(dittle) == (0, 4)


@pytest.mark.parametrize(
    ("rules", "counts"), [(DittleRules(), [7, 49, 735, 11025, 184936]), (CLASH, [7, 49, 511, 5329, 61247, 703902])]
)
def test_move_counts_from_the_start(rules, counts):
    ways_to = {DittleState.start(rules): 1}
    for depth, count in enumerate(counts):
        ways_to = one_move_on(ways_to) if depth else ways_to
        assert sum(ways * len(board.legal_moves) for board, ways in ways_to.items()) == count


def test_every_reference_position(shared):
    for game, cases in json.loads((shared / "positions.json").read_text()).items():
        for text, wanted in cases.items():
            board = DittleState.from_text(text, DittleRules(clash=game == "clash"))
            assert sorted({str(board.after(move)) for move in board.legal_moves}) == wanted


def test_a_chain_without_a_tilt_runs_straight_unless_the_switch_is_on():
    text = "w Wa1=632 Ba2=645 Bb3=645 Ba4=645"
    assert landings(text, "a1") == {("b1", 5), ("a3", 6), ("a5", 6)}
    assert ("c3", 6) in landings(text, "a1", DittleRules(turning_hops=True))


def test_a_chain_after_a_tilt_may_turn_but_not_hop_its_own_square():
    assert landings("w Wb1=632 Bb3=645 Bc4=645", "b1") == {("a1", 2), ("c1", 5), ("b2", 3), ("b4", 3), ("d4", 3)}


def test_a_die_on_the_far_row_goes_along_it():
    assert landings("w Wa7=632 Bb7=645", "a7") == {("c7", 6)}


@pytest.mark.parametrize(
    ("foes", "left"),
    [
        ("Bd4=214", {"d3"}),
        ("Bd4=412", {"d4"}),
        ("Bd4=312", set()),
        ("Bd4=123 Bc3=213", set()),
        ("Bc4=645", {"d3", "c4"}),
    ],
)
def test_a_clash_compares_the_new_top_with_the_sum_beside_it(foes, left):
    assert set(played(f"w Wd2=632 {foes}", "d3").dice) == left


def test_clash_endings():
    assert played("w Wd2=632 Bd4=312", "d3").outcome == Outcome(None, "no_dice")
    arriving = "w Wd6=632 Bc7=645"
    assert played(arriving, "d7").outcome == Outcome(Side.BLACK, "no_dice")
    assert played(arriving, "d7", DittleRules(clash=True, arrival_wins=True)).outcome == Outcome(
        Side.WHITE, "arrived"
    )


def test_the_first_side_across_can_still_lose_on_the_sums():
    board = DittleState.from_text("b Ba1=645 Bb1=645 Bc2=645 " + " ".join(f"W{file}7=123" for file in "abcdefg"))
    assert (board.outcome, board.legal_moves) == (Outcome(Side.BLACK, "all_home"), ())
    assert [board.score(side) for side in Side] == [7, 12]


def test_blocking_ends_the_game_and_costs_ten_only_by_the_switch():
    text = "b Ba7=645 Wa1=632 " + " ".join(f"W{file}7=632" for file in "bcde") + " Bf7=645 Bg7=645"
    assert DittleState.from_text(text).outcome is None
    board = DittleState.from_text(text, DittleRules(no_blocking=True))
    assert (board.outcome, board.score(Side.WHITE), board.score(Side.BLACK)) == (
        Outcome(Side.WHITE, "blocked"),
        14,
        -30,
    )


def test_a_side_with_no_move_passes():
    board = DittleState.from_text("w Wa7=632 Bb7=645 Bc7=645")
    assert board.must_pass
    assert board.after_pass().turn is Side.BLACK
    with pytest.raises(IllegalMoveError):
        board.after_pass().after_pass()


def test_when_neither_side_can_move_the_game_is_scored():
    assert DittleState.from_text("w").outcome == Outcome(None, "no_moves")


def test_a_move_from_another_position_is_refused():
    with pytest.raises(IllegalMoveError):
        DittleState.start(first=Side.BLACK).after(DittleState.start().legal_moves[0])


def test_a_board_cannot_be_changed():
    with pytest.raises(TypeError):
        DittleState.start().dice["d4"] = Die(Side.WHITE, 6, 3, 2)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "side to move"),
        ("Wa1=632", "side to move"),
        ("w Wa1=63", "'Wa1=63' is not a die"),
        ("w Wh1=632", "no square h1"),
        ("w Wa1=612", "one on a1"),
        ("w Wa1=732", "one on a1"),
        ("w Wa1=632 Ba1=645", "Two dice stand on a1"),
        ("w " + " ".join(f"W{square}=632" for square in SQUARES[:8]), "White has 8 dice"),
        ("w" + " " * 2000, "at most 1000"),
    ],
)
def test_a_bad_position_names_its_fault(text, fault):
    with pytest.raises(PositionError, match=fault):
        DittleState.from_text(text)


@given(any_die)
def test_tilts_undo_each_other_and_four_go_round(die):
    for way, back in ((NORTH, SOUTH), (EAST, WEST)):
        assert exists(tilted(die, way))
        assert tilted(tilted(die, way), back) == die == tilted(tilted(tilted(tilted(die, way), way), way), way)


@given(boards)
def test_text_round_trips_in_any_case(board):
    again = DittleState.from_text(f"\ufeff {str(board).swapcase()}\r\n", board.rules)
    assert (again, hash(again)) == (board, hash(board))


@given(boards)
def test_moves_never_go_back_and_only_clashes_take_dice(board):
    for move in board.legal_moves:
        after = board.after(move)
        assert move.target not in board.dice
        assert offset(move.origin, move.target)[1] * FORWARD[board.turn][1] >= 0
        assert len(after.dice) == len(board.dice) - len(move.removed)
        assert board.rules.clash or not move.removed


@given(boards)
def test_the_rules_are_the_same_for_both_sides(board):
    def opposite(square):
        return SQUARES[-1 - SQUARES.index(square)]

    dice = {
        opposite(at): Die(die.side.opponent, die.up, 7 - die.south, 7 - die.east) for at, die in board.dice.items()
    }
    turned = DittleState(dice, board.turn.opponent, board.rules)
    assert Counter((opposite(move.target), move.die.up) for move in turned.legal_moves) == Counter(
        (move.target, move.die.up) for move in board.legal_moves
    )


@given(st.text(alphabet="wbWBag17=632 \u0663\u0130\n"))
def test_any_text_is_a_position_or_a_clear_error(text):
    try:
        assert DittleState.from_text(text).turn in Side
    except PositionError as error:
        assert "\n" not in str(error)
