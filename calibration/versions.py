"""The copies that are kept beside a profile, so that no set-up or upgrade is final."""

from pathlib import Path

from calibration.errors import CalibrationError
from calibration.profile import Profile, load_profile, packed, write_profile
from hardware.phrases import phrase


def previous_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.previous")


def original_of(path: Path, edition: int) -> Path:
    """The profile as it was before this edition learned it again."""
    return path.with_name(f"{path.name}.before-{edition}")


def replace_profile(profile: Profile, path: Path) -> None:
    """What was there becomes the previous one. A damaged file does not push a sound previous one out."""
    content = packed(profile)
    if (old := _content_if_sound(path, profile.kind)) or (path.is_file() and not previous_of(path).exists()):
        write_profile(old or path.read_bytes(), previous_of(path))
    write_profile(content, path)


def go_back(path: Path, kind: str) -> None:
    """Swap the profile with the previous one, so that going back again undoes it."""
    previous = previous_of(path)
    if not previous.exists():
        raise CalibrationError(
            phrase("There is no previous set-up to go back to. One is kept when you set up again.")
        )
    load_profile(previous, kind)
    wanted, current = previous.read_bytes(), _content_if_sound(path, kind)
    # Written first, so that a full disk or a power cut cannot leave two copies of one and none of the other.
    aside = path.with_name(f"{path.name}.aside")
    if current:
        write_profile(current, aside)
    write_profile(wanted, path)
    if current:
        aside.replace(previous)


def _content_if_sound(path: Path, kind: str) -> bytes | None:
    try:
        load_profile(path, kind)
    except CalibrationError:
        return None
    return path.read_bytes()
