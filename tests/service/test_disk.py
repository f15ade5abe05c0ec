"""A full, read-only or damaged disk brings a warning, and play goes on."""

import sqlite3

import pytest

from companion.core.events import Sound
from companion.storage.settings import salvage_settings
from tests.support import Family


def start(folder, **options):
    family = Family(folder, **options)
    family.ask("start", game="dotto", players=3, rules={"tokens": 9})
    return family


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("max_page_count = 1", "full"), ("query_only = ON", "readonly")],
    ids=["full", "read-only"],
)
def test_play_goes_on_and_is_saved_once_the_disk_recovers(tmp_path, monkeypatch, fault, cause):
    start(tmp_path).controller.close()
    connect = sqlite3.connect

    def failing(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.execute(f"PRAGMA {fault}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", failing)
        family = start(tmp_path)
        for loser in (1, 2, 3) * 5:
            family.lose_round(loser)
        assert family.tokens == [4, 4, 4]
        assert cause in family.warnings["disk"]
        assert "Free some space" in family.warnings["disk"]
        assert Sound.ERROR in family.buzzer.played
    family.lose_round(1)
    assert family.warnings == {}
    later = Family(tmp_path)
    later.ask("resume")
    assert later.tokens == [3, 4, 4]


def test_a_home_that_cannot_be_made_still_plays(tmp_path):
    (tmp_path / "file").touch()
    family = start(tmp_path / "file" / "home")
    family.lose_round(1)
    assert family.tokens == [8, 9, 9]
    assert "not being saved" in family.warnings["disk"]


def test_each_damaged_journal_is_set_aside_and_none_is_overwritten(tmp_path):
    for damage in (b"first" * 99, b"second" * 99):
        (tmp_path / "journal.sqlite").write_bytes(damage)
        family = start(tmp_path)
        assert "journal-damaged" in family.warnings["journal"]
        assert len(family.controller.journal.history.games()) == 1
        family.controller.close()
    assert [path.read_bytes()[:5] for path in sorted(tmp_path.glob("*damaged*.sqlite"))] == [b"first", b"secon"]


def test_deep_damage_found_mid_game_moves_the_game_to_a_new_journal(tmp_path):
    start(tmp_path).controller.close()
    path = tmp_path / "journal.sqlite"
    db = sqlite3.connect(path)
    page = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'pictures_by_age'").fetchone()[0]
    db.close()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    family = start(tmp_path)
    family.lose_round(2)
    family.loop.check_journal()
    family.wait(0.1)
    assert "damaged" in family.warnings["journal"]
    later = Family(tmp_path)
    later.ask("resume")
    assert later.tokens == [9, 8, 9]


def test_damaged_settings_and_profile_are_named_and_the_timer_still_runs(tmp_path):
    (tmp_path / "settings.toml").write_bytes(b"\x00\xff[")
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/dotto.profile").write_bytes(b"PK")
    family = start(tmp_path, settings=salvage_settings(tmp_path / "settings.toml"))
    family.lose_round(3)
    assert family.tokens == [9, 9, 8]
    assert "settings.toml" in family.warnings["settings"]
    assert "Set the game up again" in family.warnings["profile-dotto"]
    assert (tmp_path / "profiles/dotto.profile").read_bytes() == b"PK"
