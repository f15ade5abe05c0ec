"""A simulated table behind the real server, and a browser to look at it: for screenshots and browser tests."""

import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypeVar

from playwright.sync_api import Browser, Page, Playwright

from companion.core.events import Command
from companion.service.moment import ANY_MOMENT, Moment
from companion.simulator.motion import Script
from companion.simulator.scene import Scene
from companion.simulator.simulation import Simulation
from companion.storage.paths import Home
from companion.web.server import PageServer

T = TypeVar("T")
_PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "is_mobile": True,
    "has_touch": True,
    "locale": "en-GB",
}


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium())


def new_phone(browser: Browser, **options: Any) -> Page:
    """With cookies of its own."""
    return browser.new_context(**(_PHONE | options)).new_page()


class ServedTable:
    """The table's clock moves only while a script runs, but the page's commands are obeyed at any time."""

    def __init__(self, scene: Scene, home: Home) -> None:
        self.scene = scene
        self.home = home
        self._thread = ThreadPoolExecutor(1, "table")
        self._serving = ExitStack()
        self._asked = threading.Event()
        self.port = 0

    def __enter__(self) -> Self:
        self.switch_on()
        return self

    def __exit__(self, *_: object) -> None:
        self.switch_off()
        self._thread.shutdown()

    def switch_on(self) -> None:
        """After `switch_off`, it comes back at the same address, knowing only what is on disk."""
        self.simulation = self.do(lambda: Simulation(self.scene, self.home))
        self._serving.callback(self.do, self.simulation.__exit__)
        loop, ask = self.simulation.loop, self.simulation.loop.ask

        def ask_and_step(command: Command, meant_for: Moment = ANY_MOMENT) -> Future[None]:
            answer = ask(command, meant_for)
            self._thread.submit(loop.step)
            self._asked.set()
            return answer

        loop.ask = ask_and_step  # type: ignore[method-assign]
        self.do(self.simulation.step)
        self.server = self._serving.enter_context(PageServer(loop, self.home, port=self.port))
        self.port, self.url = self.server.port, self.server.url

    def switch_off(self) -> None:
        self._serving.close()

    def do(self, work: Callable[[], T]) -> T:
        return self._thread.submit(work).result()

    @contextmanager
    def obeying(self, patience: float = 60) -> Iterator[None]:
        """Ends once the command that the page sends inside it has been obeyed, however long that takes."""
        self._asked.clear()
        yield
        if not self._asked.wait(patience):
            raise TimeoutError("The page sent no command.")
        self.do(self.simulation.step)

    def run(self, script: Script) -> None:
        self.do(lambda: self.simulation.run(script))

    def wait(self, seconds: float) -> None:
        self.run(self.scene.wait(seconds))

    def wait_until(self, done: Callable[[], object], seconds: float = 60) -> None:
        def watch() -> Script:
            for _ in self.scene.wait(seconds):
                if done():
                    return
                yield
            raise TimeoutError(
                f"Not within {seconds} seconds at the table. It shows {self.simulation.panel.view}."
            )

        self.run(watch())

    def stunt(self, name: str) -> None:
        """What the scripted players can do, and a moment for the camera to see it."""
        self.run(self.scene.stunts(self.simulation.panel)[name]())
        self.wait(1.5)

    def tap(self) -> None:
        self.run(self.simulation.panel.tap(self.scene))

    def tap_twice_then_hold(self) -> None:
        self.tap()
        self.tap()
        self.run(self.simulation.panel.hold(self.scene))

    def admit(self, phone: Page, name: str = "Kitchen phone") -> Page:
        phone.goto(self.url)
        phone.get_by_label("Name this phone").fill(name)
        phone.get_by_role("button", name="Ask to join").tap()
        phone.get_by_text("Now press the table's button").wait_for()
        self.tap_twice_then_hold()
        phone.get_by_role("navigation").wait_for()
        return phone
