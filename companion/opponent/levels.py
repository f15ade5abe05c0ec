"""The five levels: what each overlooks, and how far it looks."""

from dataclasses import dataclass

from companion.opponent.search import DEEPEST


@dataclass(frozen=True, kw_only=True)
class Skill:
    nodes: int = 0
    """With none it acts on impulse, and never thinks of a reply."""
    plies: int = DEEPEST
    misses_die: float = 0
    """The chance that it does not think of moving a given die."""
    misses_hop: float = 0
    """The chance that it does not see a given hop, and so none that follows it."""
    misses_top: float = 0
    """On impulse, the chance that it does not work out what a move will show."""
    whim: int = 0
    """The most that taste adds to a move's score, so that games differ."""


LEVELS = {
    1: Skill(misses_die=0.7, misses_hop=0.75, misses_top=0.9, whim=60),
    2: Skill(misses_die=0.25, misses_hop=0.4, misses_top=0.08, whim=40),
    3: Skill(nodes=300, plies=1, misses_die=0.25, misses_hop=0.3, whim=30),
    4: Skill(nodes=1000, plies=3, misses_die=0.08, misses_hop=0.15, whim=20),
    5: Skill(nodes=18_000, whim=4),
}
STRONGEST = max(LEVELS)
