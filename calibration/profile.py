"""A profile's file: a zip of `profile.json`, `arrays/NAME.npy`, `pictures/NAME.jpg` and `lessons/`."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, get_origin

import numpy as np
from numpy.typing import NDArray

from calibration.errors import CalibrationError
from calibration.files import write_atomically
from calibration.schema import converter, parse, structure_with
from hardware.phrases import phrase, sentences

FORMAT_VERSION = 1
LESSONS_VERSION = 1
MOST_LESSONS = 20
MAX_BYTES = 100_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, MemoryError)
_LESSON_INDEX = "lessons/index.json"
_MAX_INDEX_BYTES = 1_000_000

# Multiplying makes whole numbers floats, and refuses text.
structure_with(lambda array, _: np.asarray_chkfinite(np.multiply(array, 1.0)), get_origin(NDArray[Any]))
converter.register_unstructure_hook(np.ndarray, np.ndarray.tolist)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A picture that was misread in play, and what it taught."""

    picture: bytes
    """As JPEG."""
    truth: Mapping[str, Any]
    """What it really showed, shaped as `companion read --json` prints it."""
    arrays: Mapping[str, NDArray[Any]]
    """Each game gives them their meaning, which must hold after the set is learned again."""


@dataclass(frozen=True, eq=False)
class Profile:
    """What was learned about one set. Each game gives `facts` and `arrays` their meaning."""

    kind: str
    facts: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """The set-up pictures as JPEG, so that a later release can learn more without asking the owner again."""
    edition: int = 0
    """Of the set-up that learned it. A later edition learns more from the same pictures."""
    corners: Mapping[str, tuple[tuple[float, float], ...]] = field(default_factory=dict)
    """By picture: the corners that the owner dragged, which learning again would need."""
    lessons: tuple[Lesson, ...] = ()
    """Oldest first. They change nothing above, so taking one back leaves no trace of it."""


def save_profile(profile: Profile, path: Path) -> None:
    write_profile(packed(profile), path)


def packed(profile: Profile) -> bytes:
    header = {"version": FORMAT_VERSION, "kind": profile.kind, "facts": profile.facts}
    header |= {"edition": profile.edition, "corners": profile.corners}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("profile.json", json.dumps(header, indent=1))
        for name, array in profile.arrays.items():
            _pack_array(array, archive, f"arrays/{name}.npy")
        for name, jpeg in profile.pictures.items():
            archive.writestr(f"pictures/{name}.jpg", jpeg, zipfile.ZIP_STORED)
        if profile.lessons:
            _pack_lessons(profile.lessons, archive)
    return content.getvalue()


def _pack_lessons(lessons: Sequence[Lesson], archive: zipfile.ZipFile) -> None:
    """Under suffixes that releases without lessons pass over."""
    index = [{"truth": lesson.truth, "arrays": list(lesson.arrays)} for lesson in lessons]
    archive.writestr(_LESSON_INDEX, json.dumps({"version": LESSONS_VERSION, "lessons": index}, indent=1))
    for number, lesson in enumerate(lessons, 1):
        archive.writestr(f"lessons/{number}/picture.jpeg", lesson.picture, zipfile.ZIP_STORED)
        for name, array in lesson.arrays.items():
            _pack_array(array, archive, f"lessons/{number}/{name}.array")


def _pack_array(array: NDArray[Any], archive: zipfile.ZipFile, name: str) -> None:
    with archive.open(name, "w") as member:
        np.save(member, array, allow_pickle=False)


def write_profile(content: bytes, path: Path) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        cause = phrase("Cannot write the profile {path}: {reason}.", path=path, reason=error.strerror)
        raise CalibrationError(sentences(cause, phrase("Free some space or choose another place."))) from error


def load_profile(path: Path, kind: str) -> Profile:
    cure = _cure(kind)
    try:
        with zipfile.ZipFile(path) as archive:
            profile = _unpack(archive, path)
    except FileNotFoundError as error:
        raise CalibrationError(
            phrase(
                "There is no profile at {path}. Set the game up on the page or with `companion calibrate {game}`.",
                path=path,
                game=kind,
            )
        ) from error
    except OSError as error:
        cause = phrase("Cannot read the profile {path}: {reason}.", path=path, reason=error.strerror)
        raise CalibrationError(sentences(cause, cure)) from error
    except _DAMAGE as error:
        raise CalibrationError(
            sentences(phrase("{path} is damaged, or is not a profile.", path=path), cure)
        ) from error
    if profile.kind != kind:
        raise CalibrationError(
            phrase(
                "{path} describes a {found} set, not {game}. Choose the {game} profile.",
                path=path,
                found=profile.kind,
                game=kind,
            )
        )
    return profile


def count_lessons(path: Path) -> int:
    """Without unpacking the rest. A profile that cannot be read has none."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_LESSON_INDEX) as index:
            return len(json.loads(index.read(_MAX_INDEX_BYTES))["lessons"])
    except (OSError, *_DAMAGE):
        return 0


def _unpack(archive: zipfile.ZipFile, path: Path) -> Profile:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise CalibrationError(
            phrase(
                "{path} unpacks to more than {size} MB, which no profile does. Choose another file.",
                path=path,
                size=MAX_BYTES // 10**6,
            )
        )
    header = json.loads(archive.read("profile.json"))
    taught = json.loads(archive.read(_LESSON_INDEX)) if _LESSON_INDEX in archive.namelist() else None
    if header["version"] > FORMAT_VERSION or (taught and taught["version"] > LESSONS_VERSION):
        raise CalibrationError(
            phrase("{path} was written by a newer companion. Upgrade this one to use it.", path=path)
        )
    arrays, pictures = {}, {}
    for name in archive.namelist():
        member = PurePosixPath(name)
        if member.suffix == ".npy":
            arrays[member.stem] = _unpack_array(archive, name)
        elif member.suffix == ".jpg":
            pictures[member.stem] = archive.read(name)
    profile: Profile = parse(header, Profile)
    entries = enumerate(taught["lessons"][:MOST_LESSONS] if taught else (), 1)
    lessons = tuple(_unpack_lesson(archive, f"lessons/{number}", entry) for number, entry in entries)
    return replace(profile, arrays=arrays, pictures=pictures, lessons=lessons)


def _unpack_lesson(archive: zipfile.ZipFile, folder: str, entry: Mapping[str, Any]) -> Lesson:
    arrays = {name: _unpack_array(archive, f"{folder}/{name}.array") for name in entry["arrays"]}
    return Lesson(archive.read(f"{folder}/picture.jpeg"), dict(entry["truth"]), arrays)


def _unpack_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    return np.asarray(np.load(io.BytesIO(archive.read(name)), allow_pickle=False))


def _cure(kind: str) -> str:
    return phrase("Set the game up again, on the page or with `companion calibrate {game}`.", game=kind)


@contextmanager
def reading(profile: Profile, title: str, version: int) -> Iterator[None]:
    """Refuses facts newer than `version`, and reports whatever is missing or unsound in them as damage."""
    try:
        if parse(profile.facts["version"], int) > version:
            raise CalibrationError(
                phrase("The {game} profile was written by a newer companion. Upgrade this one.", game=title)
            )
        yield
    except (KeyError, TypeError, ValueError, OverflowError, np.linalg.LinAlgError) as error:
        cause = phrase("The {game} profile is damaged.", game=title)
        raise CalibrationError(sentences(cause, _cure(profile.kind))) from error
