"""The search's own move generators, against the public rules."""

import pytest

from companion.opponent import weights
from companion.opponent.encoding import pose_of, square_of
from companion.opponent.evaluation import node_of
from companion.opponent.node import WIN, weigh
from companion.opponent.situation import Situation
from tests.opponent.positions import BATTLE, CLASH, EVERY_RULES, either_handed, scattered, situation


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_moves_and_endings_are_those_of_the_rules(rules):
    endings = 0
    for board in scattered(rules, 60):
        node, side = node_of(Situation.of(board), 0), board.turn
        fast = {move[1:]: node.after(move) for move in node.moves()}
        legal = {
            (square_of(move.origin, side), square_of(move.target, side), pose_of([move.die])): board.after(move)
            for move in board.legal_moves
        }
        assert fast.keys() == legal.keys(), board
        for move, after in legal.items():
            child, fresh = fast[move], node_of(Situation.of(after), 1)
            assert (child.mine, child.theirs, child.result) == (fresh.mine, fresh.theirs, fresh.result), board
            if after.over:
                endings += 1
                assert child.result == {side: 1 - WIN, side.opponent: WIN - 1, None: 0}[after.winner], board
            else:
                assert child.result is None, board
                assert (child.score, sorted(child.moves())) == (fresh.score, sorted(fresh.moves())), board
    assert endings


@pytest.mark.parametrize("rules", [BATTLE, CLASH])
def test_the_tuner_fits_what_the_search_scores(rules):
    fitted, agreed = weights.CLASH if rules.clash else weights.BATTLE, 0
    for board in scattered(rules, 40):
        node = node_of(Situation.of(board), 0)
        ours, theirs = (weigh(terms, fitted) for terms in node.terms())
        if not rules.clash or all(square < 35 for square in node.theirs):
            assert ours - theirs == (node.estimate(WIN) if rules.clash else node.score + fitted["turn"][0])
            agreed += 1
    assert agreed > 10


def test_an_unknown_top_counts_against_the_side_that_is_choosing():
    """The tilt to c4 shows 2 or 5, against a 4."""
    known = either_handed(situation("w Wb4=632 Wg1=632 Bc5=415 Bg7=645", CLASH))
    for ply, left in ((0, (1, 2)), (1, (2, 1))):
        node = node_of(known, ply)
        (after,) = (node.after(move) for move in node.moves() if move[2] == square_of("c4", known.turn))
        assert (len(after.theirs), len(after.mine)) == left
