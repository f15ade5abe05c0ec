"""The contract between the table and each game's vision."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeAlias, TypeVar

from calibration.profile import Profile
from companion.events import Json
from hardware.camera import Frame, Image

Point: TypeAlias = tuple[float, float]
Progress: TypeAlias = Callable[[str], None]


class Sighting(Protocol):
    """What one picture shows, with its doubt. Immutable, and free of pixels."""

    def to_json(self) -> Json:
        """The line that `companion read --json` prints."""

    def describe(self) -> str:
        """The same for people."""


SightingT = TypeVar("SightingT", bound=Sighting)


class Eyes(ABC, Generic[SightingT]):
    """Reads one owner's set. Pictures come at any size, and pixels are reported at the size given."""

    @abstractmethod
    def read(self, image: Image) -> SightingT:
        """Judge one picture on its own."""

    @abstractmethod
    def watch(self, frame: Frame) -> SightingT:
        """Judge the next frame of a stream, looking only at what changed."""

    @abstractmethod
    def annotate(self, image: Image, sighting: SightingT) -> Image:
        """A copy of the picture with the sighting drawn on it."""

    @abstractmethod
    def recognises(self, image: Image) -> bool:
        """Whether this game is lying on the table, ready to play."""

    def take_refreshed_profile(self) -> Profile | None:
        """A better profile that play has taught since the last call, for the table to save."""
        return None


@dataclass(frozen=True)
class Hints:
    """What the owner may say about a set, beside its pictures."""

    grid: int = 3
    corners: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    """By picture name: four dragged corners, in order round the edge, in that picture's pixels."""


@dataclass(frozen=True)
class Step:
    picture: str
    """The picture's name, such as "done-2": the same as its file's stem in a set-up folder."""
    instruction: str
    corners_of: str = ""
    """What the owner can outline by hand if it is not found, such as "the grid"."""


@dataclass(frozen=True, eq=False)
class Lesson:
    profile: Profile
    summary: str
    overlay: Image
    """One of the set-up pictures, with what was learned drawn on it."""


class Teacher(ABC):
    """Learns one set from named pictures. An instance serves one set-up, so it may remember its work."""

    @abstractmethod
    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        """What to photograph next, or None when there is enough.

        Raises CalibrationError if the newest picture (the last one) is no use and should be taken again.
        """

    @abstractmethod
    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> Lesson:
        """Raises CalibrationError, saying what is missing, unless the profile reads its own pictures."""

    def aim(self, image: Image, hints: Hints) -> list[str]:
        """Advice on framing, such as too far or cut off. Asked about once a second while the owner aims."""
        return []
