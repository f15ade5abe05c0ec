"""Everything that the practice pictures so far can teach."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from calibration.colour import Floats, cluster, lab, misfits
from calibration.colour_names import name_colours
from calibration.dotto import DottoSet
from companion.vision.core.plane import whole
from companion.vision.dotto.cells import Reading, read_cells
from companion.vision.dotto.looks import learn_looks
from companion.vision.dotto.placing import centred
from companion.vision.dotto.practice import Practice, lies_as_before
from companion.vision.dotto.search import search
from hardware.camera import Image

COLOURS = 10
_ALIKE = 8.0
_WORST_COPY = 28.0
_SAME_SIZE = 0.15  # as a logarithm


@dataclass(frozen=True, eq=False)
class Copy:
    """A practice picture as the learned looks read it."""

    practice: Practice
    tints: Floats
    """For each coloured cell: on the die, and on the card."""


@dataclass(frozen=True, eq=False)
class Study:
    learned: DottoSet | None
    """Still without the special cards."""
    copies: Mapping[str, Copy]
    differing: tuple[str, ...] = ()
    """Pictures whose dice do not copy their card."""

    @property
    def practices(self) -> list[Practice]:
        return [copy.practice for copy in self.copies.values()]


def study(pictures: Mapping[str, Image], first_looks: Mapping[str, Practice], empty: Image, size: int) -> Study:
    """Learn rough looks from the pictures that gave a first look, read all with them, and learn again."""
    result, practices = Study(None, {}), _agreeing(first_looks)
    for _ in range(2):
        if not any(practice.blank.any() for practice in practices.values()):
            break
        learned = DottoSet(size, (), *learn_looks(list(practices.values()), empty, size), {})
        copies, differing = {}, []
        for name, image in pictures.items():
            for grid, card in _readings(image, practices.get(name), learned):
                if copy := _copy(image, empty, grid, card, learned):
                    copies[name] = copy
                    break
            else:
                differing += [name] * _both_clear(image, learned)
        if not copies:
            break
        result = Study(_with_colours(learned, list(copies.values())), copies, tuple(differing))
        practices = {name: copy.practice for name, copy in copies.items()}
    return result


def _agreeing(first_looks: Mapping[str, Practice]) -> dict[str, Practice]:
    """The most that agree on the size of the cells. One that took the card for the grid would spoil the rest."""

    def alike(one: Practice, other: Practice) -> bool:
        shares = one.grid.pitch / other.grid.pitch, one.card.pitch / other.card.pitch
        return bool(abs(np.log(shares)).max() < _SAME_SIZE)

    groups = [
        {name: other for name, other in first_looks.items() if alike(one, other)} for one in first_looks.values()
    ]
    return max(groups, key=lambda group: sum(1 + practice.unmoved for practice in group.values()), default={})


def other_size(studied: Study) -> str:
    """Says "smaller" if the dice always fill just a 3x3 block, or "larger" if they often lie outside."""
    if (learned := studied.learned) is None:
        return ""
    size, blocks, overflows = learned.size, 0, 0
    for practice in studied.practices:
        dice = np.argwhere((practice.coloured | practice.blank).reshape(size, size))
        blocks += size > 3 and len(dice) == 9 and np.ptp(dice, axis=0).max() == 2
        around = read_cells(practice.image, practice.grid.moved(-1 - 1j), size + 2, learned.dice)
        overflows += around.coloured.sum() > practice.coloured.sum()
    return (
        "smaller"
        if blocks == len(studied.copies)
        else "larger"
        if overflows > max(1, len(studied.copies) / 3)
        else ""
    )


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


def _copy(image: Image, empty: Image, grid: Reading, card: Reading, learned: DottoSet) -> Copy | None:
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
    if misfits(tints[:, 0], tints[:, 1]).max() > _WORST_COPY:
        return None
    lattices = centred(grid, size), centred(card, size).turned(turns, size)
    unmoved = lies_as_before(image, empty, lattices[0], size)
    return Copy(Practice(image, *lattices, grid.coloured, grid.blank | odd, unmoved), tints)


def _with_colours(learned: DottoSet, copies: list[Copy]) -> DottoSet:
    samples = np.concatenate([copy.tints for copy in copies])
    tints = np.array([np.median(samples[group], axis=0) for group in cluster(samples, COLOURS, _ALIKE)])
    _, a, b = lab(tints[:, 0]).T
    tints = tints[np.argsort(np.arctan2(b, a) % (2 * np.pi))]
    return replace(
        learned,
        names=name_colours(tints[:, 0]),
        dice=replace(learned.dice, tints=tints[:, 0]),
        cards=replace(learned.cards, tints=tints[:, 1]),
    )
