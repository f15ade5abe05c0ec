import pytest

from companion.storage.texts import MAX_BYTES

TEXT = "Dittle game text 1\r\nGame: dittle\r\nWhite: Zoë\r\nBlack: Seán\r\n1. White d1-d2 shows 3\r\n"


@pytest.fixture
def phone(house, monkeypatch):
    monkeypatch.setattr(type(house.controller.catalogue), "observer", lambda *_: object())
    return house.admitted()


def load(phone, content, content_type="application/octet-stream"):
    return phone.request("POST", "/api/load", content, {"Content-Type": content_type})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_game_text_keeps_its_names_however_it_was_saved(phone, encoding):
    assert load(phone, TEXT.encode(encoding)).json["game"]["players"] == ["Zoë", "Seán"]


def test_a_game_text_can_still_be_sent_as_a_command(phone):
    assert phone.send("load", text=TEXT).json["game"]["players"] == ["Zoë", "Seán"]


def test_a_wrong_file_is_refused_and_starts_nothing(phone):
    assert load(phone, b"").status == 400
    assert load(phone, bytes(range(255))).status == 400
    assert load(phone, TEXT.encode(), "text/plain").status == 415
    too_long = {"Content-Type": "application/octet-stream", "Content-Length": str(MAX_BYTES + 1)}
    assert phone.request("POST", "/api/load", None, too_long).status == 413
    assert phone.get("/api/snapshot").json["game"] is None
