"""Everything that the practice pictures so far can teach."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.colour import misfits
from calibration.dotto import DottoSet
from companion.vision.core.plane import whole
from companion.vision.dotto import thresholds
from companion.vision.dotto.cells import Reading, read_around, read_cells
from companion.vision.dotto.colours import with_colours, with_wrong_dice
from companion.vision.dotto.placing import centred
from companion.vision.dotto.practice import Practice, lies_as_before
from companion.vision.dotto.search import search
from companion.vision.dotto.styles import learn_styles
from companion.vision.photos.photo import Photo
from hardware.camera import Image


@dataclass(frozen=True, eq=False)
class Copy:
    """A practice picture as it reads with the learned styles."""

    practice: Practice
    tints: Array
    """For each coloured cell: on the die, and on the card."""


@dataclass(frozen=True, eq=False)
class Analysis:
    size: int
    learned: DottoSet | None
    """Still without the special cards."""
    copies: Mapping[str, Copy]
    differing: tuple[str, ...] = ()
    """Pictures whose dice do not copy their card."""

    @property
    def practices(self) -> list[Practice]:
        return [copy.practice for copy in self.copies.values()]

    @property
    def faces(self) -> list[Array]:
        """For each copy, the rows and columns that hold its dice."""
        return [np.argwhere((one.coloured | one.blank).reshape(self.size, -1)) for one in self.practices]


def analysis(photos: Mapping[str, Photo], first_styles: Mapping[str, Practice], size: int) -> Analysis:
    """Learn rough styles from the pictures that gave a first guess, read all with them, and learn again."""
    result, practices = Analysis(size, None, {}), _agreeing(first_styles)
    for _ in range(2):
        if not any(practice.blank.any() for practice in practices.values()):
            break
        learned = DottoSet(size, (), *learn_styles(list(practices.values()), size), {})
        copies, differing = {}, []
        for name, photo in photos.items():
            for grid, card in _readings(photo.image, practices.get(name), learned):
                if copy := _copy(photo, grid, card, learned):
                    copies[name] = copy
                    break
            else:
                differing += [name] * _both_clear(photo.image, learned)
        for name in with_wrong_dice({name: copy.tints for name, copy in copies.items()}):
            differing.append(name)
            del copies[name]
        if not copies:
            return result if result.copies else Analysis(size, None, {}, tuple(differing))
        samples = np.concatenate([copy.tints for copy in copies.values()])
        result = Analysis(size, with_colours(learned, samples), copies, tuple(differing))
        practices = {name: copy.practice for name, copy in copies.items()}
    return result


def _agreeing(first_styles: Mapping[str, Practice]) -> dict[str, Practice]:
    """The most that agree on the size of the cells. One that took the card for the grid would spoil the rest."""

    def alike(one: Practice, other: Practice) -> bool:
        shares = np.array([one.grid.pitch / other.grid.pitch, one.card.pitch / other.card.pitch])
        return bool(abs(np.log(shares * other.photo.zoom / one.photo.zoom)).max() < thresholds.SAME_SIZE)

    groups = [
        {name: other for name, other in first_styles.items() if alike(one, other)} for one in first_styles.values()
    ]
    return max(groups, key=lambda group: sum(1 + practice.unmoved for practice in group.values()), default={})


def overflows(analysed: Analysis) -> int:
    """In how many pictures coloured dice lie in line with the cells, but outside them."""
    if (learned := analysed.learned) is None:
        return 0
    return sum(
        read_around(one.image, one.grid, analysed.size, learned.dice).coloured.sum() > one.coloured.sum()
        for one in analysed.practices
    )


def outgrows(larger: Analysis, smaller: Analysis) -> bool:
    """Whether a larger grid explains more dice, and needs its room to do so."""
    spanning = sum(np.ptp(faces, axis=0).max() >= smaller.size for faces in larger.faces)
    filled = any(np.ptp(faces, axis=0).max() == larger.size - 1 for faces in larger.faces)
    return (
        filled and 2 * spanning >= len(larger.faces) and sum(map(len, larger.faces)) > sum(map(len, smaller.faces))
    )


def other_size(analysed: Analysis) -> str:
    """Says "smaller" if the dice always fill just a 3x3 block, or "larger" if they often lie outside."""
    blocks = [len(faces) == 9 and np.ptp(faces, axis=0).max() == 2 for faces in analysed.faces]
    if analysed.size > 3 and blocks and all(blocks):
        return "smaller"
    return "larger" if overflows(analysed) > max(1, len(analysed.copies) / 3) else ""


def _readings(image: Image, practice: Practice | None, learned: DottoSet) -> Iterator[tuple[Reading, Reading]]:
    """Where the first look put them, and then wherever a search finds them."""
    if practice:
        grid = read_cells(image, practice.grid, learned.size, learned.dice)
        yield grid, read_cells(image, practice.card, learned.size, learned.cards, grid.white)
    scene = search(image, whole(image), learned)
    if scene.grid and isinstance(scene.card, Reading):
        yield scene.grid, scene.card


def _both_clear(image: Image, learned: DottoSet) -> bool:
    return any(grid.seen.all() and card.seen.all() for grid, card in _readings(image, None, learned))


def _copy(photo: Photo, grid: Reading, card: Reading, learned: DottoSet) -> Copy | None:
    size, copies = learned.size, []
    if grid.coloured.sum() == 0 or grid.faces.sum() < 2:
        return None
    for turns in range(4):
        order = np.rot90(np.arange(size * size).reshape(size, size), -turns).ravel()
        # One white face that only one of the two shows clearly need not cost the picture its colours.
        odd = card.blank[order] != grid.blank
        agree = odd.sum() <= 1 and not (odd & grid.seen & card.seen[order]).any()
        if agree and (card.coloured[order] == grid.coloured).all():
            copies.append((turns, np.stack([grid.tints, card.tints[order]], axis=1)[grid.coloured], odd))
    if not copies:
        return None
    turns, tints, odd = min(copies, key=lambda copy: misfits(copy[1][:, 0], copy[1][:, 1]).sum())
    if misfits(tints[:, 0], tints[:, 1]).max() > thresholds.WORST_COPY:
        return None
    lattices = centred(grid, size), centred(card, size).turned(turns, size)
    unmoved = lies_as_before(photo.image, photo.empty(), lattices[0], size)
    return Copy(Practice(photo, *lattices, grid.coloured, grid.blank | odd, unmoved), tints)
