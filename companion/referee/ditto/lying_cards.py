"""The cards on the table from one sighting to the next: which are new, and which were only moved."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from math import inf

from calibration.ditto import BACK
from companion.referee.ditto import thresholds
from companion.vision.core.cards import Arrival, CardTracker, Likeness, TrackedCard
from companion.vision.ditto.geometry import CardOutline, camera_move
from companion.vision.ditto.sighting import CameraPose, DittoSighting, SeenCard
from companion.vision.ditto.stream_thresholds import UNMOVED


class Age(Enum):
    NEW = auto()
    UNJUDGED = auto()
    """It lay there when watching began, or its reveal was taken back. It counts only on request."""
    SPENT = auto()


@dataclass(eq=False)
class LyingCard:
    seen: SeenCard
    outline: CardOutline
    face_down: bool
    since: float
    """When it was first seen at this place and let go."""
    age: Age = Age.NEW
    played: bool = False
    """It lies where it lay in a reveal, so it is neither a discard pile nor a deck."""
    set_aside: bool = False
    """It was played, and then moved only far enough to make room."""
    nudged: bool = False
    """It has shifted a little, or its like was laid in its place without the place being seen bare."""
    on: "LyingCard | None" = field(default=None, repr=False)
    hidden_since: float | None = None
    left_at: float = inf

    @property
    def name(self) -> str | None:
        return self.seen.name

    @property
    def at(self) -> complex:
        return self.outline.middle

    def is_at(self, other: "LyingCard") -> bool:
        """Whether both could be one card that has not been touched."""
        if self.face_down != other.face_down or (self.name and other.name and self.name != other.name):
            return False
        if not self.outline.covers(other.outline):
            return False
        slack = UNMOVED if self.name and other.name else thresholds.ROUGHLY_UNMOVED
        return self.outline.misfit(other.outline) < slack


class LyingCards:
    """Places are on the table: in the pixels of the first picture, however the camera has moved since."""

    def __init__(self, first: DittoSighting, t: float, pose: CameraPose) -> None:
        """`pose` takes the table to this first picture."""
        self.pose, self._camera = pose, first.camera
        self.lying: list[LyingCard] = []
        """The top of each pile, whether it shows or a hand hides it."""
        self.covered: list[LyingCard] = []
        self.left: list[LyingCard] = []
        """Taken since the last `age_all`, and not seen since."""
        self.clutter: list[complex] = []
        self._old_clutter: list[complex] = []
        self._tracker: CardTracker[LyingCard] = CardTracker()
        self._tracked: dict[LyingCard, TrackedCard[LyingCard]] = {}
        self.see(first, t)
        self.age_all(Age.UNJUDGED)

    def see(self, sighting: DittoSighting, t: float) -> None:
        self._follow(sighting.camera)
        shown, hidden = self._placed(sighting, t)
        arrived, missing = [], list(self.lying)
        for card in (*shown, *hidden):
            if same := next((old for old in missing if old.is_at(card)), None):
                missing.remove(same)
                self._see_again(same, card, t)
            else:
                arrived.append(card)
        for card in missing:
            self.lying.remove(card)
            if any(other.outline.covers(card.outline) for other in (*arrived, *self.lying)):
                self.covered = [*self.covered, card][-thresholds.MOST_REMEMBERED :]
            else:
                self._take(card, t)
        for card in arrived:
            self._enter(card, t)
        for card in [c for c in self.covered if not any(top.outline.covers(c.outline) for top in self.lying)]:
            self.covered.remove(card)
            self._take(card, t)
        self.clutter = [self.pose.to_table(complex(*at)) for at in sighting.clutter]
        self._tracked = {card: self._tracked[card] for card in (*self.lying, *self.covered)}

    def age_all(self, age: Age, *, face_down: bool = True) -> None:
        """No card that lies there now is new any more."""
        for card in (*self.lying, *self.covered, *self.left):
            if (face_down or not card.face_down) and card.age is not Age.SPENT:
                card.age = age
            card.nudged = card.nudged and card.age is Age.NEW
        if face_down:
            self.left, self._old_clutter = [], self.clutter

    def new_clutter(self, length: float) -> list[complex]:
        return [at for at in self.clutter if all(abs(at - old) > length / 4 for old in self._old_clutter)]

    def find_again(self, later: DittoSighting, zoom: float) -> bool:
        """Place the camera by the cards after a break in the stream, and say whether those in play still show."""
        self._camera, self.pose = (
            later.camera,
            CameraPose(turn=self.pose.turn * zoom, shift=self.pose.shift * zoom),
        )
        before, after = ([(c.name, c.outline) for c in cards] for cards in (self.lying, self._placed(later, 0)[0]))
        if move := camera_move(before, after):
            self.pose = CameraPose(turn=self.pose.turn * move.turn, shift=self.pose.to_picture(move.shift))
        shown = self._placed(later, 0)[0]
        lost = [old for old in self.lying if not any(old.is_at(card) for card in shown)]
        return len(lost) < len(self.lying) and all(old.face_down and old.age is not Age.NEW for old in lost)

    def _follow(self, camera: CameraPose) -> None:
        before, self._camera = self._camera, camera
        turn = self.pose.turn * camera.turn / before.turn
        self.pose = CameraPose(turn=turn, shift=camera.to_picture(before.to_table(self.pose.shift)))

    def _placed(self, sighting: DittoSighting, t: float) -> tuple[list[LyingCard], list[LyingCard]]:
        def placed(cards: Iterable[SeenCard], face_down: bool = False) -> list[LyingCard]:
            return [
                LyingCard(
                    card,
                    CardOutline(tuple(self.pose.to_table(complex(*corner)) for corner in card.corners)),
                    face_down or card.name == BACK,
                    t,
                )
                for card in cards
            ]

        hidden = [replace(card, since=inf, hidden_since=t) for card in placed(sighting.hidden)]
        return placed(sighting.cards) + placed(sighting.backs, True), hidden

    def _see_again(self, card: LyingCard, now: LyingCard, t: float) -> None:
        if now.hidden_since is not None:
            card.hidden_since = t if card.hidden_since is None else card.hidden_since
            return
        put_straight = now.name and not card.name
        card.hidden_since, card.since = None, t if put_straight else min(card.since, t)
        if now.name or not card.name:
            card.seen, card.outline = now.seen, now.outline

    def _take(self, card: LyingCard, t: float) -> None:
        card.left_at = t
        self._tracker.take(self._tracked[card], t)
        self.left = [*self.left, card][-thresholds.MOST_REMEMBERED :]

    def _enter(self, card: LyingCard, t: float) -> None:
        corners = [(corner.real, corner.imag) for corner in card.outline.corners]
        tracked, arrival = self._tracker.find(card, corners, t, partial(self._likeness, card, t))
        self._tracked[card] = tracked
        if earlier := tracked.earlier:
            self.covered, self.left = ([c for c in cs if c is not earlier] for cs in (self.covered, self.left))
            card.age = earlier.age
            if arrival is Arrival.SLID:
                card.nudged = abs(card.at - earlier.at) < thresholds.NUDGE * card.outline.length
                card.played = earlier.played and card.nudged
                card.set_aside = (
                    earlier.played and abs(card.at - earlier.at) < thresholds.ASIDE * card.outline.length
                )
            else:
                card.since, card.played, card.nudged = earlier.since, earlier.played, earlier.nudged
        if below := [old for old in (*self.covered, *self.lying) if card.outline.covers(old.outline)]:
            card.on = max(below, key=lambda old: old.since)
            card.on.on = None
        self.lying.append(card)

    def _likeness(self, card: LyingCard, t: float, old: LyingCard) -> Likeness:
        """Each deck has many of a kind, so only place and time can show that two cards are one."""
        if old in self.covered:
            if old.is_at(card):
                return Likeness.IN_PLACE
            laid_on_it = old.seen.alone and card.seen.alone is False
            # It was on top until this very sighting, and the card that now covers its place looks the same.
            replaced = self._tracked[old] in self._tracker.tops and card.outline.covers(old.outline)
            moved = replaced and not laid_on_it
        else:
            moved = 0 <= t - old.left_at < thresholds.SLIDE
        alike = old.face_down == card.face_down and (old.name == card.name or None in (old.name, card.name))
        near = card.outline.covers(old.outline)
        return Likeness.SAME_FACE if moved and alike and (near or old.name == card.name) else Likeness.OTHER
