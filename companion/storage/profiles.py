"""From set-up pictures to a saved profile, whether they came from a folder or the camera."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.errors import CalibrationError, PictureError
from calibration.profile import Profile, load_profile, save_profile
from calibration.versions import replace_profile
from companion.errors import CompanionError
from companion.games.game import Game
from companion.phrases import listed, phrase
from companion.vision.base import Hints, LearnedSet, Learner, Observer, Progress
from companion.vision.photos.quality import Flaw, Quality, flaws_in
from companion.vision.pictures import KEPT_QUALITY, READABLE, from_jpeg, load_picture, to_jpeg
from hardware.camera import Image

MAX_PICTURES = 40
_LONGEST_SIDE = 1600
_UNUSED = "Set-up has no use for a picture of this name."


def pictures_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(p for p in folder.iterdir() if p.suffix.lower() in READABLE and not p.name.startswith("."))
    except OSError as error:
        raise CompanionError(f"Cannot open the folder {folder}: {error.strerror}. Check its name.") from error
    if not 0 < len(paths) <= MAX_PICTURES:
        raise CompanionError(
            f"{folder} holds {len(paths)} pictures. Put the set-up pictures there, {MAX_PICTURES} at most."
        )
    return paths


def load_folder(folder: Path, learner: Learner) -> tuple[dict[str, Image], dict[str, str]]:
    """Pictures by their lower-case stem, as in `done-1`, and why any were left out."""
    pictures, left_out = {}, {}
    for path in pictures_in(folder):
        name = "-".join(path.stem.lower().replace("_", " ").split())
        if (step := learner.step_for(name)) is None:
            left_out[path.name] = _UNUSED
            continue
        if name in pictures:
            raise CompanionError(f"{folder} holds two pictures called {name!r}. Keep one of them.")
        try:
            pictures[name] = load_picture(path, _LONGEST_SIDE)
        except CompanionError as error:
            if not step.spare:
                raise
            left_out[path.name] = str(error)
    return pictures, left_out


def hints_for(game: Game, grid: int | None) -> Hints:
    if grid is None:
        return Hints()
    if grid not in game.grids:
        sizes = listed((f"{size}x{size}" for size in game.grids), either=True)
        raise CompanionError(
            phrase("The grid cannot be {size}x{size}. Use {sizes}.", size=grid, sizes=sizes)
            if sizes
            else phrase("The grid cannot be {size}x{size}. Leave it out.", size=grid)
        )
    return Hints(grid=grid)


def flaws_of(learner: Learner, qualities: Mapping[str, Quality]) -> dict[str, Flaw]:
    return flaws_in({step: one for name, one in qualities.items() if (step := learner.step_for(name))})


@contextmanager
def blaming(flaws: Mapping[str, Flaw]) -> Iterator[None]:
    """A picture that cannot be read and is also dark, burnt or blurred is refused for that."""
    try:
        yield
    except PictureError as error:
        if error.picture not in flaws:
            raise
        raise PictureError(error.picture, flaws[error.picture].reason) from error


def teach(learner: Learner, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
    """A learned set whose profile holds all that learning again would need."""
    learned_set = learner.learn(pictures, hints, progress)
    kept = {name: to_jpeg(image, quality=KEPT_QUALITY) for name, image in pictures.items()}
    corners = {name: points for name, points in hints.corners.items() if name in kept}
    return replace(
        learned_set, profile=replace(learned_set.profile, pictures=kept, edition=learner.edition, corners=corners)
    )


def teach_from_best(
    learner: Learner, pictures: Mapping[str, Image], hints: Hints, progress: Progress
) -> LearnedSet:
    """For pictures that nobody judged as they were taken. Spare ones that are worse than the rest are left out."""
    flaws = flaws_of(learner, {name: Quality.of(image) for name, image in pictures.items()})
    spares = [name for name in pictures if (step := learner.step_for(name)) and step.spare]
    left_out = {name: flaws[name].reason for name in spares if name in flaws}
    if len(left_out) == len(spares):
        left_out = {}
    for name, flaw in flaws.items():
        if flaw.certain and name not in left_out:
            raise PictureError(name, flaw.reason)
    with blaming(flaws):
        kept = {name: image for name, image in pictures.items() if name not in left_out}
        learned_set = teach(learner, kept, hints, progress)
    return replace(learned_set, left_out=dict(sorted({**learned_set.left_out, **left_out}.items())))


def learn(
    learner: Learner, pictures: Mapping[str, Image], hints: Hints, path: Path, progress: Progress
) -> LearnedSet:
    """The file at `path` changes only if learning succeeds, and is then kept as the previous one."""
    learned_set = teach_from_best(learner, pictures, hints, progress)
    replace_profile(learned_set.profile, path)
    return learned_set


def relearn(game: Game, old: Profile, progress: Progress) -> LearnedSet:
    """From the pictures that a profile holds."""
    if not old.pictures:
        raise CalibrationError(
            phrase("The profile holds no pictures to learn from. Set {game} up again.", game=game.title)
        )
    learner, pictures = game.learner(), {name: from_jpeg(jpeg) for name, jpeg in old.pictures.items()}
    learned_set = teach_from_best(learner, pictures, Hints(old.facts.get("grid"), old.corners), progress)
    profile = learner.inherit(learned_set.profile, old)
    profile = replace(
        profile, pictures=old.pictures, edition=learner.edition, corners=old.corners, lessons=old.lessons
    )
    return replace(learned_set, profile=profile)


def unlearn(game: Game, path: Path) -> Profile:
    """Take back the newest lesson."""
    profile = load_profile(path, game.set_name)
    if not profile.lessons:
        raise CompanionError(phrase("{game} has no lesson to take back.", game=game.title))
    profile = replace(profile, lessons=profile.lessons[:-1])
    save_profile(profile, path)
    return profile


def open_observer(game: Game, path: Path) -> Observer[Any]:
    profile = load_profile(path, game.set_name)
    try:
        return game.observer(profile)
    except (LookupError, TypeError, ValueError) as error:
        raise CalibrationError(
            phrase("{path} lacks part of what set-up learns. Set {game} up again.", path=path, game=game.title)
        ) from error


def rename_colours(game: Game, path: Path, names: Mapping[str, str]) -> None:
    if game.colours is None:
        raise CompanionError(phrase("{game} has no colours to rename. Choose another game.", game=game.title))
    save_profile(game.colours.renamed(load_profile(path, game.set_name), names), path)
