import re

from playwright.sync_api import expect

from companion.rules.ditto import Card
from tests.browser.thumbs import assert_fits_a_hand, expect_picture, headline, sheet, start, tap

FAMILY = ["Ada", "Ben", "Cleo"]


def hand(phone, name):
    return phone.locator(".table .hand", has_text=name)


def verdict(phone):
    return phone.locator(".verdict")


def reveal(table, phone, *cards):
    """Count down on the page, then lay these cards on the table, from the first seat on."""
    scene = table.scene
    table.stunt("Clear the cards")
    tap(phone, "Count down")
    expect(headline(phone)).to_have_text("Three, two, one, go!")
    table.wait(2)
    table.run(scene.lay_cards(dict(enumerate(map(Card, cards), 1))))
    table.wait(2)


def test_a_reveal_and_a_duel_are_read_by_the_camera(lay_table, take_phone):
    table = lay_table("ditto")
    phone = table.admit(take_phone())
    start(phone, "Ditto!", FAMILY)
    reveal(table, phone, "4", "ditto", "2")
    expect(verdict(phone)).to_contain_text("Ada and Ben duel.")
    expect(phone.locator(".table .face")).to_have_text(["4", "Ditto!", "2"])
    assert_fits_a_hand(phone)

    tap(phone, "Wager 2 cards")
    tap(phone, "Match with 2 cards")
    reveal(table, phone, "5", "1")
    expect(verdict(phone)).to_contain_text("a 1 takes a 5. Ben takes the round.")
    expect(phone.locator(".table .counts small")).to_have_text(["49 cards", "53 cards", "52 cards"])

    tap(phone, "Correct seats")
    sheet(phone).get_by_role("button", name="Ada", exact=True).tap()
    sheet(phone).get_by_role("button", name="Ben", exact=True).tap()
    expect(verdict(phone)).to_contain_text("Ada takes the round.")
    tap(phone, "Close")
    tap(phone, "Undo")
    expect(verdict(phone)).to_contain_text("Ben takes the round.")

    tap(phone, "Overrule")
    expect_picture(sheet(phone).get_by_role("img").first)
    assert_fits_a_hand(phone)
    sheet(phone).get_by_role("button", name="Ben played 3").tap()
    expect(verdict(phone)).to_contain_text("Ada takes the round.")


def test_cards_are_tapped_in_with_no_camera(lay_table, take_phone):
    table = lay_table("ditto", set_up=False)
    phone = table.admit(take_phone(viewport={"width": 320, "height": 568}))
    start(phone, "Ditto!", FAMILY)
    tap(phone, "Ada played Flip-Flop!")
    tap(phone, "Tell me Cleo's card")
    tap(phone, "Cleo played 4")
    expect(sheet(phone)).to_be_hidden()
    assert_fits_a_hand(phone)
    tap(phone, "Ben played 3")
    tap(phone, "Correct Ben's card")
    sheet(phone).get_by_role("button", name="Ben played 2").tap()
    expect(hand(phone, "Ben").locator(".face")).to_have_text("2")
    expect(phone.get_by_text("Flipped: lowest wins")).to_be_visible()
    expect(hand(phone, "Ben")).to_contain_text("Duel")
    tap(phone, "Wager 1 card")
    tap(phone, "Fold")
    expect(headline(phone)).to_have_text(re.compile("^Ada takes the round"))

    tap(phone, "Correct seats or counts")
    tap(phone, "Cleo's cards: less")
    expect(hand(phone, "Cleo")).to_contain_text("51 cards")
