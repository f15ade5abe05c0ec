import re

from playwright.sync_api import expect

from companion.referee.dotto.timer import LEAD_IN
from tests.browser.thumbs import assert_fits_a_hand, expect_picture, fill_names, headline, sheet, start, tap


def tokens(phone, name):
    return phone.locator(".player", has_text=name).get_by_role("img")


def wait_for_the_buzzer(table):
    table.wait_until(lambda: table.simulation.panel.view["phase"] != "running", 70)


def test_a_game_with_an_overrule_from_the_first_card_to_the_history(lay_table, take_phone):
    table = lay_table("dotto")
    phone = table.admit(take_phone())
    tap(phone, "Dotto", "link")
    fill_names(phone, ["Ada", "Ben"])
    phone.get_by_text("Tokens").tap()
    tap(phone, "Ada: Tokens: less")
    phone.get_by_role("spinbutton", name="Ben: Tokens").fill("1")
    phone.get_by_text("House rules").tap()
    phone.get_by_role("spinbutton", name="Longest round").fill("20")
    assert_fits_a_hand(phone)
    tap(phone, "Start Dotto")
    tap(phone, "Start the round")
    expect(headline(phone)).to_have_text("Ada's turn")

    table.wait(1)
    table.stunt("Lay a pattern")
    table.stunt("Build all but one")
    expect(phone.get_by_role("img", name="not right yet")).to_have_count(1)
    expect(phone.get_by_role("img", name="right", exact=True)).to_have_count(8)
    assert_fits_a_hand(phone)
    table.stunt("Build it")
    expect(headline(phone)).to_have_text("Ben's turn")
    wait_for_the_buzzer(table)
    expect(headline(phone)).to_have_text("Ada wins!")

    tap(phone, "Overrule")
    expect_picture(sheet(phone).get_by_role("img").first)
    assert_fits_a_hand(phone)
    tap(phone, "Ada loses the token")
    expect(tokens(phone, "Ada")).to_have_accessible_name("1 token")
    expect(tokens(phone, "Ben")).to_have_accessible_name("1 token")
    tap(phone, "Undo")
    expect(headline(phone)).to_have_text("Ada wins!")

    tap(phone, "History", "link")
    tap(phone, "Standings")
    expect(phone.get_by_role("listitem").first).to_have_text(re.compile(r"Ada.*Best \d+\.\d s.*1/1Games won"))
    with phone.expect_download() as download:
        tap(phone, "CSV", "link")
    assert "Ada" in download.value.path().read_text()
    tap(phone, "Games")
    tap(phone, "Ada won", "link")
    tap(phone, "Complete!")
    expect_picture(sheet(phone).get_by_role("img").first)
    tap(phone, "Later")
    expect(sheet(phone)).to_contain_text("Time is up!")
    tap(phone, "Close")
    assert_fits_a_hand(phone)
    tap(phone, "Delete this game")
    tap(phone, "Delete it")
    expect(phone.get_by_text("No games yet")).to_be_visible()


def test_the_page_gives_no_sign_of_the_deadline(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone())
    start(phone, "Dotto")
    tap(phone, "Start the round")
    expect(headline(phone)).to_have_text("Player 1's turn")
    deadline = table.simulation.controller.table.referee.alarm.at
    page, snapshots = phone.locator("#app").inner_html(), []
    table.simulation.loop.watchers.append(snapshots.append)

    table.wait(deadline - 0.5)
    assert snapshots == []
    phone.reload()
    expect(tokens(phone, "Player 1")).to_be_visible()
    assert phone.locator("#app").inner_html() == page
    assert str(deadline)[:5] not in phone.evaluate("fetch('/api/snapshot').then((reply) => reply.text())")
    table.wait(2)
    expect(headline(phone)).to_have_text("Time is up! Who lost?")


def test_a_head_start_and_speech(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = take_phone()
    phone.add_init_script("speechSynthesis.speak = ({ text }) => (document.documentElement.dataset.said = text)")
    table.admit(phone)
    tap(phone, "Dotto", "link")
    fill_names(phone, ["Ada", "Ben"])
    phone.get_by_text("Head start").tap()
    phone.get_by_role("spinbutton", name="Ben: Head start").fill("5")
    tap(phone, "Start Dotto")
    expect(phone.locator(".player", has_text="Ben")).to_contain_text("5 s head start")
    tap(phone, "Start the round")
    expect(headline(phone)).to_have_text("Ada's turn")
    assert phone.locator("html").get_attribute("data-said") is None
    tap(phone, "Read aloud")
    tap(phone, "Next player")
    expect(phone.locator("html")).to_have_attribute("data-said", "Passed. Ben's turn.")
    expect(phone.get_by_text("Head start: 5 s")).to_be_visible()
    table.wait(LEAD_IN + 2.3)
    expect(phone.get_by_text("Head start: 3 s")).to_be_visible()


def test_news_from_the_table_leaves_a_half_typed_field_alone(lay_table, take_phone):
    table = lay_table("dotto")
    phone = table.admit(take_phone())
    tap(phone, "Dotto", "link")
    phone.get_by_text("House rules").tap()
    phone.get_by_text("Colours", exact=True).tap()
    fields = [phone.get_by_role("spinbutton", name="Longest round"), phone.get_by_label("Name of").first]
    for field, typed in zip(fields, ["2", "ruby"], strict=True):
        field.fill(typed)
        table.simulation.controller.notices.warn("news", f"News of {typed}.")
        table.wait(0.1)
        expect(phone.get_by_text(f"News of {typed}.")).to_be_visible()
        expect(field).to_be_focused()
        expect(field).to_have_value(typed)
