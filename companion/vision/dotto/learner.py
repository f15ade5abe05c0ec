"""Dotto's set-up: the empty table, practice cards until every colour is seen, and the special cards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from calibration.arrays import Array
from calibration.colour_labels import colour_label
from calibration.colour_names import likely_missing
from calibration.dotto import GRID_SIZES, DottoSet, Symbol
from calibration.errors import CalibrationError, PictureError
from calibration.profile import Profile
from calibration.schema import to_json
from companion.phrases import listed, phrase, plural, sentences
from companion.vision.base import (
    CARD_BY_HAND,
    Check,
    HandOutline,
    Hints,
    LearnedSet,
    Learner,
    Progress,
    Step,
    Truth,
)
from companion.vision.core.plane import whole
from companion.vision.dotto.aiming import advise, fault_in_empty
from companion.vision.dotto.analysis import Analysis, other_size
from companion.vision.dotto.analysis_cache import AnalysisCache
from companion.vision.dotto.colours import USUAL_COLOURS, with_known_colours
from companion.vision.dotto.faults import HAND, arm_hid_the_grid, practice_fault
from companion.vision.dotto.lessons import study
from companion.vision.dotto.observer import DottoObserver
from companion.vision.dotto.search import search
from companion.vision.dotto.sighting import PATTERN, REVERSE, SKIP, Judge
from companion.vision.dotto.specials import learn_symbol
from companion.vision.dotto.symbols import Sign
from companion.vision.photos.photo import ARM_IN_EMPTY
from hardware.camera import Image

EMPTY, DONE = "empty", "done-"
MOST_PRACTICES = 30
_MOST_ASKED = 10  # practice cards. A colour that none of so many shows can wait to be met in play
_MOST_SUGGESTED = 3  # colours
_MOST_FAILED = 0.34  # of the practice cards
_UNREAD = phrase("It does not read as a finished card. Take it again in even light, with the camera closer.")
_NO_WHITE = phrase("No white face has been seen yet: build a card that has one.")
_LOOKS_LIKE = {SKIP: phrase("It looks like the skip card."), REVERSE: phrase("It looks like the reverse card.")}
_LAY_AGAIN = {
    SKIP: phrase("Lay the skip card flat on top of the pile, and take it again."),
    REVERSE: phrase("Lay the reverse card flat on top of the pile, and take it again."),
}
_FIXED_STEPS = (
    Step(
        EMPTY,
        phrase("Empty grid"),
        phrase("Put the empty grid in view with the dice round it, and no card face up."),
    ),
    Step(
        SKIP,
        phrase("Skip card"),
        phrase("Lay a skip card on top of the pile, and take your hands away."),
        CARD_BY_HAND,
    ),
    Step(
        REVERSE,
        phrase("Reverse card"),
        phrase("Lay a reverse card on top of the pile, and take your hands away."),
        CARD_BY_HAND,
    ),
)


class DottoLearner(Learner):
    edition = 1

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._cache = AnalysisCache()

    def aim(self, image: Image, hints: Hints) -> list[str]:
        return advise(image, hints.grid or GRID_SIZES[0])

    def step_for(self, picture: str) -> Step | None:
        if picture.startswith(DONE):
            return _practice_step(picture)
        return next((step for step in _FIXED_STEPS if step.picture == picture), None)

    def extra_steps(self, pictures: Mapping[str, Image]) -> Sequence[Step]:
        return [_next_practice(pictures)] if 0 < len(_practice_pictures(pictures)) < MOST_PRACTICES else []

    def grid_found(self) -> int | None:
        return self._cache.latest.size if self._cache.latest else None

    def inherit(self, relearned: Profile, old: Profile) -> Profile:
        return with_known_colours(DottoSet.from_profile(relearned), DottoSet.from_profile(old)).to_profile({})

    def study(self, profile: Profile, image: Image, truth: Truth) -> Mapping[str, Array]:
        return study(DottoSet.from_profile(profile), image, truth["complete"])

    def checker(self, profile: Profile) -> Check:
        observer = DottoObserver(profile, self._judge)

        def mistakes(image: Image, truth: Truth) -> set[str]:
            seen = to_json(observer.read(image))
            return {key for key, value in truth.items() if seen[key] != value}

        return mistakes

    def truth_of(self, picture: str) -> Truth:
        return {"complete": True} if picture.startswith(DONE) else {"card": None if picture == EMPTY else picture}

    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        if EMPTY not in pictures:
            return self.step_for(EMPTY)
        newest = list(pictures)[-1]
        if newest == EMPTY and (fault := fault_in_empty(pictures[EMPTY], hints.grid or GRID_SIZES[0])):
            raise PictureError(EMPTY, fault)
        analysed = self._analysis(pictures, hints)
        if newest.startswith(DONE) and self._is_at_fault(newest, analysed):
            raise PictureError(newest, self._fault(newest, pictures, hints, analysed))
        practices = _practice_pictures(pictures)
        if analysed.learned is None:
            return _next_practice(pictures, _NO_WHITE if practices else "")
        _check_empty(pictures[EMPTY], analysed.learned, analysed)
        names = analysed.learned.names
        if len(names) < 2:
            return _next_practice(pictures, phrase("Only one colour has been seen: build a card with others."))
        if len(names) < USUAL_COLOURS and len(practices) < _MOST_ASKED and not hints.enough:
            return replace(_next_practice(pictures, _lack(names)), way_past=phrase("That's all the colours"))
        self._symbols(pictures, hints, analysed.learned, analysed)
        return next((self.step_for(kind) for kind in (SKIP, REVERSE) if kind not in pictures), None)

    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
        _check_names(pictures)
        progress(phrase("Finding the grid and the practice cards"))
        analysed = self._analysis(pictures, hints)
        left_out = {
            name: self._fault(name, pictures, hints, analysed)
            for name in _practice_pictures(pictures)
            if self._is_at_fault(name, analysed)
        }
        if analysed.learned is None or len(analysed.learned.names) < 2:
            if left_out:
                raise PictureError(*next(iter(left_out.items())))
            raise CalibrationError(
                phrase("No practice card shows a white face and two colours. Add one that does.")
            )
        _check_empty(pictures[EMPTY], analysed.learned, analysed)
        progress(phrase("Learning the special cards"))
        learned = replace(analysed.learned, symbols=self._symbols(pictures, hints, analysed.learned, analysed))
        progress(phrase("Checking what was learned"))
        # Again, now that a special card left face up can be known.
        _check_empty(pictures[EMPTY], learned, analysed)
        profile = learned.to_profile({})
        observer = DottoObserver(profile, self._judge)
        sightings = {name: observer.read(pictures[name]) for name in analysed.copies}
        failed = [name for name, sighting in sightings.items() if not sighting.complete]
        if len(failed) > _MOST_FAILED * len(sightings):
            raise PictureError(failed[0], _UNREAD)
        shown = next(name for name in sightings if name not in failed)
        size, names = learned.size, learned.names
        summary = plural(
            "Learned a {size}x{size} grid, skip, reverse and {count} colour: {colours}.",
            "Learned a {size}x{size} grid, skip, reverse and {count} colours: {colours}.",
            len(names),
            size=size,
            colours=listed(map(colour_label, names)),
        )
        overlay = observer.annotate(pictures[shown], sightings[shown])
        return LearnedSet(profile, summary, overlay, left_out | dict.fromkeys(failed, _UNREAD))

    def _analysis(self, pictures: Mapping[str, Image], hints: Hints) -> Analysis:
        if hints.grid not in (None, *GRID_SIZES):
            raise CalibrationError(
                phrase("A Dotto grid cannot be {size}x{size}. Use 3x3, 4x4 or 5x5.", size=hints.grid)
            )
        if len(practices := _practice_pictures(pictures)) > MOST_PRACTICES:
            raise CalibrationError(
                phrase("Set-up takes at most {most} practice cards. Use fewer.", most=MOST_PRACTICES)
            )
        analysed = self._cache.analysis(practices, pictures[EMPTY], hints)
        if hints.grid and (seems := other_size(analysed)):
            looks = (
                phrase("This grid looks smaller than {size}x{size}.", size=hints.grid)
                if seems == "smaller"
                else phrase("This grid looks larger than {size}x{size}.", size=hints.grid)
            )
            raise CalibrationError(sentences(looks, phrase("Set up again without giving its size.")))
        return analysed

    def _is_at_fault(self, name: str, analysed: Analysis) -> bool:
        """Until a white face has been seen nothing can be learned, and a good first look has to do."""
        if analysed.learned:
            return name not in analysed.copies
        look = self._cache.first_look(name, analysed.size)
        return look is None or bool(look.blank.any())

    def _fault(self, name: str, pictures: Mapping[str, Image], hints: Hints, analysed: Analysis) -> str:
        photo = self._cache.photo(name, pictures[name], pictures[EMPTY], hints)
        fault = practice_fault(name, photo, analysed, hints.corners.get(name))
        told = hints.grid and not analysed.learned
        return (
            sentences(fault, phrase("Check too that the grid is {size}x{size}.", size=hints.grid))
            if told
            else fault
        )

    def _symbols(
        self, pictures: Mapping[str, Image], hints: Hints, learned: DottoSet, analysed: Analysis
    ) -> dict[str, Symbol]:
        symbols: dict[str, Symbol] = {}
        # In the order taken, so that of two alike the newer is blamed.
        for kind in (name for name in pictures if name in (SKIP, REVERSE)):
            photo = self._cache.photo(kind, pictures[kind], pictures[EMPTY], hints)
            shown = _kind_in(photo.image, replace(learned, symbols=symbols))
            if shown == PATTERN:
                fault = phrase("It shows a pattern card.")
            elif symbol := learn_symbol(photo, analysed.practices, learned.size, hints.corners.get(kind)):
                symbols[kind] = symbol
                if all(_kind_in(pictures[known], replace(learned, symbols=symbols)) == known for known in symbols):
                    continue
                fault = _LOOKS_LIKE[shown] if shown else phrase("The card's sign is not clear.")
            else:
                fault = phrase("No sign could be made out on the card.")
            again = sentences(fault, _LAY_AGAIN[kind])
            raise PictureError(kind, HAND if not shown and photo.arms()[0].any() else again)
        return symbols


def _kind_in(image: Image, learned: DottoSet) -> str | None:
    card = search(image, whole(image), learned).card
    return card.kind if isinstance(card, Sign) else PATTERN if card and card.seen.all() else None


def _check_empty(empty: Image, learned: DottoSet, analysed: Analysis) -> None:
    if all(arm_hid_the_grid(practice, learned.size) for practice in analysed.practices):
        raise PictureError(EMPTY, ARM_IN_EMPTY)
    # A few loose dice in a row can pass for a card, but not for one as full as those that were built.
    card = search(empty, whole(empty), learned).card
    fewest = min(map(len, analysed.faces))
    if isinstance(card, Sign) or (card and card.seen.all() and card.faces.sum() >= fewest):
        raise PictureError(EMPTY, phrase("A card is face up. Turn it over, and take it again."))


def _practice_pictures(pictures: Mapping[str, Image]) -> dict[str, Image]:
    return {name: image for name, image in pictures.items() if name.startswith(DONE)}


def _check_names(pictures: Mapping[str, Image]) -> None:
    missing = [name for name in (EMPTY, SKIP, REVERSE) if name not in pictures]
    if missing or not _practice_pictures(pictures):
        name = missing[0] if missing else f"{DONE}1"
        raise CalibrationError(
            f'The picture "{name}" is missing. Dotto needs empty, done-1 and up, skip and reverse.'
        )


def _lack(names: tuple[str, ...]) -> str:
    such_as = listed(map(colour_label, likely_missing(names)[:_MOST_SUGGESTED]), either=True)
    seen = plural("{count} colour has been seen.", "{count} colours have been seen.", len(names))
    return sentences(seen, phrase("Build a card with more, such as {colours}.", colours=such_as))


def _next_practice(pictures: Mapping[str, Image], lack: str = "") -> Step:
    return _practice_step(next(name for number in count(1) if (name := f"{DONE}{number}") not in pictures), lack)


def _practice_step(name: str, lack: str = "") -> Step:
    build = lack or phrase("Lay a pattern card face up beside the grid, and build it.")
    number = name.removeprefix(DONE)
    title = phrase("Practice card {number}", number=number)
    instruction = sentences(build, phrase("Then take your hands away."))
    offer = phrase("Add practice card {number}", number=number)
    by_hand = HandOutline(phrase("the grid"), phrase("Drag the four rings onto the corners of the grid."))
    return Step(name, title, instruction, by_hand, spare=True, offer=offer)
