"""Text that is not a phrase would stay English for everyone."""

import pytest

from companion.games import GAME_NAMES, game_named
from companion.phrases import Phrase
from tests.test_contract import random_play


def glued(text):
    """The parts that are words in plain English. Names and squares are single words, or phrases."""
    if not isinstance(text, Phrase):
        return [text] if isinstance(text, str) and " " in text and not text.startswith("Dittle ") else []
    source = text.source
    parts = [*source.get("values", {}).values(), *source.get("list", ()), *source.get("sentences", ())]
    return [plain for part in parts for plain in glued(part)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", GAME_NAMES)
def test_all_that_players_read_in_a_game_can_be_translated(name, seed):
    for table, _ in random_play(game_named(name), seed):
        calls = [event for event in table.record[-3:] if event.call]
        choices = [*table.referee.choices(), *(choice for call in calls for choice in table.overrules(call))]
        view = table.referee.view()
        texts = [view["headline"], view.get("verdict"), *(choice.label for choice in choices)]
        assert [plain for text in [*texts, *(e.text for e in table.record[-3:])] for plain in glued(text)] == []
