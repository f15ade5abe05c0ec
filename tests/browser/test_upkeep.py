"""What an owner would otherwise need a terminal for, and what a guest sees."""

from playwright.sync_api import expect

from companion.storage.restore import finish_restore
from companion.storage.settings import load_settings
from tests.browser.thumbs import assert_fits_a_hand, sheet, start, tap

SMALL = {"width": 320, "height": 568}


def test_an_owner_changes_settings_tests_the_button_and_restores_a_backup(lay_table, take_phone, tmp_path_factory):
    table = lay_table("dotto", set_up=False)
    table.simulation.loop.controller.upkeep.can_restart = True
    phone = table.admit(take_phone(viewport=SMALL))
    tap(phone, "More", "link")
    with table.obeying():
        phone.get_by_label("Volume").fill("40")
    with table.obeying():
        phone.get_by_label("Mute").tap()
    tap(phone, "Test the voice")
    expect(phone.get_by_text("The voice is muted")).to_be_visible()

    tap(phone, "Back up and restore", "link")
    with phone.expect_download() as download:
        tap(phone, "Download a backup", "link")
    download.value.save_as(saved := tmp_path_factory.mktemp("phone") / "table.backup")

    phone.goto(table.url + "#more/settings")
    phone.get_by_label("The buzzer's GPIO pin").fill("17")
    tap(phone, "Save")
    expect(phone.get_by_text("share a pin")).to_be_visible()
    phone.get_by_label("The button's GPIO pin").fill("18")
    phone.get_by_label("Mains frequency").select_option("60")
    tap(phone, "Save")
    expect(phone.get_by_text("tap here to restart")).to_be_visible()
    tap(phone, "Dotto", "link")
    phone.get_by_label("Player 1's name").fill("Ada")
    tap(phone, "Save")
    expect(phone.get_by_text("Ada and Player 2")).to_be_visible()
    settings = load_settings(table.home.settings)
    assert (settings.voice_volume, settings.button_pin, settings.camera_mains_hz) == (40, 18, 60)

    phone.goto(table.url + "#more/checks")
    expect(phone.get_by_text("No game has been stored yet").or_(phone.get_by_text("No damage"))).to_be_visible()
    tap(phone, "Test the button")
    expect(sheet(phone)).to_contain_text("Tap the table's button now")
    table.tap()
    expect(sheet(phone)).to_contain_text("The button works")

    phone.goto(table.url + "#more/backup")
    phone.get_by_label("Restore a backup").set_input_files(saved)
    tap(phone, "Restore it")
    expect(phone.get_by_role("alert").get_by_text("The table is restarting")).to_be_visible()
    table.switch_off()
    finish_restore(table.home)
    table.switch_on()
    expect(phone.get_by_role("button", name="Undo the last restore")).to_be_visible()
    settings = load_settings(table.home.settings)
    assert (settings.voice_volume, settings.button_pin) == (40, 17)


def test_a_guest_has_a_scoreboard_and_no_controls_until_an_owner_allows_more(lay_table, take_phone):
    table = lay_table("ditto", set_up=False)
    owner, guest = table.admit(take_phone()), take_phone(viewport=SMALL)
    guest.goto(table.url + "#more/settings")
    tap(guest, "Ask only to watch")
    expect(guest.get_by_text("Now press the table's button")).to_be_visible()
    table.tap_twice_then_hold()
    expect(guest.get_by_text("The next game will show here")).to_be_visible()
    start(owner, "Ditto!", ["Ada", "Ben"])
    name = guest.locator(".hand > b").first
    expect(name).to_have_text("Ada")
    expect(guest.locator("a, input, button:enabled")).to_have_count(1)
    assert_fits_a_hand(guest)
    on_a_phone = name.bounding_box()["height"]
    guest.set_viewport_size({"width": 1920, "height": 1080})
    assert name.bounding_box()["height"] > 2 * on_a_phone
    assert guest.evaluate("document.documentElement.scrollHeight") <= 1080

    tap(owner, "More", "link")
    owner.get_by_label("may only watch").tap()
    expect(guest.get_by_role("navigation")).to_be_visible()
