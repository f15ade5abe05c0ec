"""Turns a situation into the search's nodes, under the tuned weights."""

import math
from functools import cache
from typing import TypeAlias

from companion.opponent import weights
from companion.opponent.battle import BattleTables
from companion.opponent.clash import ClashTables
from companion.opponent.encoding import army_of
from companion.opponent.node import EVEN_ODDS_STEP, Node
from companion.opponent.situation import Situation

Tables: TypeAlias = BattleTables | ClashTables


@cache
def tuned(clash: bool) -> Tables:
    return ClashTables(weights.CLASH) if clash else BattleTables(weights.BATTLE)


def node_of(situation: Situation, ply: int, tables: Tables | None = None) -> Node:
    mine, theirs = army_of(situation, situation.turn), army_of(situation, situation.turn.opponent)
    return (tables or tuned(situation.rules.clash)).node(mine, theirs, situation.rules, ply)


def lead_of(score: int) -> float:
    """From -1 for a sure loss to 1 for a sure win."""
    return math.tanh(score / EVEN_ODDS_STEP / 2)
