import argparse
from pathlib import Path

from companion.cli import output
from companion.errors import CompanionError
from companion.storage.lock import sole_use
from companion.storage.paths import Home
from companion.storage.restore import finish_restore, stage_undo, staged_restore
from companion.storage.settings import salvage_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a file that `companion backup` wrote")
    what.add_argument("--undo", action="store_true", help="bring back what the last restore replaced")


def run(args: argparse.Namespace) -> None:
    home = Home.find()
    finish_restore(home)
    with sole_use(home):
        if args.undo:
            stage_undo(home)
        else:
            with staged_restore(home, args.file):
                pass
    kept = finish_restore(home)
    if kept is None:
        raise CompanionError(
            f"The restore could not be finished. Make {home.folder} writable, and start the table."
        )
    for problem in salvage_settings(home.settings).problems:
        output.show(problem)
    output.show(
        f"Restored. What was here before is kept in {kept}, and `companion restore --undo` brings it back."
    )
