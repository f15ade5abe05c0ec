import argparse
import os
from pathlib import Path

from companion.cli import output
from companion.errors import CompanionError
from companion.storage.backup import write_backup
from companion.storage.paths import Home
from companion.storage.restore import finish_restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup to write, such as table.backup")


def run(args: argparse.Namespace) -> None:
    home, target = Home.find(), args.file.absolute()
    finish_restore(home)
    if not any(path.exists() for path in (home.journal, home.settings, home.profiles)):
        raise CompanionError(
            f"There is nothing to back up in {home.folder}. If that is wrong, set COMPANION_HOME."
        )
    if target.resolve().is_relative_to(home.folder.resolve()):
        raise CompanionError(f"{target} is in the data folder, and would be lost with it. Choose another place.")
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise CompanionError(f"Cannot write a backup as {target}. Name a file in a folder that exists.")
    # An earlier backup of that name stays until this one is whole.
    draft = target.with_name(f".{target.name}.draft")
    try:
        with draft.open("wb") as file:
            remarks = write_backup(home, file, scratch=target.parent)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise CompanionError(f"Cannot write {target}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()
    for remark in remarks:
        output.show(remark)
    output.show(
        f"Backed up to {target} ({target.stat().st_size / 10**6:.1f} MB). It holds pictures of your table."
    )
