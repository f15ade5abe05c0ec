import csv
import io

import pytest

from companion.storage.history import PAGE_SIZE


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
    assert reply.headers["Content-Type"] == f"{kind}; charset=utf-8"
    assert reply.headers["Content-Disposition"] == f'attachment; filename="game-1.{ending}"'
    assert b"<b>Ben" in reply.body


def test_a_name_is_no_formula_in_a_spreadsheet(played):
    rows = list(csv.reader(io.StringIO(played.get("/api/games/1/export.csv").body.decode())))
    assert rows[-1][-1] == "'=Ada() wins!"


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
        ("/api/games?before=-1", 400),
        ("/api/games?before=" + "9" * 5000, 400),
        ("/api/games/" + "9" * 30, 404),
        ("/api/pictures/7.jpg", 404),
    ],
    ids=range(6),
)
def test_asking_for_what_is_not_there_gets_one_line(played, path, status):
    reply = played.get(path)
    assert (reply.status, reply.json["error"][-1]) == (status, ".")
