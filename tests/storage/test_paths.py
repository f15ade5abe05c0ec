import sys

import pytest

from companion.storage import paths
from companion.storage.paths import Home

OLD, XDG = ".local/share/companion", "data/companion"


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_DATA_HOME is Linux's")
@pytest.mark.parametrize(
    ("variables", "existing", "found"),
    [
        ({}, [], OLD),
        ({"XDG_DATA_HOME": "data"}, [], XDG),
        ({"XDG_DATA_HOME": "data"}, [OLD], OLD),
        ({"XDG_DATA_HOME": "data"}, [OLD, XDG], XDG),
        ({"XDG_DATA_HOME": "data"}, [OLD, XDG, "appliance"], "appliance"),
        ({"STATE_DIRECTORY": "state"}, ["appliance"], "state"),
        ({"COMPANION_HOME": "mine", "STATE_DIRECTORY": "state"}, [OLD], "mine"),
    ],
)
def test_the_data_folder_is_found(monkeypatch, tmp_path, variables, existing, found):
    monkeypatch.setattr(paths, "_APPLIANCE_FOLDER", tmp_path / "appliance")
    for name in ("COMPANION_HOME", "STATE_DIRECTORY", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in {"HOME": "", **variables}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    for folder in existing:
        (tmp_path / folder).mkdir(parents=True)
    assert Home.find().folder == tmp_path / found
