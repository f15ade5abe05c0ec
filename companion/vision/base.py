"""The contract between the table and each game's vision."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Protocol, TypeAlias, TypeVar

from calibration.arrays import Array, Point
from calibration.errors import CalibrationError
from calibration.profile import MOST_LESSONS, Lesson, Profile
from companion.phrases import phrase
from hardware.camera import Frame, Image

Progress: TypeAlias = Callable[[str], None]
Truth: TypeAlias = Mapping[str, Any]
"""What a picture really shows, shaped as `companion read --json` prints it, as far as that is known."""
Check: TypeAlias = Callable[[Image, Truth], Set[object]]
"""Reads a picture, and gives the parts of it that were not read as the truth has them, doubted ones too."""

NOTHING_LEARNED = phrase(
    "Nothing could be learned from that picture. Try more even light, or set the game up again."
)
_READS_RIGHT = phrase("That picture reads right on a second look, so there is nothing to learn from it.")
_SPOILS_ANOTHER = phrase("That lesson was not kept, since it would spoil another reading. Try more even light.")


class Sighting(Protocol):
    """What one picture shows, with its doubt. Immutable, and free of pixels."""

    def describe(self) -> str:
        """For people. `companion read --json` prints the class's `json_fields` instead."""


SightingT = TypeVar("SightingT", bound=Sighting)


class Observer(ABC, Generic[SightingT]):
    """Reads one owner's set. Pictures come at any size, and pixels are reported at the size given."""

    never_seen = ""
    """Says what `watch` has yet to see, until a frame shows some of the game."""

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

    def enlarged(self, sighting: SightingT, scale: float) -> SightingT:
        """To report, with any pixels that it names as they are in a picture `scale` times as wide."""
        return sighting

    def take_refreshed_profile(self) -> Profile | None:
        """A better profile that play has taught since the last call, for the table to save."""
        return None

    def take_lessons(self, lessons: Sequence[Lesson]) -> None:
        """Read with these in place of the profile's from now on, and lose track of nothing on the table."""
        return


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
class HandOutline:
    """What the owner can outline by hand if it is not found."""

    name: str
    instruction: str


CARD_BY_HAND = HandOutline(phrase("the card"), phrase("Drag the four rings onto the corners of the card."))


@dataclass(frozen=True)
class Step:
    picture: str
    """The picture's name, such as "done-2": the same as its file's stem in a set-up folder."""
    title: str
    """What the screen calls the picture."""
    instruction: str
    hand_outline: HandOutline | None = None
    spare: bool = False
    """Whether the set can be learned without this one picture."""
    shows_white: bool = True
    """Whether something white is sure to be in it, so that a dark picture cannot be a dark cloth."""
    bare: bool = False
    """Whether it shows only the table, which may have no edge to judge the focus by."""
    way_past: str = ""
    """What the owner may say instead of taking it, such as "That's all the colours"."""
    offer: str = ""
    """The button that adds it, where it is one of the `extra_steps`."""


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

    def extra_steps(self, pictures: Mapping[str, Image]) -> Sequence[Step]:
        """Pictures that are not asked for, but that the owner may add."""
        return ()

    def grid_found(self) -> int | None:
        """The size of the grid in the pictures last studied."""
        return None

    def inherit(self, relearned: Profile, old: Profile) -> Profile:
        """The relearned profile, with whatever the old one knew that its pictures cannot teach."""
        return relearned

    def teach(self, profile: Profile, image: Image, truth: Truth) -> Profile:
        """The profile with one more lesson, and without its oldest if it was full.

        Raises CalibrationError unless the lesson cures this picture, and no other reads worse for it.
        """
        # Not at the top, so that a command with no pictures never loads OpenCV.
        from companion.vision.pictures import KEPT_QUALITY, from_jpeg, to_jpeg

        before = self.checker(profile)
        if not before(image, truth):
            raise CalibrationError(_READS_RIGHT)
        lesson = Lesson(to_jpeg(image, quality=KEPT_QUALITY), truth, self.study(profile, image, truth))
        taught = replace(profile, lessons=(*profile.lessons, lesson)[-MOST_LESSONS:])
        after = self.checker(taught)
        if after(image, truth):
            raise CalibrationError(NOTHING_LEARNED)
        known = [(jpeg, self.truth_of(name)) for name, jpeg in profile.pictures.items()]
        for jpeg, shown in known + [(earlier.picture, earlier.truth) for earlier in taught.lessons[:-1]]:
            other = from_jpeg(jpeg)
            if (mistakes := after(other, shown)) and not mistakes <= before(other, shown):
                raise CalibrationError(_SPOILS_ANOTHER)
        return taught

    def checker(self, profile: Profile) -> Check:
        """Reads with this profile, lessons and all."""
        raise CalibrationError(NOTHING_LEARNED)

    def study(self, profile: Profile, image: Image, truth: Truth) -> Mapping[str, Array]:
        """A lesson's arrays, from a picture that was misread. Raises CalibrationError if it has none to give."""
        raise CalibrationError(NOTHING_LEARNED)

    def truth_of(self, picture: str) -> Truth:
        """What the set-up picture of this name shows."""
        return {}

    def aim(self, image: Image, hints: Hints) -> list[str]:
        """Advice on framing, such as too far or cut off. Asked about once a second while the owner aims."""
        return []
