"""Reading a Ditto! table, in one picture or in a stream."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.ditto import BACK, CardSet
from calibration.profile import Profile
from companion.vision import drawing
from companion.vision.base import Eyes
from companion.vision.ditto import quads
from companion.vision.ditto.patches import Picture, working_scale
from companion.vision.ditto.reader import Found, Reader
from companion.vision.ditto.sighting import SeenCard, Spread
from companion.vision.ditto.stillness import Stillness
from hardware.camera import Frame, Image


class DittoEyes(Eyes[Spread]):
    def __init__(self, profile: Profile) -> None:
        self._reader = Reader(CardSet.from_profile(profile))
        self._stillness: Stillness | None = None
        self._found: list[Found] = []
        self._frame = quads.box(1, 1)
        self._spread = Spread((0, 0))

    def read(self, image: Image) -> Spread:
        return _spread(self._reader.read(Picture(image)), image)

    def watch(self, frame: Frame) -> Spread:
        if self._stillness is None or self._stillness.shape != frame.image.shape:
            self._stillness, self._found = Stillness(frame), []
            self._spread = _spread([], frame.image)
        stillness = self._stillness
        if not stillness.is_calm(frame):
            return replace(self._spread, still=False)
        if (changed := stillness.take_changes(frame.time)) is not None:
            picture = Picture(frame.image)
            self._found, self._frame = self._reader.read(picture, self._found, changed), picture.frame
            self._spread = _spread(self._found, frame.image)
        else:
            self._reader.artwork.prepare_one()
        if not stillness.unread.any():
            return self._spread
        # What lies under or beside a moving hand may no longer be what was read there.
        found = [
            Found(one.fit, one.sure and not quads.touches(stillness.unread, one.fit.quad, self._frame))
            for one in self._found
        ]
        return _spread(found, frame.image)

    def annotate(self, image: Image, sighting: Spread) -> Image:
        marked = image.copy()
        for back in sighting.backs:
            drawing.outline(marked, back.corners, drawing.PLAIN)
        for card in sighting.cards:
            colour = drawing.GOOD if card.name else drawing.UNSURE
            drawing.outline(marked, card.corners, colour)
            drawing.label(marked, card.name or "?", min(card.corners, key=lambda corner: corner[1]), colour, 0.8)
        return marked

    def recognises(self, image: Image) -> bool:
        return any(found.sure for found in self._reader.read(Picture(image)))


def _spread(cards: Sequence[Found], image: Image) -> Spread:
    faces, backs, scale = [], [], working_scale(image)
    for found in cards:
        corners = tuple((float(x), float(y)) for x, y in found.fit.quad / scale)
        if found.fit.name != BACK:
            faces.append(SeenCard(found.fit.name if found.sure else None, corners))
        elif found.sure:
            backs.append(SeenCard(BACK, corners))
    return Spread((image.shape[1], image.shape[0]), tuple(sorted(faces, key=lambda card: card.at)), tuple(backs))
