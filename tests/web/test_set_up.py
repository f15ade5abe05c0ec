import pytest

from companion.simulator.scene import scene_for
from companion.vision.pictures import MAX_UPLOAD_BYTES, from_jpeg, to_jpeg

UPLOAD, BYTES = "/api/setup/upload", {"Content-Type": "application/octet-stream"}


def test_a_game_is_set_up_from_a_photo_with_no_camera(phone):
    # Padded, as a phone's own notes do, to more than any other request may be.
    photo = to_jpeg(scene_for("dittle").picture()) + bytes(3_000_000)
    assert phone.request("POST", UPLOAD, photo, BYTES).json["error"].startswith("No set-up")
    phone.send("setup", game="dittle")
    assert phone.request("POST", f"{UPLOAD}?picture=other", photo, BYTES).status == 400
    assert phone.request("POST", UPLOAD, photo, BYTES).status == 200
    phone.house.wait(0.1)
    assert phone.house.page["setup"]["summary"].startswith("Found the board")
    assert from_jpeg(phone.get("/api/setup/pictures/start.jpg").body).shape[1] == 640
    assert phone.get("/api/setup/pictures/other.jpg").status == 404


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"hello", BYTES, 400),
        (b"", BYTES, 400),
        (b"hello", {"Content-Type": "text/plain"}, 415),
        (None, BYTES | {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}, 413),
    ],
)
def test_a_bad_upload_changes_nothing(phone, body, headers, status):
    before = phone.send("setup", game="dittle").json
    assert phone.request("POST", UPLOAD, body, headers).status == status
    assert phone.send("upload", image=[[0]]).status == 400
    assert phone.get("/api/snapshot").json == before
