"""Dotto's set-up: the empty table, practice cards until all ten colours are seen, and the special cards."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import cv2

from calibration.colour_names import likely_missing
from calibration.dotto import GRID_SIZES, DottoSet, Symbol
from calibration.errors import CalibrationError
from companion.vision.base import Hints, Lesson, Progress, Step, Teacher
from companion.vision.core.plane import whole
from companion.vision.dotto.aiming import advise, fault_in_empty
from companion.vision.dotto.eyes import DottoEyes
from companion.vision.dotto.practice import Practice, find_practice
from companion.vision.dotto.search import search
from companion.vision.dotto.sighting import PATTERN, REVERSE, SKIP, Judge
from companion.vision.dotto.specials import learn_symbol
from companion.vision.dotto.study import COLOURS, Study, other_size, study
from companion.vision.dotto.symbols import Sign
from hardware.camera import Image

EMPTY, DONE = "empty", "done-"
MOST_PRACTICES = 30
_MOST_FAILED = 0.34
_KEPT_SIZE, _KEPT_QUALITY = 2048, 92


class DottoTeacher(Teacher):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        # Each holds the pictures that it was made from, so that their ids stay theirs.
        self._first_looks: dict[str, tuple[object, object, Practice | None]] = {}
        self._last_study: tuple[object, object, Study] | None = None

    def aim(self, image: Image, hints: Hints) -> list[str]:
        return advise(image, hints.grid)

    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        if EMPTY not in pictures:
            return Step(EMPTY, "Put the empty grid in view with the dice round it, and no card face up.")
        _check_sizes(pictures, hints)
        newest = list(pictures)[-1]
        if newest == EMPTY and (fault := fault_in_empty(pictures[EMPTY], hints.grid)):
            raise CalibrationError(fault)
        studied = self._study(pictures, hints)
        if newest.startswith(DONE) and newest not in studied.copies and self._could_tell(newest, studied):
            raise CalibrationError(_practice_fault(newest, studied, hints))
        _check_grid_size(studied, hints.grid)
        if lack := _lack(studied):
            return _practice_step(pictures, lack)
        assert studied.learned
        self._symbols(pictures, hints, studied.learned, studied)
        for kind in (SKIP, REVERSE):
            if kind not in pictures:
                return Step(kind, f"Lay a {kind} card on top of the pile, and take your hands away.", "the card")
        return None

    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> Lesson:
        _check_names(pictures)
        _check_sizes(pictures, hints)
        progress("Finding the grid and the practice cards")
        studied = self._study(pictures, hints)
        _check_grid_size(studied, hints.grid)
        unused = [name for name in _practice_pictures(pictures) if name not in studied.copies]
        if studied.learned is None or len(studied.learned.names) < 2:
            lack = _lack(studied)
            fault = _practice_fault(unused[0], studied, hints) if unused else ""
            raise CalibrationError(f"{lack} {fault}".strip() if studied.copies or not fault else fault)
        progress("Learning the special cards")
        learned = replace(studied.learned, symbols=self._symbols(pictures, hints, studied.learned, studied))
        progress("Checking what was learned")
        profile = learned.to_profile({name: _keep(image) for name, image in pictures.items()})
        eyes = DottoEyes(profile, self._judge)
        sightings = {name: eyes.read(pictures[name]) for name in studied.copies}
        failed = [name for name, sighting in sightings.items() if not sighting.complete]
        if len(failed) > _MOST_FAILED * len(sightings):
            raise CalibrationError(
                f'What was learned does not read "{failed[0]}" as complete. '
                "Check the grid's size, and take it again in even light, with the camera closer."
            )
        if _shows_a_card(pictures[EMPTY], learned, studied):
            raise CalibrationError('A card is face up in "empty". Turn it over, and take that picture again.')
        shown = next(name for name in sightings if name not in failed)
        return Lesson(
            profile, _summary(learned, unused + failed), eyes.annotate(pictures[shown], sightings[shown])
        )

    def _study(self, pictures: Mapping[str, Image], hints: Hints) -> Study:
        empty, practices = pictures[EMPTY], _practice_pictures(pictures)
        keys = {
            name: (id(image), id(empty), hints.grid, hints.corners.get(name)) for name, image in practices.items()
        }
        if self._last_study and self._last_study[0] == keys:
            return self._last_study[2]
        first_looks = {}
        for name, image in practices.items():
            if self._first_looks.get(name, [None])[0] != keys[name]:
                found = find_practice(image, empty, hints.grid, hints.corners.get(name))
                self._first_looks[name] = keys[name], (image, empty), found
            if practice := self._first_looks[name][2]:
                first_looks[name] = practice
        self._last_study = keys, (practices, empty), study(practices, first_looks, empty, hints.grid)
        return self._last_study[2]

    def _could_tell(self, name: str, studied: Study) -> bool:
        """Until a white face has been seen nothing can be learned, and a good first look has to do."""
        return studied.learned is not None or self._first_looks[name][2] is None

    def _symbols(
        self, pictures: Mapping[str, Image], hints: Hints, learned: DottoSet, studied: Study
    ) -> dict[str, Symbol]:
        symbols: dict[str, Symbol] = {}
        for kind in (kind for kind in (SKIP, REVERSE) if kind in pictures):
            image, again = pictures[kind], f"Lay the {kind} card flat on top of the pile, and take it again."
            shown = _kind_in(image, replace(learned, symbols=symbols))
            if shown == PATTERN:
                raise CalibrationError(f'"{kind}" shows a pattern card. {again}')
            symbol = learn_symbol(image, pictures[EMPTY], studied.practices, learned.size, hints.corners.get(kind))
            if symbol is None:
                raise CalibrationError(f'No sign could be made out on the card in "{kind}". {again}')
            symbols[kind] = symbol
            if any(_kind_in(pictures[known], replace(learned, symbols=symbols)) != known for known in symbols):
                fault = f"looks like the {shown} card" if shown else "could not be found a second time"
                raise CalibrationError(f'The card in "{kind}" {fault}. {again}')
        return symbols


def _kind_in(image: Image, learned: DottoSet) -> str | None:
    card = search(image, whole(image), learned).card
    return card.kind if isinstance(card, Sign) else PATTERN if card and card.seen.all() else None


def _shows_a_card(empty: Image, learned: DottoSet, studied: Study) -> bool:
    """A few loose dice in a row can pass for a card, but not for one as full as those that were built."""
    card = search(empty, whole(empty), learned).card
    fewest = min((practice.coloured | practice.blank).sum() for practice in studied.practices)
    return isinstance(card, Sign) or bool(card and card.seen.all() and card.faces.sum() >= fewest)


def _practice_pictures(pictures: Mapping[str, Image]) -> dict[str, Image]:
    return {name: image for name, image in pictures.items() if name.startswith(DONE)}


def _summary(learned: DottoSet, doubtful: list[str]) -> str:
    size, colours = learned.size, ", ".join(learned.names)
    doubt = f" Not read as a finished card: {', '.join(doubtful)}. If it was one, light the table better."
    found = f"Learned a {size}x{size} grid, skip, reverse and {len(learned.names)} colours: {colours}."
    return found + doubt * bool(doubtful)


def _check_names(pictures: Mapping[str, Image]) -> None:
    missing = [name for name in (EMPTY, SKIP, REVERSE) if name not in pictures]
    if missing or not _practice_pictures(pictures):
        name = missing[0] if missing else f"{DONE}1"
        raise CalibrationError(
            f'The picture "{name}" is missing. Dotto needs empty, done-1 and up, skip and reverse.'
        )


def _check_sizes(pictures: Mapping[str, Image], hints: Hints) -> None:
    if hints.grid not in GRID_SIZES:
        raise CalibrationError(f"A Dotto grid cannot be {hints.grid}x{hints.grid}. Use 3x3, 4x4 or 5x5.")
    if len(_practice_pictures(pictures)) > MOST_PRACTICES:
        raise CalibrationError(
            f"Set-up takes at most {MOST_PRACTICES} practice cards. Start again in better light."
        )
    for name, image in pictures.items():
        if image.shape != pictures[EMPTY].shape:
            raise CalibrationError(
                f'"{name}" is not the size of "{EMPTY}". Take every picture with one camera, without moving it.'
            )


def _check_grid_size(studied: Study, size: int) -> None:
    if seems := other_size(studied):
        raise CalibrationError(
            f"This grid looks {seems} than {size}x{size}. Start the set-up again with its size."
        )


def _lack(studied: Study) -> str:
    if studied.learned is None:
        return "No white face has been seen yet: build a card that has one."
    names = studied.learned.names
    if len(names) >= COLOURS:
        return ""
    wanted, missing = COLOURS - len(names), likely_missing(names)
    cards = "one more card" if wanted <= 3 else "more cards"
    listed = f"{', '.join(missing[:-1])} or {missing[-1]}" if len(missing) > 1 else "".join(missing)
    if len(missing) == wanted:
        return f"No {listed} has been seen yet: build {cards}."
    return f"Only {len(names)} of the ten colours have been seen, and no {listed or 'other'} yet: build {cards}."


def _practice_step(pictures: Mapping[str, Image], lack: str) -> Step:
    name = next(name for number in count(1) if (name := f"{DONE}{number}") not in pictures)
    first = "Lay a pattern card face up beside the grid, and build it."
    return Step(name, f"{lack if _practice_pictures(pictures) else first} Then take your hands away.", "the grid")


def _practice_fault(name: str, studied: Study, hints: Hints) -> str:
    if name in studied.differing:
        return f'The dice in "{name}" do not match its card. Put them right, and take it again.'
    return (
        f'No card with its finished {hints.grid}x{hints.grid} grid could be made out in "{name}". Check the '
        "grid's size, build a card with three colours or more, and keep it in full view and out of glare."
    )


def _keep(image: Image) -> bytes:
    if (shrink := _KEPT_SIZE / max(image.shape[:2])) < 1:
        image = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _KEPT_QUALITY])[1].tobytes()
