import threading
from dataclasses import replace
from itertools import count

import pytest

from companion.errors import CompanionError
from companion.games import game_named
from companion.web.routes.review import NEW_REVIEWS, REVIEWS_KEPT

MISSED_WIN = """Dittle game text 1
Game: clash
White: Ann
Black: Bo
Board: White to move, Wa6=6 Wd1=6 Bg2=6
1. White d1-d2 shows 3
2. Black g2-g1 shows 3
"""


def reviewed(phone, game_id=1):
    replies = (phone.get(f"/api/games/{game_id}/review").json for _ in range(60))
    return next(reply for reply in replies if reply["ready"])


@pytest.fixture(autouse=True)
def no_set_up_needed(monkeypatch):
    monkeypatch.setattr(
        "companion.service.controller.game_named", lambda name: replace(game_named(name), needs_camera=False)
    )


@pytest.fixture
def review_by(monkeypatch):
    def review_by(review):
        game = replace(game_named("clash"), review=review)
        monkeypatch.setattr("companion.web.routes.review.game_named", lambda _: game)

    return review_by


def test_a_finished_game_is_reviewed(house, phone):
    house.ask("load", text=MISSED_WIN)
    review = reviewed(phone)
    assert (review["players"], review["steps"][-1]["lead"]) == (["Ann", "Bo"], -1)
    assert review["turning_points"][0]["better"]["text"] == "Better was a6 to a7. It wins the game."
    assert [game["name"] for game in house.page["games"] if game["has_review"]] == ["dittle", "clash"]


def test_a_review_is_kept_until_the_game_is_corrected_or_deleted(house, phone, review_by):
    runs = count()
    review_by(lambda *_: iter([{"run": next(runs)}]))
    house.ask("load", text=MISSED_WIN)
    assert [reviewed(phone)["run"] for _ in range(2)] == [0, 0]
    house.ask("undo")
    assert phone.get("/api/games/1/review").status == 409
    house.ask("put_away")
    assert reviewed(phone)["run"] == 1
    house.ask("delete", id=1)
    assert "no game number 1" in phone.get("/api/games/1/review").json["error"]


def test_other_games_have_none(house, phone):
    house.ask("start", game="ditto")
    house.ask("put_away")
    assert phone.get("/api/games/1/review").status == 404


def test_the_history_and_the_table_answer_while_a_review_is_under_way(house, phone, review_by, monkeypatch):
    monkeypatch.setattr("companion.web.routes.review._PATIENCE_SECONDS", 0)
    enough = threading.Event()

    def slow(*_):
        yield {"steps": ["first"]}
        while not enough.is_set():
            yield None

    review_by(slow)
    house.ask("load", text=MISSED_WIN)
    phone.get("/api/games/1/review")
    assert phone.send("start", game="ditto").status == 200
    assert len(phone.get("/api/games").json["games"]) == 2
    draft = phone.get("/api/games/1/review").json
    enough.set()
    assert (draft["ready"], draft["steps"]) == (False, ["first"])
    assert reviewed(phone)["steps"] == ["first"]


def test_a_review_that_fails_says_why(house, phone, review_by):
    def failing(*_):
        yield None
        raise CompanionError("Move 1 is not legal.")

    review_by(failing)
    house.ask("load", text=MISSED_WIN)
    assert phone.get("/api/games/1/review").json == {"error": "Move 1 is not legal."}


def test_new_reviews_are_limited_and_few_are_kept(house, phone, review_by):
    review_by(lambda *_: iter([]))
    for _ in range(NEW_REVIEWS.burst + 1):
        house.ask("load", text=MISSED_WIN)

    def status(game_id):
        return phone.get(f"/api/games/{game_id}/review").status

    assert [status(n + 1) for n in range(NEW_REVIEWS.burst + 1)] == [200] * NEW_REVIEWS.burst + [429]
    oldest_kept = NEW_REVIEWS.burst - REVIEWS_KEPT + 1
    assert (status(oldest_kept), status(oldest_kept - 1)) == (200, 429)
    house.now += 1 / NEW_REVIEWS.per_second
    assert status(1) == 200
