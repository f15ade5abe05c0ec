"""Puts the demo together, in a home that is thrown away afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.demo.camera import DemoCamera
from companion.demo.latest import Latest
from companion.demo.routes import DemoRoutes
from companion.demo.runner import DemoRunner
from companion.games import GAME_NAMES
from companion.service.devices import live_loop
from companion.service.loop import Loop
from companion.simulator.panel import SETTINGS, Panel, mock_pins
from companion.storage.paths import Home
from companion.web.server import PageServer
from hardware.camera import Frame


@contextmanager
def temporary_home() -> Iterator[Home]:
    # A set-up that was interrupted may still be writing its profile.
    with TemporaryDirectory(prefix="companion-demo-", ignore_cleanup_errors=True) as folder:
        yield Home(Path(folder))


@contextmanager
def open_demo(port: int, game: str = GAME_NAMES[0], *, watching: bool = True) -> Iterator[tuple[Loop, str]]:
    """A loop that is ready to run, and the page's address, which is on loopback."""
    frames: Latest[Frame | None] = Latest(None)
    with ExitStack() as stack:
        home, pins = stack.enter_context(temporary_home()), stack.enter_context(closing(mock_pins()))
        loop = stack.enter_context(live_loop(home, SETTINGS, partial(DemoCamera, frames), pins=pins))
        runner = stack.enter_context(DemoRunner(Panel(loop, pins), frames, game, watching=watching))
        routes = DemoRoutes(runner)
        server = PageServer(
            loop, home, port=port, routes=routes.all(), front_page="demo/index.html", admit_all=True
        )
        server.app.middlewares.append(routes.yield_to_the_phone)
        stack.enter_context(server)
        yield loop, server.url
