"""From set-up pictures to a saved profile, whether they came from a folder or the camera."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.errors import CalibrationError
from calibration.profile import load_profile, save_profile
from companion.errors import CompanionError
from companion.games.game import Game
from companion.pictures import SUFFIXES, load_picture, shrink, to_jpeg
from companion.vision.base import Eyes, Hints, Lesson, Progress, Teacher
from hardware.camera import Image

MAX_PICTURES = 40
_LONGEST_SIDE = 1600


def pictures_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith("."))
    except OSError as error:
        raise CompanionError(f"Cannot open the folder {folder}: {error.strerror}. Check its name.") from error
    if not 0 < len(paths) <= MAX_PICTURES:
        raise CompanionError(
            f"{folder} holds {len(paths)} pictures. Put the set-up pictures there, {MAX_PICTURES} at most."
        )
    return paths


def load_folder(folder: Path) -> dict[str, Image]:
    """Pictures by their lower-case stem, as in `done-1`."""
    pictures = {}
    for path in pictures_in(folder):
        name = "-".join(path.stem.lower().replace("_", " ").split())
        if name in pictures:
            raise CompanionError(f"{folder} holds two pictures called {name!r}. Keep one of them.")
        pictures[name] = shrink(load_picture(path), _LONGEST_SIDE)
    return pictures


def hints_for(game: Game, grid: int | None) -> Hints:
    if grid is None:
        return Hints()
    if grid not in game.grids:
        sizes = " or ".join(f"{size}x{size}" for size in game.grids)
        raise CompanionError(
            f"The grid cannot be {grid}x{grid}. " + (f"Use {sizes}." if sizes else "Leave it out.")
        )
    return Hints(grid=grid)


def learn(teacher: Teacher, pictures: Mapping[str, Image], hints: Hints, path: Path, progress: Progress) -> Lesson:
    """The file at `path` changes only if learning succeeds."""
    lesson = teacher.learn(pictures, hints, progress)
    kept = {name: to_jpeg(image, quality=92) for name, image in pictures.items()}
    save_profile(replace(lesson.profile, pictures=kept), path)
    return lesson


def open_eyes(game: Game, path: Path) -> Eyes[Any]:
    profile = load_profile(path, game.set_name)
    try:
        return game.eyes(profile)
    except (LookupError, TypeError, ValueError) as error:
        raise CalibrationError(f"{path} lacks part of what set-up learns. Set {game.title} up again.") from error
