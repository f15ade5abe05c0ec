"""What a misread board teaches: an example of each die or bare square that was not read right."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Points
from calibration.dittle import CENTRES, DittleSet, Example
from calibration.errors import CalibrationError
from companion.phrases import phrase
from companion.vision.base import NOTHING_LEARNED
from companion.vision.dittle import thresholds
from companion.vision.dittle.examples import plain_misfit, square_of, under_an_arm
from companion.vision.dittle.orientation import correction
from companion.vision.dittle.picture import BoardPicture, logarithm
from companion.vision.dittle.reader import BoardReader, BoardReading
from companion.vision.dittle.search import BoardSearch
from companion.vision.dittle.sighting import EMPTY, SIDES, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.silhouettes import sample
from companion.vision.dittle.tops import TopsView, shade_distances
from companion.vision.pips.faces import FACE_SHARE, FACE_SIZE
from hardware.camera import Image


class Marker:
    """Reads pictures whose position is known."""

    def __init__(self, learned: DittleSet) -> None:
        self._learned, self._reader = learned, BoardReader(learned)
        self._search = BoardSearch(learned, lined=self._reader.cover.lined)

    def mistakes(self, image: Image, truth: BoardSighting) -> set[int]:
        read = self._read(image, truth)
        return set(_misread(read[1], truth) if read else range(len(SQUARES)))

    def examples(self, image: Image, truth: BoardSighting) -> list[Example]:
        if not (read := self._read(image, truth)):
            raise CalibrationError(NOTHING_LEARNED)
        picture, reading = read
        examples: list[Example] = []
        # Doubted dice first and one at a time, since an unknown die puts the squares beside it in doubt too.
        while misread := _misread(reading, truth):
            index = min(misread, key=lambda at: (truth.cells[at] == EMPTY, reading.tops[at].is_clear))
            if len(examples) == thresholds.SECOND_TRIES or any(old.square == index for old in examples):
                raise CalibrationError(NOTHING_LEARNED)
            examples.append(self._example(picture, reading, index, truth.cells[index]))
            reader = BoardReader(replace(self._learned, examples=(*self._learned.examples, *examples)))
            reading = reader.read(picture, reading.placement)
        return examples

    def _read(self, image: Image, truth: BoardSighting) -> tuple[BoardPicture, BoardReading] | None:
        last = self._learned.placement.in_picture(image.shape[1], image.shape[0])
        picture = BoardPicture(image, last)
        if not (placement := self._search.find(picture, last)):
            return None
        reading = self._reader.read(picture, placement)
        if (motion := correction(truth, reading.sighting)) is not None:
            reading = self._reader.read(picture, placement.moved(motion))
        return picture, reading

    def _example(self, picture: BoardPicture, reading: BoardReading, index: int, cell: str) -> Example:
        view, top = TopsView(picture, reading.placement), reading.tops[index]
        read_as, light = reading.sighting.cells[index], np.append(0, sample(reading.lights, CENTRES[index]))
        located, value = top.presence >= thresholds.PRESENT, 0 if cell == EMPTY else int(cell[1])
        unlike_a_die = shade_distances(self._learned.shades, reading.shades[index]).min() > thresholds.SAME_SHADE
        only_a_spot = cell == EMPTY and top.value == 1 and unlike_a_die
        # A correction may be a favour or a slip, and must not turn every such die into another.
        if (
            located
            and not only_a_spot
            and plain_misfit(view, top.centre, other_than=value) < thresholds.PLAIN_FACE
        ):
            raise CalibrationError(
                phrase(
                    "Nothing was learned, since {square} really looks like another die in that picture.",
                    square=SQUARES[index],
                )
            )
        if cell == EMPTY:
            return Example(index, cell, read_as, square_of(picture.board(reading.placement.floor), index), light)
        body = (self._learned.shades[SIDES.index(cell[0])] + light)[1:]
        centre = top.centre if top.is_clear else _where_it_lies(view, index, body)
        shade = view.describe(centre, np.eye(7)[value], 1.0).shade - light
        return Example(index, cell, read_as, view.crop(centre), shade)


def _misread(reading: BoardReading, truth: BoardSighting) -> Sequence[int]:
    seen = reading.sighting
    squares = enumerate(zip(seen.cells, truth.cells, under_an_arm(seen, reading.tops), strict=True))
    return [index for index, (cell, true, hidden) in squares if true not in (cell, UNKNOWN) and not hidden]


def _where_it_lies(view: TopsView, index: int, body: Array) -> Points:
    """For a top that the pip reader cannot find: the square with most of its side's colour."""
    edge, reach = round(FACE_SIZE * FACE_SHARE), round(thresholds.OFF_CENTRE * view.scale)
    unlike = np.abs(logarithm(view.crop(CENTRES[index], edge + 2 * reach)) - body).mean(axis=2)
    capped = np.minimum(unlike, thresholds.LIGHT_TOLERANCE).astype(np.float32)
    at = cv2.minMaxLoc(cv2.matchTemplate(capped, np.ones((edge, edge), np.float32), cv2.TM_CCORR))[2]
    return np.asarray(CENTRES[index] + np.subtract(at, reach) / view.scale)
