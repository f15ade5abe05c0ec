"""A full, read-only or damaged disk brings a warning, and play goes on."""

import json
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from companion.core.events import Sound
from companion.storage.settings import salvage_settings
from tests.service import small_disk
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


@pytest.mark.parametrize("scenario", small_disk.SCENARIOS, ids=lambda scenario: scenario.__name__)
def test_on_a_real_small_disk(on_small_disk, scenario):
    assert on_small_disk[scenario.__name__] == "passed"


@pytest.fixture(scope="module")
def on_small_disk(tmp_path_factory):
    """In a mount namespace of its own, where a user may mount a tmpfs."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    command = [*unshare, sys.executable, "-m", small_disk.__name__, tmp_path_factory.mktemp("disk")]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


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
