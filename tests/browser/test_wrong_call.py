import copy
import json

from playwright.sync_api import expect

from companion.cli import main
from companion.play.recent_play import RecentPlay
from companion.simulator.at_once import AtOnce
from tests.browser.thumbs import headline, start, tap
from tools.lessons.hardships import _changed_faces, _star


def test_a_misread_die_is_corrected_saved_and_learned_from(lay_table, take_phone, tmp_path, capsys):
    table = lay_table("dittle")
    scene, panel = table.scene, table.simulation.panel
    table.simulation.controller.keep_recent_play(RecentPlay(table.home, tmp_path, AtOnce()))

    def with_stars_for_threes():
        plain = copy.copy(scene)
        del plain.picture
        return _changed_faces(3, _star)(plain)

    scene.picture = with_stars_for_threes
    phone = table.admit(take_phone())
    start(phone, "Dittle Battle")
    table.wait(1.5)
    table.stunt("Make a move")
    table.wait_until(lambda: len(panel.shown["game"]["choices"]) > 2, 15)
    table.wait(2)
    with table.obeying():
        tap(phone, panel.shown["game"]["choices"][1]["label"])
    expect(headline(phone)).to_have_text("Black to move.")

    with table.obeying():
        tap(phone, "Learn from it")
    table.wait_until(lambda: any(game["lessons"] for game in panel.shown["games"]))
    with phone.expect_download() as download:
        tap(phone, "Save this wrong call", "link")
    download.value.save_as(tmp_path / "call.zip")
    main(["replay", "dittle", str(tmp_path / "call.zip"), "--json"])
    replayed = [json.loads(line)["event"] for line in capsys.readouterr().out.splitlines()]
    assert replayed == [event.kind for event in table.simulation.events[1:]]
