"""A profile's file: a zip of `profile.json`, `arrays/NAME.npy` and `pictures/NAME.jpg`."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, get_origin

import numpy as np
from numpy.typing import NDArray

from calibration.errors import CalibrationError
from calibration.files import write_atomically
from calibration.schema import converter, parse, structure_with

FORMAT_VERSION = 1
MAX_BYTES = 100_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, MemoryError)
_CURE = "Set the game up again, on the page or with `companion calibrate {}`."

# Multiplying makes whole numbers floats, and refuses text.
structure_with(lambda array, _: np.asarray_chkfinite(np.multiply(array, 1.0)), get_origin(NDArray[Any]))
converter.register_unstructure_hook(np.ndarray, np.ndarray.tolist)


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


def save_profile(profile: Profile, path: Path) -> None:
    write_profile(packed(profile), path)


def packed(profile: Profile) -> bytes:
    header = {"version": FORMAT_VERSION, "kind": profile.kind, "facts": profile.facts}
    header |= {"edition": profile.edition, "corners": profile.corners}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("profile.json", json.dumps(header, indent=1))
        for name, array in profile.arrays.items():
            with archive.open(f"arrays/{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        for name, jpeg in profile.pictures.items():
            archive.writestr(f"pictures/{name}.jpg", jpeg, zipfile.ZIP_STORED)
    return content.getvalue()


def write_profile(content: bytes, path: Path) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise CalibrationError(
            f"Cannot write the profile {path}: {error.strerror}. Free some space or choose another place."
        ) from error


def load_profile(path: Path, kind: str) -> Profile:
    cure = _CURE.format(kind)
    try:
        with zipfile.ZipFile(path) as archive:
            profile = _unpack(archive, path)
    except FileNotFoundError as error:
        raise CalibrationError(
            f"There is no profile at {path}. Set the game up on the page or with `companion calibrate {kind}`."
        ) from error
    except OSError as error:
        raise CalibrationError(f"Cannot read the profile {path}: {error.strerror}. {cure}") from error
    except _DAMAGE as error:
        raise CalibrationError(f"{path} is damaged, or is not a profile. {cure}") from error
    if profile.kind != kind:
        raise CalibrationError(f"{path} describes a {profile.kind} set, not {kind}. Choose the {kind} profile.")
    return profile


def _unpack(archive: zipfile.ZipFile, path: Path) -> Profile:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise CalibrationError(
            f"{path} unpacks to more than {MAX_BYTES // 10**6} MB, which no profile does. Choose another file."
        )
    header = json.loads(archive.read("profile.json"))
    if header["version"] > FORMAT_VERSION:
        raise CalibrationError(f"{path} was written by a newer companion. Upgrade this one to use it.")
    arrays, pictures = {}, {}
    for name in archive.namelist():
        member = PurePosixPath(name)
        if member.suffix == ".npy":
            arrays[member.stem] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        elif member.suffix == ".jpg":
            pictures[member.stem] = archive.read(name)
    profile: Profile = parse(header, Profile)
    return replace(profile, arrays=arrays, pictures=pictures)


@contextmanager
def reading(profile: Profile, title: str, version: int) -> Iterator[None]:
    """Refuses facts newer than `version`, and reports whatever is missing or unsound in them as damage."""
    try:
        if parse(profile.facts["version"], int) > version:
            raise CalibrationError(f"The {title} profile was written by a newer companion. Upgrade this one.")
        yield
    except (KeyError, TypeError, ValueError, OverflowError, np.linalg.LinAlgError) as error:
        raise CalibrationError(f"The {title} profile is damaged. {_CURE.format(profile.kind)}") from error
