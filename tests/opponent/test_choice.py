from dataclasses import replace
from itertools import product
from random import Random

import pytest

from companion.opponent.choice import choose, choose_with
from companion.opponent.evaluation import node_of
from companion.opponent.levels import LEVELS, Skill
from companion.opponent.search import SLICE, RootMove, Search, finish
from companion.opponent.situation import Situation
from companion.rules.dittle import DittleState, Side
from companion.rules.dittle.dice import showing
from tests.opponent.positions import BATTLE, CLASH, EVERY_RULES, either_handed, scattered, situation
from tools.opponent.games import match, play
from tools.opponent.players import TimedLevel

QUICK = replace(LEVELS[5], nodes=600)
SIX_BLACK_ARRIVED = " ".join(f"B{file}1=645" for file in "bcdefg")


def quickly(known, skill=QUICK, **more):
    return finish(choose_with(Search(skill.nodes, skill.plies), known, skill, **more))


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_a_choice_is_legal_and_its_top_certain_however_the_dice_lie(rules):
    for board, skill in zip(scattered(rules, 5), [*list(LEVELS.values())[:4], QUICK], strict=True):
        known = either_handed(Situation.of(board))
        option = quickly(known, skill)
        tops = set()
        for die in known.dice[option.origin]:
            real = replace(board, dice={**board.dice, option.origin: die})
            tops |= {move.die.up for move in real.legal_moves if move in option.moves}
        assert sorted(tops) == option.tops
        assert option.top == (tops.pop() if len(tops) == 1 else None)


def test_a_top_is_unknown_until_play_shows_the_handedness():
    known = either_handed(situation("w Wa1=632 Bg7=645"))
    forward, sideways = sorted(known.options, key=lambda option: option.target)
    assert (forward.top, sideways.top, sideways.tops) == (3, None, [2, 5])
    shown = replace(known.after(sideways, 5), turn=Side.WHITE)
    assert {option.target: option.top for option in shown.options} == {"a1": 6, "b2": 3, "c1": 1}


def test_it_does_not_stake_a_die_on_a_handedness():
    """Only a tilt to c3 stops the runner, and only if it shows 5. A tilt to d2 stops it for sure."""
    text = "w Wb3=632 Wd1=365 Bd3=415 Bg7=645"
    for east in "25":
        known = either_handed(situation(text.replace("Wb3=632", f"Wb3=63{east}"), CLASH))
        assert quickly(known).path == ("d1", "d2")


def test_it_plays_a_board_known_only_from_above():
    dice = {at: showing(die.side, die.up) for at, die in DittleState.start().dice.items()}
    option = quickly(Situation(dice, Side.BLACK, BATTLE))
    assert (option.top, option.tops) == (None, [2, 3, 4, 5])


@pytest.mark.parametrize("rules", [BATTLE, CLASH])
def test_slices_are_short_and_change_nothing(rules):
    known = Situation.of(DittleState.start(rules))
    search, other = Search(2000), choose(known, 4, seed=9)
    thinking, counts = choose_with(search, known, QUICK, 3), [0]
    with pytest.raises(StopIteration) as done:
        while True:
            next(thinking)
            next(other, None)
            counts.append(search.nodes)
    assert done.value.value == quickly(known, replace(QUICK, nodes=2000), seed=3)
    assert search.nodes == 2000
    assert max(after - before for before, after in zip(counts, [*counts[1:], 2000], strict=True)) < 2 * SLICE


def test_a_cancelled_search_does_no_more():
    search = Search(10_000)
    thinking = choose_with(search, Situation.of(DittleState.start()), QUICK)
    next(thinking), next(thinking)
    thinking.close()
    assert list(thinking) == [] and 0 < search.nodes < 2 * SLICE


def test_seeds_give_different_games():
    start = Situation.of(DittleState.start())
    assert len({finish(choose(start, 2, seed=seed)) for seed in range(8)}) > 2


def test_two_plies_score_as_plain_minimax_does():
    for board in scattered(BATTLE, 5):
        root = node_of(Situation.of(board), 0)
        children = [root.after(move) for move in root.moves()]
        replies = [[child.after(move) for move in child.moves()] for child in children]
        scores = [
            -child.result
            if child.result is not None
            else min(reply.estimate(10**6) if reply.result is None else reply.result for reply in answers)
            for child, answers in zip(children, replies, strict=True)
        ]
        assert finish(Search(10**6, 2).best_of([RootMove([child]) for child in children])).score == max(scores)


@pytest.mark.parametrize("text", ["b Wd7=312 Ba4=645", "w Wa7=632 Bb7=645 Bc7=645"])
def test_there_is_no_choice_when_over_or_passing(text):
    assert finish(choose(situation(text, CLASH if text[0] == "b" else BATTLE))) is None


def test_it_does_not_finish_a_battle_that_it_would_lose_by_finishing():
    row = " ".join(f"W{file}7=541" for file in "abcdef")
    for front, finishes in ((6, True), (1, False)):
        last = f"Wg6=3{front}2"
        option = quickly(situation(f"w {row} {last} {SIX_BLACK_ARRIVED.replace('g1=645', 'g1=415')} Ba5=645"))
        assert (option.path == ("g6", "g7")) == finishes


@pytest.mark.parametrize("skill", [LEVELS[1], LEVELS[3], QUICK])
def test_it_never_blocks_a_lost_battle(skill):
    assert quickly(situation(f"w Wa1=632 Wd7=132 Wf4=632 {SIX_BLACK_ARRIVED} Bb2=645"), skill).path[:2] == (
        "a1",
        "a2",
    )


def test_it_presses_on_when_nothing_has_gone_forward():
    known = situation("w Wb3=632 Wf3=632 Bb5=645 Bf5=645", CLASH)
    skill = Skill(nodes=100, plies=1)
    assert quickly(known, skill).rows == 0
    assert quickly(known, skill, earlier=[known] * 50).rows == 1


def test_a_beginner_overlooks_hops_but_never_dawdles():
    known = situation("w Wd1=632 Wd2=312 Wa1=632 Bd4=645 Bg7=645")
    rows = [finish(choose(known, 1, seed=seed)).rows for seed in range(30)]
    assert min(rows) == 1 and max(rows) == 4
    assert quickly(known).rows >= 3


@pytest.mark.parametrize(("rules", "hidden"), list(product([BATTLE, CLASH], [False, True])))
def test_two_beginners_finish_their_game(rules, hidden):
    board, _ = play(dict.fromkeys(Side, TimedLevel(LEVELS[2], hidden)), rules, Random(1), hidden=hidden)
    assert board.over


def test_looking_ahead_beats_impulse():
    assert match(TimedLevel(LEVELS[3], True), TimedLevel(LEVELS[1], True), CLASH, 4, 1).won == 4


def test_a_die_that_is_held_up_steps_aside_rather_than_wait():
    known = situation(
        "b Ba1=635 Bb5=145 Bc1=632 Bd1=642 Be1=645 Bf1=623 Bg1=531 "
        "Wa7=546 Wb3=142 Wb4=214 Wb7=632 Wc7=632 We7=635 Wg7=642"
    )
    assert quickly(known).origin == "b5"
