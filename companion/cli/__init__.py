"""Private. Parses, wires and prints. The commands themselves are public: see docs/interface.md."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from companion.cli import libraries
from companion.errors import CompanionError

__all__: list[str] = []

# Each is a module here, with `add_arguments` and `run`. Only the one that is called gets imported.
_COMMANDS = {
    "demo": "try the companion on a simulated table",
    "serve": "run the table and its phone page",
    "play": "referee one game at the terminal",
    "calibrate": "learn a set, from the camera or from pictures",
    "profile": "rename a set's colours, or go back to its previous set-up",
    "read": "say what pictures of a game show",
    "replay": "referee a clip or a recording",
    "record": "play a game, and save it for an exact replay",
    "dice": "find loose dice in pictures",
    "moves": "list the legal moves in Dittle or Clash",
    "history": "list past games, or export one or the standings",
    "backup": "save the history, set-ups and settings as one file",
    "restore": "put a backup in their place",
    "doctor": "check the camera, button, buzzer, disk and profiles",
    "card": "make the printable card with the table's address",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"companion: {message}. See `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Matrices here are tiny, so a pool of BLAS threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot spell must not stop a game.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        args = _parser(words[0] if words else "").parse_args(words or ["--help"])
        return args.run(args) or 0
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CompanionError, OSError) as error:
        print("companion:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print("companion:", libraries.missing() or f"{error}. Install the companion again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser(called: str) -> argparse.ArgumentParser:
    parser = _Parser(prog="companion", description="A camera referee for Dotto, Dittle and Ditto!")
    if called == "--version":
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("tabletop-companion"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == called:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
