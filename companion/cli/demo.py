"""`companion demo`: the real companion on a simulated table, in a browser or at the terminal."""

import argparse
import os
import sys
import webbrowser

from companion.cli.output import show, show_event, status
from companion.demo.wiring import open_demo, temporary_home
from companion.games import GAME_NAMES
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--port", type=int, default=0, metavar="N", help="the page's port (default: any free one)")
    where.add_argument(
        "--terminal",
        nargs="?",
        const=GAME_NAMES[0],
        type=str.lower,
        choices=GAME_NAMES,
        metavar="GAME",
        help=f"print one whole scripted game and exit: {', '.join(GAME_NAMES)} (default: {GAME_NAMES[0]})",
    )


def run(args: argparse.Namespace) -> int | None:
    if args.terminal:
        _play_at_the_terminal(args.terminal)
        return None
    with open_demo(args.port) as (loop, url):
        show(f"The demo is at {url}\nPress Ctrl-C to stop it. Nothing is kept.")
        if _has_desktop():
            webbrowser.open(url)
        loop.run()
    return None


def _play_at_the_terminal(game: str) -> None:
    scene = scene_for(game)
    with temporary_home() as home, Simulation(scene, home) as simulation:
        with status(f"Learning the {scene.game.title} set from simulated pictures"):
            show(simulation.set_up())
        simulation.on_event = show_event
        simulation.play()


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    windows = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return sys.stdout.isatty() and bool(windows)
