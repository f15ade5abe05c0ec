"""Scenarios on a real filesystem that fills up or turns read-only. `test_disk` runs them."""

import json
import shutil
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from companion.core.events import Event
from companion.errors import CompanionError
from companion.games import game_named
from companion.referee.base import GameResult
from companion.storage.backup import write_backup
from companion.storage.damage import find_damage
from companion.storage.history import History
from companion.storage.journal import Journal
from companion.storage.lock import sole_use
from companion.storage.paths import Home
from companion.storage.restore import staged_restore
from tests.support import Family

RELEASED = Path(__file__).parents[1] / "released/0.1/home/journal.sqlite"


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        for size in (100_000, 1):
            with suppress(OSError):
                while True:
                    file.write(bytes(size))


def remount(disk, how):
    subprocess.run(["mount", "-o", f"remount,{how}", disk], check=True)


def store_games(disk):
    """Three finished ones with 2 MB of pictures each, and an unfinished one."""
    journal = Journal(Home(disk).journal, picture_bytes=10**8)
    for _ in range(3):
        pictures = {1: [Random(1).randbytes(100_000)] * 20}
        events = [Event(1.0, "game_over", "Over.", seq=1)]
        journal.write(None, game_named("dotto").match(), events, GameResult(True, (1,)), pictures)
    journal.close()
    family = Family(disk)
    family.ask("start", game="dotto", players=["Ada", "Ben"])
    family.lose_round(1)
    family.controller.close()


def statuses(disk):
    return [past.status for past in History(Home(disk).journal).games()]


def games_that_end_on_a_full_disk_are_saved_once_there_is_room(disk):
    family = Family(disk)
    family.ask("start", game="dotto", players=["Ada", "Ben"], rules={"tokens": 1})
    fill(disk)
    family.lose_round(1)
    family.ask("start", game="dotto", players=["Ada", "Ben"], rules={"tokens": 1})
    family.lose_round(1)
    family.ask("start", game="ditto")
    family.ask("put_away")
    assert "full" in family.warnings["disk"]
    (disk / "filler").unlink()
    family.wait(6, step=1)
    assert (family.warnings, statuses(disk)) == ({}, ["put_away", "finished", "finished"])
    assert History(Home(disk).journal).standings()[0]["won"] == 2
    family.controller.close()


def a_start_on_a_full_disk_offers_the_game_and_deleting_frees_space(disk):
    store_games(disk)
    fill(disk)
    with sole_use(Home(disk)):
        family = Family(disk)
    assert "full" in family.warnings["disk"]
    assert statuses(disk) == ["playing", *["finished"] * 3]
    family.ask("resume")
    family.lose_round(2)
    family.ask("delete", id=2)
    assert shutil.disk_usage(disk).free > 1_500_000
    assert (family.warnings, find_damage(Home(disk).journal)) == ({}, None)
    family.controller.close()
    later = Family(disk)
    later.ask("resume")
    assert later.tokens == [2, 2]
    later.controller.close()


def deleting_works_when_the_disk_fills_during_play(disk):
    store_games(disk)
    family = Family(disk)
    family.ask("resume")
    family.lose_round(2)
    fill(disk)
    family.ask("delete", id=1)
    assert (len(statuses(disk)), family.warnings) == (3, {})
    family.ask("put_away")
    fill(disk)
    family.ask("delete", all=True)
    assert (statuses(disk), family.warnings) == ([], {})
    assert shutil.disk_usage(disk).free > 3_000_000
    family.controller.close()


def a_released_journal_is_read_on_a_full_disk(disk):
    shutil.copy(RELEASED, disk)
    fill(disk)
    family = Family(disk)
    assert statuses(disk) == ["playing", *["finished"] * 3]
    family.ask("resume")
    assert family.tokens == [2, 2]
    family.ask("delete", id=1)
    assert len(statuses(disk)) == 3
    family.controller.close()


def a_start_on_a_read_only_disk_after_a_power_cut_offers_the_game(disk):
    (disk / "cut").mkdir()
    family = Family(disk)
    family.ask("start", game="dotto", players=["Ada", "Ben"])
    family.lose_round(1)
    for file in disk.glob("journal.sqlite*"):
        shutil.copy(file, disk / "cut")
    family.controller.close()
    remount(disk, "ro")
    for folder in (disk / "cut", disk):
        with sole_use(Home(folder)):
            family = Family(folder)
        assert "not being saved" in family.warnings["disk"]
        family.ask("resume")
        assert (family.tokens, statuses(folder)) == ([2, 3], ["playing"])
        family.ask("put_away")
        with pytest.raises(CompanionError, match="could not be deleted"):
            family.ask("delete", id=1)
    remount(disk, "rw")
    family.wait(6, step=1)
    assert statuses(disk) == ["put_away"]
    family.controller.close()


def a_full_disk_can_be_backed_up_and_refuses_a_restore(disk):
    store_games(disk)
    fill(disk)
    backup = disk.with_name("backup")
    with backup.open("wb") as file:
        assert write_backup(Home(disk), file) == []
    with pytest.raises(CompanionError, match="no room"), staged_restore(Home(disk), backup):
        pass
    assert len(statuses(disk)) == 4


SCENARIOS = [
    games_that_end_on_a_full_disk_are_saved_once_there_is_room,
    a_start_on_a_full_disk_offers_the_game_and_deleting_frees_space,
    deleting_works_when_the_disk_fills_during_play,
    a_released_journal_is_read_on_a_full_disk,
    a_start_on_a_read_only_disk_after_a_power_cut_offers_the_game,
    a_full_disk_can_be_backed_up_and_refuses_a_restore,
]


def run(scenario, disk):
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=12m", "small", disk], check=True)
    try:
        scenario(disk)
    except BaseException:
        return traceback.format_exc()
    return "passed"


if __name__ == "__main__":
    print(json.dumps({each.__name__: run(each, Path(sys.argv[1], each.__name__)) for each in SCENARIOS}))
