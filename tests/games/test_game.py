# ruff: noqa: RUF001
from dataclasses import replace

import pytest

from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import Phrase

DOTTO = game_named("dotto")
SAME = [
    ("Zoë", "ZOE\u0308"),
    ("Оля", "оЛЯ"),
    ("Νίκος", "ΝΙΚΟΣ"),
    ("Işık", "IŞIK"),
    ("İpek", "ipek"),
    ("Strauß", "STRAUSS"),
    ("Ｋｅｎ", "ken"),
    ("D\u2019Arcy", "d'arcy"),
    ("Al \u2764\ufe0f", "al \u2764"),
]
FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467\u200d\U0001f466"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize("names", SAME)
def test_letter_case_and_encoding_make_no_new_player(names):
    with pytest.raises(CompanionError, match="same name"):
        DOTTO.match(names)
    assert len(DOTTO.stored_match(names, {}).players) == 2


@pytest.mark.parametrize("name", ["Rene", "Ada \U0001fa77", "\U0001fae9", SCOTLAND, f"The Robinsons {FAMILY * 3}"])
def test_accents_and_new_emoji_are_kept(name):
    assert DOTTO.match([name, "René"]).players == (name, "René")


@pytest.mark.parametrize("name", ["a" * 25, "a\x00", "a\u202eb", "\ud800", "a" + "\u200db" * 99], ids=range(5))
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(CompanionError, match="printable"):
        DOTTO.match([name, "Ben"])


def test_default_names_are_phrases_and_no_people():
    assert [type(name) for name in DOTTO.match(["\u200d", "Player 2", "Ada"]).players] == [Phrase, Phrase, str]
    assert [game_named("clash").is_person(name) for name in ("white", "Black", "Blake")] == [False, False, True]


def test_only_a_new_match_must_pass_the_check():
    def refuse(match):
        raise CompanionError("They contradict each other.")

    game = replace(DOTTO, check=refuse)
    with pytest.raises(CompanionError, match="contradict"):
        game.match()
    assert game.stored_match(2, {"tokens": 4}).rules["tokens"] == [4, 4]
