"""Battle for the search: its moves, its ending and its evaluation."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from companion.opponent.encoding import (
    CELLS,
    FAR,
    FLIPPED,
    LAST_ROW,
    POSES,
    SIZE,
    STEPS,
    TILTED,
    TOPS,
    Army,
    Faces,
    bits,
    off_centre,
    table_of,
)
from companion.opponent.node import WIN, Node, Ply, Term, Weights, weigh
from companion.rules.dittle import DittleRules
from companion.rules.dittle.board import STAY_AT_HOME_COST
from companion.rules.dittle.dice import DICE_A_SIDE

# A tally counts a side's dice in each file, or in each row, with one octal digit for each.
_FILE_TALLY = [1 << 3 * (square % SIZE) for square in CELLS]
_ROW_TALLY = [1 << 3 * (square // SIZE) for square in CELLS]
_BIT = [1 << square for square in CELLS]
_FULL_ROW = bits(range(SIZE))
# By square, then by way: the bits of the crossed square and the landing, the first alone, and the landing.
_HOPS = [
    {
        way: (bits([crossed, landing]), bits([crossed]), landing)
        for way, crossed in STEPS[square]
        for onward, landing in STEPS[crossed]
        if onward == way
    }
    for square in CELLS
]
_ANY_HOP = [tuple(hops.values()) for hops in _HOPS]
_CROSSABLE = [sum(crossed for _, crossed, _ in hops) for hops in _ANY_HOP]


def _counts(tally: int) -> list[int]:
    return [tally >> 3 * line & 7 for line in range(SIZE)]


def _sidesteps(files: int) -> int:
    """How many steps sideways it takes to give each die a file of its own."""
    counts = _counts(files)
    return sum(
        max(0, dice - room) for way in (counts, counts[::-1]) for room, dice in enumerate(accumulate(way), 1)
    )


def sidesteps(army: Army) -> int:
    return _sidesteps(sum(_FILE_TALLY[square] for square in army))


def _place_of(face: int, faces: Faces) -> int:
    """Up, near, down, away, or at either side."""
    ring = (faces.up, faces.near, 7 - faces.up, 7 - faces.near)
    return ring.index(face) if face in ring else len(ring)


def _die_terms(faces: Faces, square: int) -> list[Term]:
    row = square // SIZE
    terms = [
        ("row", row),
        ("six", 5 * row + _place_of(6, faces)),
        ("five", 5 * row + _place_of(5, faces)),
        ("file", 4 * row + off_centre(square)),
    ]
    if row == LAST_ROW:
        terms.append(("top", faces.up - 1))
    elif row == LAST_ROW - 1:
        terms.append(("next_top", faces.near - 1))
    return terms


def _file_terms(files: int) -> list[Term]:
    return [("sidestep", 0)] * _sidesteps(files)


def _row_terms(rows: int) -> list[Term]:
    counts = _counts(rows)
    return [("hindmost", next((row for row, dice in enumerate(counts) if dice), 0)), ("arrived", counts[LAST_ROW])]


def _tallies(army: Army) -> tuple[int, int]:
    return sum(_FILE_TALLY[square] for square in army), sum(_ROW_TALLY[square] for square in army)


def _army_terms(army: Army) -> list[Term]:
    faces, (files, rows) = list(POSES), _tallies(army)
    dice = [term for square, pose in army.items() for term in _die_terms(faces[pose], square)]
    return dice + _file_terms(files) + _row_terms(rows)


def _landings(start: int, taken: int) -> list[int]:
    """`start`, and wherever hops that may turn lead from it."""
    reached = [start]
    for square in reached:
        for both, crossed, landing in _ANY_HOP[square]:
            if taken & both == crossed and landing not in reached:
                reached.append(landing)
    return reached


class BattleTables:
    """Weights, laid out for quick look-up."""

    def __init__(self, weights: Weights) -> None:
        self.dice = table_of(lambda faces, square: weigh(_die_terms(faces, square), weights))
        self.files = cache(lambda files: weigh(_file_terms(files), weights))
        self.rows = cache(lambda rows: weigh(_row_terms(rows), weights))

    def node(self, mine: Army, theirs: Army, rules: DittleRules, ply: int) -> "BattleNode":
        taken = [*mine, *(FLIPPED[square] for square in theirs)]
        views = bits(taken), bits([FLIPPED[square] for square in taken])
        score = self._worth(mine) - self._worth(theirs)
        return BattleNode(self, rules, mine, theirs, _tallies(mine), _tallies(theirs), *views, score, ply)

    def _worth(self, army: Army) -> int:
        files, rows = _tallies(army)
        return sum(self.dice[pose][square] for square, pose in army.items()) + self.files(files) + self.rows(rows)


class BattleNode(Node):
    __slots__ = ("_my_tallies", "_rules", "_tables", "_taken", "_taken_flipped", "_their_tallies")

    def __init__(
        self,
        tables: BattleTables,
        rules: DittleRules,
        mine: Army,
        theirs: Army,
        my_tallies: tuple[int, int],
        their_tallies: tuple[int, int],
        taken: int,
        taken_flipped: int,
        score: int,
        ply: int,
    ) -> None:
        self._tables, self._rules = tables, rules
        self.mine, self.theirs = mine, theirs
        self._my_tallies, self._their_tallies = my_tallies, their_tallies
        self._taken, self._taken_flipped = taken, taken_flipped
        self.score, self.ply = score, ply
        # Only a move that fills the mover's far row can end the game.
        self.result = self.stalemate() if taken & _FULL_ROW == _FULL_ROW and self._full_row_ends_it() else None

    def blocks_the_end(self) -> bool:
        return self._taken & _FULL_ROW == _FULL_ROW and self._their_arrivals() > DICE_A_SIDE // 2

    def moves(self) -> Iterator[Ply]:
        worth, by_files, by_rows = self._tables.dice, self._tables.files, self._tables.rows
        all_files, all_rows = self._my_tallies
        shape = by_files(all_files) + by_rows(all_rows)
        for origin, pose in reversed(self.mine.items()):
            taken = self._taken ^ _BIT[origin]
            before = worth[pose][origin] + shape
            files, rows = all_files - _FILE_TALLY[origin], all_rows - _ROW_TALLY[origin]
            for way, beside in STEPS[origin]:
                if taken & _BIT[beside]:
                    landed, targets = pose, self._hops_without_tilt(origin, way, taken)
                else:
                    landed = TILTED[pose][way]
                    targets = _landings(beside, taken) if taken & _CROSSABLE[beside] else [beside]
                for to in targets:
                    after = worth[landed][to] + by_files(files + _FILE_TALLY[to]) + by_rows(rows + _ROW_TALLY[to])
                    yield after - before, origin, to, landed

    def after(self, move: Ply) -> "BattleNode":
        gain, origin, target, pose = move
        moved = self.mine.copy()
        del moved[origin]
        moved[target] = pose
        files, rows = self._my_tallies
        return BattleNode(
            self._tables,
            self._rules,
            self.theirs,
            moved,
            self._their_tallies,
            (files - _FILE_TALLY[origin] + _FILE_TALLY[target], rows - _ROW_TALLY[origin] + _ROW_TALLY[target]),
            self._taken_flipped ^ _BIT[FLIPPED[origin]] ^ _BIT[FLIPPED[target]],
            self._taken ^ _BIT[origin] ^ _BIT[target],
            -self.score - gain,
            self.ply + 1,
        )

    def after_pass(self) -> "BattleNode":
        return self._tables.node(self.theirs, self.mine, self._rules, self.ply + 1)

    def stalemate(self) -> int:
        return self.ending(self._sum(self.mine, self.ply) - self._sum(self.theirs, self.ply + 1))

    def estimate(self, enough: int) -> int:
        """Counts the best next move, since a long hop in hand is worth more than any weight can tell."""
        best, score = -WIN, self.score
        one_gap = (self._taken >> FAR).bit_count() == SIZE - 1
        for move in self.moves():
            value = score + move[0]
            if one_gap and move[1] < FAR <= move[2] and (result := self.after(move).result) is not None:
                value = -result
            if value > best:
                if value >= enough:
                    return value
                best = value
        return score if best == -WIN else best

    def urgent_moves(self) -> Sequence[Ply]:
        return ()

    def terms(self) -> tuple[list[Term], list[Term]]:
        return [("turn", 0), *_army_terms(self.mine)], _army_terms(self.theirs)

    def _hops_without_tilt(self, origin: int, way: int, taken: int) -> list[int]:
        """With turning hops, a landing may come up again for another way. That costs only time."""
        landings, hop = [], _HOPS[origin].get(way)
        while hop and taken & hop[0] == hop[1]:
            if self._rules.turning_hops:
                return [landing for landing in _landings(hop[2], taken) if landing != origin]
            landings.append(hop[2])
            hop = _HOPS[hop[2]].get(way)
        return landings

    def _full_row_ends_it(self) -> bool:
        return self._their_arrivals() >= (1 if self._rules.no_blocking else DICE_A_SIDE)

    def _their_arrivals(self) -> int:
        return self._their_tallies[1] >> 3 * LAST_ROW

    def _sum(self, army: Army, ply: int) -> int:
        total = sum(TOPS[ply & 1][pose] for square, pose in army.items() if square >= FAR)
        at_home = sum(square < SIZE for square in army) if self._rules.no_blocking else 0
        return total - STAY_AT_HOME_COST * at_home
