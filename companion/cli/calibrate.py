import argparse
import re
import time
from pathlib import Path

from calibration.errors import CalibrationError
from companion.cli import options, output
from companion.core.events import Command, Json
from companion.errors import CompanionError
from companion.games import game_named
from companion.games.game import Game
from companion.storage import profiles
from companion.storage.paths import Home
from companion.vision.base import LearnedSet
from companion.vision.pictures import save_picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "--from", dest="folder", type=Path, metavar="FOLDER", help="learn from these pictures, not the camera"
    )
    parser.add_argument(
        "--grid", type=_grid, metavar="NxN", help="the grid's size (default: found from the pictures)"
    )
    parser.add_argument("--annotate", type=options.absolute, metavar="IMAGE", help="draw what was learned")
    options.add_camera(parser)


def run(args: argparse.Namespace) -> None:
    game, home = game_named(args.game), options.home_from(args)
    path = home.profile(game.set_name)
    learned_set = _from_folder(args, game, path) if args.folder else _from_camera(args, game, home)
    output.show(f"The profile is saved as {path}.")
    if args.annotate:
        save_picture(learned_set.overlay, args.annotate)


def _grid(text: str) -> int:
    size = re.fullmatch(r"(\d{1,2})(?:\s*[x\N{MULTIPLICATION SIGN}]\s*\1)?", text.strip().lower())
    if not size:
        raise argparse.ArgumentTypeError(f"{text!r} is not a square size such as 4x4")
    return int(size[1])


def _from_folder(args: argparse.Namespace, game: Game, path: Path) -> LearnedSet:
    hints = profiles.hints_for(game, args.grid)
    for target in filter(None, (path, args.annotate)):
        output.refuse_to_overwrite(target, profiles.pictures_in(args.folder))
    with output.status("Loading the pictures") as progress:
        learner = game.learner()
        pictures, unread = profiles.load_folder(args.folder, learner)
        try:
            learned_set = profiles.learn(learner, pictures, hints, path, progress)
        except CalibrationError as error:
            # A picture that is said to be missing may be one of these.
            raise CalibrationError(" ".join([str(error), *_left_out(unread)])) from error
    for line in (*_left_out({**unread, **learned_set.left_out}), learned_set.summary):
        output.show(line)
    return learned_set


def _left_out(reasons: dict[str, str]) -> list[str]:
    return [f'Left out "{name}": {reason}' for name, reason in reasons.items()]


def _from_camera(args: argparse.Namespace, game: Game, home: Home) -> LearnedSet:
    from companion.cli import terminal
    from companion.service.devices import camera_opener, live_loop

    settings = options.settings_from(args, home)
    with live_loop(home, settings, camera_opener(settings)) as loop:
        terminal.attach(loop)
        terminal.wait_for_camera(loop, needed=True)
        output.show(
            "At each step, take your hands away and tap the button or press Enter. "
            "Type r to take an earlier picture again, or q to give up."
        )
        loop.controller.obey(Command("setup", {"game": game.name, "grid": args.grid}), time.monotonic())
        setup = loop.controller.setup

        def leave_when_done(snapshot: Json) -> None:
            if snapshot["setup"] is None or snapshot["setup"]["summary"]:
                loop.stop()

        loop.watchers.append(leave_when_done)
        loop.run()
    if setup is None or setup.learned_set is None:
        raise CompanionError(
            "Set-up was left unfinished, and nothing was changed. Run it again when you are ready."
        )
    return setup.learned_set
