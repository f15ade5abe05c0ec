import re

from playwright.sync_api import expect

from tests.browser.thumbs import assert_fits_a_hand, sheet, tap
from tests.web.test_review import MISSED_WIN

SMALL = {"viewport": {"width": 320, "height": 568}}


def test_every_game_is_taught_and_a_finished_one_is_reviewed(lay_table, take_phone):
    phone = lay_table("dittle").admit(take_phone(**SMALL))
    words = {"Dotto": "token", "Ditto!": "duel", "Dittle Battle": "bigger total", "Dittle Clash": "no hopping"}
    for title, word in words.items():
        tap(phone, "Play", "link")
        tap(phone, title, "link")
        tap(phone, "How to play")
        expect(sheet(phone)).to_contain_text(word)
        assert sheet(phone).locator("li > svg").count() >= 6
        assert_fits_a_hand(phone)
        tap(phone, "Close")

    text = {"name": "game.txt", "mimeType": "text/plain", "buffer": MISSED_WIN.encode()}
    phone.get_by_label("Load a game text").set_input_files(text)
    expect(phone.locator(".drawer").get_by_role("button", name="How to play")).to_be_visible()
    tap(phone, "Review the game")
    board = sheet(phone).get_by_role("img", name="The board")
    expect(board).to_have_accessible_name(re.compile("white 6 on a1"))
    tap(phone, "Better was a6 to a7")
    expect(board).to_have_accessible_name(re.compile("white 3 on d2"))
    expect(sheet(phone)).to_contain_text("Bo is ahead.")
    tap(phone, "A better move")
    expect(board).to_have_accessible_name(re.compile("on a7"))
    assert_fits_a_hand(phone)
    tap(phone, "Close")

    tap(phone, "The whole game", "link")
    expect(phone.get_by_text("Move by move")).to_be_visible()
    tap(phone, "Review the game")
    chart = sheet(phone).get_by_role("img", name="Who was ahead")
    chart.tap(position={"x": chart.bounding_box()["width"] - 2, "y": 10})
    expect(sheet(phone).get_by_role("status")).to_contain_text("Bo wins.")
    tap(phone, "Earlier")
    expect(sheet(phone)).to_contain_text("Move 1 of 2")
