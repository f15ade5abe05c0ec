"""Language, speech, flashes and vibration."""

import re

from playwright.sync_api import expect

from companion.languages.translator import translator
from tests.browser.thumbs import headline, start, tap

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"
# As WebKit on plain HTTP: no wake lock, and speech is dropped until it is first used during a touch.
AS_AN_IPHONE = """
delete Navigator.prototype.wakeLock;
localStorage.setItem("companion.speech", "on");
let allowed = false;
speechSynthesis.speak = ({ text, lang }) => {
  allowed ||= window.event?.type === "click";
  if (allowed) document.documentElement.dataset.said = `${lang}: ${text}`;
};
"""
FEEL = "window.felt = []; navigator.vibrate = (rhythm) => felt.push(rhythm);"
GERMAN = translator("en").for_page() | {
    "language": "de",
    "languages": ["en", "de"],
    "messages": {"More": ["Mehr"], "{count} player": ["{count} Person", "{count} Personen"]},
}


def test_an_iphone_speaks_after_one_touch_and_is_told_how_to_stay_awake(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = take_phone(user_agent=IPHONE)
    phone.add_init_script(AS_AN_IPHONE)
    start(table.admit(phone), "Dotto", ["Ada", "Ben"])
    phone.reload()
    expect(phone.get_by_text("set Auto-Lock to Never")).to_be_visible()
    tap(phone, "Tap here to hear the calls")
    expect(phone.get_by_text("Tap here to hear the calls")).to_be_hidden()
    table.tap()
    expect(phone.locator("html")).to_have_attribute("data-said", "en-GB: Round 1. Ada starts.")


def test_the_page_flashes_and_vibrates_with_the_buzzer_unless_told_not_to(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = take_phone()
    phone.add_init_script(FEEL)
    phone.clock.install()
    start(table.admit(phone), "Dotto", ["Ada", "Ben"])
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000") + 5)
    flash = phone.locator(".flash")

    table.tap()
    expect(headline(phone)).to_have_text("Ada's turn")
    phone.clock.run_for(10)
    expect(flash).to_have_attribute("data-sound", "start")
    table.wait_until(lambda: table.simulation.panel.view["phase"] == "asking", 70)
    table.wait(0.2)
    phone.wait_for_function("() => felt.some(([first]) => first === 1500)", polling=50)
    phone.clock.run_for(340)
    expect(flash).to_have_attribute("data-sound", "start")
    phone.clock.run_for(200)
    expect(flash).not_to_have_attribute("data-sound", "start")
    phone.clock.resume()

    tap(phone, "More", "link")
    phone.get_by_label("Flash and vibrate").uncheck()
    felt = phone.evaluate("felt.length")
    table.run(table.simulation.panel.ask("put_away"))
    expect(phone.get_by_text("The game was put away.")).to_be_visible()
    assert phone.evaluate("felt.length") == felt


def test_a_phone_chooses_its_own_language(lay_table, take_phone):
    def messages(route):
        chosen = "companion_language=de" in (route.request.header_value("cookie") or "")
        route.fulfill(json=GERMAN if chosen else GERMAN | {"language": "en", "messages": {}})

    phone = take_phone()
    phone.route("**/api/messages", messages)
    lay_table("dotto", set_up=False).admit(phone)
    tap(phone, "More", "link")
    phone.get_by_label(re.compile("^Language")).select_option("Deutsch")
    expect(phone.locator("html")).to_have_attribute("lang", "de")
    tap(phone, "Play", "link")
    expect(phone.get_by_role("link", name="Dittle Battle")).to_contain_text("2 Personen")
    tap(phone, "Mehr", "link")
    phone.get_by_label(re.compile("^Language")).select_option("Same as the phone")
    expect(phone.locator("html")).to_have_attribute("lang", "en")
