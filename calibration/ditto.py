"""What is learned about a Ditto! set: a straightened picture of each card."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from calibration.profile import Profile, reading
from calibration.schema import parse
from hardware.camera import Image

KIND = "ditto"
VERSION = 1
BACK = "back"
NAMES = ("1", "2", "3", "4", "5", "ditto", "flip-flop", "gotcha", "boom", BACK)
ART_WIDTH = 144
MAX_ASPECT = 2.2


@dataclass(frozen=True, eq=False)
class CardSet:
    art: Mapping[str, Image]
    """By name: the whole card, long side upright, `ART_WIDTH` pixels wide. All have one shape."""
    length: float
    """A card's long side at set-up, as a share of the picture's. Only a hint of where to start looking."""

    def to_profile(self, pictures: Mapping[str, bytes]) -> Profile:
        return Profile(KIND, {"version": VERSION, "length": self.length}, dict(self.art), pictures)

    @classmethod
    def from_profile(cls, profile: Profile) -> "CardSet":
        with reading(profile, "Ditto!", VERSION):
            art, length = {name: profile.arrays[name] for name in NAMES}, parse(profile.facts["length"], float)
            if not (0 < length <= 1 and _is_whole(art)):
                raise ValueError("the parts do not fit together")
        return cls(art, length)


def _is_whole(art: Mapping[str, Image]) -> bool:
    if len({(image.shape, image.dtype) for image in art.values()}) > 1:
        return False
    back = art[BACK]
    return back.dtype == np.uint8 and back.shape[1:] == (ART_WIDTH, 3) and 1 <= len(back) / ART_WIDTH <= MAX_ASPECT
