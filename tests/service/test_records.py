"""What counts in the standings, and who the table remembers."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from companion.referee.base import GameResult
from companion.storage.export import export_game, from_text
from companion.storage.history import History
from companion.storage.journal import Journal
from tests.support import Family

CLASH = (Path(__file__).parents[1] / "released/0.1/clash.txt").read_text()


def store(path, text, *, seconds_a_move=0.0):
    match, events = from_text(text)
    events = [replace(event, seq=seq, t=(seq - 1) * seconds_a_move) for seq, event in enumerate(events, 1)]
    with closing(Journal(path, picture_bytes=0)) as journal:
        return journal.write(None, match, events, GameResult(True, (1,)), {})


def wins(path):
    return {row["name"]: (row["won"], row["played"]) for row in History(path).standings()}


def test_a_text_counts_once_however_often_it_is_loaded(tmp_path):
    path = tmp_path / "journal.sqlite"
    for _ in range(3):
        store(path, CLASH)
    assert wins(path) == {"Ada": (1, 1), "Ben": (0, 1)}
    store(path, CLASH.partition("\n3. ")[0] + "\nResult: White by declaration")
    assert wins(path)["Ada"] == (2, 2)


def test_the_same_game_counts_each_time_it_is_played_but_not_when_its_export_is_loaded(tmp_path):
    path = tmp_path / "journal.sqlite"
    store(path, CLASH, seconds_a_move=3.0)
    exported = export_game(History(path), store(path, CLASH, seconds_a_move=4.0), "txt")
    assert "\n# Played on 2" in exported
    store(path, exported.replace("Ada", "ADA"))
    assert wins(path) == {"Ada": (2, 2), "Ben": (0, 2)}


def test_white_and_black_are_not_people(tmp_path):
    store(tmp_path / "journal.sqlite", CLASH.replace("Ada", "").replace("Ben", "black"))
    assert wins(tmp_path / "journal.sqlite") == {}


def test_practice_leaves_the_remembered_family_alone(tmp_path):
    family = Family(tmp_path)
    for players in (["Ada", "", "Cy"], ["Cy"]):
        family.ask("start", game="dotto", players=players)
        family.ask("put_away")
    for table in (family, Family(tmp_path)):
        assert table.page["games"][0]["usual"]["typed_names"] == ["Ada", "", "Cy"]
