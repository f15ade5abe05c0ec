"""Squares and dice as small numbers, each as its owner sees it, so that both sides share every table.

A square is 7 * row + file, with row 0 as the owner's base. A pose is an index into POSES.
"""

from collections.abc import Callable, Collection
from itertools import product
from typing import NamedTuple, TypeAlias

from companion.opponent.situation import Situation
from companion.rules.dittle import Die, Side
from companion.rules.dittle.dice import FACES, WAYS, exists, tilted
from companion.rules.dittle.squares import FILES

SIZE = len(FILES)
CELLS = range(SIZE * SIZE)
LAST_ROW = SIZE - 1
FAR = LAST_ROW * SIZE
"""The lowest square of the far row."""
UNKNOWN = 0

Army: TypeAlias = dict[int, int]
"""One side's poses, by square."""


class Faces(NamedTuple):
    """Any of them may be UNKNOWN, and stays so as the die rolls."""

    up: int
    near: int
    """Toward the owner, so it comes up on a tilt forward."""
    east: int


def _poses() -> dict[Faces, list[Faces]]:
    poses: dict[Faces, list[Faces]] = {}
    for whole in product(FACES, repeat=3):
        if exists(Die(Side.WHITE, *whole)):
            for known in product(*((face, UNKNOWN) for face in whole)):
                poses.setdefault(Faces(*known), []).append(Faces(*whole))
    return poses


POSES = _poses()
"""What may be known of a die, with each whole die that fits it."""
_POSE = {faces: pose for pose, faces in enumerate(POSES)}
TILTED = [
    # The face opposite an unknown one comes out as 7.
    [_POSE[Faces(*(face % 7 for face in tilted(Die(Side.WHITE, *faces), way)[1:]))] for way in WAYS[Side.WHITE]]
    for faces in POSES
]
"""By pose, then by way: forward, west, east."""
TOPS = [[pick(whole.up for whole in fitting) for fitting in POSES.values()] for pick in (min, max)]
"""By the parity of the ply, then by pose. An unknown top counts low for the chooser, and high for the other."""
FLIPPED = [(LAST_ROW - square // SIZE) * SIZE + square % SIZE for square in CELLS]
"""The same square as the other side numbers it."""


def shifted(square: int, files: int, rows: int) -> int | None:
    row, file = square // SIZE + rows, square % SIZE + files
    return row * SIZE + file if 0 <= row < SIZE and 0 <= file < SIZE else None


STEPS = [
    [(way, to) for way, step in enumerate(WAYS[Side.WHITE]) if (to := shifted(square, *step)) is not None]
    for square in CELLS
]
"""By square: each way that stays on the board, and the square beside it there."""


def bits(squares: Collection[int]) -> int:
    return sum(1 << square for square in squares)


def off_centre(square: int) -> int:
    return abs(square % SIZE - SIZE // 2)


def square_of(name: str, side: Side) -> int:
    square = (int(name[1]) - 1) * SIZE + FILES.index(name[0])
    return square if side is Side.WHITE else FLIPPED[square]


def pose_of(dice: Collection[Die]) -> int:
    views = [(die.up, die.south if die.side is Side.WHITE else 7 - die.south, die.east) for die in dice]
    return _POSE[Faces(*(seen[0] if len(set(seen)) == 1 else UNKNOWN for seen in zip(*views, strict=True)))]


def army_of(situation: Situation, side: Side) -> Army:
    own = {name: dice for name, dice in sorted(situation.dice.items()) if min(dice).side is side}
    return {square_of(name, side): pose_of(dice) for name, dice in own.items()}


def table_of(worth: Callable[[Faces, int], int]) -> list[list[int]]:
    """By pose, then by square. A die with unknown faces is worth the mean of those that it may be."""
    whole = {faces: [worth(faces, square) for square in CELLS] for faces in POSES if UNKNOWN not in faces}
    return [
        [sum(column) // len(column) for column in zip(*(whole[faces] for faces in fitting), strict=True)]
        for fitting in POSES.values()
    ]
