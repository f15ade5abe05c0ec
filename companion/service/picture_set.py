"""The pictures of one live set-up, and what they call for next."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from calibration.arrays import Point
from calibration.errors import PictureError
from companion.storage import profiles
from companion.vision.base import Hints, LearnedSet, Learner, Progress, Step
from companion.vision.photos.quality import Quality
from hardware.camera import Image


class DoubtError(PictureError):
    """The picture looks poor, but the owner may know better."""


@dataclass(frozen=True, eq=False)
class PictureSet:
    """Immutable, so that a picture that is refused leaves everything as it was."""

    hints: Hints
    pictures: Mapping[str, Image] = field(default_factory=dict)
    """The newest is last."""
    waived: frozenset[str] = frozenset()
    """Doubts that the owner has overruled."""

    def with_picture(self, name: str, image: Image, corners: tuple[Point, ...] | None = None) -> "PictureSet":
        rest = self.without(name)
        hints = replace(rest.hints, corners={**rest.hints.corners, **({name: corners} if corners else {})})
        return replace(rest, hints=hints, pictures={**rest.pictures, name: image})

    def without(self, name: str) -> "PictureSet":
        corners = {other: points for other, points in self.hints.corners.items() if other != name}
        pictures = {other: image for other, image in self.pictures.items() if other != name}
        return replace(self, hints=replace(self.hints, corners=corners), pictures=pictures)

    def study(self, learner: Learner, newest: str | None, progress: Progress) -> Step | LearnedSet:
        """Slow. `newest` names a picture that has not been judged yet."""
        flaws = profiles.flaws_of(learner, {name: Quality.of(image) for name, image in self.pictures.items()})
        for name, flaw in reversed(flaws.items()):
            if flaw.certain:
                raise PictureError(name, flaw.reason)
            if name == newest and flaw.reason not in self.waived:
                raise DoubtError(name, flaw.reason)
        with profiles.blaming({name: flaw for name, flaw in flaws.items() if flaw.reason not in self.waived}):
            step = learner.next_step(self.pictures, self.hints)
            return step or profiles.teach(learner, self.pictures, self.hints, progress)
