import csv
import io
import json
import sqlite3

import pytest

from companion.core.events import UNDO, Event
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import listed, phrase, plural, to_stored
from companion.referee.base import GameResult
from companion.storage.export import export_game, export_standings
from companion.storage.history import History
from companion.storage.journal import Journal
from companion.storage.rows import Status

HOSTILE = ["=1+1", "'); DROP TABLE games;--"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a folder?#" / "journal.sqlite"


@pytest.fixture
def journal(path):
    journal = Journal(path, picture_bytes=250)
    yield journal
    journal.close()


def add_game(journal, names=("Ann", "Bob"), outcome=None, pictures=None):
    events = [Event(1.5, "turn", f"{names[0]}'s turn", {"player": 1}, call=True, seq=1)]
    return journal.write(None, game_named("dotto").match(names), events, outcome or GameResult(), pictures or {})


def test_undone_events_are_kept_but_do_not_stand(journal, path):
    game = add_game(journal)
    undo = Event(2.0, UNDO, "Taken back", {"from": 1}, seq=2)
    journal.write(game, game_named("dotto").match(), [undo], GameResult(), {})
    assert [event.kind for event in History(path).record(game)] == ["turn", UNDO]
    assert History(path).events(game) == []


def test_only_the_newest_game_is_left_to_resume(journal, path):
    add_game(journal, outcome=GameResult(True, (2,)))
    add_game(journal)
    add_game(journal)
    games = History(path).games()
    assert [past.status for past in games] == [Status.PLAYING, Status.PUT_AWAY, Status.FINISHED]
    assert games[-1].winners == (2,)
    assert History(path).games(before=games[1].id) == games[2:]


def test_standings_add_up_wins_and_times_by_name(journal, path):
    add_game(journal, ("Ann", "Bob"), GameResult(True, (1,), {1: [4.0, 8.0]}))
    add_game(journal, ("Bob", "ANN"), GameResult(False, (), {2: [3.0]}))
    ann, bob = History(path).standings()
    assert (ann["played"], ann["won"], ann["mean_seconds"], ann["best_seconds"]) == (1, 1, 5.0, 3.0)
    assert (bob["played"], bob["won"], bob["best_seconds"]) == (1, 0, None)


def test_the_oldest_pictures_go_first(journal, path):
    games = [add_game(journal, pictures={1: [bytes([n]) * 100]}) for n in range(4)]
    history = History(path)
    kept = [[history.picture(i)[0] for i in history.events(game)[0]["pictures"]] for game in games]
    assert kept == [[], [], [2], [3]]


def test_a_deleted_game_leaves_nothing_in_the_file(journal, path):
    game, other = add_game(journal, ("Secret", "Bob"), pictures={1: [b"my living room"]}), add_game(journal)
    journal.delete(game)
    assert [past.id for past in History(path).games()] == [other]
    on_disk = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert b"Secret" not in on_disk
    assert b"living room" not in on_disk


def test_names_stay_text_in_every_export(journal, path):
    game, history = add_game(journal, HOSTILE), History(path)
    assert json.loads(export_game(history, game, "json"))["players"] == HOSTILE
    assert list(csv.reader(io.StringIO(export_game(history, game, "csv"))))[1][2] == "'=1+1's turn"
    assert ", ".join(HOSTILE) in export_game(history, game, "txt")


def test_a_newer_journal_is_refused_untouched(journal, path):
    journal.close()
    with sqlite3.connect(path) as db:
        db.execute("PRAGMA user_version = 99")
    db.close()
    before = path.read_bytes()
    for use in (lambda: Journal(path, picture_bytes=0), History(path).games):
        with pytest.raises(CompanionError, match="newer"):
            use()
    assert path.read_bytes() == before


def test_an_event_is_read_back_as_the_phrase_that_it_was(journal, path):
    text = plural(
        "{who} has {count} token.", "{who} have {count} tokens.", 2, who=listed(["Ann", phrase("White")])
    )
    events = [Event(0.0, "turn", text, seq=1), Event(-0.0, "turn", "Plain.", seq=2)]
    game = journal.write(None, game_named("dotto").match(), events, GameResult(), {})
    assert [to_stored(event.text) for event in History(path).record(game)] == [to_stored(text), "Plain."]


def test_practice_gives_times_but_is_no_lost_game(journal, path):
    add_game(journal, ["Оля"], GameResult(True, (), {1: [2.5]}))
    add_game(journal, ["ОЛЯ", "Player 2"], GameResult(True, (1,), {1: [3.5]}))
    (row,) = History(path).standings()
    assert (row["name"], row["played"], row["won"], row["best_seconds"]) == ("ОЛЯ", 1, 1, 2.5)


def test_games_against_the_table_stand_apart_by_level(journal, path):
    game = game_named("clash")
    for side, level in (("nobody", 3), ("black", 3), ("black", 3), ("white", 5)):
        match = game.match(["Ann", "Bob"], {"table_plays": side, "level": level})
        journal.write(None, match, [], GameResult(True, (1,)), {})
    assert [(row["division"], row["name"], row["won"], row["played"]) for row in History(path).standings()] == [
        ("", "Ann", 1, 1),
        ("", "Bob", 0, 1),
        ("table-3", "Ann", 2, 2),
        ("table-5", "Bob", 0, 1),
    ]
    assert "Dittle Clash: Against the table, level 3\n  Ann: Won 2 of 2 games." in export_standings(
        History(path), "txt"
    )


@pytest.mark.parametrize("separator", [None, "comma", "semicolon"])
@pytest.mark.parametrize("name", ["=1+1", "a;=1+1", "a, @SUM(1)", 'a";"-1+1', "+1;;+1"])
def test_no_cell_is_a_formula_however_the_lines_are_split(journal, path, name, separator):
    game, history = add_game(journal, [name, "Bob"], GameResult(True, (1,))), History(path)
    text = export_game(history, game, "csv", separator=separator) + export_standings(
        history, "csv", separator=separator
    )
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))] == []


def test_csv_suits_programs_and_both_kinds_of_spreadsheet(journal, path):
    game, history = add_game(journal, ["Zoë", "Bob"]), History(path)
    day = history.game(game).date
    assert [export_game(history, game, "csv", separator=each) for each in (None, "comma", "semicolon")] == [
        f"seconds,event,text,game,date\r\n1.5,turn,Zoë's turn,dotto,{day}\r\n",
        f"\ufeffseconds,event,text,game,date\r\n1.5,turn,Zoë's turn,dotto,{day}\r\n",
        f"\ufeffseconds;event;text;game;date\r\n1,5;turn;Zoë's turn;dotto;{day}\r\n",
    ]
