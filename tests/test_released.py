"""What owners stored with a release must open, whole, in every later one. Never change a file in `released`."""

import json
import shutil
from pathlib import Path

import pytest

from calibration.schema import to_json
from companion.games import game_named
from companion.play.recording import Recording
from companion.storage.damage import find_damage
from companion.storage.database import SCHEMA_VERSION, reading
from companion.storage.export import export_game, from_text
from companion.storage.history import History
from companion.storage.paths import Home
from companion.storage.profiles import open_observer
from companion.storage.restore import finish_restore, staged_restore
from companion.storage.settings import Settings, load_settings
from companion.vision.pictures import from_jpeg, load_picture
from companion.web.phones import Phones
from tests.support import Family

FIRST = Path(__file__).parent / "released" / "0.1"


@pytest.fixture
def home(tmp_path):
    return Home(shutil.copytree(FIRST / "home", tmp_path / "home"))


def read(home, name):
    game = game_named(name)
    return to_json(open_observer(game, home.profile(game.set_name)).read(load_picture(FIRST / f"{name}.jpg")))


def test_each_profile_still_reads_its_set(home):
    assert read(home, "dotto")["complete"]
    assert read(home, "clash")["board"][:2] == ["B4 W2 . . . . .", "W4 . . . . B4 ."]
    assert [card["card"] for card in read(home, "ditto")["cards"]] == ["4", "3"]


def test_every_setting_keeps_its_meaning(home):
    settings = load_settings(home.settings)
    assert settings == Settings(
        button_pin=23,
        buzzer_pin=24,
        buzzer_kind="passive",
        gpio_chip=4,
        camera_source="usb:1",
        camera_fps=10,
        camera_mains_hz=60,
        page_port=8123,
        journal_pictures_mb=50,
        matches=settings.matches,
    )
    assert settings.matches["dotto"].players == ("Ada", "Zoë")
    assert list(settings.matches["dotto"].rules["handicap"]) == [6, 0]
    assert settings.matches["clash"].rules["arrival_wins"]


def test_the_unfinished_game_resumes_with_its_undo(home):
    family = Family(home.folder)
    family.ask("resume")
    assert (family.tokens, family.warnings) == ([2, 2], {})
    family.controller.close()


@pytest.mark.parametrize(("number", "name"), [(1, "dotto"), (2, "ditto"), (3, "clash")])
def test_a_finished_game_rebuilds_to_its_stored_result(home, number, name):
    Family(home.folder).controller.close()  # Opening the journal migrates it.
    history = History(home.journal)
    past = history.game(number)
    referee = game_named(name).referee(game_named(name).match(past.match.players, past.match.rules), None)
    referee.restore(history.record(number))
    assert referee.outcome.over
    assert referee.outcome.winners == past.winners != ()
    assert json.loads(export_game(history, number, "json"))["events"][-1]["event"] == "game_over"
    assert from_jpeg(history.picture(1)).size


def test_migrating_the_journal_changes_nothing_that_is_read_from_it(home):
    def everything(history):
        games = history.games()
        return games, history.standings(), [history.events(past.id) for past in games], history.picture(1)

    before = everything(History(home.journal))
    Family(home.folder).controller.close()
    with reading(home.journal) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)
    assert (everything(History(home.journal)), find_damage(home.journal)) == (before, None)
    assert [past.status for past in before[0]] == ["playing", *["finished"] * 3]


def test_the_first_backup_is_restored_with_its_phrases(tmp_path):
    home = Home(tmp_path)
    with staged_restore(home, FIRST.parent / "backup-1" / "table.backup"):
        pass
    finish_restore(home)
    history = History(home.journal)
    assert (find_damage(home.journal), load_settings(home.settings).page_port) == (None, 8123)
    assert history.record(1)[-1].text.source == {"id": "{name} wins!", "values": {"name": "Zoë"}}


def test_an_admitted_phone_is_still_admitted(home):
    assert Phones(home.folder / "phones.json").holding("a token for tests").name == "Zoë's phone"


def test_a_game_text_loads():
    match, events = from_text((FIRST / "clash.txt").read_text())
    assert (match.game, events[-1].kind) == ("clash", "game_over")


def test_a_recording_replays():
    recording = Recording(FIRST / "recording", game_named("dotto"), lambda table, events: None)
    list(recording.replay())
    assert [player["tokens"] for player in recording.table.referee.view()["players"]] == [2, 2]
