import re

from playwright.sync_api import expect

from tests.browser.thumbs import assert_fits_a_hand, expect_picture, headline, sheet, start, tap

PIPS_UNDER_A_BADGE = """(board) => {
  const circles = (selector) => [...board.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const [badge] = circles(".badge circle");
  const apart = (pip, side) => pip[side] + pip.width / 2 - badge[side] - badge.width / 2;
  const covered = (pip) => Math.hypot(apart(pip, "x"), apart(pip, "y")) < (pip.width + badge.width) / 2;
  return circles(".die circle").filter(covered).length;
}"""


def board(phone):
    return phone.get_by_role("img", name="The board")


def started(lay_table, take_phone):
    table = lay_table("dittle")
    phone = table.admit(take_phone())
    start(phone, "Dittle Battle")
    table.wait(1.5)
    table.stunt("Make a move")
    expect(headline(phone)).to_have_text("Black to move.")
    return table, phone


def test_a_foul_is_shown_with_its_cure_and_clears_by_itself(lay_table, take_phone):
    table, phone = started(lay_table, take_phone)
    move = table.simulation.panel.view["last_move"]
    expect(board(phone)).to_have_accessible_name(re.compile(f"white {move['top']} on {move['to']}"))

    table.stunt("Commit a foul")
    table.wait_until(lambda: table.simulation.panel.view["foul"])
    foul = table.simulation.panel.view["foul"]
    expect(headline(phone)).to_contain_text(f"die on {foul['to']}")
    expect(headline(phone)).to_contain_text(foul["cure"])
    expect(board(phone).locator(".badge")).to_have_text("!")
    assert board(phone).evaluate(PIPS_UNDER_A_BADGE) == 0
    assert_fits_a_hand(phone)
    tap(phone, "Overrule")
    expect_picture(sheet(phone).get_by_role("img").first)
    expect(sheet(phone).get_by_role("button", name="Allow it")).to_be_visible()
    tap(phone, "Close")

    table.stunt("Put it back")
    expect(headline(phone)).to_have_text("Black to move.")
    expect(board(phone).locator(".badge")).to_have_count(0)
    table.stunt("Make a move")
    expect(headline(phone)).to_have_text("White to move.")


def test_a_board_that_nothing_explains_is_offered_without_scrolling(lay_table, take_phone):
    table, phone = started(lay_table, take_phone)
    table.do(table.scene.scatter)
    table.wait_until(lambda: table.simulation.panel.view["phase"] == "lost", 5)
    expect(headline(phone)).to_contain_text("lost track")
    offer = phone.get_by_role("button", name="Play on from the board as it stands")
    expect(offer).to_be_in_viewport(ratio=1)
    with table.obeying():
        offer.tap()
    expect(headline(phone)).to_have_text("Either side may move.")


def test_an_exported_game_loads_again_even_as_notepad_saves_it(lay_table, take_phone):
    _, phone = started(lay_table, take_phone)
    position = board(phone).get_attribute("aria-label")
    tap(phone, "The whole game", "link")
    tap(phone, "showing")
    expect(sheet(phone).get_by_role("img", name=position)).to_be_visible()
    tap(phone, "Close")
    with phone.expect_download() as download:
        tap(phone, "Text", "link")
    text = download.value.path().read_text()

    tap(phone, "Play", "link")
    tap(phone, "Put the game away")
    tap(phone, "Put it away")
    tap(phone, "Dittle Battle", "link")
    picker = phone.get_by_label("Load a game text")
    picker.set_input_files({"name": "list.txt", "mimeType": "text/plain", "buffer": b"eggs, milk"})
    expect(phone.locator(".toast.error")).to_be_visible()
    expect(picker).to_have_value("")
    resaved = text.replace("White: White", "White: Zoë").replace("\n", "\r\n").encode("cp1252")
    picker.set_input_files({"name": "game.txt", "mimeType": "text/plain", "buffer": resaved})
    expect(board(phone)).to_have_accessible_name(position)
    expect(phone.locator(".player b").first).to_have_text("Zoë")


def test_with_no_set_up_the_table_is_played_by_tapping(lay_table, take_phone):
    table = lay_table("dittle", set_up=False)
    phone = table.admit(take_phone())
    tap(phone, "Dittle Clash", "link")
    phone.get_by_role("group", name="The table plays").get_by_role("button", name="Black").tap()
    tap(phone, "level: more")
    tap(phone, "Start Dittle Clash")
    expect(phone.locator(".player .words b")).to_have_text(["White", "Table"])
    start = board(phone).get_attribute("aria-label")

    tap(phone, "white 6 on d1")
    with table.obeying():
        tap(phone, "To d2, showing 3")
    table.wait_until(lambda: table.simulation.panel.view["ply"] == 2, 5)
    expect(board(phone)).to_have_accessible_name(re.compile("black 3 on .6.*white 3 on d2"))
    assert table.simulation.panel.shown["game"]["rules"]["level"] == 2
    tap(phone, "Undo")
    expect(board(phone)).to_have_accessible_name(start)


def test_beside_a_camera_a_tapped_die_only_shows_its_moves(lay_table, take_phone):
    table, phone = started(lay_table, take_phone)
    square = table.simulation.panel.view["last_move"]["to"]
    tap(phone, f" on {square}")
    expect(phone.get_by_role("button", name="showing 2 / 5").first).to_be_disabled()
    expect(board(phone).locator(".landing")).not_to_have_count(0)
