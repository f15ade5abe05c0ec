"""What has been worked out from one set-up's pictures, kept so that each new picture costs only its own study."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from calibration.arrays import Point
from calibration.dotto import GRID_SIZES
from companion.vision.base import Hints
from companion.vision.dotto.analysis import Analysis, analysis, outgrows, overflows
from companion.vision.dotto.practice import Practice, find_practice
from companion.vision.photos.photo import Photo
from hardware.camera import Image


@dataclass(eq=False)
class _Entry:
    photo: Photo
    corners: tuple[Point, ...] | None
    first_looks: dict[int, Practice | None] = field(default_factory=dict)

    def first_look(self, size: int) -> Practice | None:
        if size not in self.first_looks:
            self.first_looks[size] = find_practice(self.photo, size, self.corners)
        return self.first_looks[size]


class AnalysisCache:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._analysed: tuple[dict[str, _Entry], int | None] | None = None
        self.latest: Analysis | None = None

    def photo(self, name: str, image: Image, empty: Image, hints: Hints) -> Photo:
        known, corners = self._entries.get(name), hints.corners.get(name)
        if not (
            known
            and known.photo.image is image
            and known.photo.original_empty is empty
            and known.corners == corners
        ):
            self._entries[name] = _Entry(Photo.beside(image, empty), corners)
        return self._entries[name].photo

    def first_look(self, name: str, size: int) -> Practice | None:
        return self._entries[name].first_look(size)

    def analysis(self, practices: Mapping[str, Image], empty: Image, hints: Hints) -> Analysis:
        """At the size that the owner gave, or else at the smallest that explains the pictures."""
        photos = {name: self.photo(name, image, empty, hints) for name, image in practices.items()}
        wanted = {name: self._entries[name] for name in practices}, hints.grid
        if self.latest and self._analysed == wanted:
            return self.latest
        smallest, *larger = (hints.grid,) if hints.grid else GRID_SIZES
        best = self._at_size(photos, smallest)
        for size in larger:
            if 2 * len(best.copies) > len(photos) and not overflows(best):
                break
            if outgrows(tried := self._at_size(photos, size), best):
                best = tried
        self._analysed, self.latest = wanted, best
        return best

    def _at_size(self, photos: Mapping[str, Photo], size: int) -> Analysis:
        return analysis(photos, {name: look for name in photos if (look := self.first_look(name, size))}, size)
