"""`companion demo` as a visitor meets it: its own process, real time, and a desktop window."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from companion.simulator.scene import scene_for

# The demo learns each set before it plays, which a busy machine is slow at.
LEARNING_MS = 120_000
WATCH_THE_SPEAKER = """
window.pitches = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (value, at) {
  pitches.push(value);
  return set.call(this, value, at);
};
"""


@pytest.fixture
def url(tmp_path):
    command, env = [sys.executable, "-m", "companion", "demo"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as demo:
        yield demo.stdout.readline().split()[-1]
        demo.terminate()
        assert "Traceback" not in demo.communicate(timeout=60)[1]
    assert demo.returncode == 0
    assert not list(tmp_path.iterdir())


def drag_die(page, origin, target):
    """Between squares, counted from the middle of the board."""
    scene, box = scene_for("dittle"), page.locator("canvas").bounding_box()
    for (across, up), then in ((origin, page.mouse.down), (target, page.mouse.up)):
        x, y = scene.room.lens.project([across * scene.set.pitch, up * scene.set.pitch, scene.pieces["W a1"].top])
        page.mouse.move(box["x"] + x * box["width"] / 1280, box["y"] + y * box["height"] / 960, steps=4)
        then()


def test_a_visitor_watches_dotto_then_plays_dittle_by_hand(url, take_phone):
    page = take_phone(viewport={"width": 1440, "height": 900}, is_mobile=False, has_touch=False)
    page.add_init_script(WATCH_THE_SPEAKER)
    page.goto(url)
    phone = page.frame_locator("iframe")

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Ben", timeout=LEARNING_MS)
    expect(phone.get_by_text("Round 1. Ada starts.")).to_be_visible()

    click("Hear the buzzer")
    click("Play")
    click("Dittle Battle")
    expect(page.get_by_role("status")).to_contain_text("Drag a die", timeout=LEARNING_MS)
    drag_die(page, (-1, -3), (-1, -2))
    expect(phone.get_by_text("c1 to c2, showing 3").first).to_be_visible()
    drag_die(page, (2, 3), (1, 2))
    expect(phone.get_by_text("diagonal").first).to_be_visible()
    click("Put it back")
    expect(phone.get_by_text("The board is right again.").first).to_be_visible()
    assert {659, 494} <= set(page.evaluate("pitches")), "the foul's two notes"

    page.get_by_role("button", name="The table's button").hover()
    page.mouse.down()
    expect(phone.get_by_text("To stop the game here, hold again.").first).to_be_visible()
    page.mouse.up()

    page.get_by_label("Light").fill("0")
    expect(phone.get_by_text("turn on a light").first).to_be_visible()
