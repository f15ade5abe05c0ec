import os
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration import profile as profile_file
from calibration.errors import CalibrationError
from calibration.profile import Lesson, Profile, count_lessons, load_profile, save_profile

PROFILE = Profile("dotto", {"grid": 3}, {"corners": np.eye(3, dtype=np.float32)}, {"empty": b"jpeg"})


@pytest.fixture
def path(tmp_path):
    save_profile(PROFILE, tmp_path / "set.profile")
    return tmp_path / "set.profile"


def test_a_profile_comes_back_whole(path):
    loaded = load_profile(path, "dotto")
    assert (loaded.facts, loaded.pictures) == (PROFILE.facts, PROFILE.pictures)
    assert (loaded.arrays["corners"] == np.eye(3)).all()


def test_lessons_come_back_whole_and_apart_from_the_set_up(path, monkeypatch):
    assert count_lessons(path) == count_lessons(path.with_name("missing")) == 0
    lessons = tuple(Lesson(b"jpeg", {"complete": True}, {"corners": np.full(2, number)}) for number in range(2))
    save_profile(replace(PROFILE, lessons=lessons), path)
    loaded = load_profile(path, "dotto")
    assert [(one.picture, one.truth, one.arrays["corners"][0]) for one in loaded.lessons] == [
        (b"jpeg", {"complete": True}, number) for number in range(2)
    ]
    assert (count_lessons(path), loaded.pictures, loaded.arrays["corners"].shape) == (2, PROFILE.pictures, (3, 3))
    monkeypatch.setattr(profile_file, "LESSONS_VERSION", 0)
    with pytest.raises(CalibrationError, match="newer companion"):
        load_profile(path, "dotto")


def test_a_failed_write_leaves_the_old_profile_and_no_litter(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CalibrationError, match="No space left"):
        save_profile(Profile("dotto", {"grid": 5}), path)
    assert load_profile(path, "dotto").facts == {"grid": 3}
    assert list(path.parent.iterdir()) == [path]


def test_another_games_profile_is_named(path):
    with pytest.raises(CalibrationError, match="dotto set, not ditto"):
        load_profile(path, "ditto")


def test_a_newer_profile_asks_for_an_upgrade(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("profile.json", '{"version": 2}')
    with pytest.raises(CalibrationError, match="newer"):
        load_profile(path, "dotto")


def test_size_is_checked_before_unpacking(path, monkeypatch):
    monkeypatch.setattr(profile_file, "MAX_BYTES", 100)
    with pytest.raises(CalibrationError, match="unpacks to more"):
        load_profile(path, "dotto")


@given(at=st.integers(0, 600), junk=st.binary(min_size=1, max_size=8))
def test_damage_is_reported_or_harmless(tmp_path_factory, at, junk):
    path = tmp_path_factory.mktemp("profile") / "set.profile"
    save_profile(PROFILE, path)
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + content[at + len(junk) :])
    try:
        assert load_profile(path, "dotto").facts == PROFILE.facts
    except CalibrationError as error:
        assert str(path) in str(error)
