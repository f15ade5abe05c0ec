"""What cattrs accepts, and the exact JSON that it gives."""

import json
from types import MappingProxyType
from typing import Annotated

import pytest

from calibration.schema import Between, parse, to_json
from companion.core.events import Choice, Command, Event
from companion.core.match import Match, Switch
from companion.errors import CompanionError
from companion.rules.ditto import Card
from companion.storage.rows import PastGame, Status
from companion.vision.ditto.sighting import DittoSighting, SeenCard
from companion.vision.dotto.sighting import DottoSighting, Grid

SHARE = Annotated[float, Between(0, 1)]
REFUSED = {
    int: [True, "1", 1.0, None],
    float: [False, "1", float("nan"), 10**400],
    bool: [1, "true"],
    str: [1, None, ["a"]],
    list[str]: ["ab", {"a": "b"}, [1]],
    dict[str, str]: [[["a", "b"]], "", None, {"a": 1}],
    tuple[SHARE, SHARE]: [[0], [0, 0, 0], [0, 1.1], [0, True]],
    tuple[Card | None, Card | None]: ["12", [1, 2], ["1", "6"], ["1", False]],
}


@pytest.mark.parametrize(("kind", "value"), [(kind, value) for kind in REFUSED for value in REFUSED[kind]])
def test_nothing_is_coerced(kind, value):
    with pytest.raises(ValueError):
        parse(value, kind)


def test_sound_values_take_their_types():
    assert repr(parse([0, 0.5], tuple[SHARE, SHARE])) == "(0.0, 0.5)"
    assert parse(["boom", None], list[Card | None])[0] is Card.BOOM


def test_a_refusal_says_what_is_wanted():
    with pytest.raises(CompanionError, match='"wager" needs "cards" to be a whole number from 0 to 5'):
        Command("wager", {"cards": True}).number("cards", range(6))
    with pytest.raises(CompanionError, match=r"\"wait\" cannot be 'True'. Make it a number from 0.1 to 9"):
        Switch("wait", "Wait", 1.0, limits=(0.1, 9.0)).parse(True, 2)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Event(1.23456, "turn", "Go", {"player": 2}), {"t": 1.235, "event": "turn", "player": 2, "text": "Go"}),
        (
            [Choice("Go", Command("card", MappingProxyType({"cards": ["1", None]})))],
            [{"label": "Go", "command": "card", "args": {"cards": ["1", None]}}],
        ),
        (Match("dotto", ("A",), {"tokens": [3]}), {"game": "dotto", "players": ["A"], "rules": {"tokens": [3]}}),
        (
            PastGame(4, Match("ditto", ("A",), {}), Status.PUT_AWAY, "then", (1,)),
            {
                "id": 4,
                "game": "ditto",
                "players": ["A"],
                "rules": {},
                "status": "put_away",
                "started": "then",
                "winners": [1],
            },
        ),
        (
            Switch("n", "N", 3, limits=(1, 9)),
            {
                "name": "n",
                "label": "N",
                "type": "whole",
                "default": 3,
                "choices": [],
                "limits": [1, 9],
                "per_player": False,
            },
        ),
        (DittoSighting((9, 9), (SeenCard(None, ((1.2, 2),) * 4),)), {"cards": [{"card": "?", "at": [1, 2]}]}),
        (
            DottoSighting(grid=Grid((None,))),
            {"card": None, "complete": False, "pattern": None, "grid": [["?"]], "marks": None},
        ),
    ],
)
def test_json_keeps_its_released_keys_in_order(value, expected):
    assert to_json(value) == expected
    assert json.dumps(to_json(value)) == json.dumps(expected)
