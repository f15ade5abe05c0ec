"""What is learned about a Ditto! set: a straightened picture of each card."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.profile import Profile, reading
from calibration.schema import parse
from hardware.camera import Image

KIND = "ditto"
VERSION = 1
BACK = "back"
NAMES = ("1", "2", "3", "4", "5", "ditto", "flip-flop", "gotcha", "boom", BACK)
RULES = "rules"
"""The rules card and the detail card, which are never played."""
ART_WIDTH = 144
MAX_ASPECT = 2.2


def card_of(face: str) -> str:
    """A card's first face has the card's own name, and further ones such as `boom_12`."""
    return face.partition("_")[0]


@dataclass(frozen=True, eq=False)
class CardSet:
    art: Mapping[str, Image]
    """By face: the whole card, long side upright, `ART_WIDTH` pixels wide. All have one shape."""
    length: float
    """A card's long side at set-up, as a share of the picture's. Only a hint of where to start looking."""

    def with_faces(self, faces: Iterable[tuple[str, Image]]) -> "CardSet":
        """Each is a card's name, and a straightened picture of any size."""
        art = dict(self.art)
        size = next(iter(art.values())).shape[1::-1]
        for card, image in faces:
            art[f"{card}_{len(art)}"] = cv2.resize(image, size)
        return replace(self, art=art)

    def to_profile(self, pictures: Mapping[str, bytes]) -> Profile:
        return Profile(KIND, {"version": VERSION, "length": self.length}, dict(self.art), pictures)

    @classmethod
    def from_profile(cls, profile: Profile) -> "CardSet":
        """With the profile's lessons, each of which holds a stack of further faces by card."""
        with reading(profile, "Ditto!", VERSION):
            art = {name: profile.arrays[name] for name in NAMES} | dict(profile.arrays)
            length = parse(profile.facts["length"], float)
            taught = [
                (card, one) for lesson in profile.lessons for card, stack in lesson.arrays.items() for one in stack
            ]
            alike = len({image.shape for image in art.values()}) == 1
            if not (0 < length <= 1 and alike and all(_is_face(*face) for face in (*art.items(), *taught))):
                raise ValueError("the parts do not fit together")
        return cls(art, length).with_faces(taught)


def _is_face(face: str, image: Image) -> bool:
    shaped = image.shape[1:] == (ART_WIDTH, 3) and 1 <= len(image) / ART_WIDTH <= MAX_ASPECT
    return card_of(face) in (*NAMES, RULES) and image.dtype == np.uint8 and shaped
