"""Reading a Ditto! table, in one picture or in a stream."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.ditto import BACK, CardSet
from calibration.profile import Lesson, Profile
from companion.phrases import phrase
from companion.vision import drawing
from companion.vision.base import Observer
from companion.vision.ditto.patches import Pyramid, working_scale
from companion.vision.ditto.reader import CardReader, Found
from companion.vision.ditto.sighting import DittoSighting, SeenCard
from companion.vision.ditto.stream import CardStream
from hardware.camera import Frame, Image


class DittoObserver(Observer[DittoSighting]):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._reader = CardReader(CardSet.from_profile(profile))
        self._stream: CardStream | None = None
        self.never_seen = phrase("No Ditto! card was seen.")

    def read(self, image: Image) -> DittoSighting:
        return _spread(self._reader.read(Pyramid(image)), image)

    def watch(self, frame: Frame) -> DittoSighting:
        if self._stream is None or not self._stream.follows(frame):
            self._stream = CardStream(self._reader, frame)
        elif not self._stream.see(frame):
            self._reader.artwork.prepare_one()
        sighting = self._stream.sighting
        if sighting.cards or sighting.backs:
            self.never_seen = ""
        return sighting

    def take_lessons(self, lessons: Sequence[Lesson]) -> None:
        self._reader = CardReader(CardSet.from_profile(replace(self._profile, lessons=tuple(lessons))))
        if self._stream:
            self._stream.reader = self._reader

    def enlarged(self, sighting: DittoSighting, scale: float) -> DittoSighting:
        def larger(cards: Sequence[SeenCard]) -> tuple[SeenCard, ...]:
            return tuple(replace(c, corners=tuple((x * scale, y * scale) for x, y in c.corners)) for c in cards)

        width, height = (round(side * scale) for side in sighting.size)
        return DittoSighting((width, height), larger(sighting.cards), larger(sighting.backs))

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
