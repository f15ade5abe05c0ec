import os
import subprocess
import sys
from pathlib import Path

import pytest

from calibration.files import write_atomically

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from calibration.files import write_atomically
os.fsync = lambda _: os.kill(os.getpid(), 9)
write_atomically(pathlib.Path(sys.argv[1]), b"new")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
def test_a_kill_leaves_the_old_file_and_nothing_else(tmp_path):
    write_atomically(tmp_path / "set.profile", b"old")
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, tmp_path / "set.profile"]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False).returncode == -9
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"set.profile": b"old"}


@pytest.mark.parametrize("nameless_files", [True, False])
def test_earlier_drafts_go_and_the_owners_files_stay(tmp_path, monkeypatch, nameless_files):
    if not nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    for name in (".set[1].profile.0123456789ab", ".set[1].profile.notes"):
        (tmp_path / name).touch()
    write_atomically(tmp_path / "set[1].profile", b"new", mode=0o600)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".set[1].profile.notes", "set[1].profile"]
    assert (tmp_path / "set[1].profile").stat().st_mode & 0o777 == 0o600
