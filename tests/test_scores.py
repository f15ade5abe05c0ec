"""The command against the known answers in ../shared. They take minutes, so only `./run score` runs them."""

import shlex
import subprocess
import sys

import pytest

# A folder under ../shared, and its checks. Those on one line learn each set once. The slowest come first.
CHECKS = [
    (".", "dittle-stills dittle-clips"),
    (".", "dotto-stills dotto-clips"),
    ("homes", "dotto-stills dotto-clips"),
    ("homes", "dittle-stills dittle-clips"),
    ("homes", "ditto-clips"),
    ("cards", "ditto-stills"),
    (".", "real-dice"),
    (".", "ditto-stills"),
    (".", "dittle-rules"),
]


@pytest.mark.score
@pytest.mark.parametrize(("folder", "checks"), CHECKS)
def test_each_target_is_met(shared, pytestconfig, folder, checks):
    companion = shlex.join([sys.executable, "-m", "companion"])
    command = [
        sys.executable,
        shared / "score",
        *checks.split(),
        "--data",
        shared / folder,
        "--command",
        companion,
    ]
    scored = subprocess.run(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE, text=True)
    print(scored.stdout)
    met = [line.split(":")[0] for line in scored.stdout.splitlines() if ": met: " in line]
    assert (met, scored.returncode) == (checks.split(), 0)
