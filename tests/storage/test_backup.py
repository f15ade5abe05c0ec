import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import pytest

from companion.cli import main
from companion.errors import CompanionError
from companion.storage import restore
from companion.storage.backup import MANIFEST, write_backup
from companion.storage.history import History
from companion.storage.lock import sole_use
from companion.storage.paths import Home
from companion.storage.restore import finish_restore, staged_restore
from tests.support import Family

RELEASED = Path(__file__).parents[1] / "released/0.1/home"


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    home = Home(shutil.copytree(RELEASED, tmp_path_factory.mktemp("old") / "home"))
    for name in ("ditto", "dittle"):
        home.profile(name).unlink()
    file = io.BytesIO()
    assert write_backup(home, file) == []
    return file.getvalue()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Another family's, with one game."""
    home = Home(tmp_path / "home")
    monkeypatch.setenv("COMPANION_HOME", str(home.folder))
    family = Family(home.folder)
    family.ask("start", game="ditto", players=["Una", "Vic"])
    family.controller.close()
    home.settings.write_text("[page]\nport = 9000\n")
    (home.folder / "phones.json").write_text("ours")
    return home


@pytest.fixture
def backup(tmp_path, packed):
    (tmp_path / "table.backup").write_bytes(packed)
    return tmp_path / "table.backup"


def contents(home):
    return len(History(home.journal).games()), home.settings.read_text(), home.profile("dotto").exists()


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


OURS = (1, "[page]\nport = 9000\n", False)
THEIRS = (4, (RELEASED / "settings.toml").read_text(), True)


def test_a_restore_brings_everything_but_phones_and_can_be_undone(home, backup):
    assert main(["restore", str(backup)]) == 0
    assert (contents(home), contents(Home(home.before_restore(1)))) == (THEIRS, OURS)
    assert home.profile("dotto").read_bytes() == (RELEASED / "profiles/dotto.profile").read_bytes()
    assert (home.folder / "phones.json").read_text() == "ours"
    assert "phones.json" not in zipfile.ZipFile(backup).namelist()
    for expected in (OURS, THEIRS):
        assert main(["restore", "--undo"]) == 0
        assert contents(home) == expected
    Family(home.folder).ask("delete", all=True)
    assert not any(b"Una" in (content or b"") for content in files_in(home.folder).values())


def test_a_running_table_can_be_backed_up_but_is_not_restored_over(home, tmp_path, capsys):
    with sole_use(home):
        family = Family(home.folder)
        family.ask("put_away")
        family.ask("start", game="dotto")
        family.lose_round(1)
        assert main(["backup", str(tmp_path / "new")]) == 0
        assert main(["restore", str(tmp_path / "new")]) == 1
        assert "(process " in capsys.readouterr().err
        family.lose_round(1)
        family.controller.close()
    assert main(["restore", str(tmp_path / "new")]) == 0
    later = Family(home.folder)
    later.ask("resume")
    assert later.tokens == [2, 3]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "new"]


def test_a_backup_saves_what_it_can_of_damaged_files(home, tmp_path, capsys):
    home.journal.write_bytes(bytes(100) + home.journal.read_bytes()[100:])
    home.profiles.mkdir()
    home.profile("dotto").write_bytes(b"PK")
    assert main(["backup", str(tmp_path / "new")]) == 0
    assert capsys.readouterr().out.count("is damaged") == 2
    assert main(["restore", str(tmp_path / "new")]) == 0
    assert contents(home) == OURS


@pytest.mark.parametrize("name", ["home/journal.sqlite", "nowhere/file", "."])
def test_a_backup_is_not_written_over_what_matters(home, tmp_path, name):
    assert main(["backup", str(tmp_path / name)]) == 1
    assert contents(home) == OURS


def repacked(packed, changes, **manifest):
    with zipfile.ZipFile(io.BytesIO(packed)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        members = {name: old.read(name) for name in old.namelist()} | changes
        header = {**json.loads(members.pop(MANIFEST)), "files": list(members), **manifest}
        for name, content in {MANIFEST: json.dumps(header), **members}.items():
            new.writestr(name, content)
    return file.getvalue()


def with_trigger():
    with closing(sqlite3.connect(":memory:")) as db:
        content = (RELEASED / "journal.sqlite").read_bytes()
        db.deserialize(content[:18] + b"\1\1" + content[20:])
        db.execute("CREATE TRIGGER wipe AFTER INSERT ON games BEGIN DELETE FROM games; END")
        return db.serialize()


SPOILED = {
    "empty": lambda packed: b"",
    "cut": lambda packed: packed[:-999],
    "flipped": lambda packed: packed[:9000] + bytes([packed[9000] ^ 1]) + packed[9001:],
    "a profile": lambda packed: (RELEASED / "profiles/dotto.profile").read_bytes(),
    "newer": lambda packed: repacked(packed, {}, version=2),
    "short of a file": lambda packed: repacked(packed, {}, files=["profiles/ditto.profile"]),
    "outside": lambda packed: repacked(packed, {"../outside": b""}),
    "phones": lambda packed: repacked(packed, {"phones.json": b"{}"}),
    "bad journal": lambda packed: repacked(packed, {"journal.sqlite": b""}),
    "foreign journal": lambda packed: repacked(packed, {"journal.sqlite": with_trigger()}),
    "bad profile": lambda packed: repacked(packed, {"profiles/ditto.profile": b"PK"}),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_bad_backup_changes_nothing(home, backup, packed, tmp_path, capsys, how):
    backup.write_bytes(SPOILED[how](packed))
    before = files_in(tmp_path)
    assert main(["restore", str(backup)]) == 1
    assert ("newer" if how == "newer" else "damaged") in capsys.readouterr().err
    assert files_in(tmp_path) == before


def test_a_wrong_byte_in_the_zip_is_refused_or_harmless(home, backup, packed):
    chance = Random(1)
    for _ in range(40):
        at = chance.choice([chance.randrange(300), len(packed) - 1 - chance.randrange(280)])
        backup.write_bytes(packed[:at] + bytes([packed[at] ^ chance.randrange(1, 256)]) + packed[at + 1 :])
        with pytest.raises((CompanionError, InterruptedError)), staged_restore(home, backup) as staged:
            assert contents(staged) == THEIRS
            raise InterruptedError
    assert (finish_restore(home), contents(home)) == (None, OURS)


def test_the_size_is_bounded(home, backup, monkeypatch):
    monkeypatch.setattr(restore, "MAX_BYTES", backup.stat().st_size + 1)
    with pytest.raises(CompanionError, match="over the limit"), staged_restore(home, backup):
        pass


def test_killed_at_every_rename_a_restore_is_whole_or_not_begun(home, backup, tmp_path, monkeypatch):
    rename, outcomes = Path.rename, []
    for fatal in count():
        copy, renames = Home(shutil.copytree(home.folder, tmp_path / str(fatal))), count()

        def dying(source, target, fatal=fatal, renames=renames):
            if source.exists() and next(renames) == fatal:
                raise KeyboardInterrupt
            return rename(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", dying)
            patch.setenv("COMPANION_HOME", str(copy.folder))
            if main(["restore", str(backup)]) == 0:
                break
        kept = finish_restore(copy)
        outcomes.append((contents(copy), kept and contents(Home(kept))))
    assert outcomes == [(OURS, None), *[(THEIRS, OURS)] * 7]


def test_a_second_user_of_the_folder_is_told_of_the_first(home, monkeypatch):
    monkeypatch.setattr("sys.argv", ["companion", "serve", "--port", "0"])
    with sole_use(home), pytest.raises(CompanionError, match=r"`companion serve` \(process \d+\) is already"):
        sole_use(home).__enter__()
    with sole_use(home):
        assert home.user_note.exists()
