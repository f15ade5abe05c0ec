"""Makes the pictures of the page in docs/pictures: `python -m tools.screenshots`.

Each is the real page in Chromium, refereeing the simulated table through the real vision.
"""

import io
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page, sync_playwright

from companion.rules.ditto import Card
from companion.simulator.scene import scene_for
from companion.simulator.sets.ditto import DittoScene
from companion.storage.paths import Home
from tools.served_table import ServedTable, launch, new_phone

PICTURES = Path(__file__).parents[1] / "docs/pictures"
ROWS = {
    "page": ("dotto", "foul", "duel"),
    "page-set-up": ("join", "games", "aiming"),
    "page-history": ("overrule", "winner", "history"),
}
_BEZEL, _GAP, _CORNER = 9, 22, 30
_BEZEL_COLOUR = "#463a52"
_SMOOTHING = 4
_PATIENCE_MS = 180_000
_HALF_BUILT = ".play:has(.last-call) .cell.right ~ .cell.right ~ .cell.right"
_LOADED = "() => document.fonts.status === 'loaded' && [...document.images].every((image) => image.complete)"

Shots = dict[str, Image.Image]


def shoot(page: Page, showing: str) -> Image.Image:
    page.locator(showing).first.wait_for()
    page.locator(".toast").wait_for(state="hidden")
    page.locator("body").evaluate("() => scrollTo(0, 0)")
    while not page.evaluate(_LOADED):
        page.wait_for_timeout(100)
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def tap(page: Page, text: str) -> None:
    page.get_by_text(text, exact=True).first.tap()


@contextmanager
def seated(browser: Browser, game: str) -> Iterator[tuple[ServedTable, Page]]:
    with TemporaryDirectory() as folder, ServedTable(scene_for(game), Home(Path(folder))) as table:
        table.do(table.simulation.set_up)
        phone = new_phone(browser)
        yield table, table.admit(phone)
        phone.context.close()


def dotto(browser: Browser) -> Shots:
    with seated(browser, "dotto") as (table, phone):
        panel, shots = table.simulation.panel, {"games": shoot(phone, ".tile svg")}
        rules = {"tokens": 2, "handicap": [0, 0, 5], "timer_min": 45, "timer_max": 45}
        table.run(table.scene.start(panel, table.scene.family, rules))
        table.wait(1)
        table.tap()
        table.wait(1)
        for stunt in ("Lay a pattern", "Build it", "Lay a pattern", "Build all but one"):
            table.stunt(stunt)
        shots["dotto"] = shoot(phone, ".cell.wrong")
        table.wait_until(lambda: panel.view["phase"] != "running")
        phone.locator(".last-call", has_text="Time is up").tap()
        shots["overrule"] = shoot(phone, ".evidence img")
        phone.get_by_label("Close").tap()
        table.run(table.scene.play(panel))
        shots["winner"] = shoot(phone, ".banner.good")
        tap(phone, "History")
        phone.locator("a.row").tap()
        return shots | {"history": shoot(phone, ".events")}


def dittle(browser: Browser) -> Shots:
    with seated(browser, "dittle") as (table, phone):
        panel = table.simulation.panel
        table.run(panel.ask("setup", game="dittle"))
        shots = {"aiming": shoot(phone, "main:has(live-picture img) aiming-advice .note")}
        table.run(panel.ask("leave_setup"))
        table.run(table.scene.start(panel, ["Ada", "Ben"], {}))
        table.wait(1.5)
        for _ in range(9):
            table.stunt("Make a move")
        while not (foul := panel.view["foul"]) or foul["from"] == foul["to"]:
            if foul:
                table.stunt("Put it back")
            table.stunt("Commit a foul")
            table.wait_until(lambda: panel.view["foul"])
        return shots | {"foul": shoot(phone, ".arrow.wrong")}


def ditto(browser: Browser) -> Shots:
    with seated(browser, "ditto") as (table, phone):
        table.run(table.scene.start(table.simulation.panel, table.scene.family, {}))
        table.wait(1)
        table.tap()
        table.wait(2)
        table.run(cast(DittoScene, table.scene).lay_cards({1: Card.FIVE, 2: Card.FLIP_FLOP, 3: Card.ONE}))
        table.wait(2)
        phone.emulate_media(color_scheme="dark")
        shots = {"duel": shoot(phone, ".chips")}
        phone.emulate_media(color_scheme="light")
        phone.context.clear_cookies()
        phone.reload()
        tap(phone, "Ask to join")
        return shots | {"join": shoot(phone, ".beats")}


def demo(browser: Browser) -> Image.Image:
    command = [sys.executable, "-m", "companion", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 860})
            page.set_default_timeout(_PATIENCE_MS)
            page.goto(next(word for line in process.stdout for word in line.split() if word.startswith("http")))
            page.frame_locator("iframe").locator(_HALF_BUILT).first.wait_for()
            return shoot(page, "canvas")
        finally:
            process.terminate()


def rounded(size: tuple[int, int], radius: int) -> Image.Image:
    """A mask, drawn large and reduced so that its corners are smooth."""
    mask = Image.new("L", (size[0] * _SMOOTHING, size[1] * _SMOOTHING))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), radius * _SMOOTHING, 255)
    return mask.reduce(_SMOOTHING)


def in_a_row(screens: list[Image.Image]) -> Image.Image:
    """Each in the outline of a phone, on nothing."""
    width, height = (side + 2 * _BEZEL for side in screens[0].size)
    row = Image.new("RGBA", (len(screens) * (width + _GAP) - _GAP, height))
    for number, screen in enumerate(screens):
        left = number * (width + _GAP)
        phone = Image.new("RGBA", (width, height), _BEZEL_COLOUR)
        phone.paste(screen, (_BEZEL, _BEZEL), rounded(screen.size, _CORNER - _BEZEL))
        phone.putalpha(rounded(phone.size, _CORNER))
        row.paste(phone, (left, 0))
    return row


def save(picture: Image.Image, name: str) -> None:
    path = PICTURES / f"{name}.webp"
    picture.save(path, quality=88, method=6)
    print(f"{path}: {path.stat().st_size // 1000} kB")


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        shots = dotto(browser) | dittle(browser) | ditto(browser)
        for name, screens in ROWS.items():
            save(in_a_row([shots[screen] for screen in screens]), name)
        save(demo(browser), "demo")


if __name__ == "__main__":
    main()
