"""A game that players switch to the box's other game is stored as the one that they played."""

import pytest

from companion.service.catalogue import Catalogue
from companion.storage.export import export_game
from tests.support import Family

BATTLE = "Dittle game text 1\nGame: dittle\nWhite: Ann\n1. White d1-d2 shows 3\n2. Black d7-d6 shows 3\n"


@pytest.fixture
def switched(tmp_path, monkeypatch):
    monkeypatch.setattr(Catalogue, "observer", lambda *_: object())
    family = Family(tmp_path)
    family.ask("load", text=BATTLE)
    family.ask("switch")
    return family


def test_the_page_the_history_the_standings_and_the_text_name_the_new_game(switched):
    switched.ask("declare", winner="W")
    history, game = switched.controller.journal.history, switched.page["game"]
    assert (game["title"], game["rules"]) == (
        "Dittle Clash",
        {"first": "anyone", "arrival_wins": False, "table_plays": "nobody", "level": 1},
    )
    assert [(row["game"], row["name"], row["won"]) for row in history.standings()] == [("clash", "Ann", 1)]
    assert "Game: clash\n" in export_game(history, game["id"], "txt")
    assert next(each["usual"] for each in switched.page["games"] if each["name"] == "clash")["players"][0] == "Ann"


def test_it_resumes_as_the_new_game_and_an_undo_makes_it_the_old_one_again(switched, tmp_path):
    switched.controller.close()
    family = Family(tmp_path)
    family.ask("resume")
    assert (family.page["game"]["name"], family.page["game"]["view"]["ply"]) == ("clash", 2)
    family.ask("undo")
    (stored,) = family.controller.journal.history.games()
    assert (family.page["game"]["name"], stored.match.game) == ("dittle", "dittle")
    assert "turning_hops" in stored.match.rules
