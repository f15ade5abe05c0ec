"""The owner's own names for a Dotto set's colours."""

from collections.abc import Mapping
from dataclasses import replace

from calibration.dotto import DottoSet
from calibration.errors import CalibrationError
from calibration.profile import Profile
from hardware.phrases import phrase

MAX_NAME_LENGTH = 20
_RESERVED = ("white", "empty", "?")


def swatches(profile: Profile) -> dict[str, str]:
    return DottoSet.from_profile(profile).swatches


def renamed(profile: Profile, changes: Mapping[str, str]) -> Profile:
    """From old names to new ones, all at once, so that two colours can swap names."""
    names = {name.casefold(): name for name in DottoSet.from_profile(profile).names}
    for old, new in changes.items():
        if (key := _tidied(old).casefold()) not in names:
            known = ", ".join(swatches(profile))
            raise CalibrationError(
                phrase("No colour is called {name}. Use one of: {names}.", name=repr(old[:40]), names=known)
            )
        names[key] = _checked(_tidied(new))
    if len({name.casefold() for name in names.values()}) < len(names):
        raise CalibrationError(phrase("Two colours would have the same name. Give each a name of its own."))
    return replace(profile, facts={**profile.facts, "colours": list(names.values())})


def _tidied(name: str) -> str:
    return " ".join(name.split())


def _checked(name: str) -> str:
    # Joiners are unprintable, but hold emoji and several scripts together.
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.replace("\u200c", "").replace("\u200d", "").isprintable()):
        raise CalibrationError(
            phrase("Make each colour's name 1 to {most} printable characters.", most=MAX_NAME_LENGTH)
        )
    if name.casefold() in _RESERVED:
        raise CalibrationError(
            phrase("{name} already means something in a grid. Choose another name.", name=repr(name))
        )
    return name
