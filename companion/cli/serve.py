"""`companion serve`: the table and its phone page, in one process."""

import argparse
import io
import logging
import sys
from contextlib import ExitStack

import segno

from companion.cli.keyboard import KEYS, listen
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.service.devices import camera_opener, live_loop
from companion.service.wifi import WifiKeeper
from companion.storage.log import keeping_log
from companion.storage.paths import Home
from companion.storage.restore import finish_restore
from companion.storage.settings import salvage_settings
from companion.web.address import EVERY_ADDRESS, WILDCARDS, network_numbers, url_for
from companion.web.server import PageServer
from hardware import power
from hardware.cameras import is_stream_address
from hardware.watchdog import Watchdog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, metavar="N", help="the page's port, or 0 for any free one (default: from the settings)"
    )
    parser.add_argument(
        "--host", default=EVERY_ADDRESS, metavar="H", help="the address to listen on (default: every one)"
    )


def run(args: argparse.Namespace) -> int | None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    home, watchdog = Home.find(), Watchdog.from_environment()
    finish_restore(home)
    settings = salvage_settings(home.settings)
    port = settings.page_port if args.port is None else args.port
    with keeping_log(home), live_loop(home, settings, camera_opener(settings)) as loop, ExitStack() as stack:
        logging.info("The table has started.")
        if power.can_shut_down():
            loop.controller.shut_down = power.shut_down
            # The same unit that can shut down has Restart=always.
            loop.controller.upkeep.can_restart = True
        if wifi := WifiKeeper.from_environment(home):
            # The camera may be a phone on the hotspot.
            if is_stream_address(settings.camera_source):
                wifi.users.append(lambda: loop.snapshot["mode"] == "playing")
            stack.enter_context(wifi)
        try:
            server = stack.enter_context(
                PageServer(loop, home, host=args.host, port=port, keep_last_port=args.port is None, wifi=wifi)
            )
        except CompanionError as error:
            warning = sentences(phrase("The button works, but there is no page."), str(error))
            loop.controller.notices.warn("page", warning)
            watchdog.status(warning)
        else:
            if server.ports.refusal:
                loop.controller.notices.warn("page", str(server.ports.refusal))
            _announce(server, args.host)
            watchdog.status(f"The page is at {server.url}")
        if sys.stdin and sys.stdin.isatty():
            print(KEYS, "Type a to admit the phone that is asking.", sep="\n", flush=True)
            listen(loop)
        loop.controller.upgrades.begin()
        loop.run(watchdog)
    return None


def _announce(server: PageServer, host: str) -> None:
    if sys.stdout.isatty():
        code = io.StringIO()
        segno.make_qr(server.url).terminal(code, border=2, compact=sys.stdout.encoding.lower() == "utf-8")
        print(code.getvalue())
    numbers = network_numbers() if host in WILDCARDS else []
    print("The page is at", " or ".join([server.url, *(url_for(n, server.port) for n in numbers)]), flush=True)
