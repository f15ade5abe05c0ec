import logging

import pytest

from companion.storage import log
from companion.storage.log import keeping_log, read_log
from companion.storage.paths import Home

warn = logging.getLogger("companion").warning


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_it_outlasts_a_restart_and_keeps_only_the_newest(home, monkeypatch):
    monkeypatch.setattr(log, "MAX_FILE_BYTES", 1000)
    for number in range(200):
        with keeping_log(home):
            warn("Start %d", number)
    assert sum(path.stat().st_size for path in home.folder.iterdir()) <= 2000
    kept = [int(line.split()[-1]) for line in read_log(home).splitlines()]
    assert (kept, len(kept) > 20) == (list(range(kept[0], 200)), True)


def test_a_crash_is_kept_without_a_cameras_password(home):
    with pytest.raises(OSError, match="Secret"), keeping_log(home):
        raise OSError("No answer from rtsp://Ada:Secret@camera/live")
    assert (b"rtsp://camera/live" in read_log(home), b"Secret" in read_log(home)) == (True, False)


@pytest.mark.parametrize("spoil", [lambda path: path.symlink_to("/dev/full"), lambda path: path.mkdir()])
def test_a_full_or_unwritable_disk_does_not_matter(home, capsys, spoil):
    spoil(home.log)
    with keeping_log(home):
        warn("Lost")
    assert capsys.readouterr().err == ""
