"""Joining, strangers, lost connections and hostile names."""

from playwright.sync_api import expect

from hardware.power import REQUEST_VARIABLE
from tests.browser.thumbs import assert_fits_a_hand, double_tap, expect_picture, headline, sheet, start, tap
from tests.web.client import PUBLIC_PATHS, routes_of

HOSTILE = ["<img src=x onerror=f()>", "</b><script>f()</script>"]
_TRY = """async (routes) => {
  const statuses = {};
  for (const [method, path] of routes) {
    const body = method === "POST" ? '{"command": "put_away"}' : undefined;
    const reply = await fetch(path, { method, body, headers: { "Content-Type": "application/json" } });
    statuses[`${method} ${path}`] = reply.status;
  }
  return statuses;
}"""


def test_a_phone_that_was_not_admitted_gets_nothing_from_any_route(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    start(table.admit(take_phone()), "Dotto", ["Ada", "Ben"])
    stranger = take_phone()
    stranger.goto(table.url + "#history")
    assert_fits_a_hand(stranger)
    tap(stranger, "Ask to join")
    expect(stranger.get_by_text("Now press the table's button")).to_be_visible()

    closed = [route for route in routes_of(table.server) if route[1] not in PUBLIC_PATHS]
    assert ("GET", "/api/live.jpg") in closed
    assert stranger.evaluate(_TRY, closed) == {f"{method} {path}": 401 for method, path in closed}
    assert "Ada" not in stranger.content()
    assert stranger.evaluate("document.cookie") == ""
    assert table.simulation.panel.playing


def test_two_phones_ask_then_one_is_admitted_and_forgotten(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    owner, guest, other = table.admit(take_phone()), take_phone(), take_phone()
    for phone in (guest, other):
        phone.goto(table.url)
        assert double_tap(phone, "Ask to join") == 1
    table.wait(0.1)
    expect(owner.get_by_role("alert").get_by_text("A phone is asking to join")).to_be_visible()
    tap(owner, "More", "link")
    expect(owner.get_by_role("alert").get_by_text("A phone is asking to join")).to_be_visible()
    expect(guest.get_by_text("Another phone is asking too")).to_be_visible()
    tap(other, "Stop asking")
    expect(guest.get_by_text("Another phone is asking too")).to_be_hidden()
    table.tap_twice_then_hold()
    expect(guest.get_by_text("What shall we play?")).to_be_visible()

    expect(owner.get_by_role("alert").get_by_text("A phone is asking to join")).to_be_hidden()
    expect_picture(owner.get_by_alt_text("QR code"))
    expect(owner.get_by_text("Tap twice, then hold")).to_be_visible()
    expect(owner.get_by_role("button", name="Shut the table down")).to_have_count(0)
    assert_fits_a_hand(owner)
    tap(owner, "Forget A phone")
    tap(owner, "Forget it")
    expect(guest.get_by_role("button", name="Ask to join")).to_be_visible()


def test_the_page_finds_the_table_again_after_a_restart_and_offers_the_game(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone())
    start(phone, "Dotto", ["Ada", "Ben"])
    tap(phone, "Start the round")
    tap(phone, "Next player")
    expect(headline(phone)).to_have_text("Ben's turn")

    for answer, outcome in [("Carry on", "Ben starts."), ("No, put it away", "What shall we play?")]:
        table.switch_off()
        expect(phone.get_by_text("Looking for the table again")).to_be_visible()
        table.switch_on()
        expect(phone.get_by_text("Ada and Ben did not finish")).to_be_visible()
        expect(phone.get_by_text("Looking for the table again")).to_be_hidden()
        tap(phone, answer)
        expect(phone.get_by_role("main")).to_contain_text(outcome)


def test_a_phone_that_lost_its_network_catches_up(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone())
    start(phone, "Dotto", ["Ada", "Ben"])
    phone.context.set_offline(True)
    expect(phone.get_by_text("Looking for the table again")).to_be_visible()
    tap(phone, "Start the round")
    expect(phone.get_by_text("The table did not answer")).to_be_visible()
    table.tap()
    phone.context.set_offline(False)
    expect(headline(phone)).to_have_text("Ada's turn")


def test_hostile_names_stay_text_on_every_screen(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    phone = table.admit(take_phone(), HOSTILE[0])

    def shows_as_text(where, name):
        expect(where).to_contain_text(name)
        expect(phone.locator("body script, img[src=x]")).to_have_count(0)
        assert_fits_a_hand(phone)

    start(phone, "Dotto", HOSTILE)
    shows_as_text(headline(phone), HOSTILE[0])
    tap(phone, "Start the round")
    tap(phone, "Next player")
    tap(phone, "Overrule")
    shows_as_text(sheet(phone), HOSTILE[1])
    tap(phone, "Close")
    tap(phone, "The whole game", "link")
    shows_as_text(phone.locator(".panel", has_text="Move by move"), HOSTILE[1])
    tap(phone, "Back", "link")
    shows_as_text(phone.get_by_role("link", name="Still being played"), HOSTILE[1])
    tap(phone, "More", "link")
    shows_as_text(phone.locator(".panel", has_text="Phones that may look"), HOSTILE[0])


def test_a_deleted_game_and_a_forgotten_phone_go_from_every_phone(lay_table, take_phone):
    table = lay_table("dotto", set_up=False)
    one, other = table.admit(take_phone(), "Kitchen"), table.admit(take_phone(), "Hall")
    table.admit(take_phone(), "Attic")
    start(one, "Dotto")
    table.run(table.simulation.panel.ask("put_away"))
    for phone in (one, other):
        tap(phone, "History", "link")
    expect(other.get_by_text("Put away unfinished")).to_be_visible()
    tap(one, "Delete all games")
    tap(one, "Delete them all")
    expect(other.get_by_text("No games yet")).to_be_visible()

    for phone in (one, other):
        tap(phone, "More", "link")
    expect(other.get_by_text("Attic", exact=True)).to_be_visible()
    tap(one, "Forget Attic")
    tap(one, "Forget it")
    expect(sheet(one)).to_be_hidden()
    table.wait(0.1)
    expect(other.get_by_text("Attic", exact=True)).to_be_hidden()


def test_a_warning_comes_and_goes_and_the_table_can_be_shut_down(lay_table, take_phone, monkeypatch, tmp_path):
    monkeypatch.setenv(REQUEST_VARIABLE, str(tmp_path / "request"))
    table = lay_table("dotto", set_up=False)
    phone, controller, asked = table.admit(take_phone()), table.simulation.controller, []
    controller.shut_down = lambda: asked.append(True)
    controller.notices.warn("lamp", "The lamp is off.")
    table.wait(0.1)
    expect(phone.get_by_text("The lamp is off.")).to_be_visible()
    controller.notices.clear("lamp")
    table.wait(0.1)
    expect(phone.get_by_text("The lamp is off.")).to_be_hidden()

    tap(phone, "More", "link")
    tap(phone, "Shut the table down")
    assert asked == []
    sheet(phone).get_by_role("button", name="Shut down").tap()
    expect(phone.get_by_text("Shutting down.")).to_be_visible()
    assert asked == [True]
