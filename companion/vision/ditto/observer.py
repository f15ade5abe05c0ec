"""Reading a Ditto! table, in one picture or in a stream."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import cv2

from calibration.arrays import Mask, project
from calibration.ditto import BACK, CardSet
from calibration.profile import Profile
from companion.vision import drawing
from companion.vision.base import Observer
from companion.vision.core.change import any_in, grown
from companion.vision.core.plane import whole
from companion.vision.core.watcher import Watcher
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.patches import Pyramid, working_scale
from companion.vision.ditto.reader import CardReader, Found
from companion.vision.ditto.sighting import DittoSighting, SeenCard
from hardware.camera import Frame, Image

_CELLS_ACROSS = 96


class DittoObserver(Observer[DittoSighting]):
    def __init__(self, profile: Profile) -> None:
        self._reader = CardReader(CardSet.from_profile(profile))
        self._watcher: Watcher | None = None
        self._found: list[Found] = []
        self._frame = quads.box(1, 1)
        self._spread = DittoSighting((0, 0))

    def read(self, image: Image) -> DittoSighting:
        return _spread(self._reader.read(Pyramid(image)), image)

    def watch(self, frame: Frame) -> DittoSighting:
        watcher = self._watcher
        if watcher and watcher.follows(frame):
            watcher.see(frame)
        else:
            watcher = self._watcher = Watcher(frame, whole(frame.image), _CELLS_ACROSS, thresholds.REST)
            self._found, self._spread, self._due = [], _spread([], frame.image), ~watcher.nothing
            self._as_read, self._quiet_at, self._busy_at = watcher.plane.to_table, -inf, frame.time
        for patch in watcher.rested:
            self._due = self._due | patch.cells
        moving = watcher.moved_within(thresholds.REST)
        if not self._is_calm(moving, frame.time):
            return replace(self._spread, still=False)
        if cv2.countNonZero(self._due) > thresholds.FIDGET_SHARE**2 * moving.size * any_in(moving):
            self._read_again(frame.image, watcher)
        else:
            self._reader.artwork.prepare_one()
        if not any_in(unread := watcher.unread | self._due):
            return self._spread
        # What lies under or beside a moving hand may no longer be what was read there.
        unread = grown(unread)
        found = [
            Found(one.fit, one.sure and not quads.touches(unread, one.fit.quad, self._frame))
            for one in self._found
        ]
        return _spread(found, frame.image)

    def _is_calm(self, moving: Mask, t: float) -> bool:
        if cv2.countNonZero(moving) > thresholds.FIDGET_SHARE * moving.size:
            self._busy_at = t
        if not any_in(moving):
            self._quiet_at = t
        return (
            t - self._busy_at >= thresholds.REST * any_in(moving)
            and not 0 < t - self._quiet_at < thresholds.FIDGET_WAIT
        )

    def _read_again(self, image: Image, watcher: Watcher) -> None:
        picture, plane = Pyramid(image), watcher.plane
        # Cards are known by where they lay in the picture, so a knocked camera leaves none of them known.
        corners = picture.frame / picture.scale
        knocked = abs(project(plane.to_picture @ self._as_read, corners) - corners).max() > plane.cell
        self._found = self._reader.read(picture, self._found, None if knocked else self._due)
        self._frame, self._as_read, self._due = picture.frame, plane.to_table, watcher.nothing
        self._spread = _spread(self._found, image)

    def annotate(self, image: Image, sighting: DittoSighting) -> Image:
        marked = image.copy()
        for back in sighting.backs:
            drawing.outline(marked, back.corners, drawing.PLAIN)
        for card in sighting.cards:
            colour = drawing.GOOD if card.name else drawing.UNSURE
            drawing.outline(marked, card.corners, colour)
            drawing.label(marked, card.name or "?", min(card.corners, key=lambda corner: corner[1]), colour, 0.8)
        return marked

    def recognises(self, image: Image) -> bool:
        return any(found.sure for found in self._reader.read(Pyramid(image)))


def _spread(cards: Sequence[Found], image: Image) -> DittoSighting:
    faces, backs, scale = [], [], working_scale(image)
    for found in cards:
        corners = tuple((float(x), float(y)) for x, y in found.fit.quad / scale)
        if found.fit.name != BACK:
            faces.append(SeenCard(found.fit.name if found.sure else None, corners))
        elif found.sure:
            backs.append(SeenCard(BACK, corners))
    return DittoSighting(
        (image.shape[1], image.shape[0]), tuple(sorted(faces, key=lambda card: card.at)), tuple(backs)
    )
