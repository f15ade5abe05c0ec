import csv
import io
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from babel.messages.catalog import Catalog

from companion.core.events import Event
from companion.games import game_named
from companion.languages.translator import Translator
from companion.phrases import phrase
from companion.referee.base import GameResult
from companion.storage.history import PAGE_SIZE
from companion.storage.journal import Journal


@pytest.fixture
def played(house, phone):
    house.ask("start", game="dotto", players=["=Ada()", "<b>Ben"], rules={"tokens": 1})
    house.lose_round(2)
    return phone


def test_a_finished_game_is_listed_with_its_events_and_counts_in_the_standings(played):
    (listed,) = played.get("/api/games").json["games"]
    assert (listed["status"], listed["winners"]) == ("finished", [1])
    assert played.get(f"/api/games/{listed['id']}").json["events"][-1]["text"] == "=Ada() wins!"
    standings = played.get("/api/standings").json["standings"]
    assert [(row["name"], row["won"]) for row in standings] == [("=Ada()", 1), ("<b>Ben", 0)]


@pytest.mark.parametrize(
    ("ending", "kind"), [("txt", "text/plain"), ("csv", "text/csv"), ("json", "application/json")]
)
def test_an_export_is_a_download_and_never_a_page(played, ending, kind):
    reply = played.get(f"/api/games/1/export.{ending}")
    day = datetime.fromisoformat(played.get("/api/games/1").json["started"]).astimezone().date()
    assert reply.headers["Content-Type"] == f"{kind}; charset=utf-8"
    assert reply.headers["Content-Disposition"] == f'attachment; filename="dotto-{day}-game-1.{ending}"'
    assert b"<b>Ben" in reply.body
    assert b"dotto" in reply.body.lower()
    standings = played.get(f"/api/standings.{ending}")
    assert standings.headers["Content-Disposition"].startswith('attachment; filename="standings-2')
    assert b"<b>Ben" in standings.body


def test_a_name_is_no_formula_in_a_spreadsheet(played):
    rows = list(csv.reader(io.StringIO(played.get("/api/games/1/export.csv").body.decode())))
    assert rows[-1][2] == "'=Ada() wins!"


def test_deleting(played):
    assert played.send("delete", id=1).status == 200
    assert played.get("/api/games").json == {"games": [], "more": False}


def test_games_come_a_page_at_a_time(house, phone):
    for _ in range(PAGE_SIZE + 2):
        house.ask("start", game="ditto")
        house.ask("put_away")
    first = phone.get("/api/games").json
    rest = phone.get(f"/api/games?before={first['games'][-1]['id']}").json
    assert (len(first["games"]), first["more"]) == (PAGE_SIZE, True)
    assert ([game["id"] for game in rest["games"]], rest["more"]) == ([2, 1], False)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/games/7", 400),
        ("/api/games/1/export.exe", 400),
        ("/api/games/1/export.csv?separator=x", 400),
        ("/api/standings.exe", 400),
        ("/api/games?before=-1", 400),
        ("/api/games?before=" + "9" * 5000, 400),
        ("/api/games/" + "9" * 30, 404),
        ("/api/pictures/7.jpg", 404),
    ],
    ids=range(8),
)
def test_asking_for_what_is_not_there_gets_one_line(played, path, status):
    reply = played.get(path)
    assert (reply.status, reply.json["error"][-1]) == (status, ".")


def test_history_is_in_the_language_of_its_reader(house, phone, monkeypatch):
    catalogue = Catalog("es")
    catalogue.add("Player {number}", "Jugador {number}")
    catalogue.add("{name} wins!", "¡Gana {name}!")
    for module in ("messages", "routes.history"):
        monkeypatch.setattr(f"companion.web.{module}.translator_for", lambda _: Translator("es", catalogue))
    match = game_named("dotto").match(["", "Ben"])
    won = Event(9.0, "game_over", phrase("{name} wins!", name=match.name(1)), {"winner": 1}, seq=1)
    with closing(Journal(house.controller.journal.path, picture_bytes=0)) as journal:
        journal.write(None, match, [won], GameResult(True, (1,)), {})
    past, exported = phone.get("/api/games/1").json, phone.get("/api/games/1/export.json").json
    assert (past["players"], exported["players"]) == (["Jugador 1", "Ben"], ["Player 1", "Ben"])
    assert past["events"][0]["text"] == exported["events"][0]["text"] == "¡Gana Jugador 1!"


def test_a_damaged_game_is_listed_and_opens_with_nothing_to_export(house, played):
    with closing(sqlite3.connect(house.controller.journal.path)) as db, db:
        db.execute("UPDATE events SET text = text || '.' WHERE seq = 1")
    assert played.get("/api/games").json["games"][0]["status"] == "damaged"
    assert played.get("/api/games/1").json["exports"] == []
    assert "damaged" in played.get("/api/games/1/export.csv").json["error"]
