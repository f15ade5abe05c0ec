import argparse
import time
from pathlib import Path

from calibration.schema import to_json
from companion.cli import keyboard, options, output, terminal
from companion.core.events import Command, Json
from companion.errors import CompanionError
from companion.games import game_named
from companion.play.recording import Recorder
from companion.service.controller import Mode
from companion.service.devices import camera_opener, live_loop
from companion.storage.profiles import open_observer
from companion.storage.texts import load_text


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    options.add_camera(parser)
    options.add_language(parser)
    options.add_match(parser, replaying=False)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--resume", action="store_true", help="go on with the last game, if it is unfinished")
    earlier.add_argument("--load", type=Path, metavar="FILE", help="go on from a game text")


def run(args: argparse.Namespace) -> None:
    if args.load:
        referee_game(args, Command("load", {"text": load_text(args.load)}))
    else:
        referee_game(args, Command("resume") if args.resume else None)


def referee_game(args: argparse.Namespace, first: Command | None, record_to: Path | None = None) -> None:
    """Runs until the game is put away or the players quit, so that its last call can still be overruled."""
    game, home = game_named(args.game), options.home_from(args)
    settings = options.settings_from(args, home)
    first = first or Command("start", to_json(options.match_from(args, game, settings.match(game))))
    if args.profile or game.needs_camera:
        open_observer(game, home.profile(game.set_name))
    with live_loop(home, settings, camera_opener(settings)) as loop:
        controller = loop.controller
        if first.name == "resume" and not (controller.offer and controller.offer.match.game == game.name):
            raise CompanionError(f"The last game is not an unfinished game of {game.title}. Leave out --resume.")
        recorder = record_to and Recorder(
            record_to, home.profile(game.set_name), lambda text: controller.notices.warn("recording", text)
        )
        if recorder:
            controller.make_table = recorder.make_table
        terminal.attach(loop)
        terminal.wait_for_camera(loop, needed=game.needs_camera)
        controller.obey(first, time.monotonic())
        output.show(keyboard.KEYS)

        def leave_when_done(snapshot: Json) -> None:
            if snapshot["mode"] == Mode.IDLE or (recorder and snapshot["mode"] == Mode.OVER):
                loop.stop()

        loop.watchers.append(leave_when_done)
        try:
            loop.run()
        finally:
            if recorder:
                recorder.close()
