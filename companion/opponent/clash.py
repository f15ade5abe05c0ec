"""Clash for the search: its moves, its ending and its evaluation."""

from collections.abc import Sequence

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
    shifted,
    table_of,
)
from companion.opponent.node import DECIDED, Node, Ply, Term, Weights, weigh
from companion.rules.dittle import DittleRules
from companion.rules.dittle.dice import DICE_A_SIDE
from companion.rules.dittle.squares import EAST, NORTH, SOUTH, WEST

_NEARLY_FAR = FAR - SIZE
_MOST_GUARDS = 3  # more than these count alike
_UNANSWERED = 3000  # the cost of leaving a die free to win: more than any position is worth, but not yet a loss

# Each of these is looked up by one side's square, and gives squares as the other side numbers them.
_OPPOSITE_BIT = [1 << FLIPPED[square] for square in CELLS]
_BESIDE = [
    [FLIPPED[near] for way in (NORTH, SOUTH, EAST, WEST) if (near := shifted(square, *way)) is not None]
    for square in CELLS
]
_BESIDE_BITS = [bits(squares) for squares in _BESIDE]
# A guard is a die that can still get beside this one if it runs straight for the far row.
_GUARD_BITS = [
    bits(
        [
            FLIPPED[guard]
            for guard in CELLS
            if (ahead := guard // SIZE - square // SIZE) > 0 and abs(guard % SIZE - square % SIZE) <= ahead + 1
        ]
    )
    for square in CELLS
]


def _die_terms(faces: Faces, square: int) -> list[Term]:
    row = square // SIZE
    if row == LAST_ROW:
        return []
    return [
        ("die", 0),
        ("row", row),
        ("top", 6 * row + faces.up - 1),
        ("next_top", 6 * row + faces.near - 1),
        ("side_top", 6 * (row // 2) + faces.east - 1),
        ("side_top", 6 * (row // 2) + 6 - faces.east),
        ("file", 4 * row + off_centre(square)),
    ]


def _guard_terms(square: int, guards: int) -> list[Term]:
    row = square // SIZE
    return [("guards", _MOST_GUARDS * row + guards)] if guards < _MOST_GUARDS and row < LAST_ROW else []


def _army_terms(army: Army, foes: int) -> list[Term]:
    faces, terms = list(POSES), []
    for square, pose in army.items():
        terms += _die_terms(faces[pose], square) + _guard_terms(square, (_GUARD_BITS[square] & foes).bit_count())
    return [*terms, ("dice", len(army))]


class ClashTables:
    """Weights, laid out for quick look-up."""

    def __init__(self, weights: Weights) -> None:
        self.dice = table_of(lambda faces, square: weigh(_die_terms(faces, square), weights))
        self.guards = [
            [weigh(_guard_terms(square, guards), weights) for guards in range(DICE_A_SIDE + 1)] for square in CELLS
        ]
        self.counts, self.turn = weights["dice"], weights["turn"][0]

    def node(self, mine: Army, theirs: Army, rules: DittleRules, ply: int) -> "ClashNode":
        score = self._worth(mine) - self._worth(theirs)
        return ClashNode(self, rules, mine, theirs, bits(mine), bits(theirs), score, ply)

    def _worth(self, army: Army) -> int:
        return sum(self.dice[pose][square] for square, pose in army.items())


class ClashNode(Node):
    __slots__ = ("_my_bits", "_rules", "_tables", "_their_bits")

    def __init__(
        self,
        tables: ClashTables,
        rules: DittleRules,
        mine: Army,
        theirs: Army,
        my_bits: int,
        their_bits: int,
        score: int,
        ply: int,
    ) -> None:
        self._tables, self._rules = tables, rules
        self.mine, self.theirs = mine, theirs
        self._my_bits, self._their_bits = my_bits, their_bits
        self.score, self.ply = score, ply
        if their_bits >> FAR:
            self.result = self.ending(-1)
        else:
            self.result = None if mine and theirs else self.ending(len(mine) - len(theirs))

    def moves(self, *, urgent_only: bool = False) -> list[Ply]:
        worth, mine, foes = self._tables.dice, self.mine, self._their_bits
        moves = []
        for origin, pose in mine.items():
            for way, target in STEPS[origin]:
                clashes = foes & _BESIDE_BITS[target]
                if urgent_only and not clashes and (way or target < _NEARLY_FAR):
                    continue
                if target in mine or foes & _OPPOSITE_BIT[target]:
                    continue
                landed = TILTED[pose][way]
                gain, survives = -worth[pose][origin], True
                if clashes:
                    survives, beaten = self._clash(target, landed)
                    if urgent_only and not (survives or beaten):
                        continue
                    for square in beaten:
                        gain += worth[self.theirs[square]][square]
                if survives:
                    gain += DECIDED if target >= FAR else worth[landed][target]
                moves.append((gain, origin, target, landed))
        return moves

    def after(self, move: Ply) -> "ClashNode":
        gain, origin, target, pose = move
        moved, moved_bits = self.mine.copy(), self._my_bits ^ 1 << origin
        del moved[origin]
        foes, foe_bits, survives = self.theirs, self._their_bits, True
        if foe_bits & _BESIDE_BITS[target]:
            survives, beaten = self._clash(target, pose)
            foes = foes.copy()
            for square in beaten:
                del foes[square]
                foe_bits ^= 1 << square
        if survives:
            moved[target] = pose
            moved_bits |= 1 << target
        return ClashNode(
            self._tables, self._rules, foes, moved, foe_bits, moved_bits, -self.score - gain, self.ply + 1
        )

    def after_pass(self) -> "ClashNode":
        return self._tables.node(self.theirs, self.mine, self._rules, self.ply + 1)

    def stalemate(self) -> int:
        return 0

    def estimate(self, enough: int) -> int:
        tables, mine, theirs = self._tables, self._my_bits, self._their_bits
        guards = tables.guards
        score = self.score + tables.turn + tables.counts[len(self.mine)] - tables.counts[len(self.theirs)]
        for square in self.mine:
            score += guards[square][(_GUARD_BITS[square] & theirs).bit_count()]
        for square in self.theirs:
            score -= guards[square][(_GUARD_BITS[square] & mine).bit_count()]
        return score - _UNANSWERED if theirs >> _NEARLY_FAR and self._threatened() else score

    def urgent_moves(self) -> Sequence[Ply]:
        """Clashes and steps onto the last two rows. When the other side is about to win, any move near home."""
        moves = self.moves(urgent_only=True)
        if self._their_bits >> _NEARLY_FAR and self._threatened():
            moves = [move for move in self.moves() if move[2] < 3 * SIZE or move[2] >= FAR]
        return sorted(moves, reverse=True)

    def terms(self) -> tuple[list[Term], list[Term]]:
        return [("turn", 0), *_army_terms(self.mine, self._their_bits)], _army_terms(self.theirs, self._my_bits)

    def _clash(self, target: int, pose: int) -> tuple[bool, list[int]]:
        """Whether the mover's die survives, and the other side's dice that do not."""
        if target >= FAR and self._rules.arrival_wins:
            return True, []
        foes, against, their_tops = [], 0, TOPS[~self.ply & 1]
        for square in _BESIDE[target]:
            if square in self.theirs:
                foes.append(square)
                against += their_tops[self.theirs[square]]
        top = TOPS[self.ply & 1][pose]
        return top > against, foes if top >= against else []

    def _threatened(self) -> bool:
        """Whether the other side could win at once, were it on turn."""
        my_tops, their_tops = TOPS[self.ply & 1], TOPS[~self.ply & 1]
        for square, pose in self.theirs.items():
            if square >= _NEARLY_FAR and not self._my_bits & _OPPOSITE_BIT[square + SIZE]:
                against = sum(my_tops[self.mine[near]] for near in _BESIDE[square + SIZE] if near in self.mine)
                if self._rules.arrival_wins or their_tops[TILTED[pose][0]] > against:
                    return True
        return False
