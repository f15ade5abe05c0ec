"""Keeps track of the board from frame to frame, and reads it whenever it comes to rest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from calibration.dittle import SIZE, DittleSet, Placement
from calibration.errors import CalibrationError
from calibration.profile import Lesson, Profile
from companion.vision.base import Observer
from companion.vision.dittle import thresholds
from companion.vision.dittle.learner import profile_of
from companion.vision.dittle.lines import displacement
from companion.vision.dittle.orientation import QUARTER_TURNS, correction, turn_of_start
from companion.vision.dittle.overlay import draw
from companion.vision.dittle.picture import BoardPicture
from companion.vision.dittle.reader import BoardReader, BoardReading
from companion.vision.dittle.roll import may_be_rolling, play_has_begun, read_roll
from companion.vision.dittle.search import BoardSearch
from companion.vision.dittle.sighting import NO_BOARD, SQUARES, UNKNOWN, BoardSighting
from companion.vision.dittle.squares import SquareWatcher
from companion.vision.dittle.start import learn_near, learn_set
from hardware.camera import Frame, Image


class DittleObserver(Observer[BoardSighting]):
    def __init__(self, profile: Profile) -> None:
        self._take(DittleSet.from_profile(profile))
        self._sighting = self._as_read = NO_BOARD
        self._stale: list[bool] = []
        self._last_clear = NO_BOARD
        self._lost_orientation = False
        """The board was searched for, and its dice have yet to show that it was found the right way round."""
        self._refreshed: Profile | None = None
        self._fresh = False
        """The set has been learned from this game's starting position."""
        self._opening = True
        self._relearned_at = self._search_due = -np.inf
        self._lost_since: float | None = None
        self.never_seen = "No Dittle board was seen."

    def read(self, image: Image) -> BoardSighting:
        last = self._placement.in_picture(image.shape[1], image.shape[0])
        picture = BoardPicture(image, last)
        placement = self._search.find(picture, last)
        return self._reader.read(picture, placement).sighting if placement else NO_BOARD

    def watch(self, frame: Frame) -> BoardSighting:
        squares = self._squares
        if squares and squares.watcher.follows(frame):
            squares.see(frame)
            self._placement = squares.placement
            if squares.worth_reading:
                squares.watcher.retry_soon()
                squares = self._look(frame, still=squares.calm)
            elif self._wants_second_look(squares):
                squares = self._look(frame, again=True)
        else:
            self._lost_since, self._search_due = None, -np.inf
            self._place(self._placement.in_picture(frame.image.shape[1], frame.image.shape[0]))
            squares = self._look(frame)
        stale = squares.stale.tolist()
        if stale != self._stale:
            self._stale, self._sighting = stale, _without(self._as_read, stale)
        return self._sighting

    def annotate(self, image: Image, sighting: BoardSighting) -> Image:
        return draw(image, sighting)

    def recognises(self, image: Image) -> bool:
        return turn_of_start(self.read(image)) is not None or _learned_anew(image) is not None

    def take_refreshed_profile(self) -> Profile | None:
        profile, self._refreshed = self._refreshed, None
        return profile

    def _take(self, learned: DittleSet) -> None:
        self._reader = BoardReader(learned)
        self._search = BoardSearch(learned, lined=self._reader.cover.lined)
        self._learned = learned
        self._place(learned.placement)

    def _place(self, placement: Placement) -> None:
        self._placement = placement
        self._squares: SquareWatcher | None = None
        self._reading: BoardReading | None = None

    def take_lessons(self, lessons: Sequence[Lesson]) -> None:
        self._learned = self._learned.with_lessons(lessons)
        self._reader, self._reading = BoardReader(self._learned), None
        if self._squares:
            self._squares.stale = np.ones(len(SQUARES), bool)

    def _wants_second_look(self, squares: SquareWatcher) -> bool:
        """Noise must not leave a still board in doubt for good."""
        seen = self._as_read
        if seen.roll or not (seen.unknown or (self._opening and may_be_rolling(seen))) or not squares.calm:
            return False
        return bool(seen.unknown != seen.covered or not squares.has_an_arm) and bool(squares.watcher.take_retry())

    def _look(self, frame: Frame, *, still: bool = True, again: bool = False) -> SquareWatcher:
        picture = BoardPicture(frame.image, self._placement)
        self._follow(picture, frame.time)
        if self._lost_orientation:
            self._take_orientation(picture)
        reading = self._reading
        seen = reading.sighting if reading else NO_BOARD
        if still:
            seen = self._at_rest(frame, seen, reading, again)
        self._as_read, self._stale = seen, []
        if len(seen.unknown) <= thresholds.NEARLY_CLEAR:
            self._last_clear, self._lost_orientation = seen, False
        self._squares = self._squares or SquareWatcher(frame, self._placement)
        self._squares.mark_read(seen)
        return self._squares

    def _follow(self, picture: BoardPicture, now: float) -> None:
        """Read the board where it was, and look for it afresh only if it may have moved."""
        if self._reading:
            self._reading = self._reader.read(picture, self._placement, self._reading)
            if not self._may_have_moved(self._reading):
                return
        self._reading, self._lost_orientation = None, True
        if now < self._search_due:
            return
        if placement := self._search.find(picture, self._placement):
            self._read_at_new_place(picture, placement)
            return
        self._lost_since = now if self._lost_since is None else self._lost_since
        self._search_due = now + min(now - self._lost_since - thresholds.HIDDEN_FOR, thresholds.RELEARN_GAP)

    def _take_orientation(self, picture: BoardPicture) -> None:
        if self._reading and (motion := correction(self._last_clear, self._reading.sighting)) is not None:
            self._read_at_new_place(picture, self._placement.moved(motion))

    def _read_at_new_place(self, picture: BoardPicture, placement: Placement) -> BoardSighting:
        self._place(placement)
        self._lost_since, self._search_due, self.never_seen = None, -np.inf, ""
        self._reading = self._reader.read(picture, placement)
        return self._reading.sighting

    def _may_have_moved(self, reading: BoardReading) -> bool:
        if not self._reader.cover.lined:
            return reading.changed > 0
        if reading.lines_in_place < thresholds.LINED or displacement(reading.drift) > thresholds.DRIFT:
            return True
        # A board pushed by a whole square has its lines in place, but for those along one edge.
        covered = np.isin(SQUARES, list(reading.sighting.covered)).reshape(SIZE, SIZE)
        along_an_edge = max(covered[[0, -1]].sum(axis=1).max(), covered[:, [0, -1]].sum(axis=0).max())
        return bool(along_an_edge >= SIZE - 1 or reading.changed > thresholds.MOST_SQUARES_CHANGED)

    def _at_rest(
        self, frame: Frame, seen: BoardSighting, reading: BoardReading | None, again: bool
    ) -> BoardSighting:
        """Whatever can only happen before a game: learning the set again, and the opening roll."""
        turns = turn_of_start(seen)
        if turns is not None:
            self._opening = True
            if turns or not self._fresh:
                self._fresh = True
                return self._relearn(frame.image, self._placement.moved(QUARTER_TURNS[turns])) or seen
            return seen
        if self._is_strange(seen, again) and frame.time - self._relearned_at >= thresholds.RELEARN_GAP:
            self._relearned_at = frame.time
            if start := self._relearn(frame.image, None):
                return start
        if play_has_begun(seen):
            self._opening = self._fresh = False
        elif self._opening and reading and may_be_rolling(seen):
            return replace(
                seen, roll=read_roll(frame.image, self._placement, seen, self._learned.shades + reading.light)
            )
        return seen

    def _is_strange(self, seen: BoardSighting, again: bool) -> bool:
        """Whether this may be a starting position on another board, or from a new camera position."""
        if seen.blind:
            return True
        sixes = sum(cell.endswith("6") for cell in seen.dice.values())
        misplaced = self._far_from_learned and len(seen.dice) < 2 * SIZE and sixes >= SIZE - 1
        return misplaced or (self._opening and not self._fresh and again and not may_be_rolling(seen))

    @property
    def _far_from_learned(self) -> bool:
        learned = self._learned.placement.in_picture(self._placement.lens.width, self._placement.lens.height)
        return displacement(np.linalg.inv(learned.floor) @ self._placement.floor) > thresholds.FAR

    def _relearn(self, image: Image, guess: Placement | None) -> BoardSighting | None:
        learned = _learned_anew(image, guess)
        if learned is None:
            return None
        self._take(replace(learned, examples=self._learned.examples))
        self._refreshed, self._fresh, self._opening = profile_of(learned, image), True, True
        return self._read_at_new_place(BoardPicture(image, learned.placement), learned.placement)


def _learned_anew(image: Image, guess: Placement | None = None) -> DittleSet | None:
    try:
        return learn_near(image, guess) if guess else learn_set(image)
    except CalibrationError:
        return None


def _without(seen: BoardSighting, stale: list[bool]) -> BoardSighting:
    """The sighting with these squares covered. It is the same object if they already are."""
    squares = frozenset(compress(SQUARES, stale))
    if squares <= seen.covered:
        return seen
    cells = tuple(UNKNOWN if square in squares else cell for square, cell in zip(SQUARES, seen.cells, strict=True))
    return BoardSighting(cells, seen.covered | squares, corners=seen.corners)
