from random import Random

import pytest

from companion.opponent.review import PlayedMove, review
from companion.opponent.search import finish
from companion.opponent.situation import Situation
from companion.rules.dittle import DittleState, IllegalMoveError
from tests.opponent.positions import BATTLE, CLASH, situation


def played(known, *steps):
    moves = []
    for step in steps:
        (option,) = (option for option in known.options if option.path == tuple(step.split("-")))
        moves.append(PlayedMove(known, option.origin, option.target, option.top))
        known = known.after(option, option.top)
    return moves


def test_it_finds_the_move_that_threw_a_won_game_away():
    moves = played(situation("w Wa5=632 Bg3=645", CLASH), "a5-a6", "g3-g2", "a6-b6", "g2-g1")
    reviewed = finish(review(moves))
    assert reviewed.leads == pytest.approx([1, 1, -1, -1])
    (point,) = reviewed.turning_points
    assert (point.index, point.cost) == (2, pytest.approx(2))
    assert (point.better.option.target, point.better.reason) == ("a7", "It wins the game.")


@pytest.mark.parametrize("rules", [BATTLE, CLASH])
def test_a_whole_game_stays_within_its_bound(rules):
    board, chance, moves = DittleState.start(rules), Random(2), []
    while not board.over:
        move = max(board.legal_moves, key=lambda move: chance.random() + (move.origin[1] != move.target[1]) / 2)
        moves.append(PlayedMove(Situation.of(board), move.origin, move.target, move.die.up))
        board = board.after(move)
        if len(moves) == 40:
            break
    reviewed = finish(review(moves, 6000))
    assert 0 < reviewed.nodes <= 6000
    assert len(reviewed.leads) == len(moves) and all(-1 <= lead <= 1 for lead in reviewed.leads)
    costs = [point.cost for point in reviewed.turning_points]
    assert len(costs) == 3 and costs == sorted(costs, reverse=True) and costs[-1] > 0
    assert all(point.better.option in moves[point.index].before.options for point in reviewed.turning_points)


def test_no_moves_make_an_empty_review():
    assert finish(review([])).leads == ()


def test_an_illegal_move_is_refused():
    with pytest.raises(IllegalMoveError, match="cannot be reviewed"):
        finish(review([PlayedMove(Situation.of(DittleState.start()), "a1", "a2", 6)]))
