"""Whatever happens to the journal's file, the table starts and every undamaged game can be read."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.core.events import Event
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import phrase
from companion.referee.base import GameResult
from companion.storage.damage import find_damage, is_sound, mended_copy_of, salvage
from companion.storage.database import PAGE_BYTES
from companion.storage.export import export_game
from companion.storage.history import History
from companion.storage.journal import Journal
from companion.storage.paths import Home
from tests.support import Family

RELEASED = Path(__file__).parents[1] / "released/0.1/home/journal.sqlite"
GAMES = 40


def mark(number):
    """Is in each of a game's rows, so that a page's bytes tell whose rows it holds."""
    return f"<{number:03}>"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "journal.sqlite"
    with closing(Journal(path, picture_bytes=10**8)) as journal:
        for number in range(1, GAMES + 1):
            match = game_named("dotto").match([f"Ann {mark(number)}", f"Bob {mark(number)}"])
            text = phrase("{name} wins!", name=match.players[0])
            events = [Event(seq / 2, "note", text, {"n": -(7**seq)}, seq=seq) for seq in range(1, 13)]
            events.append(Event(9.0, "game_over", mark(number) * (400 if number % 8 == 0 else 1), seq=13))
            pictures = {1: [bytes([200 + number]) * 9000]} if number % 4 == 0 else {}
            journal.write(None, match, events, GameResult(True, (1,), {1: [2.5]}), pictures)
    return path.read_bytes(), readable_games(path)


def readable_games(path):
    history = History(path)
    games = [past for past in history.games(limit=999) if past.status != "damaged"]
    return {past.id: (past, history.record(past.id)) for past in games}


def started(folder):
    family = Family(folder)
    family.loop.check_journal()
    family.wait(0.3)
    return family


def damage(content, chance):
    """Returns the damaged file, and the bytes round the damage."""
    how = chance.choice(["zeroed", "noise", "letter", "letter", "cut", "start"])
    page = 0 if how == "start" else chance.randrange(len(content) // PAGE_BYTES) * PAGE_BYTES
    end = page + PAGE_BYTES
    if how == "cut":
        return content[: page + chance.randrange(2) * 999], content[page:]
    if how in ("zeroed", "noise"):
        new = bytes(PAGE_BYTES) if how == "zeroed" else chance.randbytes(PAGE_BYTES)
        return content[:page] + new + content[end:], content[page:end]
    at = page + chance.choice([chance.randrange(60), *[chance.randrange(PAGE_BYTES)] * 3])
    return content[:at] + bytes([content[at] ^ chance.randrange(1, 256)]) + content[at + 1 :], content[page:end]


@pytest.mark.parametrize("seed", range(40))
def test_random_damage_costs_only_the_games_that_it_hit(tmp_path, stored, seed):
    content, games = stored
    damaged, hit = damage(content, Random(seed))
    Home(tmp_path).journal.write_bytes(damaged)
    family = started(tmp_path)
    left = readable_games(family.controller.journal.path)
    assert left.items() >= {n: game for n, game in games.items() if mark(n).encode() not in hit}.items()
    assert left.items() <= games.items()
    assert len(family.controller.journal.history.standings()) >= 2 * len(left)
    family.ask("start", game="ditto")
    assert family.warnings.keys() <= {"journal"}
    assert family.page["game"]["id"] not in (None, *left)
    family.controller.close()


def test_zeroes_among_the_pictures_cost_one_picture_and_delete_all_leaves_no_copy(tmp_path, stored):
    content, games = stored
    page = content.index(bytes([220]) * 4000) // PAGE_BYTES * PAGE_BYTES
    path = Home(tmp_path).journal
    path.write_bytes(content[:page] + bytes(PAGE_BYTES) + content[page + PAGE_BYTES :])
    assert "is damaged" in find_damage(path)
    family = started(tmp_path)
    assert "journal-damaged-1" in family.warnings["journal"]
    assert (readable_games(path), find_damage(path)) == (games, None)
    assert [number for number in range(1, 11) if History(path).picture(number) is None] == [5]
    family.ask("delete", all=True)
    assert family.warnings == {}
    assert not any(b"Ann" in file.read_bytes() for file in tmp_path.iterdir())
    family.ask("start", game="ditto")
    assert family.page["game"]["id"] == GAMES + 1


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("dotto[", "dotte["),
        ('["Ada", "Zo', '["Adb", "Zo'),
        ('["Ada", "Zo', '["Ada"; "Zo'),
        ('"tokens": [3', '"tokenz": [3'),
        ('"timer_max": 60', '"timer_max": 6x'),
        ("playing", "playinh"),
        ("T05:26:22Z", "T05:26:2xZ"),
    ],
)
def test_one_wrong_letter_in_a_released_game_marks_only_that_game(tmp_path, right, wrong):
    content = RELEASED.read_bytes()
    row = content.index(b'dotto["Ada", "Zo')
    at = content.index(right.encode(), row, row + 250)
    path = Home(tmp_path).journal
    path.write_bytes(content[:at] + wrong.encode() + content[at + len(wrong) :])
    assert "game is damaged: number 4" in find_damage(path) or not is_sound(path)
    family = started(tmp_path)
    assert family.page["mode"] == "idle"
    assert [past.status for past in History(path).games()] == ["damaged", *["finished"] * 3]
    with pytest.raises(CompanionError, match="Game 4 is damaged"):
        export_game(History(path), 4, "txt")
    family.ask("delete", id=4)
    assert find_damage(path) is None


def test_a_released_event_that_its_referee_cannot_use_is_not_offered(tmp_path):
    with closing(sqlite3.connect(shutil.copy(RELEASED, tmp_path))) as db, db:
        db.execute("UPDATE events SET data = replace(data, 'loser', 'loses') WHERE game_id = 4")
    family = started(tmp_path)
    assert (family.page["mode"], family.warnings["journal"][:17]) == ("idle", "Game 4 is damaged")


def test_each_ruined_journal_brings_a_warning_and_none_is_overwritten(tmp_path):
    ruins = [b"", b"first" * 999, b"second"]
    for ruin in ruins:
        Home(tmp_path).journal.write_bytes(ruin)
        assert "is damaged" in find_damage(Home(tmp_path).journal)
        family = Family(tmp_path)
        family.ask("start", game="dotto")
        family.wait(0.3)
        assert "restore a backup" in family.warnings["journal"]
        assert len(family.controller.journal.history.games()) == 1
        family.controller.close()
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*damaged*.sqlite"))] == ruins


def test_a_journal_cut_to_nothing_gives_up_what_its_log_holds(tmp_path):
    family = Family(tmp_path / "before")
    family.ask("start", game="dotto", players=3)
    family.lose_round(2)
    folder = shutil.copytree(tmp_path / "before", tmp_path / "after")
    Home(folder).journal.write_bytes(b"")
    later = started(folder)
    later.ask("resume")
    assert later.tokens == [3, 2, 3]


def test_the_game_in_play_is_whole_after_its_own_rows_were_lost(tmp_path):
    family = Family(tmp_path)
    family.ask("start", game="dotto", players=3)
    family.lose_round(2)
    family.controller.journal.close()
    Home(tmp_path).journal.write_bytes(bytes(9999))
    family.lose_round(1)
    later = Family(tmp_path)
    later.ask("resume")
    assert later.tokens == [2, 2, 3]


def test_a_salvage_that_was_killed_while_swapping_files_is_finished(tmp_path, stored):
    path = Home(tmp_path).journal
    path.write_bytes(bytes(PAGE_BYTES) + stored[0][PAGE_BYTES:])
    salvage(path, mended_copy_of(path))
    path.rename(path.with_stem("journal-damaged-1"))
    assert "journal" in Family(tmp_path).warnings
    assert readable_games(path) == stored[1]
