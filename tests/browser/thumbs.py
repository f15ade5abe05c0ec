"""What a person does with the page, and checks that hold on every screen."""

from playwright.sync_api import expect

_TOO_SMALL_OR_NAMELESS = """() => [...document.querySelectorAll("button, a, summary, input:not(.unseen)")]
  .filter((control) => control.checkVisibility() && !control.disabled)
  .filter((control) => {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    const name = control.ariaLabel || (control.closest("label") ?? control).textContent
      || (control.querySelector("img")?.alt ?? "");
    return Math.min(width, height) < 43.5 || !name.trim();
  })
  .map((control) => control.outerHTML.slice(0, 120))"""


def tap(phone, name, role="button"):
    phone.get_by_role(role, name=name).first.tap()


def double_tap(phone, name):
    """The table answers between the two taps, as it does at home. Gives how many requests the page posted."""
    posted, button = [], phone.get_by_role("button", name=name)
    button.tap(trial=True)
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    phone.on("request", lambda request: request.method != "GET" and posted.append(request))
    phone.clock.install()
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000") + 5)
    before = phone.locator("main").inner_text()
    phone.touchscreen.tap(*spot)
    expect(phone.locator("main")).not_to_have_text(before, use_inner_text=True)
    phone.clock.run_for(300)
    phone.touchscreen.tap(*spot)
    phone.clock.resume()
    phone.evaluate("fetch('/api/join').then(() => null)")
    return len(posted)


def headline(phone):
    return phone.locator(".banner")


def sheet(phone):
    return phone.get_by_role("dialog")


def fill_names(phone, names):
    for seat, name in enumerate(names, 1):
        if seat > 2:
            tap(phone, "Add a player")
        phone.get_by_label(f"Player {seat}'s name").fill(name)


def start(phone, title, names=()):
    tap(phone, title, "link")
    fill_names(phone, names)
    tap(phone, f"Start {title}")
    expect(phone.locator(".table > *").first).to_be_visible()


def expect_picture(image):
    expect(image).to_be_visible()
    expect(image).not_to_have_js_property("naturalWidth", 0)


def assert_fits_a_hand(phone):
    """Nothing scrolls sideways, and every control has a name and is big enough for a finger."""
    assert phone.evaluate("document.documentElement.scrollWidth") <= phone.viewport_size["width"]
    assert phone.evaluate(_TOO_SMALL_OR_NAMELESS) == []
