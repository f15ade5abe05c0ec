"""A position as one line: `w Ba7=645 Wa1=632`."""

import re
from collections.abc import Mapping

from companion.rules.dittle.dice import Die, Side
from companion.rules.errors import PositionError

MAX_POSITION_LENGTH = 1000
_DIE = re.compile(r"([wb])([a-z][0-9])=([0-9])([0-9])([0-9])")


def write_position(turn: Side, dice: Mapping[str, Die]) -> str:
    words = sorted(f"{die.side}{square}={die.up}{die.south}{die.east}" for square, die in dice.items())
    return " ".join([turn.lower(), *words])


def read_position(text: str) -> tuple[Side, dict[str, Die]]:
    """Checks the spelling only. Whether such dice can stand there is the board's concern."""
    if len(text) > MAX_POSITION_LENGTH:
        raise PositionError(f"A position has at most {MAX_POSITION_LENGTH} characters. Give one position a line.")
    turn, *words = text.replace("\ufeff", "").split() or [""]
    if turn.upper() not in tuple(Side):
        raise PositionError(f'A position starts with the side to move, "w" or "b", not {turn[:20]!r}.')
    dice = {}
    for word in words:
        parts = _DIE.fullmatch(word.lower())
        if not parts:
            raise PositionError(
                f"{word[:20]!r} is not a die. Write colour, square, = and three faces, as in Wa1=632."
            )
        side, square, *faces = parts.groups()
        if square in dice:
            raise PositionError(f"Two dice stand on {square}. Move or remove one.")
        dice[square] = Die(Side(side.upper()), *map(int, faces))
    return Side(turn.upper()), dice
