import io
import os
import tracemalloc
import zipfile
from contextlib import closing
from http.client import IncompleteRead

import pytest

from companion.errors import CompanionError
from companion.storage import backup
from companion.storage.paths import Home
from companion.storage.restore import finish_restore
from companion.storage.settings import load_settings, salvage_settings
from companion.web.limits import QUIET_SECONDS
from companion.web.routes import backups
from tests.web.client import Phone

AS_FILE = {"Content-Type": "application/octet-stream"}
OURS, THEIRS = "rtsp://Ada:Secret@camera/Live", "http://elsewhere.invalid/video"


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def restore(phone, content):
    return phone.request("POST", "/api/restore", content, AS_FILE)


def backup_of(folder, settings):
    home, file = Home(folder), io.BytesIO()
    home.settings.write_text(settings)
    backup.write_backup(home, file)
    return file.getvalue()


def play(house, *players):
    house.ask("start", game="dotto", players=list(players))
    house.lose_round(1)
    house.ask("put_away")


def test_a_backup_is_restored_with_a_restart_and_the_restore_is_undone(build, house, phone, home):
    def restarted():
        phone.house.stack.close()
        finish_restore(home)
        phone.house = build()
        return [game["players"][0] for game in phone.get("/api/games").json["games"]]

    house.controller.upkeep.can_restart = True
    play(house, "Ada", "Ben")
    saved = phone.get("/api/backup").body
    play(house, "Cy", "Di")
    assert not phone.get("/api/restore").json["can_undo"]
    assert restore(phone, saved).json == {"restarting": True}
    house.wait(2)
    assert (house.loop.stopping, home.transfers.exists(), restarted()) == (True, False, ["Ada"])
    assert phone.get("/api/restore").json["can_undo"]
    assert phone.request("DELETE", "/api/restore").json == {"restarting": False}
    assert phone.get("/api/snapshot").json["restart"]["needed"]
    assert restarted() == ["Cy", "Ada"]


def test_a_downloaded_backup_has_no_cameras_address(phone, home, tmp_path_factory):
    home.settings.write_text(f'[camera]\n# source = "{OURS}2"\nsource = "{OURS}"\nfps = 9  # as for {OURS}\n')
    with zipfile.ZipFile(io.BytesIO(phone.get("/api/backup").body)) as archive:
        assert b"Secret" not in archive.read("settings.toml")
        unpacked = archive.extract("settings.toml", tmp_path_factory.mktemp("unpacked"))
    settings = load_settings(home.folder / unpacked)
    assert (settings.camera_source, settings.camera_fps) == ("auto", 9)


@pytest.mark.parametrize(
    ("present", "sent", "kept"),
    [(OURS, THEIRS, OURS), (OURS, "auto", OURS), ("pi", THEIRS, "pi"), ("pi", "usb", "usb")],
)
def test_a_backup_from_a_phone_sets_nothing_that_only_the_file_may(
    phone, home, tmp_path_factory, present, sent, kept
):
    home.settings.write_text(f'[camera]\nsource = "{present}"\n[voice]\ndevice = "Ours"')
    theirs = (
        f'Camera = {{Source = "{sent}", fps = 9}}\n[VOICE]\ndevice = "x"\nPiper-Model = "/x"\npiper_model = "/y"'
    )
    assert restore(phone, backup_of(tmp_path_factory.mktemp("other"), theirs)).status == 200
    phone.house.stack.close()
    finish_restore(home)
    now = salvage_settings(home.settings)
    assert (now.camera_source, now.camera_fps, now.voice_device, now.voice_piper_model) == (kept, 9, "Ours", "")


def test_a_restore_that_is_refused_leaves_nothing(house, phone, home):
    saved = phone.get("/api/backup").body
    files = set(home.folder.iterdir())
    assert "not a backup" in restore(phone, saved[:-30]).json["error"]
    assert "none to undo" in phone.request("DELETE", "/api/restore").json["error"]
    too_long = {**AS_FILE, "Content-Length": str(backup.MAX_BYTES + 1)}
    assert phone.request("POST", "/api/restore", b"", too_long).status == 413
    house.ask("start", game="dotto")
    assert "being played" in restore(phone, saved).json["error"]
    assert (set(home.folder.iterdir()), house.page["restart"]["needed"]) == (files, False)


def test_a_slow_transfer_is_not_dropped_as_quiet(house, phone, monkeypatch):
    def slowly(*args, **options):
        house.now += 2 * QUIET_SECONDS
        # A new connection makes the server drop those that are quiet.
        with closing(house.connect()) as other:
            other.request("GET", "/api/join")
            other.getresponse()
        return backup.write_backup(*args, **options)

    monkeypatch.setattr(backups, "write_backup", slowly)
    assert zipfile.is_zipfile(io.BytesIO(phone.get("/api/backup").body))


def test_a_backup_that_fails_midway_does_not_look_whole(house, phone, monkeypatch):
    def fail(home, file, *_, **__):
        file.write(b"half")
        raise CompanionError("The card failed.")

    monkeypatch.setattr(backups, "write_backup", fail)
    with pytest.raises((IncompleteRead, ConnectionError)):
        phone.get("/api/backup")
    house.wait(0.1)
    assert house.page["notice"]["text"] == "The card failed."


def test_a_stalled_upload_is_given_up(house, phone, home, monkeypatch):
    monkeypatch.setattr(backups, "QUIET_SECONDS", 0)
    with pytest.raises(ConnectionError):
        phone.request("POST", "/api/restore", b"half", {**AS_FILE, "Content-Length": "1000"})
    monkeypatch.undo()
    assert any(Phone(house, phone.cookie).get("/api/backup").status == 200 for _ in range(100))
    assert not home.transfers.exists()


def test_a_large_backup_passes_both_ways_in_little_memory(house, phone, home, tmp_path_factory):
    home.profiles.mkdir(exist_ok=True)
    (home.profiles / "dotto.profile.previous").write_bytes(os.urandom(12_000_000))
    tracemalloc.start()
    with (tmp_path_factory.mktemp("phone") / "backup").open("w+b") as file:
        connection = house.connect()
        connection.request("GET", "/api/backup", headers={"Cookie": phone.cookie})
        response = connection.getresponse()
        while piece := response.read(65536):
            file.write(piece)
        size = file.tell()
        file.seek(0)
        status = phone.request("POST", "/api/restore", file, {**AS_FILE, "Content-Length": str(size)}).status
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (status, size > 12_000_000, peak < 5_000_000) == (200, True, True)
