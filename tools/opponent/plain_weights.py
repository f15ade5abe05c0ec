"""Weights that value only progress, tops on the far row and material. Tuning starts from them."""

from companion.opponent.node import Weights

# Each table's rows and columns.
BATTLE_SHAPES = {
    "row": (1, 7),
    "six": (7, 5),
    "five": (7, 5),
    "file": (7, 4),
    "top": (1, 6),
    "next_top": (1, 6),
    "sidestep": (1, 1),
    "hindmost": (1, 7),
    "arrived": (1, 8),
    "turn": (1, 1),
}
CLASH_SHAPES = {
    "die": (1, 1),
    "dice": (1, 8),
    "row": (1, 6),
    "top": (6, 6),
    "next_top": (6, 6),
    "side_top": (3, 6),
    "file": (6, 4),
    "guards": (6, 3),
    "turn": (1, 1),
}


def shapes(clash: bool) -> dict[str, tuple[int, int]]:
    return CLASH_SHAPES if clash else BATTLE_SHAPES


def plain_weights(clash: bool, *, row: int, pip: int, die: int, sidestep: int = 0, power: float = 1) -> Weights:
    """With a `power` above 1, each row is worth more than the one before."""
    weights = {name: [0] * (rows * columns) for name, (rows, columns) in shapes(clash).items()}
    weights["row"] = [round(row * at**power) for at in range(len(weights["row"]))]
    if clash:
        return {**weights, "die": [die]}
    return {**weights, "top": [pip * top for top in range(1, 7)], "sidestep": [-sidestep]}
