"""What the three games' rules have in common, and the names of the first release."""

import pytest

from companion.errors import CompanionError
from companion.rules import dittle, ditto, dotto


def test_the_released_names_still_work():
    assert dotto.Standing.start(2).playing == (1, 2)
    assert dotto.Standing.start(2) == dotto.DottoState.start(2)
    assert dotto.judge(("red",), ("red",)) == dotto.Verdict((dotto.Mark.RIGHT,), 0)
    assert dittle.Board.start(dittle.Rules(clash=True)) == dittle.DittleState.start(dittle.DittleRules(clash=True))
    assert ditto.State.new(2, ditto.HouseRules(raises=True), cards=9) == ditto.DittoState.start(
        2, ditto.DittoRules(raises=True), cards=9
    )
    assert ditto.judge({1: ditto.Card.TWO, 2: ditto.Card.ONE}) == ditto.Verdict((1,), False, ditto.Card.TWO)


@pytest.mark.parametrize(
    ("begun", "ended", "winner"),
    [
        (dotto.DottoState.start(2), dotto.DottoState.start(2, tokens=1).buzzed(), 2),
        (
            dittle.DittleState.start(),
            dittle.DittleState.from_text("b Wa7=632 Bg5=645", dittle.DittleRules(clash=True)),
            dittle.Side.WHITE,
        ),
        (
            ditto.DittoState.start(2),
            ditto.DittoState.start(2, cards=1).reveal({1: ditto.Card.TWO, 2: ditto.Card.ONE}),
            1,
        ),
    ],
)
def test_every_game_tells_its_end_alike(begun, ended, winner):
    assert (begun.over, begun.winner, ended.over, ended.winner) == (False, None, True, winner)


@pytest.mark.parametrize(
    "refused",
    [
        lambda: dotto.judge(("red",), ()),
        lambda: dotto.DottoState((0, 1)).buzzed(),
        lambda: dotto.DottoState.start(2).with_turn(3),
        lambda: dotto.DottoState.start(2).with_tokens(1, -1),
        lambda: dittle.DittleState.from_text("x"),
        lambda: dittle.DittleState.start().after_pass(),
        lambda: ditto.DittoState.start(9),
        lambda: ditto.DittoState.start(2).fold(),
    ],
)
def test_a_refusal_is_both_a_companion_error_and_a_value_error(refused):
    with pytest.raises(CompanionError) as caught:
        refused()
    assert isinstance(caught.value, ValueError)
