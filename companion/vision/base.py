"""The contract between the table and each game's vision."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Generic, Protocol, TypeAlias, TypeVar

from calibration.arrays import Point
from calibration.profile import Profile
from hardware.camera import Frame, Image

Progress: TypeAlias = Callable[[str], None]


class Sighting(Protocol):
    """What one picture shows, with its doubt. Immutable, and free of pixels."""

    def describe(self) -> str:
        """For people. `companion read --json` prints the class's `json_fields` instead."""


SightingT = TypeVar("SightingT", bound=Sighting)


class Observer(ABC, Generic[SightingT]):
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

    grid: int | None = None
    """None leaves it to be found from the pictures."""
    corners: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    """By picture name: four dragged corners, in order round the edge, in that picture's pixels."""
    enough: bool = False
    """The owner has answered a step's `way_past`."""


@dataclass(frozen=True)
class Step:
    picture: str
    """The picture's name, such as "done-2": the same as its file's stem in a set-up folder."""
    title: str
    """What the screen calls the picture."""
    instruction: str
    corners_of: str = ""
    """What the owner can outline by hand if it is not found, such as "the grid"."""
    spare: bool = False
    """Whether the set can be learned without this one picture."""
    shows_white: bool = True
    """Whether something white is sure to be in it, so that a dark picture cannot be a dark cloth."""
    bare: bool = False
    """Whether it shows only the table, which may have no edge to judge the focus by."""
    way_past: str = ""
    """What the owner may say instead of taking it, such as "That's all the colours"."""


@dataclass(frozen=True, eq=False)
class LearnedSet:
    profile: Profile
    summary: str
    overlay: Image
    """One of the set-up pictures, with what was learned drawn on it."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why each picture that taught nothing was left out."""


class Learner(ABC):
    """Learns one set from named pictures. An instance serves one set-up, so it may remember its work."""

    edition: ClassVar[int] = 0
    """Raised when a release learns more from the same pictures, so that older profiles are learned again."""

    @abstractmethod
    def step_for(self, picture: str) -> Step | None:
        """The step that takes this picture, or None if set-up has no use for the name."""

    @abstractmethod
    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        """What to photograph next, or None when there is enough.

        The last picture is the newest. Raises PictureError for one that must be taken again.
        """

    @abstractmethod
    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
        """Raises CalibrationError, saying what is missing, unless the profile reads its own pictures."""

    def extra_step(self, pictures: Mapping[str, Image]) -> Step | None:
        """A picture that is not asked for, but that the owner may add."""
        return None

    def grid_found(self) -> int | None:
        """The size of the grid in the pictures last studied."""
        return None

    def inherit(self, relearned: Profile, old: Profile) -> Profile:
        """The relearned profile, with whatever the old one knew that its pictures cannot teach."""
        return relearned

    def aim(self, image: Image, hints: Hints) -> list[str]:
        """Advice on framing, such as too far or cut off. Asked about once a second while the owner aims."""
        return []
