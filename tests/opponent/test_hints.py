import pytest

from companion.opponent.hints import hint, reason_for
from companion.opponent.search import finish
from companion.opponent.situation import Situation
from companion.phrases import Phrase
from tests.opponent.positions import BATTLE, CLASH, EVERY_RULES, either_handed, scattered, situation


@pytest.mark.parametrize(
    ("rules", "text", "path", "reason"),
    [
        (CLASH, "w Wd6=632 Ba4=645", "d6 d7", "It wins the game."),
        (
            CLASH,
            "w Wb1=365 Bc2=145 Bg7=645",
            "b1 b2",
            "It stops the other side from winning with their next move.",
        ),
        (CLASH, "w Wd3=365 Wa1=632 Bc4=145 Be4=145 Bg7=645", "d3 d4", "It wins a clash and takes 2 dice."),
        (CLASH, "w Wd3=365 Wa1=632 Bd5=645 Bg7=645", "d3 d4", "It trades this die for 1 of theirs."),
        (CLASH, "w Wd3=632 Wa1=632 Bd5=645", "d3 d4", "It gives up this die."),
        (CLASH, "w Wd5=632 Ba7=645", "d5 d6", "It threatens to win with the next move."),
        (CLASH, "w Wd3=132 Wa1=632 Bd5=645", "d3 c3", "It moves a die out of danger."),
        (CLASH, "w Wd2=632 Bd5=214 Bg7=645", "d2 c2", "It turns a die without moving it forward."),
        (CLASH, "w Wd2=365 Bg7=645", "d2 d3", "It turns up a 6, which is hard to beat."),
        (CLASH, "w Wd1=632 Bg7=645", "d1 d2", "It moves forward to a square where the next move cannot take it."),
        (BATTLE, "w Wd6=365 Bg7=645", "d6 d7", "It reaches the far row showing 6."),
        (BATTLE, "w Wd7=236 Bg7=645", "d7 c7", "It turns up a higher number on the far row."),
        (BATTLE, "w Wd1=632 Bd2=645 Bd4=645", "d1 d3 d5", "It hops ahead and gains 4 rows."),
        (BATTLE, "w Wd5=132 Bg7=645", "d5 d6", "From there, this die could reach the far row showing 6."),
        (BATTLE, "w Wa1=632 Ba4=645", "a1 a2", "It sets up a longer hop for the next move."),
        (BATTLE, "w Wa1=632 Bg7=645", "a1 a2", "It brings a die one row nearer to the far row."),
    ],
)
def test_the_reason_is_what_the_move_does(rules, text, path, reason):
    known = situation(text, rules)
    (option,) = (option for option in known.options if option.path == tuple(path.split()))
    assert reason_for(known, option) == reason


def test_a_clash_that_depends_on_handedness_is_called_a_risk():
    known = either_handed(situation("w Wb4=632 Wg1=632 Bc5=415 Bg7=645", CLASH))
    (option,) = (option for option in known.options if option.target == "c4")
    assert reason_for(known, option).startswith("It risks a clash")


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_every_move_has_a_reason_that_names_no_uncertain_top(rules):
    for board in scattered(rules, 2):
        known = either_handed(Situation.of(board))
        for option in known.options[:8]:
            reason = reason_for(known, option)
            assert isinstance(reason, Phrase)
            if reason.startswith(("It reaches the far row showing", "It turns up a 5", "It turns up a 6")):
                assert [reason.source["values"]["top"]] == option.tops


def test_a_hint_is_the_best_move_or_nothing():
    given = finish(hint(situation("w Wd6=632 Ba4=645", CLASH)))
    assert (given.option.target, given.reason) == ("d7", "It wins the game.")
    assert finish(hint(situation("b Wd7=312 Ba4=645", CLASH))) is None
